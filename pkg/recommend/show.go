package recommend

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

// A diagram gathers edges between named states.
type diagram struct{ chart.Graph }

func (d *diagram) join(from, to string, e chart.Edge) {
	node := func(name string) int {
		i := slices.IndexFunc(d.Nodes, func(n chart.Node) bool { return n.Label == name })
		if i < 0 {
			i, d.Nodes = len(d.Nodes), append(d.Nodes, chart.Node{Label: name, Round: true})
		}
		d.Nodes[i].Count += e.Count
		return i
	}
	e.From, e.To = node(from), node(to)
	d.Edges = append(d.Edges, e)
}

func (d *diagram) figure(title string) *chart.Figure {
	d.Sideways = true
	return chart.New(title, "", "", d.Graph)
}

func (a Activity) edge() chart.Edge {
	return chart.Edge{Label: strings.TrimSpace(fmt.Sprintf("%s\n%.3g", a.Name, a.Cost)), Count: a.People}
}

// Plot draws the graph with its costs.
func (g *Graph) Plot() *chart.Figure {
	var d diagram
	for _, a := range g.activities {
		d.join(a.From, a.To, a.edge())
	}
	return d.figure("Learning states, and the cost of each activity")
}

// Plot draws the graph with wider arrows where there is more pheromone.
func (t *Trails) Plot() *chart.Figure {
	var d diagram
	strongest := slices.Max(t.Pheromone)
	for i, a := range t.graph.activities {
		e := a.edge()
		e.Width, e.Colour = 0.7+5*math.Sqrt(t.Pheromone[i]/strongest), chart.Grey
		if slices.Contains(t.Best.taken, i) {
			e.Colour, e.Legend = chart.Blue, "The ants' best route"
		}
		d.join(a.From, a.To, e)
	}
	figure := d.figure("Pheromone after the last round").Noted("Wider arrows carry more pheromone. Numbers are costs.")
	if len(t.Best.taken) > 0 && !slices.ContainsFunc(t.Best.taken, func(a int) bool { return t.Pheromone[a] > strongest/2 }) {
		return figure.Noted("An ant found the best route, but the colony settled on another.")
	}
	return figure
}

// ConvergencePlot draws each run's least cost so far, against Dijkstra's.
func (t *Trails) ConvergencePlot() *chart.Figure {
	figure := chart.New("The ants against Dijkstra", "Round", "Least cost so far")
	for _, costs := range t.History {
		figure.Marks = append(figure.Marks, chart.Line{Name: "Each colony", Y: costs, Step: true})
	}
	return figure.With(chart.HLine{Y: t.Exact.Cost, Label: "Dijkstra", Colour: chart.Red})
}

// Table sets the ants' route beside Dijkstra's.
func (t *Trails) Table() *frame.Frame {
	rows := frame.Rows("method", "route", "cost")
	rows.Add("ant colony", t.Best.String(), t.Best.Cost)
	rows.Add("Dijkstra", t.Exact.String(), t.Exact.Cost)
	return rows.Table("The cheapest route").Behind([]float64{t.Best.fewestPeople(), t.Exact.fewestPeople()})
}

// fewestPeople is how many were seen on the least trodden activity, or 0 for a
// graph written by hand.
func (r Route) fewestPeople() float64 {
	fewest := 0
	for _, a := range r.Activities {
		if a.People > 0 && (fewest == 0 || a.People < fewest) {
			fewest = a.People
		}
	}
	return float64(fewest)
}

// Parts shows the routes, the pheromone and the convergence.
func (t *Trails) Parts() []any { return []any{t.Table(), t.Plot(), t.ConvergencePlot()} }
