package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/lsq"
)

// preconditioner changes variables so that the loss curves about equally in all
// directions, which spares the optimiser most of its steps.
type preconditioner struct {
	scales []float64
	// factor is the rows of Cholesky's lower factor of the scaled features'
	// products, or nil if there are too many.
	factor [][]float64
}

const (
	typicalVariance = 0.1 // of a class's indicator, given the inputs
	mostFactored    = 1000
)

func newPreconditioner(means []float64, x features, penalty float64) preconditioner {
	n, rows := len(means), float64(x.rows)
	p := preconditioner{scales: make([]float64, n)}
	for j, meanSquare := range means {
		if j < len(x.numbers) {
			meanSquare = 1
		}
		if j == n-1 {
			penalty = 0
		}
		p.scales[j] = 1 / math.Sqrt(typicalVariance*meanSquare+penalty/rows)
	}
	if n > mostFactored {
		return p
	}
	p.factor = x.products(means)
	for j, row := range p.factor {
		floats.Mul(row, p.scales[:j+1])
		floats.Scale(p.scales[j]*typicalVariance/rows, row)
		row[j] = 1 + 1e-6 // which keeps every pivot positive
	}
	lsq.Cholesky(p.factor)
	return p
}

// products returns the cross-products of the training features below the diagonal.
func (x features) products(means []float64) [][]float64 {
	rows := make([][]float64, len(means))
	for j := range rows {
		rows[j] = make([]float64, j+1)
	}
	if len(x.numbers) > 0 {
		gram := lsq.Gram(x.numbers, nil)
		for j := range x.numbers {
			for k := range j {
				rows[j][k] = gram.At(k, j)
			}
		}
	}
	parallel.For(len(x.levels), func(code int) {
		own := x.levels[code]
		for j, column := range x.numbers {
			for i, feature := range own {
				rows[feature][j] += column[i]
			}
		}
		for _, earlier := range x.levels[:code] {
			for i, feature := range own {
				rows[feature][earlier[i]]++
			}
		}
	})
	floats.ScaleTo(rows[len(rows)-1], float64(x.rows), means)
	return rows
}

// weights returns the weights that the variables x stand for.
func (p preconditioner) weights(x []float64) []float64 {
	weights := slices.Clone(x)
	for class := range slices.Chunk(weights, len(p.scales)) {
		for j, row := range slices.Backward(p.factor) {
			class[j] /= row[j]
			floats.AddScaled(class[:j], -class[j], row[:j])
		}
		floats.Mul(class, p.scales)
	}
	return weights
}

// pullBack turns a gradient by the weights into one by the variables.
func (p preconditioner) pullBack(gradient []float64) {
	for class := range slices.Chunk(gradient, len(p.scales)) {
		floats.Mul(class, p.scales)
		for j, row := range p.factor {
			class[j] = (class[j] - floats.Dot(row[:j], class[:j])) / row[j]
		}
	}
}
