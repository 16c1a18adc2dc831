package whatif

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
	"edmlab/pkg/warning"
)

// A lever is a column that can be changed for one student.
type lever struct {
	column   *frame.Column
	values   []float64
	limit    *limit
	ties     []tie
	furthest []change // in each direction allowed, or to each category
	unit     float64  // the distance that costs 1
}

// A move puts one lever at a value.
type move struct {
	lever       int
	value, cost float64
}

func (m *RiskModel) newLever(text string) (lever, error) {
	rows := m.subject.rows
	column, err := rows.Col(text)
	l := lever{column: column}
	if err != nil {
		c, unread := parseChange(text, rows)
		if c.column == nil && !strings.ContainsAny(text, "+*=") {
			return l, err
		} else if unread != nil {
			return l, unread
		}
		l.column, l.furthest = c.column, []change{c}
	}
	name := l.column.Name()
	switch {
	case slices.Contains(m.study.Protected, name) || slices.Contains(m.study.Without(warning.Protected), name):
		return l, errors.New("that column is protected, and no student is asked to change it")
	case !slices.Contains(m.subject.inputs, name):
		return l, m.subject.unused(name)
	}
	l.values, l.limit = valuesOf(l.column), newLimit(m.subject, name)
	l.ties, l.unit = l.limit.ties(rows), stat.StdDev(l.limit.sorted, nil)
	low, high := l.limit.usual()
	switch {
	case l.furthest != nil:
		return l, l.limit.admits(l.furthest[0], true)
	case l.column.Kind() == frame.Number && l.limit.distinct > 2:
		l.furthest = []change{{l.column, atMost, low}, {l.column, atLeast, high}}
	default:
		for _, v := range l.limit.common(mostLevels) {
			l.furthest = append(l.furthest, change{l.column, set, v})
		}
	}
	return l, nil
}

// common returns, in order, up to most of the commonest values that enough rows have.
func (l *limit) common(most int) []float64 {
	values := slices.DeleteFunc(slices.Compact(slices.Clone(l.sorted)), func(v float64) bool { return l.count(v) < fewestAlike })
	slices.SortStableFunc(values, func(a, b float64) int { return l.count(b) - l.count(a) })
	return slices.Sorted(slices.Values(values[:min(most, len(values))]))
}

// moves lists where a student's value can go, in up to so many steps each way. A
// value that is missing cannot be said to move.
func (l lever) moves(index, row, steps int) (moves []move) {
	const categoryCost = 2 // as for a yes-or-no that half have
	old := l.values[row]
	if math.IsNaN(old) {
		return nil
	}
	for _, c := range l.furthest {
		end := max(l.limit.low.value, min(l.limit.high.value, c.apply(old)))
		for _, t := range l.ties {
			end = t.hold(row, old, end)
		}
		if end == old {
			continue
		} else if l.column.Kind() != frame.Number {
			moves = append(moves, move{index, end, categoryCost})
			continue
		}
		for _, v := range l.stops(old, end, steps) {
			moves = append(moves, move{index, v, math.Abs(v-old) / l.unit})
		}
	}
	return moves
}

// stops are values after old, up to end, that a student could really have.
func (l lever) stops(old, end float64, steps int) (stops []float64) {
	if l.limit.distinct == 2 {
		steps = 1
	}
	for step := 1; step <= steps; step++ {
		v := old + (end-old)*float64(step)/float64(steps)
		if l.limit.whole {
			v = old + math.Trunc(tidy(v-old))
		} else if v = l.limit.snap(v); step == steps {
			v = end
		}
		if (v-old)*(end-old) > 0 && math.Abs(v-old) <= math.Abs(end-old) && !slices.Contains(stops, v) {
			stops = append(stops, v)
		}
	}
	return stops
}

func (l lever) describe(row int, v float64) string {
	return fmt.Sprintf("%s from %s to %s", l.column.Name(), l.column.Label(row), withValues(l.column, []float64{v}).Label(0))
}
