package svm

import (
	"math"
	"math/rand/v2"
)

const (
	plattFolds = 5
	// Held-out decisions only shape a sigmoid, so they need less precision than the model.
	plattTolerance = 0.1
)

// heldOutDecisions scores each row with a machine that did not train on it.
// If a class has a single row, it falls back on the solved machine's own scores.
func heldOutDecisions(s *solver, intercept float64, random *rand.Rand) ([]float64, error) {
	n := len(s.weights)
	decisions := make([]float64, n)
	folds := make([][]int, min(plattFolds, s.positives, n-s.positives))
	if len(folds) == 1 {
		for i := range decisions {
			decisions[i] = s.decision(i, intercept)
		}
		return decisions, nil
	}
	for _, class := range [][2]int{{0, s.positives}, {s.positives, n}} {
		for turn, i := range random.Perm(class[1] - class[0]) {
			folds[turn%len(folds)] = append(folds[turn%len(folds)], class[0]+i)
		}
	}
	for _, fold := range folds {
		rest := s.without(fold)
		intercept, err := rest.solve(plattTolerance * float32(min(1, s.cost)))
		if err != nil {
			return nil, err
		}
		for _, i := range fold {
			decisions[i] = rest.decision(i, intercept)
		}
	}
	return decisions, nil
}

// sigmoid turns a decision value into the probability of the positive class.
type sigmoid struct{ slope, offset float64 }

func (s sigmoid) at(decision float64) float64 {
	return 1 / (1 + math.Exp(-s.slope*decision-s.offset))
}

// fitSigmoid is Platt scaling, by the damped Newton method of Lin, Lin and
// Weng (2007). The first decisions belong to the positive class.
func fitSigmoid(decisions []float64, positives int) sigmoid {
	yes, no := float64(positives), float64(len(decisions)-positives)
	// assess returns the loss at s and Newton's step from it.
	assess := func(s sigmoid) (loss float64, step sigmoid) {
		g1, g0, h11, h10, h00 := 0.0, 0.0, 1e-12, 0.0, 1e-12
		for i, x := range decisions {
			target := 1 / (no + 2)
			if i < positives {
				target = (yes + 1) / (yes + 2)
			}
			z := s.slope*x + s.offset
			e := math.Exp(-math.Abs(z))
			p := 1 / (1 + e)
			if z < 0 {
				p = 1 - p
			}
			loss += max(z, 0) + math.Log(1+e) - target*z
			g1, g0 = g1+(p-target)*x, g0+p-target
			w := p * (1 - p)
			h11, h10, h00 = h11+w*x*x, h10+w*x, h00+w
		}
		det := h11*h00 - h10*h10
		return loss, sigmoid{(h10*g0 - h00*g1) / det, (h10*g1 - h11*g0) / det}
	}
	flat := sigmoid{0, math.Log((yes + 1) / (no + 1))}
	best := flat
	loss, step := assess(best)
	for try := 0; try < 100 && math.Abs(step.slope)+math.Abs(step.offset) > 1e-5; try++ {
		next := sigmoid{best.slope + step.slope, best.offset + step.offset}
		if nextLoss, nextStep := assess(next); nextLoss <= loss {
			best, loss, step = next, nextLoss, nextStep
		} else {
			step = sigmoid{step.slope / 2, step.offset / 2}
		}
	}
	if best.slope <= 0 {
		// By chance the held-out scores ran the wrong way. Reversing the machine
		// would be wrong too, so keep its order and claim next to nothing.
		return sigmoid{1e-3, flat.offset}
	}
	return best
}

// couple finds the class probabilities p that best agree with the pairwise
// ones, where wins[i*len(p)+j] is the chance of i given i or j. It is the second
// method of Wu, Lin and Weng (2004), and overwrites wins.
func couple(p, wins []float64) {
	k := len(p)
	q := wins // the quadratic form to minimise
	for i := range k {
		q[i*k+i] = 0
	}
	for i := range k {
		for j := i + 1; j < k; j++ {
			ij, ji := q[i*k+j], q[j*k+i]
			q[i*k+i] += ji * ji
			q[j*k+j] += ij * ij
			q[i*k+j], q[j*k+i] = -ij*ji, -ij*ji
		}
	}
	// The minimiser is proportional to (Q + 11')⁻¹ 1. That matrix is positive
	// definite, so elimination needs no pivoting.
	for i := range q {
		q[i]++
	}
	for i := range p {
		p[i] = 1
	}
	for i := range k {
		for j := range k {
			if j == i {
				continue
			}
			factor := q[j*k+i] / q[i*k+i]
			for c := i; c < k; c++ {
				q[j*k+c] -= factor * q[i*k+c]
			}
			p[j] -= factor * p[i]
		}
	}
	total := 0.0
	for i := range p {
		p[i] = max(p[i]/q[i*k+i], 1e-12)
		total += p[i]
	}
	for i := range p {
		p[i] /= total
	}
}
