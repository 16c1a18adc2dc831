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
	encoder.Blocks(t.Inputs, func(from int, points near.Points) { m.encode(examples[from:], points) })
	random := rand.New(rand.NewPCG(p.Seed, 0))
	training, watched := make([]example, 0, len(examples)), []example(nil)
	for class, rows := range members {
		for turn, i := range random.Perm(len(rows)) {
			examples[rows[i]].class = class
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

// encode makes an example of each point, leaving out the class.
func (m *model) encode(examples []example, p near.Points) {
	numbers, others := make([]float32, p.Rows*p.Numbers), make([]simd.Entry, 0, p.Rows*(p.Codes+1))
	for i := range p.Rows {
		e := example{numbers: numbers[i*p.Numbers:][:p.Numbers], others: others}
		for j, v := range p.Row(i) {
			if j < p.Numbers {
				e.numbers[j] = float32(v)
			} else if feature, ok := m.indicators.Feature(j-p.Numbers, v); ok {
				e.others = append(e.others, simd.Entry{Index: int32(feature), Value: 1})
			}
		}
		e.others = append(e.others, simd.Entry{Index: int32(m.indicators.Features), Value: 1})
		examples[i], others = e, e.others[len(e.others):]
	}
}

func (m *model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	inputs, prediction, err := m.encoder.Begin(d)
	if err != nil {
		return nil, err
	}
	m.encoder.Blocks(inputs, func(from int, points near.Points) {
		pass, batch := newPass(m.network, points.Rows), make([]example, points.Rows)
		m.encode(batch, points)
		pass.begin(batch)
		for i := range batch {
			pass.finish(prediction.Row(from+i), i)
			dense.Softmax(prediction.Row(from + i))
		}
	})
	return prediction, nil
}
