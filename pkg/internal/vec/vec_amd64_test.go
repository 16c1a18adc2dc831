//go:build !purego

package vec

import (
	"math"
	"slices"
	"testing"
)

func TestAssemblyEqualsPlainGo(t *testing.T) {
	if !vectorised {
		t.Skip("this processor runs plain Go only")
	}
	all := func(rows int) []float64 {
		columns, _, combined, dots, exponentials := results(rows, 1+rows%9)
		scaled := columns[0][1:]
		(&Scaling{Centre: 0.3, Spread: 3e-5}).Apply(scaled, scaled)
		least, greatest := Narrow(make([]float32, rows), combined)
		exponentials[rows/2] = math.NaN()
		s := Summarise(exponentials, 0.3, 0.7)
		exponentials[rows/2] = 0
		return slices.Concat(combined, dots, exponentials, scaled, []float64{s.Least, s.Greatest, s.Count, s.Sum, s.Squares, float64(least), float64(greatest), SquaredDistance(combined, scaled)})
	}
	for rows := range 70 {
		vectorised = false
		plain := all(rows)
		if vectorised = true; !slices.Equal(all(rows), plain) {
			t.Errorf("the results differ on %d rows", rows)
		}
	}
}
