package simulate

import (
	"math/rand/v2"
	"slices"

	"edmlab/pkg/frame"
)

// Gaps returns d with each value missing by chance share, completely at random,
// except in the spared columns. It gives imputers something to do.
func Gaps(d *frame.Frame, share float64, seed uint64, spared ...string) (*frame.Frame, error) {
	whole, err := d.Cols(spared...)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var gapped []*frame.Column
	for _, c := range d.Columns() {
		if slices.Contains(whole, c) {
			continue
		}
		rows := make([]int, d.Len())
		for i := range rows {
			if rows[i] = i; random.Float64() < share {
				rows[i] = -1
			}
		}
		gapped = append(gapped, c.Take(rows))
	}
	return d.With(gapped...)
}
