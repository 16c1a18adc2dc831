package counterparts_test

import (
	"math"
	"testing"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/linear"
	"edmlab/pkg/learn/mlp"
	"edmlab/pkg/learn/svm"
)

func TestClassifiersScoreAsScikitLearnsDo(t *testing.T) {
	reference := decode[map[string]map[string]struct{ AUC, LogLoss float64 }](t, "testdata/dense.json")
	for _, set := range []struct {
		name, target string
		d            *frame.Frame
	}{{"dropout", "Target", fixture.MixedDropout(t)}, {"enrolments", "final_result", fixture.Enrolments(t)}} {
		for name, l := range map[string]learn.Learner{
			"radial": svm.Radial{}, "polynomial": svm.Polynomial{}, "perceptron": mlp.Perceptron{Epochs: 20, AllEpochs: true},
			"logistic": linear.Logistic{}, "bayes": bayes.Naive{},
		} {
			t.Run(set.name+" "+name, func(t *testing.T) {
				got, want := learntest.Must(eval.CrossValidate(l, set.d, set.target, fiveFolds(set.d.Len()))).Mean, reference[set.name][name]
				t.Logf("AUC %.4f against %.4f, log loss %.4f against %.4f", got.AUC, want.AUC, got.LogLoss, want.LogLoss)
				if !(math.Abs(got.AUC-want.AUC) <= 0.01 && got.LogLoss <= 1.03*want.LogLoss) {
					t.Error("too far from the reference")
				}
			})
		}
	}
}
