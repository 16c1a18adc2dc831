package fairness

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

const (
	resamples = 200
	// gridPoints is how many false-alarm rates a curve is read at: the middles
	// of equal steps. The area under it is then right to half a step.
	gridPoints = 2000
)

// curves is a ROC curve on the grid, and how far resamples stray from it.
type curves struct {
	roc    []float64
	errors [][]float64
}

// resample draws rows with the event and without it apart, with replacement.
func resample(r *eval.Risks, inflation float64, seed, stream uint64) curves {
	// A row is known by its place among the distinct scores, highest first.
	cuts := r.Cuts()
	var with, without []int
	var last eval.Cut
	hits, alarms := make([]float64, len(cuts)), make([]float64, len(cuts))
	for place, cut := range cuts {
		with = append(with, slices.Repeat([]int{place}, cut.Hits-last.Hits)...)
		without = append(without, slices.Repeat([]int{place}, cut.Alarms-last.Alarms)...)
		hits[place], alarms[place] = float64(cut.Hits-last.Hits), float64(cut.Alarms-last.Alarms)
		last = cut
	}
	c := curves{roc: onGrid(hits, alarms)}
	random := rand.New(rand.NewPCG(seed, stream))
	draw := func(counts []float64, places []int) {
		clear(counts)
		for range places {
			counts[places[random.IntN(len(places))]]++
		}
	}
	for range resamples {
		draw(hits, with)
		draw(alarms, without)
		stray := onGrid(hits, alarms)
		floats.Sub(stray, c.roc)
		floats.Scale(math.Sqrt(inflation), stray)
		c.errors = append(c.errors, stray)
	}
	return c
}

// onGrid reads the ROC curve of counts by score. Tied rows give a sloping stretch.
func onGrid(hits, alarms []float64) []float64 {
	allHits, step := floats.Sum(hits), floats.Sum(alarms)/gridPoints
	roc := make([]float64, 0, gridPoints)
	var found, raised float64
	next := step / 2
	for place, width := range alarms {
		for ; next < raised+width; next = (float64(len(roc)) + 0.5) * step {
			roc = append(roc, (found+hits[place]*(next-raised)/width)/allHits)
		}
		found, raised = found+hits[place], raised+width
	}
	return roc
}

// abroca is the absolute area between two curves (Gardner, Brooks and Baker, 2019).
//
// Noise alone parts any two curves, so a percentile interval would never hold 0.
// But the estimate is off by no more than the area between the true difference of
// the curves and the estimated one, and resampling gives that area's 95th percentile.
func abroca(a, b curves) stats.Estimate {
	area := func(x, y []float64) float64 { return floats.Distance(x, y, 1) / gridPoints }
	strays := make([]float64, resamples)
	for i := range strays {
		strays[i] = area(a.errors[i], b.errors[i])
	}
	slices.Sort(strays)
	value, reach := area(a.roc, b.roc), frame.SortedQuantile(strays, 0.95)
	return stats.Estimate{Value: value, Lower: max(0, value-reach), Upper: min(1, value+reach)}
}
