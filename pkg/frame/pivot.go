package frame

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"edmlab/pkg/internal/slice"
)

// maxPivotCells stops an identifier given by mistake from filling the memory.
const maxPivotCells = 200_000_000

// Pivot makes a long table wide: a row for each combination of the index
// columns, and a column for each level of names, filled from values. Two rows
// for one cell are an error; aggregate them first.
func (d *Frame) Pivot(index []string, names, values string) (*Frame, error) {
	groups, err := d.GroupBy(index...)
	if err != nil {
		return nil, err
	}
	pair, err := d.Cols(names, values)
	if err != nil {
		return nil, err
	}
	headings, err := d.GroupBy(names)
	if err != nil {
		return nil, err
	}
	if groups.Len()*headings.Len() > maxPivotCells {
		return nil, fmt.Errorf("pivoting on %q would make %d columns of %d rows: choose a column with fewer values", pair[0].name, headings.Len(), groups.Len())
	}
	columns := groups.Keys()
	people := slice.NaNs(groups.Len())
	for h := range headings.Len() {
		source := slices.Repeat([]int{-1}, groups.Len())
		for _, row := range headings.Rows(h) {
			group := groups.ids[row]
			if source[group] >= 0 {
				return nil, fmt.Errorf("rows %d and %d have the same %s: aggregate them before pivoting", source[group]+1, row+1, quoteAll(append(slices.Clip(index), names)))
			}
			source[group] = row
			// A wide row is as private as its smallest cell.
			if d.people != nil && !(people[group] < d.people.floats[row]) {
				people[group] = d.people.floats[row]
			}
		}
		columns = append(columns, pair[1].Take(source).Named(cmp.Or(pair[0].Label(headings.Rows(h)[0]), "(missing)")))
	}
	out, err := d.withColumns(columns)
	if err != nil {
		return nil, err
	}
	if out.people = nil; d.summary {
		out = out.Behind(people)
	}
	return out, nil
}

// Melt makes a wide table long: the given columns are stacked into one called
// values, beside one called names that says which each row came from.
func (d *Frame) Melt(names, values string, columns ...string) (*Frame, error) {
	if len(columns) == 0 {
		return nil, errors.New("name at least one column to melt")
	}
	melted, err := d.Select(columns...)
	if err != nil {
		return nil, err
	}
	rest, err := d.Drop(columns...)
	if err != nil {
		return nil, err
	}
	codes := make([]int32, len(columns)*d.rows)
	for i := range codes {
		codes[i] = int32(i / d.rows)
	}
	long := rest.Take(slices.Repeat(slice.UpTo(d.rows), len(columns)))
	stacked := Stack(melted.columns[0], melted.columns[1:]...).Named(values)
	return long.withColumns(append(long.columns, Coded(names, codes, melted.Names()), stacked))
}
