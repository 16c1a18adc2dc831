// Package stability asks how far a tree's story can be trusted. It grows the
// tree again on bootstrap samples, which shows what another draw of the same
// pupils might have said, and on shuffled labels, which shows what chance alone
// says. Inputs with many values win often under chance.
package stability

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn/tree"
)

// Check holds the settings. Its trees are not pruned by cross-validation, so
// that nearly all have a root to count.
type Check struct {
	Draws int // of each kind; 0 means 200, falling to 20 as rows grow from 5,000 to 50,000
	Depth int // of the trees; 0 means 4
	Seed  uint64
}

// Input is the record of one input. Importance is its share of a tree's fall
// in impurity.
type Input struct {
	Name string
	// Root and RootByChance are the shares of trees that split on it first,
	// under the bootstrap and under shuffled labels.
	Root, RootByChance float64
	// Importance is the median under the bootstrap, and Lower to Upper holds
	// the middle 95%.
	Importance, Lower, Upper float64
	// ByChance is the importance exceeded by 5% of the trees on shuffled labels.
	ByChance float64
}

// Result is what a [Check] found.
type Result struct {
	Root   string  // of the tree on the rows as they are; empty if it has no split
	Inputs []Input // most often the root first
	Draws  int
	rows   int
}

// Run learns target from the other columns of d.
func (c Check) Run(d *frame.Frame, target string) (*Result, error) {
	if c.Draws < 0 || c.Draws > 10_000 {
		return nil, fmt.Errorf("stability: Draws is %d; use 1 to 10,000, or 0 for the default", c.Draws)
	}
	cart := tree.CART{MaxDepth: cmp.Or(c.Depth, 4), Complexity: tree.AnyGain, Prune: tree.Unpruned}
	labels, err := d.Col(target)
	if err != nil {
		return nil, err
	}
	classes := labels.Floats() == nil
	labels = asIndicator(labels)
	if d, err = d.With(labels); err != nil {
		return nil, err
	}
	whole, err := cart.Grow(d, target)
	if err != nil {
		return nil, err
	}
	result := &Result{Root: whole.Root(), Draws: cmp.Or(c.Draws, min(200, max(20, 1_000_000/d.Len()))), rows: d.Len()}
	roots, shares := make([]string, 2*result.Draws), make([][]float64, 2*result.Draws)
	if err := parallel.Try(len(roots), func(i int) error {
		redrawn, err := redraw(d, labels, classes, i >= result.Draws, rand.New(rand.NewPCG(c.Seed, uint64(i))))
		if err != nil {
			return err
		}
		model, err := cart.Grow(redrawn, target)
		if err != nil {
			return err
		}
		roots[i], shares[i] = model.Root(), slices.Clone(model.Importance().Values)
		if total := floats.Sum(shares[i]); total > 0 {
			floats.Scale(1/total, shares[i])
		}
		return nil
	}); err != nil {
		return nil, err
	}
	for j, name := range whole.Importance().Inputs {
		root, sorted := tally(name, j, roots[:result.Draws], shares[:result.Draws])
		rootByChance, byChance := tally(name, j, roots[result.Draws:], shares[result.Draws:])
		result.Inputs = append(result.Inputs, Input{name, root, rootByChance, frame.SortedQuantile(sorted, 0.5),
			frame.SortedQuantile(sorted, 0.025), frame.SortedQuantile(sorted, 0.975), frame.SortedQuantile(byChance, 0.95)})
	}
	slices.SortStableFunc(result.Inputs, func(a, b Input) int {
		return cmp.Or(cmp.Compare(b.Root, a.Root), cmp.Compare(b.Importance, a.Importance), cmp.Compare(b.Upper, a.Upper))
	})
	return result, nil
}

// asIndicator writes two classes as 0 and 1. Squared error then picks the same
// splits as Gini impurity, but keeps those that change no predicted class, which
// is all of them where one class is rare.
func asIndicator(labels *frame.Column) *frame.Column {
	if labels.Floats() != nil || labels.MissingCount() > 0 {
		return labels
	}
	codes, levels := labels.Factor()
	if len(levels) != 2 {
		return labels
	}
	values := make([]float64, len(codes))
	for i, code := range codes {
		values[i] = float64(code)
	}
	return frame.Numbers(labels.Name(), values)
}

// redraw shuffles the labels, or takes a bootstrap sample. Classes are sampled
// each within itself, so that a rare one never vanishes.
func redraw(d *frame.Frame, labels *frame.Column, classes, shuffle bool, random *rand.Rand) (*frame.Frame, error) {
	if shuffle {
		return d.With(labels.Take(random.Perm(d.Len())))
	}
	var by []string
	if classes {
		by = []string{labels.Name()}
	}
	groups, err := d.GroupBy(by...)
	if err != nil {
		return nil, err
	}
	rows := make([]int, 0, d.Len())
	for g := range groups.Len() {
		members := groups.Rows(g)
		for range members {
			rows = append(rows, members[random.IntN(len(members))])
		}
	}
	return d.Take(rows), nil
}

func tally(name string, input int, roots []string, shares [][]float64) (root float64, sorted []float64) {
	for i := range roots {
		if sorted = append(sorted, shares[i][input]); roots[i] == name {
			root++
		}
	}
	slices.Sort(sorted)
	return root / float64(len(roots)), sorted
}

const leadingInputs = 12

// Table has a row for each input.
func (r *Result) Table() *frame.Frame {
	rows := frame.Rows("input", "root", "root by chance", "importance", "lower", "upper", "by chance")
	for _, in := range r.Inputs {
		rows.Add(in.Name, in.Root, in.RootByChance, in.Importance, in.Lower, in.Upper, in.ByChance)
	}
	return rows.Table("Stability of the tree").Behind(slices.Repeat([]float64{float64(r.rows)}, len(r.Inputs))).Showing(leadingInputs).
		Noted(fmt.Sprintf("%d bootstrap samples and %[1]d shuffles of the labels. One tree in twenty on shuffled labels exceeds the last column.", r.Draws))
}

// Plot sets the twelve leading inputs beside what chance gives them.
func (r *Result) Plot() *chart.Figure {
	const sampled, shuffled = "Bootstrap samples", "Shuffled labels"
	leading := r.Inputs[:min(leadingInputs, len(r.Inputs))]
	var names []string
	for _, in := range leading {
		names = append(names, in.Name)
	}
	of := func(field func(Input) float64) (values []float64) {
		for _, in := range leading {
			values = append(values, field(in))
		}
		return values
	}
	roots := chart.New("Which input is the root?", "Share of trees", "", chart.Bars{Labels: names, Horizontal: true, Series: []chart.Series{
		{Name: sampled, Values: of(func(in Input) float64 { return in.Root })},
		{Name: shuffled, Values: of(func(in Input) float64 { return in.RootByChance })}}})
	importance := chart.New("How important is it?", "Share of the tree's gain", "",
		chart.Intervals{Name: sampled, Labels: names, Values: of(func(in Input) float64 { return in.Importance }),
			Lower: of(func(in Input) float64 { return in.Lower }), Upper: of(func(in Input) float64 { return in.Upper })},
		chart.Intervals{Name: shuffled, Labels: names, Values: of(func(in Input) float64 { return in.ByChance })})
	roots.X.Percent, importance.X.Percent = true, true
	return chart.Grid("Stability of the tree", 2, roots, importance).
		Noted("Right: the median and middle 95% of bootstrap samples, and the level that shuffled labels exceed one time in twenty.")
}

// Parts shows the plot and the table.
func (r *Result) Parts() []any { return []any{r.Plot(), r.Table()} }
