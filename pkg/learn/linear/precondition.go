package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"edmlab/pkg/internal/near"
)

// preconditioner changes variables so that the loss curves about equally in all
// directions, which spares the optimiser most of its steps.
type preconditioner struct {
	scales []float64
	factor blas64.Triangular // of the scaled features' products; empty if there are too many
}

const (
	typicalVariance = 0.1 // of a class's indicator, given the inputs
	mostFactored    = 1000
)

func newPreconditioner(m *model, p near.Points, penalty float64) preconditioner {
	n, rows := len(m.means), float64(p.Rows)
	pre := preconditioner{scales: make([]float64, n)}
	for j, meanSquare := range m.means {
		if j < p.Numbers {
			meanSquare = 1
		}
		if j == n-1 {
			penalty = 0
		}
		pre.scales[j] = 1 / math.Sqrt(typicalVariance*meanSquare+penalty/rows)
	}
	if n > mostFactored {
		return pre
	}
	products := make([]float64, n*n)
	for i := range p.Rows {
		for j, v := range p.Row(i) {
			if j >= p.Numbers {
				j, _ = m.indicators.Feature(j-p.Numbers, v)
				v = 1
			}
			m.addRow(products[j*n:], v, p, i)
		}
	}
	for j, scale := range pre.scales {
		row := products[j*n:][:n]
		floats.Mul(row, pre.scales)
		floats.Scale(scale*typicalVariance/rows, row)
		row[j] = 1 + 1e-6
	}
	if factor, ok := lapack64.Potrf(blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: products}); ok {
		pre.factor = factor
	}
	return pre
}

func (p preconditioner) solve(transpose blas.Transpose, x []float64) {
	if p.factor.N > 0 {
		blas64.Trsv(transpose, p.factor, blas64.Vector{N: len(x), Inc: 1, Data: x})
	}
}

// weights returns the weights that the variables x stand for.
func (p preconditioner) weights(x []float64) []float64 {
	weights := slices.Clone(x)
	for class := range slices.Chunk(weights, len(p.scales)) {
		p.solve(blas.NoTrans, class)
		floats.Mul(class, p.scales)
	}
	return weights
}

// pullBack turns a gradient by the weights into one by the variables.
func (p preconditioner) pullBack(gradient []float64) {
	for class := range slices.Chunk(gradient, len(p.scales)) {
		floats.Mul(class, p.scales)
		p.solve(blas.Trans, class)
	}
}
