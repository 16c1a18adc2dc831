package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Wilson returns the 95% score interval for a share of hits in n trials, without a
// continuity correction. It is NaN if n is 0.
func Wilson(hits, n int) (lower, upper float64) {
	z, trials := distuv.UnitNormal.Quantile(0.975), float64(n)
	share, widening := float64(hits)/trials, z*z/trials
	middle, reach := share+widening/2, math.Sqrt(widening*(share*(1-share)+widening/4))
	return max(0, (middle-reach)/(1+widening)), min(1, (middle+reach)/(1+widening))
}
