package feature

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

// ReliefF weighs a column by how much more it differs between a row and its K
// nearest rows of other classes than its K nearest of the same class (Kononenko,
// 1994). Other classes count by their size. Numbers differ by a share of their
// range and categories by 0 or 1; distance is the sum of those differences.
// A pair with a gap is left out of that column's mean difference.
//
// The columns that weigh more than Threshold are kept, and always the heaviest.
type ReliefF struct {
	K         int // 0 means 10, or 70 with BestOverK
	Threshold float64
	Keep      int // if positive, keep this many of the heaviest instead
	// BestOverK gives each column its highest weight for any number of
	// neighbours up to K, the reading of "best k" in R's CORElearn.
	BestOverK bool
	Sample    int // the most rows to weigh from, drawn at random; 0 means 10,000
	Seed      uint64
}

// Fit returns d with the chosen columns, and a [*Selection].
func (r ReliefF) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	selection, err := r.Select(d, target)
	return asStep(d, selection, err)
}

// Select weighs the columns.
func (r ReliefF) Select(d *frame.Frame, target string) (*Selection, error) {
	usualK, method := 10, "ReliefF, k = %d"
	if r.BestOverK {
		usualK, method = 70, "ReliefF, best k up to %d"
	}
	t, members, err := space.Classes(d, target)
	if err := cmp.Or(err,
		space.Default("K", &r.K, usualK, 1000),
		space.Default("Keep", &r.Keep, 0, math.MaxInt32),
		space.Default("Sample", &r.Sample, 10_000, math.MaxInt32),
	); err != nil {
		return nil, err
	}
	rows := near.All(t.Len())
	var notes []string
	if r.Sample < len(rows) {
		rows = rand.New(rand.NewPCG(r.Seed, 0)).Perm(len(rows))[:r.Sample]
		slices.Sort(rows)
		notes = append(notes, fmt.Sprintf("The weights come from a random %d of the %d rows.", r.Sample, t.Len()))
	}
	weights := r.weigh(t, members, rows)
	if r.Keep == 0 {
		for _, w := range weights {
			if w > r.Threshold {
				r.Keep++
			}
		}
	}
	if r.Keep == 0 {
		r.Keep = 1
		notes = append(notes, fmt.Sprintf("No column weighs more than %v, so only the heaviest was kept.", r.Threshold))
	}
	s := newSelection(fmt.Sprintf(method, r.K), t.Schema, highest(weights, min(r.Keep, len(weights))))
	s.Weights, s.Notes = weights, notes
	return s, nil
}

func (r ReliefF) weigh(t *learn.Training, members [][]int, rows []int) []float64 {
	table := space.New(t.Inputs, space.UnitRange).Table(t.Inputs)
	nearest := make([]near.Neighbours, len(members))
	parallel.For(len(members), func(class int) { nearest[class] = near.Manhattan.Within(table, rows, members[class], r.K) })
	// shares says how much each class's neighbours count, for each of the rows.
	shares := make([][]float64, len(members))
	for class := range shares {
		shares[class] = slices.Repeat([]float64{-1}, len(rows))
		for i, row := range rows {
			if own := int(t.Class[row]); own != class {
				shares[class][i] = float64(len(members[class])) / float64(t.Len()-len(members[own]))
			}
		}
	}
	weights := make([]float64, len(t.Inputs))
	parallel.For(len(weights), func(j int) {
		c := t.Inputs[j]
		values, byK := newScaled(c), make([]float64, r.K)
		usual := !r.BestOverK && c.Kind() != frame.Category && c.MissingCount() == 0
		for class, neighbours := range nearest {
			for i, row := range rows {
				if usual {
					byK[r.K-1] += shares[class][i] * values.meanGap(row, neighbours.Of(i))
				} else {
					values.addMeans(byK, shares[class][i], row, neighbours.Of(i), r.BestOverK)
				}
			}
		}
		weights[j] = byK[r.K-1] / float64(len(rows))
		if r.BestOverK {
			weights[j] = slices.Max(byK) / float64(len(rows))
		}
	})
	return weights
}

// scaled holds a column's shares of its range or its codes, with NaN for a gap.
// Either way, two rows differ by the gap between them, up to 1.
type scaled []float64

func newScaled(c *frame.Column) scaled {
	values, axis := space.Values(c), space.UnitRange(c.Floats())
	for i, v := range values {
		if values[i] = axis.Scale(v); c.Missing(i) {
			values[i] = math.NaN()
		}
	}
	return values
}

// meanGap is the mean difference from the neighbours, for numbers with no gaps.
func (s scaled) meanGap(row int, neighbours []int32) (sum float64) {
	own := s[row]
	for _, other := range neighbours {
		sum += math.Abs(own - s[other])
	}
	return sum / float64(max(1, len(neighbours)))
}

// addMeans adds to byK[k-1] share times the mean difference between the row and
// its first k neighbours: for every k, or only for the last.
func (s scaled) addMeans(byK []float64, share float64, row int, neighbours []int32, everyK bool) {
	var sum, count float64
	for k := range byK {
		if k < len(neighbours) {
			if gap := math.Abs(s[row] - s[neighbours[k]]); !math.IsNaN(gap) {
				sum, count = sum+min(gap, 1), count+1
			}
		}
		if (everyK || k == len(byK)-1) && count > 0 {
			byK[k] += share * sum / count
		}
	}
}
