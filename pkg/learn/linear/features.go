package linear

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/vec"
)

// features holds encoded rows.
type features struct {
	rows, codes int
	numbers     [][]float64 // by column
	levels      []int32     // row after row, the feature that is 1 for each code
}

const (
	// blockRows is how many rows are scored together.
	blockRows = 512
	// bandColumns is how many of their columns stay in cache while every class uses them.
	bandColumns = 8
)

func (m *model) features(t near.Table, rows int) features {
	x := features{rows: rows, codes: t.Width() - t.Numbers, numbers: make([][]float64, t.Numbers)}
	parallel.For(t.Numbers, func(j int) {
		x.numbers[j] = make([]float64, rows)
		t.Coordinates[j].Scaling.Apply(x.numbers[j], t.Coordinates[j].Values)
	})
	x.levels = make([]int32, rows*x.codes)
	parallel.Blocks(rows, blockRows, func(_, from, to int) { m.findLevels(x.levels[from*x.codes:], t, from, to) })
	return x
}

// findLevels writes the levels of a run of rows. A category that training never
// saw gets a feature past the intercept: see [model.withAverages].
func (m *model) findLevels(levels []int32, t near.Table, from, to int) {
	codes := t.Coordinates[t.Numbers:]
	for j, c := range codes {
		first, _ := m.indicators.Feature(j, 0)
		gap, known := m.indicators.Feature(j, -1)
		if !known {
			gap = len(m.means) + j
		}
		for i, code := range c.Codes[from:to] {
			levels[i*len(codes)+j] = int32(first) + code + code>>31&int32(gap-first+1) // code>>31 is all ones for a gap
		}
	}
}

// levelsOf returns the levels of one row.
func (x *features) levelsOf(row int) []int32 { return x.levels[row*x.codes:][:x.codes] }

// addRows adds to each of sums, which end in the intercept, the features of
// training rows from a given one on, times the matching scales.
func (x *features) addRows(sums [][]float64, from int, scales [][]float64) {
	for first := 0; first < len(x.numbers); first += bandColumns {
		for k, sum := range sums {
			vec.AddDots(sum[first:], x.numbers[first:min(first+bandColumns, len(x.numbers))], from, scales[k])
		}
	}
	for k, sum := range sums {
		for i := 0; i < len(scales[k]) && x.codes > 0; i++ {
			addAt(sum, x.levelsOf(from+i), scales[k][i])
		}
		sum[len(sum)-1] += floats.Sum(scales[k])
	}
}

func addAt(sums []float64, at []int32, v float64) {
	for _, i := range at {
		sums[i] += v
	}
}

// score writes each class's scores of some rows, but for what their numbers add.
func (m *model) score(scores, weights [][]float64, levels []int32) {
	codes := len(m.encoder.Codes)
	for k, w := range weights {
		intercept := w[len(m.means)-1]
		for i := range scores[k] {
			sum := intercept
			for _, feature := range levels[i*codes:][:codes] {
				sum += w[feature]
			}
			scores[k][i] = sum
		}
	}
}

// addBand adds to each class's scores the terms of the number columns from the first on.
func addBand(scores, weights, band [][]float64, first, from int) {
	for k, w := range weights {
		vec.AddColumns(scores[k], band, from, w[first:])
	}
}

// split cuts values into so many equal parts.
func split(values []float64, parts int) [][]float64 {
	return slices.Collect(slices.Chunk(values, len(values)/parts))
}
