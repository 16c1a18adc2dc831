package recommend

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

// Log names the columns of an activity log, which has a row for each student
// and step. Empty names mean "student", "step" and "state".
type Log struct{ Student, Step, State string }

// Transition is what the log shows of one move between states, or of staying.
type Transition struct {
	From, To    string
	Moves       int
	People      int     // different students who made it
	Probability float64 // Moves over all moves that start at From
}

// Chain is a first-order Markov chain, estimated by maximum likelihood.
type Chain struct {
	States      []string
	Transitions []Transition // those seen, in order of their states
	notes       []string
}

// Fit counts the moves between each student's successive steps. The rows
// may come in any order. No move is counted into or out of a missing state.
func (l Log) Fit(d *frame.Frame) (*Chain, error) {
	columns, err := d.Cols(cmp.Or(l.Student, "student"), cmp.Or(l.Step, "step"), cmp.Or(l.State, "state"))
	if err != nil {
		return nil, fmt.Errorf("an activity log needs columns for student, step and state: %w", err)
	}
	students, _ := columns[0].Ranks()
	steps, _ := columns[1].Ranks()
	states, names := columns[2].Factor()
	rows, note := frame.CompleteRows(columns[0], columns[1])
	slices.SortFunc(rows, func(a, b int) int {
		return cmp.Or(cmp.Compare(students[a], students[b]), cmp.Compare(steps[a], steps[b]), a-b)
	})
	type tally struct {
		from, to, lastStudent int32
		moves, people         int
	}
	var tallies []*tally
	byMove, leaving, repeats := map[[2]int32]*tally{}, make([]int, len(names)), 0
	for i := 1; i < len(rows); i++ {
		a, b := rows[i-1], rows[i]
		switch {
		case students[a] != students[b]:
		case steps[a] == steps[b] && states[a] != states[b]:
			return nil, fmt.Errorf("rows %d and %d put one student in two states at the same %s; correct one of them", a+1, b+1, columns[1].Name())
		case steps[a] == steps[b]:
			repeats++
		case states[a] >= 0 && states[b] >= 0:
			t := byMove[[2]int32{states[a], states[b]}]
			if t == nil {
				t = &tally{from: states[a], to: states[b], lastStudent: -1}
				byMove[[2]int32{t.from, t.to}], tallies = t, append(tallies, t)
			}
			if t.moves++; t.lastStudent != students[a] {
				t.people, t.lastStudent = t.people+1, students[a]
			}
			leaving[t.from]++
		}
	}
	if len(tallies) == 0 {
		return nil, errors.New("the activity log has no student with two successive steps, so there is no move to count")
	}
	slices.SortFunc(tallies, func(a, b *tally) int { return int(cmp.Or(a.from-b.from, a.to-b.to)) })
	chain := &Chain{States: names, notes: []string{note}}
	for _, t := range tallies {
		chain.Transitions = append(chain.Transitions, Transition{names[t.from], names[t.to], t.moves, t.people, float64(t.moves) / float64(leaving[t.from])})
	}
	if gaps := columns[2].MissingCount(); gaps > 0 {
		chain.notes = append(chain.notes, fmt.Sprintf("Rows with no state, across which no move is counted: %d.", gaps))
	}
	if repeats > 0 {
		chain.notes = append(chain.notes, fmt.Sprintf("Repeated rows, counted once: %d.", repeats))
	}
	return chain, nil
}

// Graph turns the moves between different states into activities. The cost of
// one is 1/probability: the steps that pupils spend in its first state for each
// time that it is made. Rare leaps are thus dear, and no cost is zero.
func (c *Chain) Graph() (*Graph, error) {
	var activities []Activity
	for _, t := range c.Transitions {
		if t.From != t.To {
			activities = append(activities, Activity{From: t.From, To: t.To, Cost: 1 / t.Probability, People: t.People})
		}
	}
	if len(activities) == 0 {
		return nil, errors.New("no student in the activity log ever changes state, so there is no path to find")
	}
	return NewGraph(activities...)
}

// Table lists the transitions.
func (c *Chain) Table() *frame.Frame {
	rows := frame.Rows("from", "to", "probability", "moves", "students")
	for _, t := range c.Transitions {
		rows.Add(t.From, t.To, t.Probability, t.Moves, t.People)
	}
	return rows.Table("Transitions between learning states").Counting("students").Noted(c.notes...)
}

// Plot draws the chain with its probabilities.
func (c *Chain) Plot() *chart.Figure {
	var d diagram
	for _, t := range c.Transitions {
		d.join(t.From, t.To, chart.Edge{Label: fmt.Sprintf("%.2f", t.Probability), Width: 0.6 + 4*t.Probability, Count: t.People})
	}
	return d.figure("Chance of each next state")
}
