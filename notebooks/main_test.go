// Package notebooks_test runs each notebook and lesson as a user would, and checks
// the tables, verdicts and messages that come out.
package notebooks_test

import (
	"testing"

	"edmlab/internal/nbtest"
)

func TestMain(m *testing.M) { nbtest.Main(m) }
