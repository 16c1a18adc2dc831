package tree_test

import (
	"testing"

	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/tree"
)

func TestContract(t *testing.T) { learntest.Run(t, tree.CART{}, learntest.Regression) }
