package dense_test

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
	reference := fixture.Reference[map[string]map[string]struct{ AUC, LogLoss float64 }](t)
	for _, set := range []struct {
		name, target string
		d            *frame.Frame
	}{{"dropout", "Target", fixture.MixedDropout(t)}, {"enrolments", "final_result", fixture.Enrolments(t)}} {
		plan := &eval.Plan{Folds: make([]eval.Fold, 5)}
		for i := range set.d.Len() {
			for f := range plan.Folds {
				if fold := &plan.Folds[f]; i%5 == f {
					fold.Test = append(fold.Test, i)
				} else {
					fold.Train = append(fold.Train, i)
				}
			}
		}
		for name, l := range map[string]learn.Learner{
			"radial": svm.Radial{}, "polynomial": svm.Polynomial{}, "perceptron": mlp.Perceptron{Epochs: 20, AllEpochs: true},
			"logistic": linear.Logistic{}, "bayes": bayes.Naive{},
		} {
			t.Run(set.name+" "+name, func(t *testing.T) {
				got, want := learntest.Must(eval.CrossValidate(l, set.d, set.target, plan)).Mean, reference[set.name][name]
				t.Logf("AUC %.4f against %.4f, log loss %.4f against %.4f", got.AUC, want.AUC, got.LogLoss, want.LogLoss)
				if !(math.Abs(got.AUC-want.AUC) <= 0.01 && got.LogLoss <= 1.03*want.LogLoss) {
					t.Error("too far from the reference")
				}
			})
		}
	}
}
