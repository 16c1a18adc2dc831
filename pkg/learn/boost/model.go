package boost

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
)

// Model is a fitted ensemble.
type Model struct {
	coder bins.Coder
	start []float64 // each output's score before any tree
	// trees go round by round, through the outputs that are boosted.
	trees        []dtree.Tree
	gain, losses []float64
}

func init() { learn.Register(&Model{}) }

// boosted returns the outputs that get trees. Of two classes, the first gets none.
func (m *Model) boosted() (first, count int) {
	first = bins.Bit(len(m.start) == 2)
	return first, len(m.start) - first
}

func (m *Model) output(tree int) int {
	first, count := m.boosted()
	return first + tree%count
}

// Rounds returns how many rounds were kept.
func (m *Model) Rounds() int {
	_, count := m.boosted()
	return len(m.trees) / count
}

// Predict sums the trees, and turns classes' scores into probabilities by softmax.
func (m *Model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	x, notes, err := m.coder.Encode(d)
	if err != nil {
		return nil, err
	}
	width := len(m.start)
	p := &learn.Prediction{Classes: m.coder.Schema.Classes, Values: make([]float64, x.Rows*width), Notes: notes}
	dtree.Visit(m.trees, x, func(tree, from int, leaves []int32) {
		scores, values := p.Values[from*width+m.output(tree):], m.trees[tree].Values
		for i, leaf := range leaves {
			scores[i*width] += values[leaf]
		}
	})
	parallel.Blocks(x.Rows, 4096, func(_, from, to int) {
		for i := from; i < to; i++ {
			row := p.Row(i)
			if floats.Add(row, m.start); p.Classes == nil {
				continue
			}
			top, sum := floats.Max(row), 0.0
			for k, score := range row {
				row[k] = math.Exp(score - top)
				sum += row[k]
			}
			floats.Scale(1/sum, row)
		}
	})
	return p, nil
}

// Contributions gives the exact Shapley values of a class's log odds (see
// [learn.Contributions]), or of the predicted number. Branches are weighted by
// their training rows, where the XGBoost library uses second derivatives.
func (m *Model) Contributions(d *frame.Frame, class string) (*learn.Contributions, error) {
	output, err := m.coder.Schema.Output(class)
	if err != nil {
		return nil, err
	}
	byOutput, byTree := make([]float64, len(m.start)), make([]float64, len(m.trees))
	for k := range byOutput {
		if byOutput[k] = 1; k != output {
			byOutput[k] = -1 / float64(len(m.start)-1)
		}
	}
	for i := range byTree {
		byTree[i] = byOutput[m.output(i)]
	}
	c, err := dtree.Explain(m.trees, byTree, 0, m.coder, d)
	if err != nil {
		return nil, err
	}
	c.Base += floats.Dot(byOutput, m.start)
	c.LogOdds = m.coder.Schema.Classes != nil
	return c, nil
}

// Importance sums the gains of each input's splits: XGBoost's total gain, or
// for [GBM] Friedman's relative influence before it is scaled.
func (m *Model) Importance() learn.Importance {
	return learn.Importance{Measure: "total gain", Inputs: m.coder.Schema.Names(), Values: m.gain}
}

// Losses returns the held-out log loss or mean squared error after each round
// that was run. It is nil unless the fit could stop early.
func (m *Model) Losses() []float64 { return m.losses }

// LossPlot draws [Model.Losses] and marks the last round kept.
func (m *Model) LossPlot() *chart.Figure {
	return chart.New("Loss on held-out training rows", "Round", "Loss",
		chart.Line{Y: m.losses}, chart.VLine{X: float64(m.Rounds()), Label: "Kept"})
}
