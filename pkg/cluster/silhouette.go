package cluster

import (
	"fmt"
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/vec"
)

// Silhouette returns Rousseeuw's width for each row, from −1 to 1: how much
// nearer it is to its own cluster than to the next. A row alone in its cluster
// gets 0, as does every row if there is one cluster. It takes n² steps.
func Silhouette(rows [][]float64, labels []int) ([]float64, error) {
	if err := checkRows(rows); err != nil {
		return nil, err
	}
	if len(labels) != len(rows) || slices.Min(labels) < 0 || slices.Max(labels) >= len(rows) {
		return nil, fmt.Errorf("the silhouette needs a label from 0 to %d for each of the %d rows", len(rows)-1, len(rows))
	}
	return silhouette(rows, labels), nil
}

func silhouette(rows [][]float64, labels []int) []float64 {
	sizes := make([]float64, slices.Max(labels)+1)
	for _, label := range labels {
		sizes[label]++
	}
	widths := make([]float64, len(rows))
	parallel.Blocks(len(rows), 64, func(_, from, to int) {
		sums := make([]float64, len(sizes))
		for i := from; i < to; i++ {
			clear(sums)
			for j, other := range rows {
				sums[labels[j]] += math.Sqrt(vec.SquaredDistance(rows[i], other))
			}
			own, next := sums[labels[i]]/(sizes[labels[i]]-1), math.Inf(1)
			for c, size := range sizes {
				if c != labels[i] && size > 0 {
					next = min(next, sums[c]/size)
				}
			}
			if width := (next - own) / max(next, own); !math.IsNaN(width) {
				widths[i] = width
			}
		}
	})
	return widths
}
