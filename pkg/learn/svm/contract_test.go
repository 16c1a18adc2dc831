package svm_test

import (
	"testing"

	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/svm"
)

func TestContract(t *testing.T) {
	learntest.Run(t, svm.Radial{})
	learntest.Run(t, svm.Polynomial{})
}
