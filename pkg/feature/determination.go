package feature

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

// regressions holds, for each class, the covariances of the inputs and, last,
// the class's indicator.
type regressions []mat.SymDense

func newRegressions(t *learn.Training, members [][]int) regressions {
	r := make(regressions, len(members))
	parallel.For(len(r), func(class int) {
		indicator := make([]float64, t.Len())
		for _, row := range members[class] {
			indicator[row] = 1
		}
		var x [][]float64
		for _, c := range t.Inputs {
			x = append(x, predictor(c, indicator))
		}
		x = append(x, indicator)
		for _, column := range x {
			floats.AddConst(-stat.Mean(column, nil), column)
		}
		r[class].ScaleSym(1/float64(t.Len()), lsq.Gram(x, nil))
	})
	return r
}

// predictor returns a number's z-scores, or the mean of y in each row's category.
func predictor(c *frame.Column, y []float64) []float64 {
	if c.Kind() != frame.Category {
		if t := space.Of([]*frame.Column{c}); t.Numbers > 0 {
			return t.Points(near.All(len(y))).Values
		}
		return make([]float64, len(y))
	}
	codes, levels := c.Factor()
	sums, counts := make([]float64, len(levels)+1), make([]float64, len(levels)+1)
	for i, code := range codes {
		sums[code+1] += y[i]
		counts[code+1]++
	}
	rates := make([]float64, len(y))
	for i, code := range codes {
		rates[i] = sums[code+1] / counts[code+1]
	}
	return rates
}

// determination factors the covariances of the columns and the indicator, whose
// last pivot is the root of the variance left unexplained.
func (r regressions) determination(columns []int) (mean float64) {
	n := len(columns) + 1
	rows, room := make([][]float64, n), make([]float64, n*(n+1)/2)
	for class := range r {
		covariance := r[class].RawSymmetric()
		order := append(columns[:n-1:n-1], covariance.N-1)
		for b, later := range order {
			rows[b] = room[b*(b+1)/2:][:b+1]
			for a, earlier := range order[:b+1] {
				rows[b][a] = covariance.Data[earlier*covariance.Stride+later]
			}
		}
		total := rows[n-1][n-1]
		lsq.Cholesky(rows)
		mean += (1 - rows[n-1][n-1]*rows[n-1][n-1]/total) / float64(len(r))
	}
	return mean
}
