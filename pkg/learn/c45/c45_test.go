package c45_test

import (
	"testing"

	"edmlab/pkg/learn/c45"
	"edmlab/pkg/learn/learntest"
)

func TestContract(t *testing.T) { learntest.Run(t, c45.Tree{}) }
