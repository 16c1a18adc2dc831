// Package svm classifies with support vector machines.
//
// One soft-margin machine is trained for each pair of classes. Platt scaling,
// fitted on five-fold held-out scores, turns each into a probability, and
// pairwise coupling joins them. Numbers are standardised on the training rows
// and categories act as indicator columns. A missing number takes the training
// mean, with a mark that it was missing.
//
// A fitted model holds its support vectors, which are training rows: guard a
// saved model as you would the data.
package svm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/simd"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/dense"
)

func init() { learn.Register(&model{}) }

// MostRows is the most training rows accepted; time grows with their square.
const MostRows = 300_000

const (
	tolerance  = 1e-3
	cacheBytes = 384 << 20 // shared by the pairs that train at once
)

// Radial uses the kernel exp(-Gamma·‖a-b‖²).
type Radial struct {
	Cost  float64 // of a margin violation; 0 means 1
	Gamma float64 // 0 means what scikit-learn calls "scale"
	Seed  uint64  // for the folds of Platt scaling
}

// Fit learns the classes in target from the other columns.
func (r Radial) Fit(d *frame.Frame, target string) (learn.Model, error) {
	return fit(d, target, Polynomial{Cost: r.Cost, Gamma: r.Gamma, Seed: r.Seed})
}

// Polynomial uses the kernel (Gamma·a·b + 1)^Degree. Its other settings are
// those of [Radial].
type Polynomial struct {
	Degree      int // 0 means 3
	Cost, Gamma float64
	Seed        uint64
}

// Fit learns the classes in target from the other columns.
func (p Polynomial) Fit(d *frame.Frame, target string) (learn.Model, error) {
	if err := space.Default("Degree", &p.Degree, 3, 10); err != nil {
		return nil, err
	}
	return fit(d, target, p)
}

// machine separates two classes.
type machine struct {
	classes   [2]int
	weights   [2][]float32 // for each class's support vectors
	intercept float64
	sigmoid   sigmoid
}

type model struct {
	encoder  dense.Encoder
	kernel   kernel
	vectors  [][]float32 // each class's support vectors, as tiles
	sizes    []int       // their padded number
	machines []machine
}

// fit takes a Degree of 0 for the radial kernel.
func fit(d *frame.Frame, target string, settings Polynomial) (learn.Model, error) {
	t, members, err := space.Classes(d, target)
	if err != nil {
		return nil, err
	}
	if t.Len() > MostRows {
		return nil, fmt.Errorf("a support vector machine takes at most %d rows, not %d: train it on a sample, or use another classifier", MostRows, t.Len())
	}
	encoder := dense.NewEncoder(t)
	points := encoder.Table(t.Inputs).Points(near.All(t.Len()))
	if err := cmp.Or(
		space.Default("Cost", &settings.Cost, 1, 1e6),
		space.Default("Gamma", &settings.Gamma, usualGamma(encoder), 1e6),
	); err != nil {
		return nil, err
	}
	m := &model{encoder: encoder, kernel: newKernel(points, settings.Gamma, settings.Degree)}
	for a := range members {
		for b := a + 1; b < len(members); b++ {
			m.machines = append(m.machines, machine{classes: [2]int{a, b}})
		}
	}
	size := func(p machine) int { return len(members[p.classes[0]]) + len(members[p.classes[1]]) }
	slices.SortStableFunc(m.machines, func(a, b machine) int { return size(b) - size(a) })
	err = parallel.Try(len(m.machines), func(i int) error {
		pair := &m.machines[i]
		positive, negative := members[pair.classes[0]], members[pair.classes[1]]
		g := newGram(m.kernel, points, slices.Concat(positive, negative), cacheBytes/parallel.Workers(len(m.machines)))
		defer g.release()
		return pair.train(newSolver(g, len(positive), settings.Cost), rand.New(rand.NewPCG(settings.Seed, uint64(i))))
	})
	if err != nil {
		return nil, err
	}
	m.keepSupportVectors(points, members)
	return m, nil
}

// usualGamma is 1 over the number of encoded columns times the variance of all
// their values together. Each number has mean 0 and mean square 1; each code's
// indicators have means, and so mean squares, that add up to 1.
func usualGamma(e dense.Encoder) float64 {
	numbers, codes := float64(len(e.Numbers)), float64(len(e.Codes))
	columns := numbers
	for _, code := range e.Codes {
		if columns += float64(code.Levels); code.HadGaps {
			columns++
		}
	}
	return 1 / max(0.5, numbers+codes-codes*codes/max(1, columns))
}

var errOverflow = errors.New("the polynomial kernel overflows: look for an extreme value, or lower Degree or Gamma")

func (m *machine) train(s *solver, random *rand.Rand) (err error) {
	if slices.Max(s.diagonal) > 1e18 {
		return errOverflow
	}
	if m.intercept, err = s.solve(tolerance); err != nil {
		return err
	}
	decisions, err := heldOutDecisions(s, m.intercept, random)
	if err != nil {
		return err
	}
	m.sigmoid = fitSigmoid(decisions, s.positives)
	weights := make([]float32, len(s.weights))
	for i, w := range s.weights {
		weights[i] = float32(w)
	}
	m.weights = [2][]float32{weights[:s.positives], weights[s.positives:]}
	return nil
}

// keepSupportVectors stores the rows that have weight in any machine, once each.
func (m *model) keepSupportVectors(p near.Points, members [][]int) {
	for class, rows := range members {
		var weights []*[]float32
		for i := range m.machines {
			if side := slices.Index(m.machines[i].classes[:], class); side >= 0 {
				weights = append(weights, &m.machines[i].weights[side])
			}
		}
		var kept []int
		for i, row := range rows {
			if slices.ContainsFunc(weights, func(w *[]float32) bool { return (*w)[i] != 0 }) {
				for _, w := range weights {
					(*w)[len(kept)] = (*w)[i]
				}
				kept = append(kept, row)
			}
		}
		size := simd.Pad(len(kept))
		for _, w := range weights {
			*w = slices.Concat((*w)[:len(kept)], make([]float32, size-len(kept)))
		}
		m.vectors, m.sizes = append(m.vectors, p.Tiles(kept)), append(m.sizes, size)
	}
}

func (m *model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	inputs, prediction, err := m.encoder.Begin(d)
	if err != nil {
		return nil, err
	}
	k := len(m.vectors)
	m.encoder.Blocks(inputs, func(from int, points near.Points) {
		query, wins, rows := make([]float32, points.Width()), make([]float64, k*k), make([][]float32, k)
		for class, size := range m.sizes {
			rows[class] = make([]float32, size)
		}
		for i := range points.Rows {
			points.Single(query, i)
			for class, row := range rows {
				m.kernel.row(row, query, m.vectors[class])
			}
			for _, pair := range m.machines {
				a, b := pair.classes[0], pair.classes[1]
				decision := float64(simd.Dot(rows[a], pair.weights[0])) + float64(simd.Dot(rows[b], pair.weights[1])) + pair.intercept
				win := min(max(pair.sigmoid.at(decision), 1e-7), 1-1e-7)
				wins[a*k+b], wins[b*k+a] = win, 1-win
			}
			couple(prediction.Row(from+i), wins)
		}
	})
	if at := slices.IndexFunc(prediction.Values, math.IsNaN); at >= 0 {
		return nil, fmt.Errorf("row %d: %w", at/k+1, errOverflow)
	}
	return prediction, nil
}
