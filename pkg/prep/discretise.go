package prep

import (
	"math"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

// Discretise cuts each number into bands, named like "up to 12", "12 to 15" and
// "over 15". A band includes its upper end. By default the bands hold equal
// shares of the training rows, as far as ties allow, and a column with no more
// values than bands keeps them all apart.
type Discretise struct {
	Bands      int // 0 means 5
	EqualWidth bool
}

// Fit learns the cuts.
func (s Discretise) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	if err := space.Default("Bands", &s.Bands, 5, 10_000); err != nil {
		return nil, nil, err
	}
	return fit(d, target, func(t *learn.Training) (rewriter, error) {
		b := make(bands, len(t.Inputs))
		for j, c := range t.Inputs {
			if c.Kind() != frame.Category {
				b[j] = s.cuts(c.Sorted())
			}
		}
		return b, nil
	})
}

func (s Discretise) cuts(sorted []float64) (cuts []float64) {
	distinct := slices.Compact(slices.Clone(sorted))
	if len(distinct) < 2 {
		return nil
	}
	if len(distinct) <= s.Bands && !s.EqualWidth {
		return distinct[:len(distinct)-1]
	}
	low, belowTop, top := distinct[0], distinct[len(distinct)-2], distinct[len(distinct)-1]
	for band := 1; band < s.Bands; band++ {
		if s.EqualWidth {
			cuts = append(cuts, low+(top-low)*float64(band)/float64(s.Bands))
		} else {
			cuts = append(cuts, min(sorted[(len(sorted)*band-1)/s.Bands], belowTop))
		}
	}
	return slices.Compact(cuts)
}

// bands holds each input's cuts.
type bands [][]float64

func (b bands) rewrite(inputs []*frame.Column) ([][]*frame.Column, error) {
	return each(inputs, func(j int, c *frame.Column) *frame.Column {
		if c.Kind() == frame.Category {
			return c
		}
		codes := make([]int32, c.Len())
		for i, v := range c.Floats() {
			band, _ := slices.BinarySearch(b[j], v)
			if codes[i] = int32(band); math.IsNaN(v) {
				codes[i] = -1
			}
		}
		return frame.Coded(c.Name(), codes, bandNames(space.Like(c, b[j]).Labels()))
	}), nil
}

func bandNames(cuts []string) []string {
	if len(cuts) == 0 {
		return []string{"any"}
	}
	names := []string{"up to " + cuts[0]}
	for i, cut := range cuts[1:] {
		names = append(names, cuts[i]+" to "+cut)
	}
	return append(names, "over "+cuts[len(cuts)-1])
}
