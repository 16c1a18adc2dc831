package warning

import (
	"math"

	"edmlab/pkg/stats"
)

// line turns a model's log odds into calibrated ones.
type line struct{ intercept, slope float64 }

func (l line) at(z float64) float64 { return l.intercept + l.slope*z }

// leastSlope keeps the order of the students when the model has found nothing,
// where the best slope is near zero and as often below it.
const leastSlope = 0.01

// calibrate is Platt scaling: a logistic regression of the events on held-out log
// odds, with Platt's softened targets so that the fit is finite. It also returns
// the mean log loss against those targets.
func calibrate(odds []float64, events []bool) (line, float64) {
	with, without := float64(count(events)), float64(len(events)-count(events))
	targets := make([]float64, len(events))
	for i, event := range events {
		if targets[i] = 1 / (without + 2); event {
			targets[i] = (with + 1) / (with + 2)
		}
	}
	flat := math.Log((with + 1) / (without + 1))
	l, loss := descend(line{intercept: flat}, odds, targets, true)
	if l.slope < leastSlope {
		l, loss = descend(line{flat, leastSlope}, odds, targets, false)
	}
	return l, loss / float64(len(events))
}

// descend takes Newton steps from l, halving any that raises the loss.
func descend(l line, odds, targets []float64, freeSlope bool) (line, float64) {
	const mostSteps, ridge, tolerance = 100, 1e-9, 1e-12
	lossAt := func(l line) (loss float64) {
		for i, z := range odds {
			v := l.at(z)
			loss += max(v, 0) + math.Log1p(math.Exp(-math.Abs(v))) - targets[i]*v
		}
		return loss
	}
	loss := lossAt(l)
	for range mostSteps {
		g0, g1, h00, h01, h11 := 0.0, 0.0, ridge, 0.0, ridge
		for i, z := range odds {
			p := stats.Sigmoid(l.at(z))
			miss, weight := p-targets[i], p*(1-p)
			g0, g1, h00, h01, h11 = g0+miss, g1+miss*z, h00+weight, h01+weight*z, h11+weight*z*z
		}
		step := line{intercept: g0 / h00}
		if det := h00*h11 - h01*h01; freeSlope && det > 0 {
			step = line{(h11*g0 - h01*g1) / det, (h00*g1 - h01*g0) / det}
		}
		before := loss
		for size := 1.0; size > 1e-6 && loss == before; size /= 2 {
			next := line{l.intercept - size*step.intercept, l.slope - size*step.slope}
			if lower := lossAt(next); lower < loss {
				l, loss = next, lower
			}
		}
		if before-loss <= tolerance*before {
			break
		}
	}
	return l, loss
}
