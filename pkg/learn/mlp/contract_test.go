package mlp_test

import (
	"testing"

	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/mlp"
)

func TestContract(t *testing.T) {
	learntest.Run(t, mlp.Perceptron{})
	learntest.Run(t, mlp.Perceptron{Hidden: []int{32, 16}})
}
