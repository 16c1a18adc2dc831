// Package recommend finds learning paths. A [Graph] joins learning states by
// activities that cost effort; it is written by hand, or estimated from an
// activity log as a Markov [Chain]. An ant [Colony] searches it for the
// cheapest [Trip], [Graph.Cheapest] gives the exact answer to check it by, and
// [Colony.Steer] gives each pupil a next step.
package recommend

import (
	"errors"
	"fmt"
	"math"

	"edmlab/pkg/frame"
)

// Activity is one way from a learning state to another.
type Activity struct {
	From, To string
	Name     string  // optional
	Cost     float64 // effort, such as study hours; above zero
	// Appeal is pupils' predisposition to choose it, and scales its first
	// pheromone. 0 means 1.
	Appeal float64
	People int // how many pupils were seen to take it, if estimated from a log
}

// Graph is a checked set of activities. It may have cycles, and several
// activities between two states.
type Graph struct {
	states     []string // in order of first mention
	activities []Activity
	from, to   []int   // each activity's states
	out        [][]int // each state's activities
}

// Limits well above any curriculum.
const (
	maxStates     = 2000
	maxActivities = 100_000
)

// NewGraph checks the activities and joins them up.
func NewGraph(activities ...Activity) (*Graph, error) {
	if len(activities) == 0 {
		return nil, errors.New("a graph needs at least one activity")
	}
	g := &Graph{}
	index := map[string]int{}
	state := func(name string) int {
		if _, known := index[name]; !known {
			index[name] = len(g.states)
			g.states, g.out = append(g.states, name), append(g.out, nil)
		}
		return index[name]
	}
	for i, a := range activities {
		if err := a.check(); err != nil {
			return nil, fmt.Errorf("activity %d (%s → %s): %w", i+1, a.From, a.To, err)
		}
		from, to := state(a.From), state(a.To)
		g.activities, g.from, g.to = append(g.activities, a), append(g.from, from), append(g.to, to)
		g.out[from] = append(g.out[from], i)
		if len(g.states) > maxStates || i >= maxActivities {
			return nil, fmt.Errorf("a graph may have at most %d states and %d activities", maxStates, maxActivities)
		}
	}
	return g, nil
}

func (a Activity) check() error {
	switch {
	case a.From == "" || a.To == "":
		return errors.New("it needs a state at each end")
	case math.IsNaN(a.Cost):
		return errors.New("its cost is missing")
	case a.Cost < 1e-100 || a.Cost > 1e100:
		return fmt.Errorf("its cost is %v; ants weigh an activity by 1/cost, so give it an ordinary number above zero", a.Cost)
	case !(a.Appeal >= 0 && a.Appeal <= 1e100):
		return fmt.Errorf("its appeal is %v; give a number above zero, or leave it out", a.Appeal)
	}
	return nil
}

// FromTable reads a graph from the columns from, to and cost, with name and
// appeal if they are there.
func FromTable(d *frame.Frame) (*Graph, error) {
	ends, err := d.Cols("from", "to")
	if err != nil {
		return nil, fmt.Errorf("a table of activities needs the columns from, to and cost: %w", err)
	}
	costs, err := d.Floats("cost")
	if err != nil {
		return nil, err
	}
	names, appeals := make([]string, d.Len()), make([]float64, d.Len())
	if c, err := d.Col("name"); err == nil {
		names = c.Labels()
	}
	if d.Has("appeal") {
		if appeals, err = d.Floats("appeal"); err != nil {
			return nil, err
		}
	}
	activities := make([]Activity, d.Len())
	for i := range activities {
		activities[i] = Activity{From: ends[0].Label(i), To: ends[1].Label(i), Name: names[i], Cost: costs[i]}
		if !math.IsNaN(appeals[i]) {
			activities[i].Appeal = appeals[i]
		}
	}
	return NewGraph(activities...)
}

// States returns the states in order of first mention.
func (g *Graph) States() []string { return g.states }

// Activities returns the activities in the order given.
func (g *Graph) Activities() []Activity { return g.activities }

func (g *Graph) state(name string) (int, error) { return frame.Find("state", g.states, name) }
