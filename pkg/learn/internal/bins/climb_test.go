package bins

import (
	"math"
	"slices"
	"testing"
)

func TestClimbingCountsTheStepsBelow(t *testing.T) {
	var l ladder
	values := []float64{math.NaN()}
	for i := range l {
		l[i], values = math.NaN(), append(values, float64(i), float64(i)+0.5)
	}
	l[0] = math.Inf(-1)
	for top := range maxBins {
		if top > 0 {
			l[top] = float64(top)
		}
		want := []uint8{Missing}
		for _, v := range values[1:] {
			want = append(want, uint8(min(int(v), top)+1))
		}
		for _, climb := range []func([]float64, []uint8){l.climb, l.climbPlain} {
			got := make([]uint8, len(values))
			if climb(values, got); !slices.Equal(got, want) {
				t.Fatalf("with %d cuts the bins are %v", top, got)
			}
		}
	}
}
