package frame

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
)

// Groups is a frame's rows divided by the values of key columns. Groups come in
// ascending order of the keys; rows with a missing key form groups of their
// own, last, so no row is lost.
type Groups struct {
	source *Frame
	keys   []*Column
	ids    []int32
	sizes  []int

	// The rows by group, which most summaries can do without.
	bucketed      sync.Once
	order, starts []int
}

// GroupBy divides the rows by the named columns. No name gives one group.
func (d *Frame) GroupBy(names ...string) (*Groups, error) {
	keys, err := d.Cols(names...)
	if err != nil {
		return nil, err
	}
	ids, count := rankRows(d.rows, keys, nil)
	return &Groups{source: d, keys: keys, ids: ids, sizes: tally(ids, count)}, nil
}

// Len returns the number of groups.
func (g *Groups) Len() int { return len(g.sizes) }

// IDs returns each row's group.
func (g *Groups) IDs() []int32 { return g.ids }

// Rows returns a group's rows, in their original order.
func (g *Groups) Rows(group int) []int {
	g.bucketed.Do(func() { g.order, g.starts = bucket(g.ids, g.Len()) })
	return slices.Clip(g.order[g.starts[group]:g.starts[group+1]])
}

// Keys returns the key columns, with one row for each group.
func (g *Groups) Keys() []*Column {
	first := firstRows(g.ids, g.Len())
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
	var keys []*Column
	err := parallel.Try(len(summaries)+1, func(k int) (err error) {
		if k == len(summaries) {
			keys = g.Keys()
		} else {
			columns[k], err = summaries[k].compute(g)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	sizes := Ints("n", g.sizes)
	out, err := New(slices.Concat(keys, []*Column{sizes}, columns)...)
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

// quantiles returns each group's quantile of the values that are present.
func (g *Groups) quantiles(values []float64, p float64) []float64 {
	starts := startsOf(g.sizes)
	ends := slices.Clone(starts)
	grouped := make([]float64, len(values))
	for row, v := range values {
		end := &ends[g.ids[row]]
		grouped[*end] = v
		*end += bit(v == v)
	}
	quantiles := make([]float64, g.Len())
	parallel.Blocks(g.Len(), 1+parallelCells*g.Len()/(1+len(values)), func(_, from, to int) {
		for group := from; group < to; group++ {
			quantiles[group] = quantile(grouped[starts[group]:ends[group]], p)
		}
	})
	return quantiles
}

// quantile is [SortedQuantile] for values in any order, which it changes.
func quantile(values []float64, p float64) float64 {
	if len(values) > 1 {
		rank := min(int(p*float64(len(values)-1)), len(values)-2)
		selectRank(values, rank)
		values[rank+1] = floats.Min(values[rank+1:])
	}
	return SortedQuantile(values, p)
}
