package stats

import (
	"cmp"
	"math"
	"slices"
)

// BenjaminiHochberg returns q-values, in the order given: keeping those under
// 0.05 holds the expected share of false discoveries to 5%. As in R's p.adjust,
// a NaN stays NaN and does not count as a test.
func BenjaminiHochberg(p []float64) []float64 {
	q := slices.Clone(p)
	var order []int
	for i, value := range p {
		if !math.IsNaN(value) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	least := 1.0
	for rank, i := range slices.Backward(order) {
		least = min(least, p[i]*float64(len(order))/float64(rank+1))
		q[i] = least
	}
	return q
}
