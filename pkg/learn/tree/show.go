package tree

import (
	"fmt"
	"math"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
	"edmlab/pkg/learn/internal/outline"
)

// Plot draws the tree: each node's class, class shares and share of all rows.
func (m *Model) Plot() *chart.Figure { return m.outline().Plot() }

// Rules has a row for each leaf: its conditions ("if"), its prediction ("then"),
// its training rows ("n" and "% of rows") and the percentage of each class.
func (m *Model) Rules() *frame.Frame { return m.outline().Rules() }

// Parts shows the drawing and the rules.
func (m *Model) Parts() []any { return []any{m.Plot(), m.Rules()} }

func (m *Model) outline() outline.Tree {
	t := outline.Tree{Schema: m.coder.Schema, Nodes: make([]outline.Node, len(m.tree.Nodes))}
	for i, n := range m.tree.Nodes {
		t.Nodes[i].Rows = float64(m.tree.Cover[i])
		t.Nodes[i].Outputs = m.tree.Values[n.Value:][:max(1, len(t.Schema.Classes))]
		if !n.Leaf() {
			t.Nodes[i].Children = []int{int(n.Left), int(n.Left) + 1}
			t.Nodes[n.Left].Condition, t.Nodes[n.Left+1].Condition = m.conditions(n)
		}
	}
	return t
}

func (m *Model) conditions(n dtree.Node) (left, right outline.Condition) {
	input, goesRight := int(n.Input), m.tree.Right(n.Rule)
	scale := m.coder.Scales[input]
	if scale.Category {
		left.Input, right.Input, left.Rare, right.Rare = input, input, scale.Rare, scale.Rare
		for _, bin := range scale.Levels {
			left.Levels = append(left.Levels, goesRight.Bit(bin) == 0)
			right.Levels = append(right.Levels, goesRight.Bit(bin) == 1)
		}
	} else {
		left, right = outline.Either(input, scale, n.Rule.Last())
	}
	left.Missing = scale.Gaps && goesRight.Bit(bins.Missing) == 0
	right.Missing = scale.Gaps && !left.Missing
	return left, right
}

// ComplexityTable is rpart's printcp: a row for each subtree that pruning passes.
func (m *Model) ComplexityTable() *frame.Frame {
	table := frame.Rows("cp", "splits", "training error", "cross-validated error", "standard error", "chosen")
	for i, s := range m.steps {
		var chosen any
		if i == m.step {
			chosen = "yes"
		}
		table.Add(s.Complexity, s.Splits, s.Error, s.CrossError, s.StandardError, chosen)
	}
	return table.Table("Complexity of the tree for " + m.coder.Schema.Target).Noted("Errors are relative to that of a tree with no split.")
}

// ComplexityPlot is rpart's plotcp: error against the size of the subtree.
func (m *Model) ComplexityPlot() *chart.Figure {
	training := chart.Line{Name: "Training rows", Dashed: true, Dots: true}
	cross := chart.Line{Name: "Cross-validated, ± 1 standard error", Dots: true}
	for _, s := range m.steps {
		training.X, training.Y = append(training.X, float64(s.Splits+1)), append(training.Y, s.Error)
		cross.Y = append(cross.Y, s.CrossError)
		cross.Lower, cross.Upper = append(cross.Lower, s.CrossError-s.StandardError), append(cross.Upper, s.CrossError+s.StandardError)
	}
	cross.X = training.X
	figure := chart.New("Error by size of tree", "Leaves", "Error relative to no split")
	if len(m.steps) <= 12 {
		figure.X.Ticks = training.X
	}
	if !math.IsNaN(cross.Y[0]) {
		figure = figure.With(cross)
	}
	return figure.With(training, chart.VLine{X: float64(m.Leaves()), Colour: chart.Grey,
		Label: fmt.Sprintf("Chosen: cp %.3g", m.steps[m.step].Complexity)})
}
