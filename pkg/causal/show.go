package causal

import (
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

// Plot draws the graph. Hidden nodes are dashed.
func (g *Graph) Plot() *chart.Figure { return chart.New("Assumed causes", "", "", g.diagram()) }

// Display shows Plot in a notebook.
func (g *Graph) Display(minGroup int) (map[string]string, error) { return g.Plot().Display(minGroup) }

func (g *Graph) diagram() chart.Graph {
	diagram := chart.Graph{Sideways: true}
	for node, name := range g.names {
		diagram.Nodes = append(diagram.Nodes, chart.Node{Label: name, Round: true, Dashed: g.hidden.has(node)})
		for child := range g.children[node].all() {
			diagram.Edges = append(diagram.Edges, chart.Edge{From: node, To: child, Dashed: g.hidden.has(node)})
		}
	}
	return diagram
}

// CheckPlot draws the graph with the verdict of Check: the nodes adjusted for,
// and in red the paths that stay open.
func (g *Graph) CheckPlot(e Effect, adjust ...string) *chart.Figure {
	v, err := g.Check(e, adjust...)
	if err != nil {
		return chart.Failed(err)
	}
	diagram := g.diagram()
	paint := func(name, legend string, colour chart.Colour) {
		node := &diagram.Nodes[g.index(name)]
		node.Colour, node.Legend = colour.Tint(0.35), legend
	}
	paint(e.Exposure, "exposure", chart.Green)
	paint(e.Outcome, "outcome", chart.Blue)
	for _, name := range v.Set {
		paint(name, "adjusted for", chart.Grey)
	}
	for i := range diagram.Edges {
		edge := &diagram.Edges[i]
		if slices.ContainsFunc(v.Open, func(p Path) bool { return p.joins(g.names[edge.From], g.names[edge.To]) }) {
			edge.Colour, edge.Legend, edge.Width = chart.Red, "open biasing path", 2.5
		}
	}
	return chart.New("The "+e.String(), "", "", diagram).Noted("Adjusting for {" + strings.Join(v.Set, ", ") + "} is " + v.String() + ".")
}

func (p Path) joins(a, b string) bool {
	i, j := slices.Index(p.Nodes, a), slices.Index(p.Nodes, b)
	return i >= 0 && j >= 0 && (i == j+1 || j == i+1)
}

// Table has the columns path, kind (causal, back-door or other) and state (open or blocked).
func (paths Paths) Table() *frame.Frame {
	rows := frame.Rows("path", "kind", "state")
	for _, p := range paths {
		kind, state := "other", "blocked"
		if p.Causal() {
			kind = "causal"
		} else if p.BackDoor() {
			kind = "back-door"
		}
		if p.Open {
			state = "open"
		}
		rows.Add(p.String(), kind, state)
	}
	return rows.Table("Paths")
}
