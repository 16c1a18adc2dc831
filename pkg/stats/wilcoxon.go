package stats

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// exactPairs is the most pairs for which the exact distribution is worked out.
const exactPairs = 300

// Wilcoxon holds the settings of the two-sided signed-rank test. Equal pairs
// are dropped and tied differences share their mean rank. Differences that
// agree to twelve digits of the data are tied, so 0.3−0.2 ties with 0.9−0.8.
//
// The zero value gives the exact p-value, conditional on the ties, up to 300
// pairs, and the normal approximation beyond that.
type Wilcoxon struct {
	Normal     bool // always use the tie-corrected normal approximation
	Continuity bool // correct that approximation for continuity
}

// SignedRanks is the result of a signed-rank test.
type SignedRanks struct {
	N           int     // pairs that differ
	Plus, Minus float64 // rank sums where the first sample is higher, and lower
	Z           float64 // the standardised smaller sum, never positive
	P           float64
	Exact       bool
}

// Test compares the paired samples a and b. If no pair differs, P is 1.
func (w Wilcoxon) Test(a, b []float64) (SignedRanks, error) {
	if err := checkPaired(a, b); err != nil {
		return SignedRanks{}, err
	}
	tolerance := roundingNoise * max(floats.Norm(a, math.Inf(1)), floats.Norm(b, math.Inf(1)))
	var sizes []float64
	var higher []bool
	for i := range a {
		if size := math.Abs(a[i] - b[i]); size > tolerance {
			sizes, higher = append(sizes, size), append(higher, a[i] > b[i])
		}
	}
	result := SignedRanks{N: len(sizes), P: 1, Exact: !w.Normal && len(sizes) <= exactPairs}
	if result.N == 0 {
		return result, nil
	}
	ranks, ties := midranks(sizes, tolerance)
	for i, rank := range ranks {
		if higher[i] {
			result.Plus += rank
		} else {
			result.Minus += rank
		}
	}
	n, smaller := float64(result.N), min(result.Plus, result.Minus)
	gap := smaller - n*(n+1)/4
	if w.Continuity {
		gap = min(0, gap+0.5)
	}
	result.Z = gap / math.Sqrt(n*(n+1)*(2*n+1)/24-ties/48)
	result.P = 2 * distuv.UnitNormal.CDF(result.Z)
	if result.Exact {
		result.P = min(1, 2*rankSumTail(ranks, smaller))
	}
	return result, nil
}

// rankSumTail is the chance that ranks kept on the toss of a coin sum to limit
// or less. Doubling makes the ranks whole.
func rankSumTail(ranks []float64, limit float64) float64 {
	chance := make([]float64, int(2*limit)+1)
	chance[0] = 1
	for _, rank := range ranks {
		step := int(2 * rank)
		for sum := len(chance) - 1; sum >= 0; sum-- {
			if sum >= step {
				chance[sum] += chance[sum-step]
			}
			chance[sum] /= 2
		}
	}
	return floats.Sum(chance)
}

func checkPaired(a, b []float64) error {
	if len(a) != len(b) || len(a) == 0 {
		return fmt.Errorf("a paired test needs two samples of one length, and these have %d and %d values", len(a), len(b))
	}
	for i := range a {
		if gap := a[i] - b[i]; math.IsNaN(gap) || math.IsInf(gap, 0) {
			return fmt.Errorf("pair %d has a missing or infinite value: leave that pair out", i+1)
		}
	}
	return nil
}
