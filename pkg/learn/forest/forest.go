// Package forest grows Breiman's random forests and bagged trees, for classes or
// numbers, with out-of-bag error, importances and tuning.
//
// Each tree grows on a bootstrap sample, splitting by Gini impurity or squared
// error. A node whose drawn inputs offer no split is a leaf, as in R's ranger. A
// class's probability is its share in a row's leaf, averaged over the trees: with
// pure leaves, its share of the votes. Each tree ranks a category's levels by their
// outcome in its own sample. Missing values take a side that each split learns.
package forest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
)

// Forest is the settings of a random forest.
type Forest struct {
	// Trees is R's ntree; 0 means 500.
	Trees int
	// Try is R's mtry, the inputs drawn at each node. 0 means the square root of
	// their number for classes, and a third of it for regression.
	Try int
	// MinLeaf is the fewest sampled rows, repeats counted, that a leaf may hold;
	// 0 means 1.
	MinLeaf int
	// MinSplit is the fewest in a node that may be split: one more than R's
	// nodesize. 0 means 2 for classes and 6 for regression.
	MinSplit int
	// MaxDepth is the most splits above a leaf; 0 sets no limit.
	MaxDepth int
	// Permute also measures [Model.Permutation], which takes a few times as long.
	Permute bool
	// SkipOutOfBag saves about a fifth of the time, and leaves [Model.OutOfBag] NaN.
	SkipOutOfBag bool
	Seed         uint64
}

// Bagged is the settings of bagged trees: a [Forest] that tries every input at
// every node.
type Bagged struct {
	Trees                       int // 0 means 100
	MinLeaf, MinSplit, MaxDepth int
	Seed                        uint64
}

// Model is a fitted forest.
type Model struct {
	settings Forest
	coder    bins.Coder
	trees    []dtree.Tree

	curve, impurity, permutation []float64
}

func init() { learn.Register(&Model{}) }

// Fit grows the trees, and returns a [*Model].
func (b Bagged) Fit(d *frame.Frame, target string) (learn.Model, error) {
	return Forest{Trees: cmp.Or(b.Trees, 100), Try: len(d.Columns()) - 1,
		MinLeaf: b.MinLeaf, MinSplit: b.MinSplit, MaxDepth: b.MaxDepth, Seed: b.Seed}.Fit(d, target)
}

