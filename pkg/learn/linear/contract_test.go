package linear_test

import (
	"testing"

	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/linear"
)

func TestContract(t *testing.T) {
	learntest.Run(t, linear.Logistic{})
}
