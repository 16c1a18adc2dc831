package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/vec"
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
func (x *features) products(means []float64) [][]float64 {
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
	parallel.For(x.codes, func(code int) {
		for i := range x.rows {
			levels := x.levelsOf(i)
			row := rows[levels[code]]
			for j, column := range x.numbers {
				row[j] += column[i]
			}
			addAt(row, levels[:code], 1)
		}
	})
	floats.ScaleTo(rows[len(rows)-1], float64(x.rows), means)
	return rows
}

// weights returns the weights that the variables x stand for.
func (p preconditioner) weights(x []float64) []float64 {
	weights := slices.Clone(x)
	classes := split(weights, len(x)/len(p.scales))
	for _, class := range classes[:len(classes)-1] {
		p.solveTransposed(class)
		floats.Mul(class, p.scales)
	}
	balance(classes)
	return weights
}

// pullBack turns a gradient by the weights of all classes but the last into one by the variables.
func (p preconditioner) pullBack(gradient []float64) {
	classes := split(gradient, len(gradient)/len(p.scales))
	for _, class := range classes[:len(classes)-1] {
		floats.Mul(class, p.scales)
		p.solve(class)
	}
	balance(classes)
}

// bandRows is how many rows of the factor share a pass over a vector.
const bandRows = 4

// solve divides v by the factor.
func (p preconditioner) solve(v []float64) {
	for first := 0; first < len(p.factor); first += bandRows {
		band := p.factor[first:min(first+bandRows, len(p.factor))]
		var known [bandRows]float64
		vec.AddDots(known[:], band, 0, v[:first])
		for i, row := range band {
			j := first + i
			v[j] = (v[j] - known[i] - floats.Dot(row[first:j], v[first:j])) / row[j]
		}
	}
}

// solveTransposed divides v by the factor's transpose.
func (p preconditioner) solveTransposed(v []float64) {
	for end := len(p.factor); end > 0; end -= bandRows {
		first := max(0, end-bandRows)
		band := p.factor[first:end]
		var taken [bandRows]float64
		for i, row := range slices.Backward(band) {
			j := first + i
			v[j] /= row[j]
			taken[i] = -v[j]
			floats.AddScaled(v[first:j], taken[i], row[first:j])
		}
		vec.AddColumns(v[:first], band, 0, taken[:])
	}
}
