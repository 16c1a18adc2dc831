package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// results runs every loop on so many rows of random columns.
func results(rows, width int) (columns [][]float64, weights, combined, dots, exponentials []float64) {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(width)))
	draw := func(n int) (values []float64) {
		for range n {
			values = append(values, 20*random.NormFloat64())
		}
		return values
	}
	for range width {
		columns = append(columns, draw(1+rows))
	}
	weights, combined, dots = draw(width), make([]float64, rows), make([]float64, width)
	exponentials = slices.Clone(columns[0])
	AddColumns(combined, columns, 1, weights)
	AddDots(dots, columns, 1, columns[0][:rows])
	Exp(exponentials)
	return columns, weights, combined, dots, exponentials
}

func TestLoopsMatchTheirDefinitions(t *testing.T) {
	for rows := range 40 {
		columns, weights, combined, dots, exponentials := results(rows, 1+rows%9)
		for j, column := range columns {
			floats.AddScaled(combined, -weights[j], column[1:])
			dots[j] -= floats.Dot(column[1:], columns[0][:rows])
		}
		if miss := floats.Norm(append(combined, dots...), 1); !(miss < 1e-9) {
			t.Errorf("products of %d rows are off by %g", rows, miss)
		}
		a, b := columns[0], columns[len(columns)-1]
		if got, want := math.Sqrt(SquaredDistance(a, b)), floats.Distance(a, b, 2); !(math.Abs(got-want) < 1e-12) {
			t.Errorf("the distance is %v, want %v", got, want)
		}
		singles := make([]float32, len(a))
		if least, greatest := Narrow(singles, a); least != float32(slices.Min(a)) || greatest != float32(slices.Max(a)) || singles[rows/2] != float32(a[rows/2]) {
			t.Errorf("%v became %v, from %v to %v", a, singles, least, greatest)
		}
		for i, got := range exponentials {
			if want := math.Exp(columns[0][i]); !(math.Abs(got/want-1) < 1e-15) {
				t.Errorf("exp(%v) = %v, want %v", columns[0][i], got, want)
			}
		}
	}
}

func TestExpAtItsEnds(t *testing.T) {
	x := slices.Repeat([]float64{math.Inf(-1), -800, 0, 800, math.Inf(1), math.NaN(), 0}, 2)
	if Exp(x); !floats.Same(x, slices.Repeat([]float64{0, 0, 1, math.Inf(1), math.Inf(1), math.NaN(), 1}, 2)) {
		t.Errorf("got %v", x)
	}
}

func TestScalingFillsGapsAndBoundsOutliers(t *testing.T) {
	x := slices.Repeat([]float64{7, math.NaN(), 1e300, -1e300, 0}, 3)
	if (&Scaling{Centre: 1, Spread: 2, Gap: 0.25}).Apply(x, x); !slices.Equal(x, slices.Repeat([]float64{3, 0.25, 1e6, -1e6, -0.5}, 3)) {
		t.Errorf("got %v", x)
	}
}

func TestSummaryPassesOverGaps(t *testing.T) {
	got := Summarise(slices.Repeat([]float64{3, math.NaN(), -1}, 3), 1, 0.5)
	if want := (Summary{Least: -1, Greatest: 3, Count: 6, Sum: 0, Squares: 6}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
