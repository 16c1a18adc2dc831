package whatif

import (
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/frame"
)

const (
	// mostOvershooting of those who can move may be stopped short by a real limit.
	mostOvershooting = 0.8
	// mostBeyond of them may end outside the range of the data.
	mostBeyond = 0.1
)

// A world is a model's rows as they are, and as a scenario would have them.
type world struct {
	scenario
	before, after *frame.Frame
	moved         []int    // the rows that differ
	heldBy        []string // the other columns at whose values some rows stopped
	notes         []string
}

func (w *world) note(format string, args ...any) {
	w.notes = append(w.notes, fmt.Sprintf(format, args...))
}

// imagine carries out a scenario on some of the rows, which must be in order.
func imagine(s scenario, about subject, bounds limits, rows []int) (*world, error) {
	w := &world{scenario: s, before: about.rows, after: about.rows}
	rows, err := meeting(w.before, rows, s.where)
	if err != nil {
		return nil, err
	} else if len(rows) == 0 {
		return nil, refuse("no row is in the subgroup")
	}
	for _, c := range s.changes {
		l := bounds[c.column.Name()]
		if l == nil {
			return nil, about.unused(c.column.Name())
		} else if err := l.admits(c, about.students); err != nil {
			return nil, err
		} else if err := w.carryOut(c, l, rows); err != nil {
			return nil, err
		}
	}
	moved := make([]bool, w.before.Len())
	for _, c := range s.changes {
		w.keepTies(c.column, bounds[c.column.Name()], rows)
		old, now := valuesOf(c.column), valuesOf(columnOf(w.after, c.column.Name()))
		for _, row := range rows {
			moved[row] = moved[row] || !same(old[row], now[row])
		}
	}
	w.moved = slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !moved[row] })
	return w, nil
}

// meeting returns those of rows that meet all the conditions.
func meeting(d *frame.Frame, rows []int, conditions []frame.Condition) ([]int, error) {
	if len(conditions) == 0 {
		return rows, nil
	}
	met, err := frame.All(conditions...).Rows(d)
	return slices.DeleteFunc(met, func(row int) bool { return !has(rows, row) }), err
}

func has(sorted []int, row int) bool {
	_, found := slices.BinarySearch(sorted, row)
	return found
}

// admits refuses a change whose very amount the data do not support.
func (l *limit) admits(c change, students bool) error {
	name, discrete := c.column.Name(), c.column.Kind() != frame.Number || l.whole && l.distinct == 2
	switch {
	case l.distinct < 2:
		return refuse("%s never varies in the data", name)
	case c.op == set && discrete && (l.count(c.amount) == 0 || students && l.count(c.amount) < fewestAlike):
		return refuse("that value of %s is outside the data's support: fewer than %d rows have it", name, fewestAlike)
	case c.op == set && l.beyond(c.amount), c.op == atLeast && c.amount > l.high.value, c.op == atMost && c.amount < l.low.value:
		return l.outside(name, frame.FormatNumber(c.amount)+" is")
	case discrete && c.op != set:
		return refuse("%s takes only two values, so write %s=value", name, name)
	}
	return nil
}

func (l *limit) outside(name, what string) error {
	low, high := l.usual()
	return refuse("%s outside the data's support: %s runs from about %s to %s", what, name, frame.FormatNumber(l.snap(low)), frame.FormatNumber(l.snap(high)))
}

func (w *world) carryOut(c change, l *limit, rows []int) error {
	name, values := c.column.Name(), slices.Clone(valuesOf(c.column))
	var free, held, overshot, beyond, lacking, fractions int
	for _, row := range rows {
		old, wanted := values[row], c.apply(values[row])
		if l.whole && (c.op == multiply || c.op == addPercent) && wanted != math.Round(wanted) && !math.IsNaN(old) {
			wanted, fractions = math.Round(wanted), fractions+1
		}
		if math.IsNaN(wanted) {
			lacking++
			continue
		}
		values[row] = l.hold(wanted)
		held += count(values[row] != wanted)
		if values[row] != old {
			free, overshot, beyond = free+1, overshot+count(values[row] != wanted), beyond+count(l.beyond(values[row]))
		}
	}
	if float64(beyond) > mostBeyond*float64(free) || float64(overshot) > mostOvershooting*float64(free) {
		return l.outside(name, percent(beyond+overshot, free)+" of the new values are")
	}
	if held > 0 {
		w.note("In %s of the rows, %s stops at the end of its range.", percent(held, len(rows)), name)
	}
	if 100*beyond >= len(rows) {
		w.note("In %s of the rows, %s passes every value in the data.", percent(beyond, len(rows)), name)
	}
	if lacking > 0 {
		w.note("In %s of the rows, %s is missing and stays so.", percent(lacking, len(rows)), name)
	}
	if fractions > 0 {
		w.note("%s is rounded to whole numbers.", name)
	}
	w.replace(c.column, values)
	return nil
}

// keepTies stops a changed column at the columns that it never passes, as they
// stand after the change.
func (w *world) keepTies(old *frame.Column, l *limit, rows []int) {
	for _, t := range l.ties(w.after) {
		values, held := slices.Clone(columnOf(w.after, old.Name()).Floats()), 0
		for _, row := range rows {
			if v := t.hold(row, old.Floats()[row], values[row]); !same(v, values[row]) {
				values[row], held = v, held+1
			}
		}
		if held > 0 {
			w.note("In %s of the rows, %s stops at %s, which it never passes in the data.", percent(held, len(rows)), old.Name(), t.Name())
			w.heldBy = append(w.heldBy, t.Name())
			w.replace(old, values)
		}
	}
}

func (w *world) replace(column *frame.Column, values []float64) {
	w.after, _ = w.after.With(withValues(column, values)) // the length is the frame's own
}

func count(truth bool) int { return int(indicator(truth)) }
