package frame

import (
	"fmt"
	"slices"

	"edmlab/pkg/internal/slice"
)

// Table returns a titled frame of results, which unlike somebody's records may
// be shown in a report that gets forwarded. It cannot fail: a repeated name
// gains a number, and a short column ends in missing values.
func Table(title string, columns ...*Column) *Frame {
	d := &Frame{title: title, summary: true}
	for _, c := range columns {
		d.rows = max(d.rows, c.Len())
	}
	for _, c := range columns {
		if c.Len() < d.rows {
			c = c.Take(append(slice.UpTo(c.Len()), slices.Repeat([]int{-1}, d.rows-c.Len())...))
		}
		d.columns = append(d.columns, c.Named(d.freeName(c.name)))
	}
	return d
}

func (d *Frame) freeName(name string) string {
	free := name
	for n := 2; d.exactly(free) >= 0; n++ {
		free = fmt.Sprintf("%s (%d)", name, n)
	}
	return free
}

// Title returns the caption shown above the frame.
func (d *Frame) Title() string { return d.title }

// Titled returns d under another title.
func (d *Frame) Titled(title string) *Frame {
	out := *d
	out.title = title
	return &out
}

// Notes returns the remarks shown under the frame: conventions, and what was
// left out. Verbs pass them on.
func (d *Frame) Notes() []string { return slices.Clip(d.notes) }

// Noted returns d with more notes. Empty and repeated ones are passed over.
func (d *Frame) Noted(notes ...string) *Frame {
	out := *d
	for _, note := range notes {
		if note != "" && !slices.Contains(out.notes, note) {
			out.notes = append(slices.Clip(out.notes), note)
		}
	}
	return &out
}

// Counting returns d knowing that the number column of exactly this name counts
// the people behind each row, so that [Frame.Display] can hide small groups.
// Given any other name, Display takes the rows for records and hides them all.
func (d *Frame) Counting(name string) *Frame {
	if at := d.exactly(name); at >= 0 {
		return d.Behind(d.columns[at].floats)
	}
	return d.Behind(nil)
}

// Behind is [Frame.Counting] for counts that are not a column of d.
func (d *Frame) Behind(people []float64) *Frame {
	out := *d
	out.people = nil
	if out.summary = len(people) == d.rows; out.summary {
		out.people = Numbers("people", people)
	}
	return &out
}

// Builder gathers a [Table] a row at a time.
type Builder struct {
	names []string
	cells [][]any
}

// Rows returns a builder for a table with these columns.
func Rows(names ...string) *Builder {
	return &Builder{names: names, cells: make([][]any, len(names))}
}

// Add appends a row. A column of only int and float64 cells is numbers; any
// other is categories, in order of first appearance. nil is missing, and so are
// cells left off the end.
func (b *Builder) Add(cells ...any) {
	for j := range b.cells {
		var cell any
		if j < len(cells) {
			cell = cells[j]
		}
		b.cells[j] = append(b.cells[j], cell)
	}
}

// Columns returns the rows added so far, by column.
func (b *Builder) Columns() []*Column {
	columns := make([]*Column, len(b.names))
	for j, cells := range b.cells {
		columns[j] = columnOf(b.names[j], cells)
	}
	return columns
}

// Table returns the rows added so far.
func (b *Builder) Table(title string) *Frame { return Table(title, b.Columns()...) }

func columnOf(name string, cells []any) *Column {
	numbers := slice.NaNs(len(cells))
	labels := make([]string, len(cells))
	numeric := true
	for i, cell := range cells {
		switch v := cell.(type) {
		case nil:
		case int:
			numbers[i] = float64(v)
		case float64:
			numbers[i] = v
		default:
			labels[i], numeric = fmt.Sprint(v), false
		}
	}
	c := Numbers(name, numbers)
	if numeric {
		return c
	}
	var levels []string
	seen := map[string]bool{"": true}
	for i := range labels {
		labels[i] += c.Label(i)
		if !seen[labels[i]] {
			seen[labels[i]] = true
			levels = append(levels, labels[i])
		}
	}
	return Texts(name, labels).WithLevels(levels...)
}
