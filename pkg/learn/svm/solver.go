package svm

import (
	"errors"
	"math"
	"slices"

	"edmlab/pkg/internal/simd"
)

// solver is sequential minimal optimisation for two classes, in terms of the
// signed weights w = y·α, which sum to zero. Its first rows are the positive class.
type solver struct {
	gram      *gram
	diagonal  []float32
	positives int
	cost      float64
	weights   []float64
	residuals []float32 // y minus the weighted sum of kernel values
	canRise   []float32 // 0, or -Inf where the weight cannot rise
	canFall   []float32 // 0, or +Inf where it cannot fall
	heldOut   []bool
}

var errNoConvergence = errors.New("the support vector machine did not converge; lower Cost, Gamma or Degree")

func newSolver(g *gram, positives int, cost float64) *solver {
	n := len(g.rows)
	s := &solver{
		gram: g, diagonal: g.diagonal(g.points, g.rows), positives: positives, cost: cost,
		weights: make([]float64, n), heldOut: make([]bool, n), residuals: make([]float32, simd.Pad(n)),
		canRise: slices.Repeat([]float32{float32(math.Inf(-1))}, simd.Pad(n)),
		canFall: slices.Repeat([]float32{float32(math.Inf(1))}, simd.Pad(n)),
	}
	for i := range n {
		s.residuals[i] = float32(s.label(i))
		s.set(i, 0)
	}
	return s
}

func (s *solver) label(i int) float64 {
	if i < s.positives {
		return 1
	}
	return -1
}

func (s *solver) bounds(i int) (lower, upper float64) {
	switch {
	case s.heldOut[i]:
		return 0, 0
	case i < s.positives:
		return 0, s.cost
	}
	return -s.cost, 0
}

func (s *solver) set(i int, weight float64) {
	s.weights[i] = weight
	lower, upper := s.bounds(i)
	s.canRise[i], s.canFall[i] = float32(math.Inf(-1)), float32(math.Inf(1))
	if weight < upper-1e-12*s.cost {
		s.canRise[i] = 0
	}
	if weight > lower+1e-12*s.cost {
		s.canFall[i] = 0
	}
}

// move shifts weight from j to i, and returns the row that most wants to rise next.
func (s *solver) move(i, j int, step float64) int {
	s.set(i, s.weights[i]+step)
	s.set(j, s.weights[j]-step)
	return simd.Descend(s.residuals, s.gram.at(i), s.gram.at(j), s.canRise, float32(step))
}

// solve moves weight until no pair of residuals is out of order by more than
// the tolerance, and returns the intercept.
func (s *solver) solve(tolerance float32) (float64, error) {
	i := simd.Descend(s.residuals, s.diagonal, s.diagonal, s.canRise, 0) // a step of 0 only searches
	for range max(1_000_000, 100*len(s.weights)) {
		if i < 0 {
			return 0, errNoConvergence
		}
		row := s.gram.at(i)
		j, widest := simd.Partner(s.residuals, row, s.diagonal, s.canFall, s.residuals[i], s.diagonal[i])
		if j < 0 || widest < tolerance {
			return s.intercept(), nil
		}
		curvature := max(s.diagonal[i]+s.diagonal[j]-(row[j]+row[j]), simd.MinCurvature)
		_, upper := s.bounds(i)
		lower, _ := s.bounds(j)
		i = s.move(i, j, min(float64((s.residuals[i]-s.residuals[j])/curvature), upper-s.weights[i], s.weights[j]-lower))
	}
	return 0, errNoConvergence
}

// intercept is the mean residual of the rows on the margin or, without any,
// the middle of the range that the others allow.
func (s *solver) intercept() float64 {
	var sum, count float64
	lower, upper := math.Inf(-1), math.Inf(1)
	for i := range s.weights {
		r := float64(s.residuals[i])
		lower, upper = max(lower, r+float64(s.canRise[i])), min(upper, r+float64(s.canFall[i]))
		if s.canRise[i] == 0 && s.canFall[i] == 0 {
			sum, count = sum+r, count+1
		}
	}
	if count > 0 {
		return sum / count
	}
	return (lower + upper) / 2
}

func (s *solver) decision(i int, intercept float64) float64 {
	return s.label(i) - float64(s.residuals[i]) + intercept
}

// without returns a solver that starts from this one's solution but gives the
// rows no weight. Their residuals are still kept, so they are scored for free.
func (s *solver) without(rows []int) *solver {
	t := *s
	t.weights, t.residuals = slices.Clone(s.weights), slices.Clone(s.residuals)
	t.canRise, t.canFall = slices.Clone(s.canRise), slices.Clone(s.canFall)
	t.heldOut = make([]bool, len(s.heldOut))
	for _, i := range rows {
		t.heldOut[i] = true
		t.set(i, t.weights[i])
	}
	// Weight is cancelled against the opposite class, held-out rows first.
	var positive, negative []int
	for _, heldOut := range []bool{true, false} {
		for i, w := range t.weights {
			if t.heldOut[i] == heldOut && w > 0 {
				positive = append(positive, i)
			} else if t.heldOut[i] == heldOut && w < 0 {
				negative = append(negative, i)
			}
		}
	}
	for len(positive) > 0 && len(negative) > 0 && (t.heldOut[positive[0]] || t.heldOut[negative[0]]) {
		i, j := negative[0], positive[0]
		t.move(i, j, min(-t.weights[i], t.weights[j]))
		if t.weights[i] == 0 {
			negative = negative[1:]
		}
		if t.weights[j] == 0 {
			positive = positive[1:]
		}
	}
	return &t
}
