package tree_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/tree"
)

var full = tree.CART{MinSplit: 2, Complexity: tree.AnyGain, Prune: tree.Unpruned}

func TestContract(t *testing.T) { learntest.Run(t, tree.CART{}, learntest.Regression) }

func grow(c tree.CART, x, y *frame.Column) *tree.Model {
	return learntest.Must(c.Grow(learntest.Frame(x, y), y.Name()))
}

func words(name, values string) *frame.Column {
	return frame.Categories(name, strings.Split(values, ","))
}

func TestCategoriesKeepTheirMeaningInANewFile(t *testing.T) {
	m := grow(full, words("course", "art,art,law,law,math,math"), frame.Numbers("y", []float64{0, 0, 1, 1, 0, 0}))
	for courses, want := range map[string][]float64{"law,math": {1, 0}, "law": {1}, "music": {0}} {
		if got := learntest.Must(m.Predict(learntest.Frame(words("course", courses)))).Values; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", courses, got, want)
		}
	}
}

func TestRulesInWords(t *testing.T) {
	gap := math.NaN()
	for _, c := range []struct {
		x       *frame.Column
		y, want string
	}{
		{frame.Numbers("x", []float64{1, 2, 3, 4, 5}), "a,a,b,a,a", "x < 2.5|x from 2.5 to under 3.5|x ≥ 3.5"},
		{frame.Numbers("x", []float64{1, 1, 1, 2, gap}), "a,a,a,b,b", "x < 1.5|x ≥ 1.5 or missing"},
		{frame.Numbers("x", []float64{1, 2, 3, gap, gap}), "a,a,a,b,b", "x is missing|x is present"},
		{frame.Numbers("x", []float64{0, 1}), "a,b", "x is 0|x is 1"},
		{frame.Days("x", []float64{0, 1}), "a,b", "x < 1970-01-02|x ≥ 1970-01-02"},
		{words("x", "p,q,r,s,t"), "a,a,b,a,a", "x is r|x is not a rare value"},
		{frame.Numbers("x", []float64{1, 1}), "a,b", "always"},
	} {
		rules := grow(full, c.x, words("y", c.y)).Rules()
		if got := strings.Join(learntest.Must(rules.Col("if")).Labels(), "|"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// Left out in turn, each of the three a's and three b's meets a root where the
// other class leads, so the root alone errs 6 times against 3 in training. With
// the split, none errs.
func TestLeaveOneOutByHand(t *testing.T) {
	m := grow(tree.CART{MinSplit: 2}, frame.Numbers("x", []float64{1, 1, 1, 14, 14, 14}), words("y", "a,a,a,b,b,b"))
	want := []tree.Step{{Complexity: 1, Error: 1, CrossError: 2}, {Complexity: 0.01, Splits: 1}}
	if got := m.Steps(); !slices.Equal(got, want) || m.Root() != "x" {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCrossValidatedErrorIsThatOfFreshRows(t *testing.T) {
	for _, classes := range []int{0, 3} {
		train, test := learntest.Students(3000, classes, 0.1, 1), learntest.Students(10_000, classes, 0.1, 2)
		m, truth := learntest.Must(tree.CART{Complexity: 0.0005}.Grow(train, learntest.Target)), learntest.Must(test.Col(learntest.Target))
		loss := func(m *tree.Model) (wrong float64) {
			p := learntest.Must(m.Predict(test))
			if classes == 0 {
				return math.Pow(floats.Distance(p.Values, truth.Floats(), 2), 2)
			}
			for i := range p.Len() {
				if p.Classes[p.Class(i)] != truth.Label(i) {
					wrong++
				}
			}
			return wrong
		}
		for _, s := range m.Steps() {
			pruned := m.Prune(s.Complexity)
			if fresh := loss(pruned) / loss(m.AtMost(1)); math.Abs(fresh-s.CrossError) > 4*s.StandardError || pruned.Leaves() != s.Splits+1 {
				t.Errorf("%+v, but %d leaves err by %v on fresh rows", s, pruned.Leaves(), fresh)
			}
		}
	}
}

func TestPruning(t *testing.T) {
	d := learntest.Students(1000, 3, 0.1, 1)
	var leaves []int
	for _, prune := range []tree.Pruning{tree.OneStandardError, tree.LeastError, tree.Unpruned} {
		leaves = append(leaves, learntest.Must(tree.CART{MinLeaf: 2, Complexity: tree.AnyGain, Prune: prune}.Grow(d, learntest.Target)).Leaves())
	}
	if leaves[0] > leaves[1] || leaves[1] >= leaves[2] {
		t.Errorf("leaves %v", leaves)
	}
	m := learntest.Must(tree.CART{Complexity: tree.AnyGain, MaxLeaves: 10}.Grow(d, learntest.Target))
	if rules := m.Rules(); m.Leaves() > 10 || m.Leaves() < 6 || rules.Len() != m.Leaves() || floats.Sum(learntest.Must(rules.Floats("n"))) != 1000 {
		t.Errorf("%d leaves with rules %v", m.Leaves(), rules)
	}
	if got := m.AtMost(1); got.Root() != "" || len(got.Unused()) != 5 {
		t.Errorf("the root alone uses %v", got.Used())
	}
}

func TestSmallLeavesAreHidden(t *testing.T) {
	m := grow(full, words("x", "p,p,p,p,p,p,rare"), words("y", "a,a,a,a,a,a,b"))
	for _, part := range m.Parts() {
		shows := part.(interface {
			Display(int) (map[string]string, error)
		})
		for minGroup, want := range map[int]bool{0: true, 5: false} {
			for kind, content := range learntest.Must(shows.Display(minGroup)) {
				if got := strings.Contains(content, "rare"); got != want && (got || kind != "text/plain") {
					t.Errorf("%T as %s with groups of %d: %s", part, kind, minGroup, content)
				}
			}
		}
	}
	learntest.Must(m.ComplexityPlot().SVG())
}

func TestBadSettings(t *testing.T) {
	for _, c := range []tree.CART{{MinLeaf: -1}, {Folds: 1}, {Complexity: 2}, {Complexity: math.NaN()}} {
		if _, err := c.Fit(learntest.Students(20, 2, 0, 1), learntest.Target); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}
