package lsq

import (
	"math"

	"edmlab/pkg/internal/vec"
)

// Cholesky replaces the rows of the lower triangle of a matrix of cross-products
// by those of its lower factor. A column that the earlier ones determine becomes zero.
func Cholesky(rows [][]float64) {
	sums := make([]float64, len(rows))
	for j, pivot := range rows {
		clear(sums[j:])
		vec.AddDots(sums[j:], rows[j:], 0, pivot[:j])
		scale := 0.0
		if left := pivot[j] - sums[j]; left > 1e-10*pivot[j]+1e-20 {
			scale = 1 / math.Sqrt(left)
		}
		for i := j; i < len(rows); i++ {
			rows[i][j] = (rows[i][j] - sums[i]) * scale
		}
	}
}
