package simd

import (
	"math"
	"testing"
)

func TestDecayIsTheExponential(t *testing.T) {
	x := make([]float32, 4*Lanes)
	for i := range x {
		x[i] = float32(i) / 7
	}
	Decay(x, 0.25)
	for i, got := range x {
		if want := math.Exp(-0.25 * float64(i) / 7); math.Abs(float64(got)/want-1) > 2e-6 {
			t.Errorf("value %d is %v, want %v", i, got, want)
		}
	}
}
