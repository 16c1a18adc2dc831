// Package outline puts a fitted tree, of two branches a node or many, into
// words and a drawing.
package outline

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// Node is a set of training rows.
type Node struct {
	Condition Condition // that leads here from the parent
	Children  []int
	Rows      float64
	Outputs   []float64 // class shares, or the mean
}

// Tree has its root first.
type Tree struct {
	Schema learn.Schema
	Nodes  []Node
}

// Rules has a row for each leaf, from left to right.
func (t Tree) Rules() *frame.Frame {
	names := []string{"rule", "if", "then", "n", "% of rows"}
	for _, class := range t.Schema.Classes {
		names = append(names, "% "+class)
	}
	table := frame.Rows(names...)
	count := 0
	var descend func(n Node, path []Condition)
	descend = func(n Node, path []Condition) {
		for _, child := range n.Children {
			descend(t.Nodes[child], narrowed(path, t.Nodes[child].Condition))
		}
		if len(n.Children) > 0 || n.Rows == 0 {
			return
		}
		count++
		cells := []any{count, t.sentence(path), n.Outputs[0], n.Rows, 100 * n.Rows / t.Nodes[0].Rows}
		if t.Schema.Classes != nil {
			cells[2] = t.Schema.Classes[floats.MaxIdx(n.Outputs)]
			for _, share := range n.Outputs {
				cells = append(cells, 100*share)
			}
		}
		table.Add(cells...)
	}
	descend(t.Nodes[0], nil)
	return table.Table("Rules for " + t.Schema.Target).Counting("n").Noted("Counts and shares are those of the training rows.")
}

// narrowed adds c to the path, keeping one condition for each input.
func narrowed(path []Condition, c Condition) []Condition {
	path = slices.Clone(path)
	i := slices.IndexFunc(path, func(earlier Condition) bool { return earlier.Input == c.Input })
	if i < 0 {
		return append(path, c)
	}
	path[i] = path[i].and(c)
	return path
}

func (t Tree) sentence(path []Condition) string {
	if len(path) == 0 {
		return "always"
	}
	parts := make([]string, len(path))
	for i, c := range path {
		input := t.Schema.Inputs[c.Input]
		parts[i] = input.Name + " " + c.words(input, len(input.Levels))
	}
	return strings.Join(parts, "; and ")
}

// mostDrawn is how many leaves a drawing has room for.
const mostDrawn = 16

// Plot draws the tree, or its top if it is large. Colour gives the class, or
// the mean, and is stronger the purer the node.
func (t Tree) Plot() *chart.Figure {
	var graph chart.Graph
	leaves, cut := 1, false
	for queue := []int{0}; len(graph.Nodes) < len(queue); {
		from := len(graph.Nodes)
		n := t.Nodes[queue[from]]
		box := t.box(n)
		children := slices.DeleteFunc(slices.Clone(n.Children), func(child int) bool { return t.Nodes[child].Rows == 0 })
		if from > 0 && len(children) > 0 && leaves+len(children)-1 > mostDrawn {
			children, box.Dashed, cut = nil, true, true
		}
		for i, child := range children {
			c := t.Nodes[child].Condition
			input := t.Schema.Inputs[c.Input]
			if i == 0 {
				box.Label += "\n" + input.Name + "?"
			} else {
				leaves++
			}
			graph.Edges = append(graph.Edges, chart.Edge{From: from, To: len(queue),
				Label: strings.TrimPrefix(c.words(input, 3), "is "), Count: people(t.Nodes[child])})
			queue = append(queue, child)
		}
		graph.Nodes = append(graph.Nodes, box)
	}
	figure := chart.New("Tree for "+t.Schema.Target, "", "", graph)
	contents := "the mean"
	if t.Schema.Classes != nil {
		contents = "the likeliest class, the shares of " + strings.Join(t.Schema.Classes, " · ")
	}
	figure = figure.Noted("Each box gives " + contents + ", and its share of the training rows.")
	if cut {
		return figure.Noted("Dashed boxes split further; the rules list every leaf.")
	}
	return figure
}

func people(n Node) int { return max(1, int(n.Rows)) }

func (t Tree) box(n Node) chart.Node {
	box := chart.Node{Count: people(n), Round: len(n.Children) == 0}
	coverage := percent(n.Rows/t.Nodes[0].Rows) + " of rows"
	if t.Schema.Classes == nil {
		low, high := math.Inf(1), math.Inf(-1)
		for _, other := range t.Nodes {
			low, high = min(low, other.Outputs[0]), max(high, other.Outputs[0])
		}
		strength := 0.1
		if high > low {
			strength += 0.45 * (n.Outputs[0] - low) / (high - low)
		}
		box.Label = frame.Numbers("", n.Outputs).Pretty()[0] + "\n" + coverage
		box.Colour = chart.Blue.Tint(strength)
		return box
	}
	class := floats.MaxIdx(n.Outputs)
	shares := make([]string, len(n.Outputs))
	for k, share := range n.Outputs {
		shares[k] = percent(share)
	}
	box.Legend = t.Schema.Classes[class]
	box.Label = box.Legend + "\n" + strings.Join(shares, " · ") + "\n" + coverage
	box.Colour = chart.Palette(class).Tint(0.55 * max(0.3, n.Outputs[class]))
	return box
}

func percent(share float64) string {
	if share > 0 && share < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
