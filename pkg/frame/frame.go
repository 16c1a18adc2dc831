package frame

import (
	"fmt"
	"slices"
)

// Frame is a table of named columns of equal length.
type Frame struct {
	columns []*Column
	rows    int
	title   string
	notes   []string
	// summary is set where the rows are results and not somebody's records.
	summary bool
	// people counts the persons behind each row of a summary; it may be nil.
	people *Column
	// shown is how many rows of results Display shows; 0 means the usual.
	shown int
}

// New returns a frame of the columns, which need distinct names and one length.
func New(columns ...*Column) (*Frame, error) {
	d := &Frame{columns: slices.Clone(columns)}
	seen := make(map[string]bool, len(columns))
	for _, c := range columns {
		d.rows = columns[0].Len()
		if c.Len() != d.rows {
			return nil, fmt.Errorf("column %q has %d rows but %q has %d", c.name, c.Len(), columns[0].name, d.rows)
		}
		if seen[c.name] {
			return nil, fmt.Errorf("two columns are named %q: rename one", c.name)
		}
		seen[c.name] = true
	}
	return d, nil
}

// Len returns the number of rows.
func (d *Frame) Len() int { return d.rows }

// Columns returns the columns in order.
func (d *Frame) Columns() []*Column { return slices.Clip(d.columns) }

// Names returns the columns' names in order.
func (d *Frame) Names() []string {
	names := make([]string, len(d.columns))
	for i, c := range d.columns {
		names[i] = c.name
	}
	return names
}

func (d *Frame) exactly(name string) int {
	return slices.IndexFunc(d.columns, func(c *Column) bool { return c.name == name })
}

// Has reports whether [Frame.Col] would find the name.
func (d *Frame) Has(name string) bool { return len(Match(d.Names(), name)) == 1 }

// Col returns the named column, or an error that lists the near names.
func (d *Frame) Col(name string) (*Column, error) {
	if at := d.exactly(name); at >= 0 {
		return d.columns[at], nil
	}
	at, err := Find("column", d.Names(), name)
	if err != nil {
		return nil, err
	}
	return d.columns[at], nil
}

// Cols returns the named columns.
func (d *Frame) Cols(names ...string) ([]*Column, error) {
	columns := make([]*Column, len(names))
	for i, name := range names {
		c, err := d.Col(name)
		if err != nil {
			return nil, err
		}
		columns[i] = c
	}
	return columns, nil
}

// Floats returns the named column as numbers, or an error that names the first
// row that is not one.
func (d *Frame) Floats(name string) ([]float64, error) {
	c, err := d.Col(name)
	if err == nil {
		c, err = c.AsNumber()
	}
	if err != nil {
		return nil, err
	}
	return c.floats, nil
}

// withColumns returns d's rows, title and notes over other columns.
func (d *Frame) withColumns(columns []*Column) (*Frame, error) {
	checked, err := New(columns...)
	if err != nil {
		return nil, err
	}
	out := *d
	out.columns = checked.columns
	if len(columns) > 0 {
		out.rows = checked.rows
	}
	return &out, nil
}

// Select returns the named columns, in that order.
func (d *Frame) Select(names ...string) (*Frame, error) {
	columns, err := d.Cols(names...)
	if err != nil {
		return nil, err
	}
	return d.withColumns(columns)
}

// Drop returns all but the named columns.
func (d *Frame) Drop(names ...string) (*Frame, error) {
	dropped, err := d.Cols(names...)
	if err != nil {
		return nil, err
	}
	return d.withColumns(slices.DeleteFunc(slices.Clone(d.columns), func(c *Column) bool {
		return slices.Contains(dropped, c)
	}))
}

// With returns d with each column in place of the one of exactly its name, or
// else added at the end.
func (d *Frame) With(columns ...*Column) (*Frame, error) {
	all := &Frame{columns: slices.Clone(d.columns)}
	for _, c := range columns {
		if len(d.columns) > 0 && c.Len() != d.rows {
			return nil, fmt.Errorf("column %q has %d rows but the table has %d", c.name, c.Len(), d.rows)
		}
		if at := all.exactly(c.name); at >= 0 {
			all.columns[at] = c
		} else {
			all.columns = append(all.columns, c)
		}
	}
	return d.withColumns(all.columns)
}

// Rename returns d with column from named to.
func (d *Frame) Rename(from, to string) (*Frame, error) {
	return d.replace([]string{from}, func(c *Column) *Column { return c.Named(to) })
}

// AsCategory returns d with the named columns as categories: for codes that
// look like numbers.
func (d *Frame) AsCategory(names ...string) (*Frame, error) {
	return d.replace(names, (*Column).AsCategory)
}

func (d *Frame) replace(names []string, change func(*Column) *Column) (*Frame, error) {
	chosen, err := d.Cols(names...)
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(d.columns)
	for _, c := range chosen {
		columns[slices.Index(d.columns, c)] = change(c)
	}
	return d.withColumns(columns)
}

// Derive returns d with a column computed from the others.
func (d *Frame) Derive(name string, value Expr) (*Frame, error) {
	c, err := value.Eval(d)
	if err != nil {
		return nil, err
	}
	return d.With(c.Named(name))
}
