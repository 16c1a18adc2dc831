package stats

import (
	"cmp"
	"slices"
)

// roundingNoise is the share of a number's size below which a gap is taken for
// the residue of floating-point arithmetic.
const roundingNoise = 1e-12

// midranks ranks values from 1 upwards. Values within tolerance of the first of
// their run share the run's mean rank. ties is the sum of t³−t over runs of t.
func midranks(values []float64, tolerance float64) (ranks []float64, ties float64) {
	type entry struct {
		value float64
		at    int
	}
	sorted := make([]entry, len(values))
	for i, value := range values {
		sorted[i] = entry{value, i}
	}
	slices.SortFunc(sorted, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	ranks = make([]float64, len(values))
	for from := 0; from < len(sorted); {
		to := from + 1
		for to < len(sorted) && sorted[to].value <= sorted[from].value+tolerance {
			to++
		}
		for _, e := range sorted[from:to] {
			ranks[e.at] = float64(from+to+1) / 2
		}
		run := float64(to - from)
		ties += run*run*run - run
		from = to
	}
	return ranks, ties
}
