package svm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/internal/near"
	"edmlab/pkg/learn/learntest"
)

func solved(p near.Points, k kernel, rows []int, positives int, cost float64, bytes int) (*solver, float64) {
	s := newSolver(newGram(k, p, rows, bytes), positives, cost)
	return s, learntest.Must(s.solve(1e-5))
}

func TestTwoRowsByHand(t *testing.T) {
	// Both rows lie on the margin, so w = 2/(K11 + K22 - 2·K12). They are 1 apart
	// in a number and differ in a category.
	p := near.Points{Rows: 2, Numbers: 1, Codes: 1, Values: []float64{1, 0, 0, 1}}
	for degree, want := range map[int]float64{
		0: 2 / (2 - 2*math.Exp(-0.5*3)),
		2: 2 / (2*2 + 1.5*1.5 - 2*1*1), // inner products 2, 1 and 0
	} {
		s, intercept := solved(p, newKernel(p, 0.5, degree), []int{0, 1}, 1, 100, 1<<20)
		got := []float64{s.weights[0], s.weights[1], s.decision(0, intercept), s.decision(1, intercept)}
		if !floats.EqualApprox(got, []float64{want, -want, 1, -1}, 1e-5) {
			t.Errorf("degree %d: weights and decisions are %v, want a weight of %v", degree, got, want)
		}
	}
}

// overlapping returns 60 positive rows and then 90 negative.
func overlapping() near.Points {
	random := rand.New(rand.NewPCG(1, 2))
	p := near.Points{Rows: 150, Numbers: 2}
	for i := range p.Rows {
		p.Values = append(p.Values, random.NormFloat64()+float64(min(i/60, 1)), random.NormFloat64())
	}
	return p
}

func TestTheCacheSizeChangesNothing(t *testing.T) {
	p := overlapping()
	roomy, _ := solved(p, newKernel(p, 0.5, 0), near.All(150), 60, 1, 1<<20)
	for _, bytes := range []int{0, 5000} {
		if tight, _ := solved(p, newKernel(p, 0.5, 0), near.All(150), 60, 1, bytes); !slices.Equal(tight.weights, roomy.weights) {
			t.Errorf("a cache of %d bytes gives other weights", bytes)
		}
	}
}

func TestHoldingRowsOutEqualsTrainingWithoutThem(t *testing.T) {
	p := overlapping()
	k := newKernel(p, 0.5, 0)
	all, _ := solved(p, k, near.All(150), 60, 1, 1<<20)
	warm := all.without(near.All(20))
	warmIntercept := learntest.Must(warm.solve(1e-5))
	cold, coldIntercept := solved(p, k, near.All(150)[20:], 40, 1, 1<<20)
	for i := range 130 {
		if a, b := warm.decision(i+20, warmIntercept), cold.decision(i, coldIntercept); math.Abs(a-b) > 1e-3 {
			t.Fatalf("row %d scores %v from a warm start and %v from a cold one", i+21, a, b)
		}
	}
}

func TestPlattScalingByHand(t *testing.T) {
	// Two distinct decisions are fitted exactly: Platt's targets are 4/5 and 1/4.
	s := fitSigmoid([]float64{1, 1, 1, -1, -1}, 3)
	if got := []float64{s.at(1), s.at(-1)}; !floats.EqualApprox(got, []float64{0.8, 0.25}, 1e-5) {
		t.Errorf("the probabilities are %v", got)
	}
}

func TestCouplingRecoversConsistentProbabilities(t *testing.T) {
	want := []float64{0.5, 0.05, 0.15, 0.3}
	var wins []float64
	for _, a := range want {
		for _, b := range want {
			wins = append(wins, a/(a+b))
		}
	}
	got := make([]float64, len(want))
	if couple(got, wins); !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}
