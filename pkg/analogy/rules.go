package analogy

import (
	"fmt"
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// ruleDepth is the most causes nested in rules; more would give thousands.
const ruleDepth = 3

// Rules is a Grouping nested into IF and THEN, cause by cause.
type Rules struct {
	Leaves []Rule

	tree  chart.Graph
	notes []string
}

// Rule is one leaf: the units that meet every condition, and their outcome.
type Rule struct {
	If    []string // such as "spending above"
	Then  string
	Units []string
}

// Rules splits the units on the first three causes in turn, and then on the outcome.
func (g *Grouping) Rules() *Rules {
	depth := min(len(g.causes), ruleDepth)
	names, columns := append(slices.Clone(g.Columns.Causes[:depth]), g.Columns.Outcome), append(slices.Clone(g.causes[:depth]), g.outcome)
	units := slices.DeleteFunc(slice.UpTo(len(g.Units)), func(u int) bool {
		return slices.ContainsFunc(columns, func(sides []side) bool { return sides[u] == 0 })
	})
	r := &Rules{tree: chart.Graph{Sideways: true, Nodes: []chart.Node{{Label: "all"}}}}
	if depth < len(g.causes) {
		r.notes = append(r.notes, fmt.Sprintf("The rules use the first %d of %d causes.", depth, len(g.causes)))
	}
	if len(units) < len(g.Units) {
		r.notes = append(r.notes, fmt.Sprintf("Left out for lack of values: %d of %d units.", len(g.Units)-len(units), len(g.Units)))
	}
	var split func(parent int, conditions []string, units []int)
	split = func(parent int, conditions []string, units []int) {
		level := len(conditions)
		for _, s := range []side{above, below} {
			kept := slices.DeleteFunc(slices.Clone(units), func(u int) bool { return columns[level][u]&s == 0 })
			if len(kept) == 0 {
				continue
			}
			condition, node := names[level]+" "+s.String(), len(r.tree.Nodes)
			r.tree.Nodes = append(r.tree.Nodes, chart.Node{Label: condition, Count: len(kept)})
			r.tree.Edges = append(r.tree.Edges, chart.Edge{From: parent, To: node})
			if level < depth {
				split(node, append(slices.Clone(conditions), condition), kept)
				continue
			}
			r.Leaves = append(r.Leaves, Rule{conditions, condition, slice.Pick(g.Units, kept)})
			r.tree.Nodes[node] = chart.Node{Label: fmt.Sprintf("%s: %d", condition, len(kept)), Count: len(kept),
				Colour: map[side]chart.Colour{above: chart.Green, below: chart.Red}[s].Tint(0.3)}
		}
	}
	split(0, nil, units)
	return r
}

// Table has the columns if, then and n, and names no unit.
func (r *Rules) Table() *frame.Frame {
	rows := frame.Rows("if", "then", "n")
	for _, rule := range r.Leaves {
		rows.Add(strings.Join(rule.If, " and "), rule.Then, len(rule.Units))
	}
	return rows.Table("Rules").Counting("n").Noted(r.notes...)
}

// Members is Table with the names of each rule's first units in place of n.
func (r *Rules) Members() *frame.Frame {
	rows := frame.Rows("if", "then", "units")
	for _, rule := range r.Leaves {
		names := strings.Join(rule.Units[:min(len(rule.Units), mostNamed)], ", ")
		if len(rule.Units) > mostNamed {
			names += fmt.Sprintf(" and %d more", len(rule.Units)-mostNamed)
		}
		rows.Add(strings.Join(rule.If, " and "), rule.Then, names)
	}
	return singles(rows.Table("Rules and their units").Noted(r.notes...))
}

// Plot draws the rules as a tree whose leaves count their units.
func (r *Rules) Plot() *chart.Figure {
	return chart.New("Nested rules", "", "", r.tree).Noted(strings.Join(append([]string{"Above and below refer to the mean over units."}, r.notes...), " "))
}
