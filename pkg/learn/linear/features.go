package linear

import (
	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/internal/vec"
)

// features holds encoded rows column by column.
type features struct {
	rows    int
	numbers [][]float64
	// levels has, for each code, the feature that is 1 in each row, or -1 for none.
	levels [][]int32
}

func (m *model) features(inputs []*frame.Column) features {
	e, rows := m.encoder, near.All(inputs[0].Len())
	x := features{len(rows), make([][]float64, len(e.Numbers)), make([][]int32, len(e.Codes))}
	parallel.For(len(x.numbers), func(j int) {
		x.numbers[j] = space.Space{Numbers: e.Numbers[j : j+1]}.Place(inputs, rows).Values
	})
	parallel.For(len(x.levels), func(j int) {
		x.levels[j] = make([]int32, x.rows)
		for i, code := range (space.Space{Codes: e.Codes[j : j+1]}).Place(inputs, rows).Values {
			feature, ok := m.indicators.Feature(j, code)
			if x.levels[j][i] = int32(feature); !ok {
				x.levels[j][i] = -1
			}
		}
	})
	return x
}

// addRows adds to sums, which ends in the intercept, the features of training
// rows from a given one on, each times its scale.
func (x features) addRows(sums []float64, from int, scales []float64) {
	vec.AddDots(sums, x.numbers, from, scales)
	for _, column := range x.levels {
		for i, feature := range column[from:][:len(scales)] {
			sums[feature] += scales[i]
		}
	}
	sums[len(sums)-1] += floats.Sum(scales)
}

// blockRows is how many rows are scored together, within the cache.
const blockRows = 512

// score writes one class's scores of the rows from a given one on. A category
// that training never saw counts as the column's average.
func (m *model) score(scores, w []float64, x features, from int) {
	clear(scores)
	floats.AddConst(w[len(w)-1], scores)
	vec.AddColumns(scores, x.numbers, from, w)
	for j, column := range x.levels {
		average := m.average(w, j)
		for i, feature := range column[from:][:len(scores)] {
			if feature >= 0 {
				scores[i] += w[feature]
			} else {
				scores[i] += average
			}
		}
	}
}
