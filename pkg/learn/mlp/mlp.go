// Package mlp classifies with a multilayer perceptron: rectified hidden layers
// and a softmax output, trained on log loss by Adam.
//
// Numbers are standardised on the training rows and categories act as indicator
// columns. A missing number takes the training mean, with a mark that it was missing.
package mlp

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/simd"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/dense"
)

func init() { learn.Register(&model{}) }

// Perceptron holds the settings of a network.
type Perceptron struct {
	Hidden    []int   // units in each hidden layer; nil means one layer of 100
	Epochs    int     // the most passes over the rows; 0 means 200
	BatchSize int     // 0 means a sixteenth of the rows, from 4 to 200
	Rate      float64 // 0 means 0.001
	Penalty   float64 // on squared weights, as scikit-learn's alpha; 0 means 0.0001

	// Training sets a tenth of each class aside, stops once their loss has not
	// fallen for ten epochs, and keeps the best network. AllEpochs turns that
	// off, as does having fewer than 100 rows.
	AllEpochs bool
	Seed      uint64
}

const mostUnits, mostLayers = 4096, 16

type model struct {
	encoder    dense.Encoder
	indicators dense.Indicators
	network    network
}

// Fit learns the classes in target from the other columns.
func (p Perceptron) Fit(d *frame.Frame, target string) (learn.Model, error) {
	t, members, err := space.Classes(d, target)
	if err != nil {
		return nil, err
	}
	if len(p.Hidden) == 0 {
		p.Hidden = []int{100}
	}
	if slices.Min(p.Hidden) < 1 || slices.Max(p.Hidden) > mostUnits || len(p.Hidden) > mostLayers {
		return nil, fmt.Errorf("the hidden layers are %v: give at most %d, each of 1 to %d units", p.Hidden, mostLayers, mostUnits)
	}
	encoder := dense.NewEncoder(t)
	indicators, err := encoder.Indicators()
	if err := cmp.Or(err,
		space.Default("Epochs", &p.Epochs, 200, 1_000_000),
		space.Default("BatchSize", &p.BatchSize, min(max(t.Len()/16, 4), 200), 1_000_000),
		space.Default("Rate", &p.Rate, 1e-3, 1),
		space.Default("Penalty", &p.Penalty, 1e-4, 1e6),
	); err != nil {
		return nil, err
	}
	m := &model{encoder: encoder, indicators: indicators}
	examples := make([]example, t.Len())
	encoder.Blocks(t.Inputs, func(from int, points near.Points) {
		entries := make([]simd.Entry, 0, points.Rows*(points.Width()+1))
		for i := range points.Rows {
			input := m.appendInput(entries, points, i)
			examples[from+i], entries = example{input, int(t.Class[from+i])}, input[len(input):]
		}
	})
	random := rand.New(rand.NewPCG(p.Seed, 0))
	var training, watched []example
	for _, rows := range members {
		for turn, i := range random.Perm(len(rows)) {
			if turn%10 == 9 && !p.AllEpochs && t.Len() >= 100 {
				watched = append(watched, examples[rows[i]])
			} else {
				training = append(training, examples[rows[i]])
			}
		}
	}
	p.BatchSize = min(p.BatchSize, len(training))
	m.network, err = newTrainer(p, newNetwork(indicators.Features, p.Hidden, len(members), random)).run(training, watched, random)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// appendInput appends row i's non-zero features, and last the constant.
func (m *model) appendInput(input []simd.Entry, p near.Points, i int) []simd.Entry {
	for j, v := range p.Row(i) {
		if j < p.Numbers {
			input = append(input, simd.Entry{Index: int32(j), Value: float32(v)})
		} else if feature, ok := m.indicators.Feature(j-p.Numbers, v); ok {
			input = append(input, simd.Entry{Index: int32(feature), Value: 1})
		}
	}
	return append(input, simd.Entry{Index: int32(m.indicators.Features), Value: 1})
}

func (m *model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	inputs, prediction, err := m.encoder.Begin(d)
	if err != nil {
		return nil, err
	}
	m.encoder.Blocks(inputs, func(from int, points near.Points) {
		pass := newPass(m.network, 1)
		var input []simd.Entry
		for i := range points.Rows {
			input = m.appendInput(input[:0], points, i)
			pass.forward(prediction.Row(from+i), input, 0)
			dense.Softmax(prediction.Row(from + i))
		}
	})
	return prediction, nil
}
