package prep

import (
	"cmp"
	"math"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

// MedianImpute fills a number's gaps with its training median, and a category's
// with its commonest value. As with every imputer, a column that has no value in
// training stays empty.
type MedianImpute struct{}

// Fit learns the medians and modes.
func (MedianImpute) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	return fit(d, target, func(t *learn.Training) (rewriter, error) { return typical(t.Inputs), nil })
}

// typicalValues holds each input's median or commonest code, or NaN for none.
type typicalValues []float64

func typical(inputs []*frame.Column) typicalValues {
	values := make(typicalValues, len(inputs))
	for j, c := range inputs {
		if c.Kind() != frame.Category {
			values[j] = frame.SortedQuantile(c.Sorted(), 0.5)
		} else if counts := c.Counts(); len(counts) > 0 {
			values[j] = float64(slices.Index(counts, slices.Max(counts)))
		} else {
			values[j] = math.NaN()
		}
	}
	return values
}

func (t typicalValues) fill(inputs []*frame.Column) []*frame.Column {
	filled := slices.Clone(inputs)
	for j, c := range inputs {
		if gaps, _ := split(c); len(gaps) > 0 && !math.IsNaN(t[j]) {
			filled[j] = patch(c, gaps, func(int) float64 { return t[j] })
		}
	}
	return filled
}

func (t typicalValues) rewrite(inputs []*frame.Column) ([][]*frame.Column, error) {
	return oneForOne(t.fill(inputs)), nil
}

func oneForOne(columns []*frame.Column) [][]*frame.Column {
	return slices.Collect(slices.Chunk(columns, 1))
}

// split returns the rows of c without a value and with one.
func split(c *frame.Column) (gaps, present []int) {
	for i := range c.Len() {
		if c.Missing(i) {
			gaps = append(gaps, i)
		} else {
			present = append(present, i)
		}
	}
	return gaps, present
}

// patch returns c with value(i), a number or a code, in row gaps[i].
func patch(c *frame.Column, gaps []int, value func(i int) float64) *frame.Column {
	values := space.Values(c)
	for i, row := range gaps {
		values[row] = value(i)
	}
	return space.Like(c, values)
}

// NeighbourImpute fills a gap with the mean or commonest value among the K
// nearest training rows that have one. It never sees the outcome. The fitted
// transform holds training rows: guard a saved one as you would the data.
type NeighbourImpute struct {
	K      int // 0 means 5
	Donors int // the most training rows kept, evenly spaced; 0 means 20,000
}

const mostNeighbours = 1000

// Fit keeps the training rows as donors.
func (n NeighbourImpute) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	if err := cmp.Or(space.Default("K", &n.K, 5, mostNeighbours), space.Default("Donors", &n.Donors, 20_000, math.MaxInt32)); err != nil {
		return nil, nil, err
	}
	return fit(d, target, func(t *learn.Training) (rewriter, error) {
		rows := make([]int, min(n.Donors, t.Len()))
		for i := range rows {
			rows[i] = i * t.Len() / len(rows)
		}
		kept := &donors{k: n.K, space: space.New(t.Inputs, space.Standard), typical: typical(t.Inputs)}
		for _, c := range t.Inputs {
			kept.columns = append(kept.columns, c.Take(rows))
		}
		return kept, nil
	})
}

type donors struct {
	k       int
	space   space.Space
	columns []*frame.Column
	typical typicalValues // for a column in which no donor has a value
}

func (d *donors) rewrite(inputs []*frame.Column) ([][]*frame.Column, error) {
	filled := slices.Clone(inputs)
	for j, c := range inputs {
		if c.MissingCount() == 0 {
			continue
		}
		gaps, _ := split(c)
		_, present := split(d.columns[j])
		if len(present) == 0 {
			continue
		}
		others := d.space.Without(j)
		nearest := near.Euclidean.Between(others.Table(inputs), gaps, others.Table(d.columns), present, d.k)
		filled[j] = patch(c, gaps, func(i int) float64 { return consensus(d.columns[j], nearest.Of(i)) })
	}
	return d.typical.rewrite(filled)
}

// consensus returns the mean or the commonest code of the rows.
func consensus(c *frame.Column, rows []int32) (mean float64) {
	if c.Kind() == frame.Category {
		codes, _ := c.Factor()
		return float64(space.Vote(codes, rows))
	}
	for _, row := range rows {
		mean += c.Floats()[row]
	}
	return mean / float64(len(rows))
}
