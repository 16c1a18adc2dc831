package stats

import (
	"math"
)

// Wilson returns the 95% score interval for a share seen in n trials, without a
// continuity correction. n may be an effective number, and so not whole.
func Wilson(share, n float64) (lower, upper float64) {
	widening := Z95 * Z95 / n
	middle, reach := share+widening/2, math.Sqrt(widening*(share*(1-share)+widening/4))
	return max(0, min(share, (middle-reach)/(1+widening))), min(1, max(share, (middle+reach)/(1+widening)))
}
