package scan

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"edmlab/pkg/frame"
)

// Step is one stage of a [Query]. It can be used in any number of scans.
type Step struct {
	name  string
	drops bool
	start func() (stage, error)
}

// stage is a step in one scan. It has either change, or take and table.
type stage struct {
	change func(*frame.Frame) (*frame.Frame, error)
	// take does what it can with a batch in parallel, and returns the rest.
	take  func(*frame.Frame) (add func() error, err error)
	table func() (*frame.Frame, error)
}

func changing(name string, drops bool, change func(*frame.Frame) (*frame.Frame, error)) Step {
	return Step{name, drops, func() (stage, error) { return stage{change: change}, nil }}
}

// Filter keeps the rows that meet every condition. name labels the step in
// [Result.Flow]; "" uses the conditions' own words.
func Filter(name string, conditions ...frame.Condition) Step {
	all := frame.All(conditions...)
	return changing(cmp.Or(name, all.String()), true, func(d *frame.Frame) (*frame.Frame, error) {
		rows, err := all.Rows(d)
		if err != nil || len(rows) == d.Len() {
			return d, err
		}
		return d.Take(rows), nil
	})
}

// Derive adds a column, or replaces the one of that name.
func Derive(name string, value frame.Expr) Step {
	return changing("derive "+name, false, func(d *frame.Frame) (*frame.Frame, error) { return d.Derive(name, value) })
}

// Join adds the columns of a table that has one row for each key, and leaves out
// the rows that match none. Missing keys match nothing.
func Join(table *frame.Frame, keys ...string) Step { return joining(table, keys, true) }

// LeftJoin is [Join] that keeps the rows that match none.
func LeftJoin(table *frame.Frame, keys ...string) Step { return joining(table, keys, false) }

func joining(table *frame.Frame, keys []string, inner bool) Step {
	return Step{"matched on " + strings.Join(keys, ", "), inner, func() (stage, error) {
		index, err := indexRows(table, keys)
		if err != nil {
			return stage{}, err
		}
		added, err := table.Drop(keys...)
		if err != nil {
			return stage{}, err
		}
		return stage{change: func(d *frame.Frame) (*frame.Frame, error) {
			var left, right []int
			if err := eachKey(d, keys, func(row int, key []byte) {
				match, found := index[string(key)]
				if !found {
					match = -1
				}
				if found || !inner {
					left, right = append(left, row), append(right, match)
				}
			}); err != nil {
				return nil, err
			}
			if len(left) < d.Len() {
				d = d.Take(left)
			}
			return frame.New(slices.Concat(d.Columns(), added.Take(right).Columns())...)
		}}, nil
	}}
}

func indexRows(table *frame.Frame, keys []string) (map[string]int, error) {
	if len(keys) == 0 {
		return nil, errors.New("a join needs at least one key column")
	}
	index := make(map[string]int, table.Len())
	var repeated error
	err := eachKey(table, keys, func(row int, key []byte) {
		if earlier, taken := index[string(key)]; taken && repeated == nil {
			repeated = fmt.Errorf("rows %d and %d of the joined table have the same key: add a key, or aggregate the table first", earlier+1, row+1)
		} else if key != nil {
			index[string(key)] = row
		}
	})
	return index, cmp.Or(err, repeated)
}

// eachKey visits each row's keys as text, so that 7 matches "7" as it does in
// package frame. A row with a missing key gives nil.
func eachKey(d *frame.Frame, names []string, visit func(row int, key []byte)) error {
	columns, err := d.Cols(names...)
	if err != nil {
		return err
	}
	var key []byte
rows:
	for row := range d.Len() {
		key = key[:0]
		for _, c := range columns {
			label := c.Label(row)
			if label == "" {
				visit(row, nil)
				continue rows
			}
			key = append(binary.AppendUvarint(key, uint64(len(label))), label...)
		}
		visit(row, key)
	}
	return nil
}

// Collect keeps the named columns, or all, of the rows that reach it. They must
// fit in memory.
func Collect(names ...string) Step {
	return Step{name: "collect", start: func() (stage, error) {
		var parts []*frame.Frame
		return stage{
			take: func(d *frame.Frame) (add func() error, err error) {
				if len(names) > 0 {
					if d, err = d.Select(names...); err != nil {
						return nil, err
					}
				}
				// The batch's own memory is about to be used again.
				d = d.Head(d.Len()).Compact()
				return func() error {
					parts = append(parts, d)
					return nil
				}, nil
			},
			table: func() (*frame.Frame, error) {
				all, err := frame.Concat(parts[0], parts[1:]...)
				if err != nil {
					return nil, err
				}
				columns := slices.Clone(all.Columns())
				for j, c := range columns {
					if !holdsFloats(c) {
						columns[j] = labelled(c)
					}
				}
				return frame.New(columns...)
			},
		}, nil
	}}
}

// labelled returns labels as tabfile would: categories in order if there are
// few, and otherwise text, as suits identifiers.
func labelled(c *frame.Column) *frame.Column {
	const mostLevels = 50
	texts, seen := c.AsText(), map[string]bool{"": true}
	for _, label := range texts.Labels() {
		if seen[label] = true; len(seen) > 1+mostLevels {
			return texts
		}
	}
	return texts.AsCategory()
}
