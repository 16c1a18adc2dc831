package eval

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/tree"
)

const outcome = learntest.Target

// witness is a learner and a step that fails if it is asked about a row that it
// was fitted on, is shown the outcome of a test row, or is given "student".
type witness struct{ seen []float64 }

func (witness) remember(d *frame.Frame) (witness, error) {
	if d.Has("student") {
		return witness{}, errors.New("saw the grouping column")
	}
	seen, err := d.Floats("noise")
	return witness{seen}, err
}

func (w witness) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	w, err := w.remember(d)
	return d, w, err
}

func (w witness) Apply(d *frame.Frame) (*frame.Frame, error) {
	if d.Has(outcome) || slices.ContainsFunc(testenv.Must(d.Floats("noise")), func(v float64) bool { return slices.Contains(w.seen, v) }) {
		return nil, errors.New("leak")
	}
	return d, nil
}

func withStudents(d *frame.Frame) *frame.Frame {
	return testenv.Must(d.With(frame.Ints("student", slice.Map(slice.UpTo(d.Len()), func(i int) int { return i / 3 }))))
}

func TestNothingFittedSeesATestRow(t *testing.T) {
	d := withStudents(learntest.Students(300, 3, 0, 1))
	watched := learn.Pipeline{Steps: []learn.Step{witness{}}, Learner: tree.CART{}}
	split := Grouped{Column: "student", Repeats: 2}
	for _, learner := range []learn.Learner{watched, Tuned{Candidates: []Candidate{{"a", watched}, {"b", learn.Majority{}}}}} {
		v := testenv.Must(CrossValidate(learner, d, outcome, split))
		same(t, "rows scored", slice.UpTo(300), v.OutOfFold.Rows)
		if v.Mean.AUC < 0.7 || v.Baseline.AUC != 0.5 || len(v.Folds) != 10 {
			t.Errorf("%T:\n%v", learner, v.Table())
		}
	}
	ranking := testenv.Must(Grid{Steps: watched.Steps, Balancers: []Balancer{{Name: "watched", Step: witness{}}}, Classifiers: []Candidate{{"tree", tree.CART{}}}, Split: split}.Run(d, outcome, nil))
	same(t, "the grid against plain cross-validation", testenv.Must(CrossValidate(ranking.Best().Pipeline, d, outcome, split)), ranking.Best().Validation)
	_, err := Score(testenv.Must(watched.Fit(testenv.Must(d.Drop("student")), outcome)), d, outcome)
	refused(t, err, "leak")
}

func TestFoldOfOneClassIsReportedAndNotAveraged(t *testing.T) {
	d := labelled([]int{0, 1, 0, 1, 1, 1}, frame.Ints("x", []int{0, 1, 0, 1, 1, 1}))
	plan := &Plan{Folds: []Fold{{Train: []int{0, 1}, Test: []int{2, 3}}, {Train: []int{0, 1}, Test: []int{4, 5}}}}
	v := testenv.Must(CrossValidate(copier{}, d, "y", plan))
	same(t, "mean", 1.0, v.Mean.AUC)
	same(t, "undefined folds", []int{2}, v.Undefined(ByAUC))
	if table := v.Table().String(); !strings.Contains(table, "auc is undefined in folds [2] of 2") {
		t.Error(table)
	}
}

// copier takes "x" for the probability of class "1".
type copier struct{}

func (copier) Fit(*frame.Frame, string) (learn.Model, error) { return copier{}, nil }

func (copier) Predict(d *frame.Frame) (*learn.Prediction, error) {
	x, err := d.Floats("x")
	return &learn.Prediction{Classes: []string{"0", "1"}, Values: slices.Concat(slice.Map(x, func(p float64) []float64 { return []float64{1 - p, p} })...)}, err
}

func TestNumberTargets(t *testing.T) {
	v := testenv.Must(CrossValidate(tree.CART{}, learntest.Students(400, 0, 0, 1), outcome, nil))
	if v.Mean.R2 < 0.5 || v.Baseline.R2 > 0 || !math.IsNaN(v.Mean.AUC) {
		t.Error(v.Table())
	}
	codes := slices.Repeat([]int{0, 1}, 5)
	coded := testenv.Must(frame.New(frame.Ints("x", codes), frame.Ints("y", codes)))
	same(t, "a classifier on 0 and 1", 1.0, testenv.Must(CrossValidate(copier{}, coded, "y", nil)).Mean.AUC)
}

func TestTunedChoosesByItsMetricAndSaves(t *testing.T) {
	d := learntest.Students(300, 2, 0, 1)
	for _, by := range []Metric{"", ByAccuracy, ByLogLoss} {
		model := testenv.Must(Tuned{By: by, Candidates: []Candidate{{"majority", learn.Majority{}}, {"tree", tree.CART{MaxLeaves: 4}}}}.Fit(d, outcome))
		var saved bytes.Buffer
		if err := learn.Encode(&saved, model); err != nil {
			t.Fatal(err)
		}
		same(t, "choice by "+string(by), "tree", testenv.Must(learn.Decode(&saved)).(*Choice).Name)
	}
	_, err := Tuned{By: ByRMSE, Candidates: []Candidate{{"majority", learn.Majority{}}}}.Fit(d, outcome)
	refused(t, err, `"rmse" is no metric`)
}

func TestPermutationImportance(t *testing.T) {
	d := learntest.Students(900, 2, 0, 1)
	sets := testenv.Must(HoldOut{}.Sets(d, outcome))
	model := testenv.Must(tree.CART{}.Fit(sets.Train, outcome))
	joint := Permutation{Together: [][]string{{"Mark", "course"}}, By: ByAUC}
	for _, m := range []*Importance{testenv.Must(joint.Measure(model, sets.Test, outcome)), testenv.Must(joint.CrossValidate(tree.CART{}, d, outcome, nil))} {
		same(t, "leaders", []string{"mark + course", "absences"}, m.Inputs[:2])
		if noise := m.Loss[slices.Index(m.Inputs, "noise")]; m.Loss[0] < 0.3 || math.Abs(noise) > 0.02 {
			t.Error(m.Table())
		}
	}
}

func ExampleCrossValidate() {
	students := learntest.Students(500, 2, 0, 1)
	v, err := CrossValidate(tree.CART{MaxLeaves: 8}, students, "outcome", Stratified{Folds: 5, Seed: 1})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("AUC %.1f against a baseline of %.1f\n", v.Mean.AUC, v.Baseline.AUC)
	// Output: AUC 0.9 against a baseline of 0.5
}

func TestOutOfFoldIsTheFirstRepeatAlone(t *testing.T) {
	d := learntest.Students(200, 2, 0, 1)
	outOfFold := func(repeats int) *Scored {
		return testenv.Must(CrossValidate(tree.CART{}, d, outcome, Stratified{Repeats: repeats, Seed: 1})).OutOfFold
	}
	same(t, "predictions", outOfFold(1), outOfFold(3))
}
