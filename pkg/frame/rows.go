package frame

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/slice"
)

// parallelCells is the size from which work by column pays for goroutines.
const parallelCells = 1 << 16

// runRows is how many rows of one column a core takes at a time.
const runRows = 1 << 15

func eachRun(rows int, work func(from, to int)) {
	parallel.Blocks(rows, runRows, func(_, from, to int) { work(from, to) })
}

// Take returns the given rows in the given order; -1 gives a row of missing
// values. Categories keep all their levels, so folds agree on their codes.
func (d *Frame) Take(rows []int) *Frame {
	out := d.mapColumns(len(rows), func(c *Column) *Column { return c.Take(rows) })
	if d.people != nil {
		out.people = d.people.Take(rows)
	}
	return out
}

func (d *Frame) mapColumns(rows int, change func(*Column) *Column) *Frame {
	out := *d
	out.rows = rows
	out.columns = make([]*Column, len(d.columns))
	perJob := max(1, parallelCells/max(1, rows))
	parallel.Blocks(len(d.columns), perJob, func(_, from, to int) {
		for j := from; j < to; j++ {
			out.columns[j] = change(d.columns[j])
		}
	})
	return &out
}

// Compact returns d without the category levels that no row uses.
func (d *Frame) Compact() *Frame { return d.mapColumns(d.rows, (*Column).Compact) }

// Head returns the first n rows.
func (d *Frame) Head(n int) *Frame { return d.Take(slice.UpTo(max(0, min(n, d.rows)))) }

// Filter returns the rows that meet every condition, without the category
// levels that they do not use.
func (d *Frame) Filter(conditions ...Condition) (*Frame, error) {
	rows, err := All(conditions...).Rows(d)
	if err != nil {
		return nil, err
	}
	return d.Take(rows).Compact(), nil
}

// CompleteRows returns the rows with a value in every one of the columns, and a
// sentence that says how many others there are and where their gaps lie, or "".
func CompleteRows(columns ...*Column) (rows []int, note string) {
	if len(columns) == 0 {
		return nil, ""
	}
	gap := make([]bool, columns[0].Len())
	var where []string
	for _, c := range columns {
		count := c.MissingCount()
		if count == 0 {
			continue
		}
		for i := range gap {
			gap[i] = gap[i] || c.Missing(i)
		}
		if place := fmt.Sprintf("%s: %d", c.name, count); !slices.Contains(where, place) {
			where = append(where, place)
		}
	}
	rows = make([]int, 0, len(gap))
	for i, missing := range gap {
		if !missing {
			rows = append(rows, i)
		}
	}
	if len(where) > 0 {
		note = fmt.Sprintf("Left out for missing values: %d of %d rows (%s).", len(gap)-len(rows), len(gap), strings.Join(where, ", "))
	}
	return rows, note
}

// Complete returns the rows with a value in all the named columns, or in every
// column if none is named. note says what was left out, and is "" if nothing
// was; it is among the result's notes too.
func (d *Frame) Complete(names ...string) (complete *Frame, note string, err error) {
	columns, err := d.colsOrAll(names)
	if err != nil {
		return nil, "", err
	}
	if !slices.ContainsFunc(columns, func(c *Column) bool { return c.MissingCount() > 0 }) {
		return d, "", nil
	}
	rows, note := CompleteRows(columns...)
	return d.Take(rows).Compact().Noted(note), note, nil
}

func (d *Frame) colsOrAll(names []string) ([]*Column, error) {
	if len(names) == 0 {
		return d.columns, nil
	}
	return d.Cols(names...)
}

// Order is a sort key.
type Order struct {
	name       string
	descending bool
}

// Asc sorts by a column from low to high.
func Asc(name string) Order { return Order{name: name} }

// Desc sorts by a column from high to low.
func Desc(name string) Order { return Order{name: name, descending: true} }

// Sort returns the rows in order of the keys. Ties keep their order, and
// missing values come last either way.
func (d *Frame) Sort(keys ...Order) (*Frame, error) {
	names, descending := make([]string, len(keys)), make([]bool, len(keys))
	for k, key := range keys {
		names[k], descending[k] = key.name, key.descending
	}
	columns, err := d.Cols(names...)
	if err != nil {
		return nil, err
	}
	if len(columns) == 1 && columns[0].floats != nil {
		return d.Take(orderOfFloats(columns[0].floats, descending[0])), nil
	}
	order, _ := bucket(rankRows(d.rows, columns, descending))
	return d.Take(order), nil
}

// orderOfFloats spares a lone key the cost of ranks.
func orderOfFloats(values []float64, descending bool) []int {
	entries := make([]keyedRow, len(values))
	flip := -uint64(bit(descending))
	eachRun(len(values), func(from, to int) { keyRows(entries[from:to], values, from, flip) })
	sortByKey(entries)
	order := make([]int, len(entries))
	eachRun(len(order), func(from, to int) {
		for i := from; i < to; i++ {
			order[i] = int(entries[i].row)
		}
	})
	return order
}

func keyRows(entries []keyedRow, values []float64, from int, flip uint64) {
	for i, v := range values[from:][:len(entries)] {
		if entries[i] = (keyedRow{floatKey(v) ^ flip, int32(from + i)}); v != v {
			entries[i].key = math.MaxUint64
		}
	}
}

// Distinct returns the first row with each combination of the named columns, or
// of all columns if none is named.
func (d *Frame) Distinct(names ...string) (*Frame, error) {
	columns, err := d.colsOrAll(names)
	if err != nil {
		return nil, err
	}
	rows := firstRows(rankRows(d.rows, columns, nil))
	slices.Sort(rows)
	return d.Take(rows), nil
}

// Concat returns the frames' rows end to end, under the first one's title. They
// need the same columns, in any order.
func Concat(first *Frame, rest ...*Frame) (*Frame, error) {
	out := *first
	out.columns = make([]*Column, len(first.columns))
	below := make([][]*Column, len(first.columns))
	people := first.peopleOrUnknown()
	var peopleBelow []*Column
	for k, d := range rest {
		columns, err := d.Cols(first.Names()...)
		if err != nil {
			return nil, fmt.Errorf("table %d: %w", k+2, err)
		}
		if len(d.columns) != len(columns) {
			return nil, fmt.Errorf("table %d has %d columns but the first has %d: select the same ones", k+2, len(d.columns), len(columns))
		}
		for j, c := range columns {
			below[j] = append(below[j], c)
		}
		out = *out.Noted(d.notes...)
		out.rows += d.rows
		if out.summary = out.summary && d.summary; out.summary {
			peopleBelow = append(peopleBelow, d.peopleOrUnknown())
		}
	}
	parallel.For(len(below), func(j int) { out.columns[j] = Stack(first.columns[j], below[j]...) })
	out.people = nil
	if out.summary {
		out.people = Stack(people, peopleBelow...)
	}
	return &out, nil
}

func (d *Frame) peopleOrUnknown() *Column {
	if d.people != nil || !d.summary {
		return d.people
	}
	return Numbers("people", slice.NaNs(d.rows))
}
