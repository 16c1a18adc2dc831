// Package c45 is Quinlan's C4.5 classification tree, release 8.
//
// It differs from CART in choosing splits by gain ratio, giving a category one
// branch for each level, sending a row with a missing value down every branch in
// part, and pruning by a pessimistic estimate of the training error, with subtree
// raising. Its details follow Weka's J48, except that a number with more than 255
// distinct values is split only at its quantiles.
package c45

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/internal/parallel"
	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
	"edmlab/pkg/learn/internal/outline"
)

// Tree is the settings of C4.5, which uses no random numbers.
type Tree struct {
	// Confidence is at most 0.5, and lower values prune more; 0 means 0.25.
	Confidence float64
	// MinCases is how many rows at least two branches of a split must have; 0 means 2.
	MinCases int
	Unpruned bool
}

// Model is a fitted tree.
type Model struct {
	coder bins.Coder
	nodes []flatNode // the root first, and each node's children side by side
}

type flatNode struct {
	test
	firstChild int
	rows, gain float64
	shares     []float64
}

func init() { learn.Register(&Model{}) }

// Fit is [Tree.Grow] as a [learn.Learner].
func (t Tree) Fit(d *frame.Frame, target string) (learn.Model, error) {
	m, err := t.Grow(d, target)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Grow grows and prunes the tree.
func (t Tree) Grow(d *frame.Frame, target string) (*Model, error) {
	if !(t.Confidence >= 0 && t.Confidence <= 0.5) || t.MinCases < 0 {
		return nil, errors.New("C4.5's Confidence must be from 0 to 0.5, and its MinCases cannot be negative")
	}
	training, err := learn.PrepareClasses(d, target)
	if err != nil {
		return nil, err
	}
	if err := dtree.CheckClasses(training); err != nil {
		return nil, err
	}
	x, coder := bins.Fit(training)
	cases := make([]part, training.Len())
	for row := range cases {
		cases[row] = part{int32(row), training.Class[row], 1}
	}
	g := newGrower(x, len(coder.Schema.Classes), cmp.Or(t.MinCases, 2))
	root := g.grow(cases, nil)
	root.collapse()
	if confidence := cmp.Or(t.Confidence, 0.25); !t.Unpruned {
		pruner{g, confidence, distuv.UnitNormal.Quantile(1 - confidence)}.prune(root, cases)
	}
	return &Model{coder, g.flatten(root)}, nil
}

func (g *grower) flatten(root *node) []flatNode {
	var flat []flatNode
	queue, parents := []*node{root}, []int{0}
	for i := 0; i < len(queue); i++ {
		n := queue[i]
		f := flatNode{firstChild: len(queue), rows: floats.Sum(n.counts), gain: g.information(n.counts)}
		if f.rows == 0 {
			f.shares = flat[parents[i]].shares
		} else {
			f.shares = floats.ScaleTo(make([]float64, g.classes), 1/f.rows, n.counts)
		}
		for _, child := range n.children {
			f.test, f.gain = n.test, f.gain-g.information(child.counts)
			queue, parents = append(queue, child), append(parents, i)
		}
		flat = append(flat, f)
	}
	return flat
}

// Predict gives each row its leaf's class shares. Where a value is missing it
// averages the branches by their training rows.
func (m *Model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	x, notes, err := m.coder.Encode(d)
	if err != nil {
		return nil, err
	}
	classes := m.coder.Schema.Classes
	p := &learn.Prediction{Classes: classes, Values: make([]float64, x.Rows*len(classes)), Notes: notes}
	parallel.Blocks(x.Rows, 2048, func(_, from, to int) {
		for row := from; row < to; row++ {
			m.descend(0, 1, x.Row(row), p.Row(row))
			floats.Scale(1/floats.Sum(p.Row(row)), p.Row(row))
		}
	})
	return p, nil
}

func (m *Model) descend(at int, weight float64, row []uint8, out []float64) {
	n := &m.nodes[at]
	switch {
	case n.branches == 0:
		floats.AddScaled(out, weight, n.shares)
	case row[n.input] != bins.Missing:
		m.descend(n.firstChild+n.branch(row[n.input]), weight, row, out)
	default:
		for child := n.firstChild; child < n.firstChild+n.branches; child++ {
			if rows := m.nodes[child].rows; rows > 0 {
				m.descend(child, weight*rows/n.rows, row, out)
			}
		}
	}
}

// Leaves counts the leaves, as J48 does: with those that no training row reached.
func (m *Model) Leaves() (leaves int) {
	for _, n := range m.nodes {
		leaves += bins.Bit(n.branches == 0)
	}
	return leaves
}

// Importance sums the information that each input's splits gain, in bits a row.
func (m *Model) Importance() learn.Importance {
	values := make([]float64, len(m.coder.Scales))
	for _, n := range m.nodes {
		if n.branches > 0 {
			values[n.input] += math.Max(0, n.gain) / m.nodes[0].rows
		}
	}
	return learn.Importance{Measure: "information gain", Inputs: m.coder.Schema.Names(), Values: values}
}

// Plot draws the top of the tree.
func (m *Model) Plot() *chart.Figure { return m.outline().Plot() }

// Rules has a row for each leaf that training rows reached.
func (m *Model) Rules() *frame.Frame { return m.outline().Rules() }

// Parts shows the drawing and the rules.
func (m *Model) Parts() []any { return []any{m.Plot(), m.Rules()} }

func (m *Model) outline() outline.Tree {
	t := outline.Tree{Schema: m.coder.Schema, Nodes: make([]outline.Node, len(m.nodes))}
	for i, n := range m.nodes {
		t.Nodes[i].Rows, t.Nodes[i].Outputs = n.rows, n.shares
		scale := m.coder.Scales[n.input]
		for branch := range n.branches {
			c := outline.Condition{Input: n.input, Rare: scale.Rare}
			switch {
			case scale.Category:
				for _, bin := range scale.Levels {
					c.Levels = append(c.Levels, n.branch(bin) == branch)
				}
			case branch == 0:
				c, _ = outline.Either(n.input, scale, n.last)
			default:
				_, c = outline.Either(n.input, scale, n.last)
			}
			t.Nodes[i].Children = append(t.Nodes[i].Children, n.firstChild+branch)
			t.Nodes[n.firstChild+branch].Condition = c
		}
	}
	return t
}
