package frame

import (
	"slices"

	"edmlab/internal/parallel"
)

// Groups is a frame's rows divided by the values of key columns. Groups come in
// ascending order of the keys; rows with a missing key form groups of their
// own, last, so no row is lost.
type Groups struct {
	source *Frame
	keys   []*Column
	ids    []int32
	order  []int
	starts []int
}

// GroupBy divides the rows by the named columns. No name gives one group.
func (d *Frame) GroupBy(names ...string) (*Groups, error) {
	keys, err := d.Cols(names...)
	if err != nil {
		return nil, err
	}
	ids, count := rankRows(d.rows, keys, nil)
	order, starts := bucket(ids, count)
	return &Groups{source: d, keys: keys, ids: ids, order: order, starts: starts}, nil
}

// Len returns the number of groups.
func (g *Groups) Len() int { return len(g.starts) - 1 }

// IDs returns each row's group.
func (g *Groups) IDs() []int32 { return g.ids }

// Rows returns a group's rows, in their original order.
func (g *Groups) Rows(group int) []int {
	return slices.Clip(g.order[g.starts[group]:g.starts[group+1]])
}

// Keys returns the key columns, with one row for each group.
func (g *Groups) Keys() []*Column {
	first := gather(g.order, g.starts[:g.Len()], -1)
	keys := make([]*Column, len(g.keys))
	for k, key := range g.keys {
		keys[k] = key.Take(first)
	}
	return keys
}

// Aggregate returns a row for each group: its keys, its size as "n", and the
// summaries.
func (g *Groups) Aggregate(summaries ...Summary) (*Frame, error) {
	columns := make([]*Column, len(summaries))
	err := parallel.Try(len(summaries), func(k int) (err error) {
		columns[k], err = summaries[k].compute(g)
		return err
	})
	if err != nil {
		return nil, err
	}
	sizes := g.perGroup("n", func(rows []int) float64 { return float64(len(rows)) })
	out, err := New(slices.Concat(g.Keys(), []*Column{sizes}, columns)...)
	if err != nil {
		return nil, err
	}
	identifies := func(c *Column) bool { return c.kind == Text }
	if !slices.ContainsFunc(out.columns, identifies) {
		out = out.Behind(sizes.floats)
	}
	return out, nil
}

// Aggregate is [Frame.GroupBy] followed by [Groups.Aggregate].
func (d *Frame) Aggregate(by []string, summaries ...Summary) (*Frame, error) {
	groups, err := d.GroupBy(by...)
	if err != nil {
		return nil, err
	}
	return groups.Aggregate(summaries...)
}

func (g *Groups) perGroup(name string, value func(rows []int) float64) *Column {
	values := make([]float64, g.Len())
	for group := range values {
		values[group] = value(g.Rows(group))
	}
	return Numbers(name, values)
}