// Fit is [Forest.Grow] as a [learn.Learner].
func (f Forest) Fit(d *frame.Frame, target string) (learn.Model, error) {
	m, err := f.Grow(d, target)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Grow grows the forest. Its first trees are those of a smaller forest with the
// same seed.
func (f Forest) Grow(d *frame.Frame, target string) (*Model, error) {
	p, coder, err := prepare(d, target)
	if err != nil {
		return nil, err
	}
	return f.grow(p, coder, true)
}

func prepare(d *frame.Frame, target string) (dtree.Problem, bins.Coder, error) {
	t, err := learn.Prepare(d, target)
	if err != nil {
		return dtree.Problem{}, bins.Coder{}, err
	}
	return dtree.NewProblem(t)
}

func (f Forest) withDefaults(p dtree.Problem) (Forest, error) {
	const mostTrees = 100_000
	inputs := len(p.X.Columns)
	switch {
	case f.Permute && f.SkipOutOfBag:
		return f, errors.New("a forest's Permute works on the out-of-bag rows, so it cannot go with SkipOutOfBag")
	case min(f.Trees, f.Try, f.MinLeaf, f.MinSplit, f.MaxDepth) < 0:
		return f, errors.New("a forest's Trees, Try, MinLeaf, MinSplit and MaxDepth cannot be negative")
	case f.Trees > mostTrees:
		return f, fmt.Errorf("a forest has at most %d trees, not %d", mostTrees, f.Trees)
	case f.Try > inputs:
		return f, fmt.Errorf("a forest cannot try %d inputs at each split when there are only %d", f.Try, inputs)
	}
	try, minSplit := int(math.Sqrt(float64(inputs))), 2
	if p.Y != nil {
		try, minSplit = max(1, inputs/3), 6
	}
	f.Trees, f.Try = cmp.Or(f.Trees, 500), cmp.Or(f.Try, try)
	f.MinLeaf, f.MinSplit = cmp.Or(f.MinLeaf, 1), cmp.Or(f.MinSplit, minSplit)
	return f, nil
}

// batch is how many trees are grown before their out-of-bag votes are counted.
const batch = 50

// grow leaves the model without its trees unless keep is set.
func (f Forest) grow(p dtree.Problem, coder bins.Coder, keep bool) (*Model, error) {
	f, err := f.withDefaults(p)
	if err != nil {
		return nil, err
	}
	p.MinLeaf, p.MinSplit, p.MaxDepth = f.MinLeaf, f.MinSplit, cmp.Or(f.MaxDepth, math.MaxInt)
	m := &Model{settings: f, coder: coder, impurity: make([]float64, len(coder.Scales))}
	if f.Permute {
		m.permutation = make([]float64, len(coder.Scales))
	}
	planters := make([]planter, parallel.Workers(batch))
	results := make([]result, batch)
	ballot := newBallot(&p)
	for from := 0; from < f.Trees; from += batch {
		results := results[:min(batch, f.Trees-from)]
		parallel.ForWorker(len(results), func(worker, i int) {
			planters[worker].plant(&p, f, rand.NewPCG(f.Seed, uint64(from+i)), &results[i])
		})
		if f.SkipOutOfBag {
			m.curve = append(m.curve, slice.NaNs(len(results))...)
		} else {
			m.curve = append(m.curve, ballot.count(results)...)
		}
		for _, r := range results {
			if keep {
				m.trees = append(m.trees, r.tree)
			}
			for j := range m.impurity {
				m.impurity[j] += r.impurity[j] / float64(f.Trees)
			}
			for j := range m.permutation {
				m.permutation[j] += r.permutation[j] / float64(f.Trees)
			}
		}
	}
	return m, nil
}

// Settings returns the forest's settings with the defaults filled in.
func (m *Model) Settings() Forest { return m.settings }

// Predict averages the trees.
func (m *Model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	return dtree.Average(m.trees, m.coder, d)
}

// Contributions gives the exact Shapley values of a class's probability, or of
// the predicted number. It visits every node for every row, so for many rows
// prefer a forest with a larger MinLeaf, or boosting.
func (m *Model) Contributions(d *frame.Frame, class string) (*learn.Contributions, error) {
	return dtree.ExplainAverage(m.trees, m.coder, d, class)
}

// Leaves returns, for each tree, a small number that names each row's leaf. The
// proximity of two rows is the share of trees in which they have the same leaf.
func (m *Model) Leaves(d *frame.Frame) ([][]int32, error) {
	x, _, err := m.coder.Encode(d)
	if err != nil {
		return nil, err
	}
	byTree := make([][]int32, len(m.trees))
	for i := range byTree {
		byTree[i] = make([]int32, x.Rows)
	}
	dtree.Visit(m.trees, x, func(tree, from int, leaves []int32) { copy(byTree[tree][from:], leaves) })
	return byTree, nil
}

// OutOfBag scores each training row by the trees that did not sample it, and
// returns the share misclassified or the mean squared error. It is NaN if no
// tree left out any row.
func (m *Model) OutOfBag() float64 { return m.curve[len(m.curve)-1] }

// Curve returns [Model.OutOfBag] for the first tree, the first two, and so on.
func (m *Model) Curve() []float64 { return m.curve }

// Importance is the mean decrease in Gini impurity (times rows) or squared
// error: summed over an input's splits and averaged over trees. It favours inputs
// with many values; [Model.Permutation] does not.
func (m *Model) Importance() learn.Importance {
	return learn.Importance{Measure: "mean decrease in " + dtree.Impurity(m.coder.Schema), Inputs: m.coder.Schema.Names(), Values: m.impurity}
}

// Permutation is the mean decrease in accuracy, or increase in mean squared
// error, of a tree on its out-of-bag rows when one input is shuffled among them.
// It is not divided by its standard error.
func (m *Model) Permutation() (learn.Importance, error) {
	if !m.settings.Permute {
		return learn.Importance{}, errors.New("permutation importance is measured as the forest grows: set Permute")
	}
	measure := "mean decrease in accuracy"
	if m.coder.Schema.Classes == nil {
		measure = "mean increase in squared error"
	}
	return learn.Importance{Measure: measure, Inputs: m.coder.Schema.Names(), Values: m.permutation}, nil
}
