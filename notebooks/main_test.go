package notebooks_test

import (
	"testing"

	"edmlab/internal/nbtest"
)

func TestMain(m *testing.M) { nbtest.Main(m) }
