package eval

import (
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/tree"
)

var stepsFitted atomic.Int64

// halve is a step that keeps the first half of the training rows.
type halve struct{ Refuse bool }

func (h halve) Fit(d *frame.Frame, _ string) (*frame.Frame, learn.Transform, error) {
	if stepsFitted.Add(1); h.Refuse {
		return nil, nil, errors.New("too few neighbours")
	}
	return d.Head(d.Len() / 2), learn.Unchanged{}, nil
}

type broken struct{}

func (broken) Fit(*frame.Frame, string) (learn.Model, error) { panic("out of range") }

func smallGrid() Grid {
	return Grid{
		Steps:       []learn.Step{halve{}},
		Balancers:   []Balancer{{Name: "none"}, {Name: "half", Step: halve{}}, {Name: "picky", Step: halve{Refuse: true}}},
		Classifiers: []Candidate{{"stump", tree.CART{MaxLeaves: 2}}, {"tree", tree.CART{MaxLeaves: 8}}, {"broken", broken{}}},
		Split:       Stratified{Folds: 4, Seed: 1},
	}
}

func TestGridSharesWorkAndSurvivesFailures(t *testing.T) {
	stepsFitted.Store(0)
	var progress []int
	r := testenv.Must(smallGrid().Run(learntest.Students(800, 3, 0.05, 1), outcome, func(done, total int) { progress = append(progress, total-done) }))
	same(t, "steps fitted: one for the fold and one for each of two balancers", int64(4*3), stepsFitted.Load())
	slices.Reverse(progress)
	same(t, "fits left", slice.UpTo(4*9), progress)
	same(t, "ranked and failed", []int{4, 5}, []int{len(r.Entries), len(r.Failed)})
	same(t, "best", "tree", r.Best().Classifier)
	table := r.Table()
	same(t, "columns", []string{"balancer", "classifier", "auc", "accuracy"}, table.Names()[:4])
	for _, words := range []string{"majority baseline", "broken, half + broken. Failed in fold 1: panic: out of range", "picky + stump, picky + tree, picky + broken. Failed in fold 1: too few neighbours"} {
		if !strings.Contains(table.String(), words) {
			t.Errorf("no %q in\n%v", words, table)
		}
	}
	if svg := testenv.Must(r.Plot().SVG()); !strings.Contains(svg, "failed") {
		t.Error("the heat map does not mark the failures")
	}
	if p := r.PValues(); !(p[3] < 0.05) {
		t.Errorf("a stump is not told from a tree: %v", p)
	}
	_, err := r.Find("picky", "tree")
	refused(t, err, "too few neighbours")
}

func TestUnitsDoneApartGiveTheSameRanking(t *testing.T) {
	d := learntest.Students(300, 3, 0.05, 1)
	whole := testenv.Must(smallGrid().Run(d, outcome, nil))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	work := testenv.Must(smallGrid().Work(d, outcome))
	var results []UnitResult
	for _, unit := range slices.Backward(work.Units) {
		_, err := work.Gather(results)
		if len(results) < len(work.Units)/2 {
			refused(t, err, "no complete result")
		}
		err = testenv.Must(smallGrid().Work(d, outcome)).Do([]Unit{unit}, func(result UnitResult) error {
			results = append(results, UnitResult{})
			return json.Unmarshal(testenv.Must(json.Marshal(result)), &results[len(results)-1])
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	same(t, "table", whole.Table().Records(), testenv.Must(work.Gather(results)).Table().Records())
}

func TestKeysFollowDataSettingsAndFolds(t *testing.T) {
	d := learntest.Students(100, 2, 0, 1)
	key := func(d *frame.Frame, change func(*Grid)) string {
		g := smallGrid()
		change(&g)
		return testenv.Must(g.Work(d, outcome)).Units[0].Key
	}
	first := key(d, func(*Grid) {})
	same(t, "another grid with this unit", first, key(learntest.Students(100, 2, 0, 1), func(g *Grid) { g.Classifiers = []Candidate{{"renamed", tree.CART{MaxLeaves: 2}}} }))
	for what, other := range map[string]string{
		"data":       key(testenv.Must(d.Derive("mark", frame.Col("mark").Plus(frame.Num(1)))), func(*Grid) {}),
		"folds":      key(d, func(g *Grid) { g.Split = Stratified{Folds: 4, Seed: 2} }),
		"steps":      key(d, func(g *Grid) { g.Steps = nil }),
		"balancer":   key(d, func(g *Grid) { g.Balancers[0].Step = halve{} }),
		"classifier": key(d, func(g *Grid) { g.Classifiers[0].Learner = tree.CART{MaxLeaves: 2, Seed: 1} }),
	} {
		if other == first {
			t.Errorf("the key does not change with the %s", what)
		}
	}
}

func TestGridRefusals(t *testing.T) {
	d := learntest.Students(100, 2, 0, 1)
	_, err := smallGrid().Run(learntest.Students(100, 0, 0, 1), outcome, nil)
	refused(t, err, `"outcome" is continuous`)
	_, err = Grid{Classifiers: []Candidate{{"broken", broken{}}}}.Run(d, outcome, nil)
	refused(t, err, "every combination failed")
	_, err = Grid{Classifiers: []Candidate{{"a", broken{}}, {"a", broken{}}}}.Run(d, outcome, nil)
	refused(t, err, "name of its own")
	work, calls := testenv.Must(smallGrid().Work(d, outcome)), 0
	refused(t, work.Do([]Unit{{Key: "other"}}, nil), "not part of this grid")
	refused(t, work.Do(work.Units, func(UnitResult) error { calls++; return errors.New("disk full") }), "disk full")
	same(t, "results after the first error", 1, calls)
}
