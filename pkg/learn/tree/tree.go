// Package tree grows classification and regression trees (CART) that a person
// can read, draw and prune.
//
// Splits minimise Gini impurity or squared error, and defaults and the table of
// complexities follow R's rpart. Categories are split into two sets of levels. A
// number with more than 255 distinct values is split only at its quantiles. In
// place of rpart's surrogate splits, each split learns a side for missing values;
// a level or gap that no training row brought to a split goes with the larger side.
package tree

import (
	"cmp"
	"errors"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
)

// Pruning says how cross-validation chooses among the subtrees.
type Pruning int

const (
	// LeastError keeps the smallest subtree with the least cross-validated error.
	LeastError Pruning = iota
	// OneStandardError keeps the smallest within a standard error of the least.
	OneStandardError
	// Unpruned keeps every split that Complexity allows, and cross-validates only
	// if Folds is set.
	Unpruned
)

// AnyGain is the [CART.Complexity] that keeps every split that lowers the error.
const AnyGain = -1

// CART is the settings of one tree.
type CART struct {
	// MinSplit is the fewest rows in a node that may be split: 20, or three times
	// a MinLeaf that is set.
	MinSplit int
	// MinLeaf is the fewest rows in a leaf: a third of MinSplit, so 7.
	MinLeaf int
	// MaxDepth is the most splits above a leaf; 0 means 30.
	MaxDepth int
	// Complexity is rpart's cp: the splits of a branch must on average cut the
	// error by more than this share of the root's. 0 means 0.01; see [AnyGain].
	Complexity float64
	// MaxLeaves prunes further if need be; 0 sets no limit.
	MaxLeaves int
	Prune     Pruning
	// Folds is for the cross-validation that prunes; 0 means 10.
	Folds int
	Seed  uint64
}

// Model is a fitted tree. It remembers the branches that pruning removed.
type Model struct {
	coder bins.Coder
	grown nested
	steps []Step

	// The subtree in use, with its nodes level by level.
	step int
	tree dtree.Tree
	gain []float64
}

func init() { learn.Register(&Model{}) }

// Fit is [CART.Grow] as a [learn.Learner].
func (c CART) Fit(d *frame.Frame, target string) (learn.Model, error) {
	m, err := c.Grow(d, target)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Grow grows and prunes a tree. A tree with no split is a valid result.
func (c CART) Grow(d *frame.Frame, target string) (*Model, error) {
	if min(c.MinSplit, c.MinLeaf, c.MaxDepth, c.MaxLeaves, c.Folds) < 0 || c.Folds == 1 {
		return nil, errors.New("a tree's MinSplit, MinLeaf, MaxDepth, MaxLeaves and Folds cannot be negative, nor Folds 1")
	}
	if !(c.Complexity >= 0 && c.Complexity <= 1) && c.Complexity != AnyGain {
		return nil, errors.New("a tree's Complexity must be from 0 to 1, or AnyGain")
	}
	t, err := learn.Prepare(d, target)
	if err != nil {
		return nil, err
	}
	p, coder, err := dtree.NewProblem(t)
	if err != nil {
		return nil, err
	}
	p.MinSplit = cmp.Or(c.MinSplit, 3*c.MinLeaf, 20)
	p.MinLeaf = cmp.Or(c.MinLeaf, max(1, (p.MinSplit+1)/3))
	p.MaxDepth = cmp.Or(c.MaxDepth, 30)
	complexity := max(0, cmp.Or(c.Complexity, 0.01))

	samples := make([]dtree.Sample, t.Len())
	for row := range samples {
		samples[row] = p.Sample(row, 1)
	}
	p.MinRisk = complexity * p.Risk(samples)
	m := &Model{coder: coder, grown: grow(p, samples)}
	m.steps = m.grown.steps(complexity)
	if c.Prune != Unpruned || c.Folds > 0 {
		crossValidate(p, m.steps, m.grown.Risk[0], min(cmp.Or(c.Folds, 10), t.Len()), c.Seed)
	}
	step := c.Prune.choose(m.steps)
	if c.MaxLeaves > 0 {
		step = min(step, m.stepWithin(c.MaxLeaves))
	}
	return m.at(step), nil
}

// Predict gives each row its leaf's class shares, or mean.
func (m *Model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	return dtree.Average([]dtree.Tree{m.tree}, m.coder, d)
}

// Contributions gives the exact Shapley values of a class's probability, or of
// the predicted number.
func (m *Model) Contributions(d *frame.Frame, class string) (*learn.Contributions, error) {
	return dtree.ExplainAverage([]dtree.Tree{m.tree}, m.coder, d, class)
}

// Leaves counts the leaves.
func (m *Model) Leaves() int { return m.steps[m.step].Splits + 1 }

// Root names the input of the first split, or is "" if there is none.
func (m *Model) Root() string {
	if used := m.Used(); len(used) > 0 {
		return used[0]
	}
	return ""
}

// Used names the inputs that the tree splits on, nearest the root first.
func (m *Model) Used() []string {
	var used []string
	for _, n := range m.tree.Nodes {
		if name := m.coder.Schema.Inputs[n.Input].Name; !n.Leaf() && !slices.Contains(used, name) {
			used = append(used, name)
		}
	}
	return used
}

// Unused names the inputs that the tree never splits on.
func (m *Model) Unused() []string {
	used := m.Used()
	return slices.DeleteFunc(m.coder.Schema.Names(), func(name string) bool { return slices.Contains(used, name) })
}

// Importance sums, for each input, the fall in Gini impurity (times rows) or in
// squared error at its splits. rpart's adds a credit for surrogate splits.
func (m *Model) Importance() learn.Importance {
	values := make([]float64, len(m.coder.Scales))
	for i, n := range m.tree.Nodes {
		values[n.Input] += m.gain[i]
	}
	return learn.Importance{Measure: "decrease in " + dtree.Impurity(m.coder.Schema), Inputs: m.coder.Schema.Names(), Values: values}
}
