package bayes_test

import (
	"testing"

	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/learntest"
)

func TestContract(t *testing.T) {
	learntest.Run(t, bayes.Naive{})
}
