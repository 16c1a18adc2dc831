package whatif

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/warning"
)

// A lever is a column that can be changed for one student.
type lever struct {
	column   *frame.Column
	values   []float64
	limit    *limit
	ties     []tie
	furthest []change  // in each direction allowed, or to each category
	taken    []float64 // the values in use, where the column has only a few
	unit     float64   // the distance that costs 1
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
	case !m.subject.changes(name):
		return l, m.subject.unused(name)
	}
	l.values, l.limit = valuesOf(l.column), newLimit(m.subject, name)
	l.ties, l.unit = l.limit.ties(rows), stat.StdDev(l.limit.sorted, nil)
	if l.limit.whole || l.limit.distinct <= mostLevels {
		// A value far rarer than the average one, such as 58 credits, is no real option.
		rare := min(fewestAlike, len(l.limit.sorted)/(4*max(1, l.limit.distinct)))
		l.taken = slices.DeleteFunc(slices.Compact(slices.Clone(l.limit.sorted)), func(v float64) bool { return l.limit.count(v) < rare })
	}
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
	options := l.taken
	if options == nil {
		options = append(slice.Map(slice.UpTo(steps)[1:], func(step int) float64 { return l.limit.snap(old + (end-old)*float64(step)/float64(steps)) }), end)
	}
	for _, v := range options {
		if v != old && min(old, end) <= v && v <= max(old, end) {
			stops = append(stops, v)
		}
	}
	slices.SortFunc(stops, func(a, b float64) int { return cmp.Compare(math.Abs(a-old), math.Abs(b-old)) })
	if stops = slices.Compact(stops); len(stops) <= steps {
		return stops
	}
	return slice.Map(slice.UpTo(steps), func(step int) float64 { return stops[(step+1)*len(stops)/steps-1] })
}

func (l lever) describe(row int, v float64) string {
	return fmt.Sprintf("%s from %s to %s", l.column.Name(), l.column.Label(row), withValues(l.column, []float64{v}).Label(0))
}
