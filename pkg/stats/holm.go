package stats

import (
	"cmp"
	"math"
	"slices"
)

// Holm returns p-values adjusted by Holm's step-down method, in the order
// given. As in R's p.adjust, a NaN stays NaN and does not count as a test.
func Holm(p []float64) []float64 {
	var order []int
	for i, value := range p {
		if !math.IsNaN(value) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted := slices.Clone(p)
	highest := 0.0
	for step, i := range order {
		highest = max(highest, min(1, float64(len(order)-step)*p[i]))
		adjusted[i] = highest
	}
	return adjusted
}
