//go:build !purego

package bins

import (
	"math"

	"golang.org/x/sys/cpu"
)

//go:noescape
func climbAVX512(l *ladder, landings *[16]float64, values []float64, codes *uint8)

// climb compares a value with every sixteenth step at once, and then with the
// sixteen among which it falls.
func (l *ladder) climb(values []float64, codes []uint8) {
	if !cpu.X86.HasAVX512F || len(values) == 0 {
		l.climbPlain(values, codes)
		return
	}
	landings := [16]float64{math.NaN()}
	for i := 1; i < len(landings); i++ {
		landings[i] = l[16*i]
	}
	climbAVX512(l, &landings, values, &codes[0])
}
