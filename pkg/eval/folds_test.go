package eval

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

func labelled(classes []int, others ...*frame.Column) *frame.Frame {
	return testenv.Must(frame.New(append(others, frame.Ints("y", classes).AsCategory())...))
}

func TestStratifiedFoldsPartitionEachClassEvenly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		folds := rapid.IntRange(2, 5).Draw(t, "folds")
		classes := append(slices.Repeat([]int{0, 1, 2}, folds), rapid.SliceOfN(rapid.IntRange(0, 2), 0, 40).Draw(t, "classes")...)
		d := labelled(classes)
		plan := testenv.Must(testenv.Must(Stratified{Folds: folds, Repeats: 2, Seed: rapid.Uint64().Draw(t, "seed")}.Split(d, "y")).Split(d, "y"))
		scored, sizes := make([]int, len(classes)), testenv.Must(d.Col("y")).Counts()
		for _, fold := range plan.Folds {
			for _, row := range fold.Test {
				scored[row]++
			}
			for k, n := range testenv.Must(d.Col("y")).Take(fold.Test).Counts() {
				if math.Abs(float64(n)-ratio(sizes[k], folds)) >= 1 || len(fold.Train)+len(fold.Test) != len(classes) {
					t.Fatalf("a fold has %d of class %d's %d rows", n, k, sizes[k])
				}
			}
		}
		if slices.Min(scored) != 2 || slices.Max(scored) != 2 {
			t.Fatalf("times scored: %v", scored)
		}
	})
}

func TestGroupsAreNeverParted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		students := append(slice.UpTo(8), rapid.SliceOfN(rapid.IntRange(0, 12), 0, 40).Draw(t, "students")...)
		d := labelled(slice.Map(slice.UpTo(len(students)), func(i int) int { return i % 2 }), frame.Ints("student", students))
		for _, split := range []Splitter{Grouped{Column: "Student", Folds: 4, Repeats: 2}, HoldOut{Group: "student"}} {
			inputs, plan, err := prepare(d, "y", split)
			if err != nil || inputs.Has("student") {
				t.Fatalf("%v, or the models can see the groups", err)
			}
			for _, fold := range testenv.Must(plan.Split(d, "y")).Folds {
				trained := slice.Pick(students, fold.Train)
				if slices.ContainsFunc(fold.Test, func(row int) bool { return slices.Contains(trained, students[row]) }) {
					t.Fatalf("%s parts a student", plan.Name)
				}
			}
		}
	})
}

func TestGroupedSplitsSpreadARareClass(t *testing.T) {
	rows := slice.UpTo(400)
	d := labelled(slice.Map(rows, func(i int) int { return min(1, i/40) }), frame.Ints("student", slice.Map(rows, func(i int) int { return i / 2 })))
	for _, split := range []Splitter{Grouped{Column: "student", Folds: 4}, HoldOut{Group: "student"}} {
		for _, fold := range testenv.Must(split.Split(d, "y")).Folds {
			same(t, "classes in a test fold", []int{10, 90}, testenv.Must(d.Col("y")).Take(fold.Test).Counts())
		}
	}
}

func TestByTimeTrainsOnThePastAlone(t *testing.T) {
	d := labelled([]int{0, 1, 0, 1, 0, 1},
		frame.Categories("term", []string{"term 10", "term 2", "term 1", "term 1", "term 2", "term 10"}),
		frame.Texts("student", []string{"a", "b", "a", "c", "d", "e"}))
	same(t, "folds", []Fold{{Train: []int{2, 3}, Test: []int{1, 4}}, {Train: []int{1, 2, 3, 4}, Test: []int{0, 5}}},
		testenv.Must(ByTime{Column: "term", Folds: 2}.Split(d, "y")).Folds)
	same(t, "with students kept apart", []Fold{{Train: []int{1, 3, 4}, Test: []int{0, 5}}},
		testenv.Must(ByTime{Column: "term", Group: "student"}.Split(d, "y")).Folds)
}

func TestHoldOutKeepsEveryClassOnBothSides(t *testing.T) {
	sets := testenv.Must(HoldOut{}.Sets(labelled(append(make([]int, 40), 1, 1)), "y"))
	same(t, "test", []int{10, 1}, testenv.Must(sets.Test.Col("y")).Counts())
	same(t, "train", []int{30, 1}, testenv.Must(sets.Train.Col("y")).Counts())
}

func TestSplitsThatCannotBeMade(t *testing.T) {
	d := labelled([]int{0, 0, 0, 0, 0, 7, 7}, frame.Numbers("year", []float64{1, 1, 1, 2, 2, 2, 2}), frame.Numbers("gap", []float64{1, math.NaN(), 1, 2, 2, 2, 2}))
	for words, split := range map[string]Splitter{
		`class "7" of "y" has 2 rows, too few for 5 folds`: Stratified{},
		"2 or more folds":    Stratified{Folds: 1},
		"at most 10000":      Stratified{Repeats: math.MaxInt},
		`2 groups of "year"`: Grouped{Column: "year"},
		"is the outcome":     Grouped{Column: "y", Folds: 2},
		"name of the column": Grouped{},
		"has 2 periods":      ByTime{Column: "year", Folds: 2},
		"row 2":              ByTime{Column: "gap"},
		"between 0 and 1":    HoldOut{Share: 25},
		"trains on row 2":    &Plan{Folds: []Fold{{Train: []int{0, 1}, Test: []int{1}}}},
		"names row 8":        &Plan{Folds: []Fold{{Train: []int{0}, Test: []int{7}}}},
	} {
		t.Run(words, func(t *testing.T) {
			_, err := split.Split(d, "y")
			refused(t, err, words)
		})
	}
	_, err := Stratified{}.Split(labelled(make([]int, 9)), "y")
	refused(t, err, "only one class")
}
