package recommend

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
)

// Trip is a journey to plan, with its constraints.
type Trip struct {
	Start, Goal string
	Via         []string // states to pass on the way, in this order
	Avoid       []string // states never to enter
	MaxSteps    int      // most activities; 0 sets no limit
	MaxCost     float64  // 0 sets no limit
}

// Route is a way through a graph.
type Route struct {
	States     []string // from start to goal
	Activities []Activity
	Cost       float64

	taken []int
}

func (r Route) String() string { return strings.Join(r.States, " → ") }

func (g *Graph) route(start int, taken []int) Route {
	r := Route{States: []string{g.states[start]}, Cost: g.cost(taken), taken: taken}
	for _, a := range taken {
		r.States, r.Activities = append(r.States, g.states[g.to[a]]), append(r.Activities, g.activities[a])
	}
	return r
}

func (g *Graph) cost(taken []int) float64 {
	sum := 0.0
	for _, a := range taken {
		sum += g.activities[a].Cost
	}
	return sum
}

// A journey is a trip in a graph's own numbers.
type journey struct {
	*Graph
	start    int
	stops    []int // the Via states, then the goal
	avoid    []bool
	maxSteps int // 0 when it cannot bind
	maxCost  float64
}

func (g *Graph) journey(t Trip) (*journey, error) {
	if t.MaxSteps < 0 || !(t.MaxCost >= 0) {
		return nil, fmt.Errorf("the limits on steps (%d) and cost (%v) cannot be negative; 0 sets none", t.MaxSteps, t.MaxCost)
	}
	var numbers []int
	for _, name := range slices.Concat([]string{t.Start}, t.Via, []string{t.Goal}, t.Avoid) {
		state, err := g.state(name)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, state)
	}
	needed := numbers[:len(t.Via)+2]
	j := &journey{Graph: g, start: needed[0], stops: needed[1:], avoid: make([]bool, len(g.states)), maxCost: math.Inf(1)}
	for _, state := range numbers[len(needed):] {
		if j.avoid[state] = true; slices.Contains(needed, state) {
			return nil, fmt.Errorf("state %q is both needed and to be avoided", g.states[state])
		}
	}
	if t.MaxCost > 0 {
		j.maxCost = t.MaxCost * (1 + 1e-12) // 0.1 + 0.2 is within 0.3
	}
	if t.MaxSteps < len(g.states)*len(j.stops) {
		j.maxSteps = t.MaxSteps
	}
	return j, nil
}

// A position is a state, with the stops passed and the steps taken to reach it.
type position struct{ state, passed, steps int }

func (j *journey) enter(p position, state int) position {
	for p.state = state; p.passed < len(j.stops) && j.stops[p.passed] == state; {
		p.passed++
	}
	return p
}

func (j *journey) arrived(p position) bool { return p.passed == len(j.stops) }

// after returns where an activity leads, if the constraints allow it.
func (j *journey) after(p position, activity int) (position, bool) {
	if j.maxSteps > 0 {
		p.steps++
	}
	return j.enter(p, j.to[activity]), !j.avoid[j.to[activity]] && p.steps <= j.maxSteps
}

// The methods from here to Edge show positions to gonum's Dijkstra as a graph,
// in which every position that has arrived is the one node finish.

const finish = simple.Node(-1)

func (j *journey) node(p position) simple.Node {
	if j.arrived(p) {
		return finish
	}
	return simple.Node((int64(p.steps)*int64(len(j.stops))+int64(p.passed))*int64(len(j.states)) + int64(p.state))
}

func (j *journey) position(id int64) position {
	states, stops := int64(len(j.states)), int64(len(j.stops))
	return position{int(id % states), int(id / states % stops), int(id / states / stops)}
}

func (j *journey) From(id int64) graph.Nodes {
	if id == finish.ID() {
		return graph.Empty
	}
	var nodes []graph.Node
	p := j.position(id)
	for _, a := range j.out[p.state] {
		if next, allowed := j.after(p, a); allowed {
			nodes = append(nodes, j.node(next))
		}
	}
	return iterator.NewOrderedNodes(nodes)
}

// between returns the cheapest activity from one node to another, or -1.
func (j *journey) between(from, to int64) int {
	best, p := -1, j.position(from)
	for _, a := range j.out[p.state] {
		if next, allowed := j.after(p, a); allowed && j.node(next).ID() == to && (best < 0 || j.activities[a].Cost < j.activities[best].Cost) {
			best = a
		}
	}
	return best
}

func (j *journey) Weight(from, to int64) (float64, bool) {
	if a := j.between(from, to); a >= 0 {
		return j.activities[a].Cost, true
	}
	return math.Inf(1), false
}

func (j *journey) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: simple.Node(from), T: simple.Node(to)}
}

func (j *journey) cheapest() (Route, error) {
	origin := j.node(j.enter(position{}, j.start))
	if origin == finish {
		return j.route(j.start, nil), nil
	}
	nodes, cost := path.DijkstraFrom(origin, j).To(finish.ID())
	start, goal := j.states[j.start], j.states[j.stops[len(j.stops)-1]]
	switch {
	case len(nodes) == 0 && (len(j.stops) > 1 || j.maxSteps > 0 || slices.Contains(j.avoid, true)):
		return Route{}, fmt.Errorf("%q cannot be reached from %q within the constraints; loosen them, or add an activity", goal, start)
	case len(nodes) == 0:
		return Route{}, fmt.Errorf("%q cannot be reached from %q: no chain of activities leads there", goal, start)
	case cost > j.maxCost:
		return Route{}, fmt.Errorf("%q cannot be reached from %q for a cost of %.6g: the least is %.6g", goal, start, j.maxCost, cost)
	}
	var taken []int
	for i := 1; i < len(nodes); i++ {
		taken = append(taken, j.between(nodes[i-1].ID(), nodes[i].ID()))
	}
	return j.route(j.start, taken), nil
}

// Cheapest returns the route of least cost that meets the constraints, by
// Dijkstra's algorithm, or an error that says why there is none.
func (g *Graph) Cheapest(t Trip) (Route, error) {
	j, err := g.journey(t)
	if err != nil {
		return Route{}, err
	}
	return j.cheapest()
}
