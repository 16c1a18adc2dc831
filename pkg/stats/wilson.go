package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Wilson returns the 95% score interval for a share seen in n trials, without a
// continuity correction. n may be an effective number, and so not whole.
func Wilson(share, n float64) (lower, upper float64) {
	z := distuv.UnitNormal.Quantile(0.975)
	widening := z * z / n
	middle, reach := share+widening/2, math.Sqrt(widening*(share*(1-share)+widening/4))
	return max(0, min(share, (middle-reach)/(1+widening))), min(1, max(share, (middle+reach)/(1+widening)))
}
