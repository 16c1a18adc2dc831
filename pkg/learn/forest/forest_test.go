package forest_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn/forest"
	"edmlab/pkg/learn/learntest"
)

func TestContract(t *testing.T) {
	learntest.Run(t, forest.Forest{Trees: 60, Permute: true}, learntest.Regression)
	learntest.Run(t, forest.Bagged{Trees: 10}, learntest.Regression)
	learntest.Run(t, forest.Tuning{Forest: forest.Forest{Trees: 5}}, learntest.Regression)
}

func grow(f forest.Forest, d *frame.Frame) *forest.Model {
	return learntest.Must(f.Grow(d, learntest.Target))
}

func TestOutOfBagErrorIsThatOfFreshRows(t *testing.T) {
	for _, classes := range []int{0, 3} {
		m := grow(forest.Forest{Trees: 120}, learntest.Students(3000, classes, 0.1, 1))
		fresh := learntest.Must(eval.Score(m, learntest.Students(5000, classes, 0.1, 2), learntest.Target)).Metrics()
		want := 1 - fresh.Accuracy
		if classes == 0 {
			want = fresh.RMSE * fresh.RMSE
		}
		if math.Abs(m.OutOfBag()/want-1) > 0.12 {
			t.Errorf("%d classes: out of bag %v, on fresh rows %v", classes, m.OutOfBag(), want)
		}
	}
}

// Ranking the levels on all rows would leak each row's class into its own score.
func TestManyMeaninglessLevelsDoNotFlatterTheOutOfBagError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	levels, classes := make([]int, 1000), make([]int, 1000)
	for i := range levels {
		levels[i], classes[i] = random.IntN(250), random.IntN(2)
	}
	d := learntest.Frame(frame.Ints("level", levels).AsCategory(), frame.Ints(learntest.Target, classes).AsCategory())
	if got := grow(forest.Forest{Trees: 100}, d).OutOfBag(); got < 0.44 {
		t.Errorf("out-of-bag error %v on noise", got)
	}
}

func TestCurveIsTheErrorOfSmallerForests(t *testing.T) {
	d := learntest.Students(1500, 3, 0, 1)
	curve := grow(forest.Forest{Trees: 70, Permute: true}, d).Curve()
	for _, trees := range []int{1, 51} {
		if want := grow(forest.Forest{Trees: trees}, d).OutOfBag(); curve[trees-1] != want {
			t.Errorf("at %d trees: %v, want %v", trees, curve[trees-1], want)
		}
	}
}

// The class is the first input, so each tree's one split removes all of a Gini
// impurity of about ½ in 400 rows, and shuffling leaves it right half the time.
func TestImportancesByHand(t *testing.T) {
	x := frame.Ints("x", slices.Repeat([]int{0, 1}, 200))
	d := learntest.Frame(x, frame.Ints("other", slices.Repeat([]int{0, 0, 1, 1}, 100)), x.Named(learntest.Target).AsCategory())
	m := grow(forest.Forest{Trees: 100, Try: 2, Permute: true}, d)
	if got := m.Importance().Values; math.Abs(got[0]-199.5) > 0.5 || got[1] != 0 {
		t.Errorf("Gini importance %v", got)
	}
	if got := learntest.Must(m.Permutation()).Values; math.Abs(got[0]-0.5) > 0.02 || got[1] != 0 {
		t.Errorf("permutation importance %v", got)
	}
	for _, leaves := range learntest.Must(m.Leaves(d)) {
		if leaves[0] == leaves[1] || !slices.Equal(leaves, slices.Repeat(leaves[:2], 200)) {
			t.Fatalf("leaves %v", leaves)
		}
	}
	if _, err := grow(forest.Forest{Trees: 1}, d).Permutation(); err == nil {
		t.Error("permutation importance was given without being measured")
	}
}

func TestTuningTakesTheLeastErrorInTurn(t *testing.T) {
	d := learntest.Students(300, 3, 0, 1)
	tuned := learntest.Must(forest.Tuning{Forest: forest.Forest{Trees: 40}}.Tune(d, learntest.Target))
	f := tuned.Model.Settings()
	if f.Try != tuned.Try.Values[floats.MinIdx(tuned.Try.Errors)] || f.Trees != tuned.Trees.Chosen || len(tuned.Trees.Errors) != 80 {
		t.Errorf("settings %+v after %+v", f, tuned.Try)
	}
	if f.Trees = 40; grow(f, d).OutOfBag() != slices.Min(tuned.MinLeaf.Errors) {
		t.Errorf("settings %+v after %+v", f, tuned.MinLeaf)
	}
	learntest.Must(tuned.Plot().SVG())
}

func TestSkippingTheOutOfBagErrorChangesNoTree(t *testing.T) {
	d := learntest.Students(200, 3, 0.1, 1)
	whole, quick := grow(forest.Forest{Trees: 60}, d), grow(forest.Forest{Trees: 60, SkipOutOfBag: true}, d)
	if !slices.Equal(learntest.Must(whole.Predict(d)).Values, learntest.Must(quick.Predict(d)).Values) || !math.IsNaN(quick.OutOfBag()) {
		t.Errorf("the predictions differ, or the skipped error is %v", quick.OutOfBag())
	}
}

func TestBadSettings(t *testing.T) {
	for _, f := range []forest.Forest{{Trees: -1}, {Trees: 1e9}, {Try: 6}, {Permute: true, SkipOutOfBag: true}} {
		if _, err := f.Fit(learntest.Students(20, 2, 0, 1), learntest.Target); err == nil {
			t.Errorf("%+v was accepted", f)
		}
	}
}

func ExampleForest() {
	students := learntest.Students(500, 2, 0, 1)
	model, err := forest.Forest{Trees: 100, Permute: true, Seed: 1}.Grow(students, "outcome")
	if err != nil {
		log.Fatal(err)
	}
	importance, err := model.Permutation()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(importance.Ranked().Inputs[:3], model.OutOfBag() < 0.15)
	// Output: [course mark absences] true
}
