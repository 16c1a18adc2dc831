package forest_test

import (
	"testing"

	"edmlab/pkg/learn/forest"
	"edmlab/pkg/learn/learntest"
)

func TestContract(t *testing.T) {
	learntest.Run(t, forest.Forest{Trees: 60, Permute: true}, learntest.Regression)
	learntest.Run(t, forest.Bagged{Trees: 10}, learntest.Regression)
	learntest.Run(t, forest.Tuning{Forest: forest.Forest{Trees: 5}}, learntest.Regression)
}
