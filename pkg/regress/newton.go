package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/vec"
	"edmlab/pkg/stats"
)

const (
	maxIterations = 300
	maxHalvings   = 30
	// settled is the change in any row's log-odds below which a fit has converged.
	settled = 1e-6
	// roughly is the same for a sample that only gives a starting point.
	roughly = 0.2
	// pilotRows is the size of the sample that gives a large fit its starting point.
	pilotRows = 8192
)

// climb is a logistic likelihood and a point on the way to its maximum.
type climb struct {
	x      [][]float64
	packed *lsq.Packed
	y      []float64
	firth  bool

	beta, eta      []float64 // coefficients and log-odds
	scale, working []float64 // √(p(1-p)) and (y-p)/(p(1-p))
	logLikelihood  float64
	objective      float64      // with Firth's penalty, if any
	step           lsq.Solution // Newton's next step, and the curvature here
}

// ending says how a climb stopped.
type ending int

const (
	converged ending = iota
	separated        // the likelihood rises for ever along the last step
	stuck
)

func newClimb(x [][]float64, y []float64, firth bool) *climb {
	n := len(y)
	c := &climb{x: x, packed: lsq.Pack(x), y: y, firth: firth, beta: make([]float64, len(x)), scale: make([]float64, n), working: make([]float64, n)}
	if n >= 4*pilotRows && !firth && !c.packed.Sparse() { // a sample would miss rare categories
		if pilot := newClimb(thinned(x), thinned([][]float64{y})[0], false); pilot.run(roughly) == converged {
			c.beta = pilot.beta
		}
	}
	c.eta = c.packed.Combine(c.beta)
	c.evaluate()
	return c
}

// thinned returns short runs of rows spread evenly through the data.
func thinned(x [][]float64) [][]float64 {
	const run = 8
	sample := make([][]float64, len(x))
	for j, column := range x {
		sample[j] = make([]float64, 0, pilotRows)
		for k := range pilotRows / run {
			sample[j] = append(sample[j], column[k*(len(column)/(pilotRows/run)):][:run]...)
		}
	}
	return sample
}

// run takes Newton steps, halving any that would lower the objective.
func (c *climb) run(tolerance float64) ending {
	for range maxIterations {
		if len(c.step.Aliased) > 0 {
			return stuck
		}
		step := c.step
		change := c.packed.Combine(step.Beta)
		helps, harms := c.agreement(change)
		if !c.firth && helps > 1e-3 && harms < 1e-7*helps {
			return separated
		}
		before, share := c.objective, 1.0
		if !c.firth && floats.Norm(c.beta, 1) == 0 {
			share = c.stretch(change)
		}
		c.move(share, step.Beta, change)
		if max(helps, harms) < tolerance {
			return converged
		}
		c.evaluate()
		for halvings := 0; !(c.objective >= before-1e-11*(1+math.Abs(before))) && halvings < maxHalvings; halvings++ {
			share /= 2
			c.move(-share, step.Beta, change)
			c.evaluate()
		}
	}
	return stuck
}

// stretch returns how far to lengthen the step from zero, which always falls
// short. That step is four times a linear fit to the outcome, and discriminant
// analysis would divide such a fit by its residual variance.
func (c *climb) stretch(change []float64) float64 {
	squares := 0.0
	for i, v := range change {
		miss := 2*c.y[i] - 1 - v/2
		squares += miss * miss
	}
	return min(float64(len(change))/squares, 2)
}

func (c *climb) move(share float64, step, change []float64) {
	floats.AddScaled(c.beta, share, step)
	floats.AddScaled(c.eta, share, change)
}

// agreement returns the largest change of log-odds towards a row's outcome and
// the largest away from it. A direction that harms no row proves separation.
func (c *climb) agreement(change []float64) (helps, harms float64) {
	for i, v := range change {
		v *= 2*c.y[i] - 1
		if v > helps {
			helps = v
		} else if -v > harms {
			harms = -v
		}
	}
	return helps, harms
}

func (c *climb) evaluate() {
	const block, farthest = 4096, 600
	parts := make([]float64, (len(c.y)+block-1)/block)
	parallel.Blocks(len(c.y), block, func(part, from, to int) {
		// roots is first the root of the odds against each row's own outcome.
		y, eta, roots, working := c.y[from:to], c.eta[from:to], c.scale[from:to], c.working[from:to]
		misfit, product := 0.0, 1.0
		for i, v := range eta {
			against := (1 - 2*y[i]) * v
			if math.Abs(against) > farthest {
				misfit += max(0, against-farthest)
				against = math.Copysign(farthest, against)
			}
			roots[i] = against / 2
		}
		vec.Exp(roots)
		for i, root := range roots {
			total := 1 + root*root
			roots[i], working[i] = root/total, (2*y[i]-1)*total
			// One logarithm serves many factors, for as long as their product stays in range.
			if product *= total; product > 1e40 {
				misfit, product = misfit+math.Log(product), 1
			}
		}
		parts[part] = -misfit - math.Log(product)
	})
	c.logLikelihood = floats.Sum(parts)
	c.objective = c.logLikelihood
	c.step = c.packed.Solve(c.working, c.scale)
	if c.firth {
		c.penalise()
	}
}

// penalise adds half the log-determinant of the information to the objective.
// That is like adding h/2 events and h/2 non-events to a row of leverage h, and
// the step is Newton's for those padded data.
func (c *climb) penalise() {
	if len(c.step.Aliased) > 0 {
		c.objective = math.Inf(-1)
		return
	}
	root := c.step.Root()
	for j := range c.x {
		c.objective -= math.Log(math.Abs(root.At(j, j)))
	}
	scale, working := slices.Clone(c.scale), slices.Clone(c.working)
	for i, length := range lsq.RowLengths(c.x, root) {
		padded := 1 + length*scale[i]*scale[i]
		scale[i] *= math.Sqrt(padded)
		working[i] = (working[i] + length*(0.5-stats.Sigmoid(c.eta[i]))) / padded
	}
	c.step.Beta = c.packed.Solve(working, scale).Beta
	if len(c.step.Beta) < len(c.x) {
		c.objective = math.Inf(-1)
	}
}
