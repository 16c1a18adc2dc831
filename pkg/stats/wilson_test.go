package stats_test

import (
	"math"
	"testing"

	"edmlab/pkg/stats"
)

func TestWilsonAgreesWithR(t *testing.T) {
	// prop.test(hits, n, correct = FALSE)$conf.int
	for _, c := range [][4]float64{{3, 10, 0.1077912674, 0.6032218525}, {0, 7, 0, 0.3543304351}, {20, 20, 0.8388748419, 1}} {
		if lower, upper := stats.Wilson(c[0]/c[1], c[1]); math.Abs(lower-c[2]) > 1e-9 || math.Abs(upper-c[3]) > 1e-9 {
			t.Errorf("%g of %g: %g to %g", c[0], c[1], lower, upper)
		}
	}
}
