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

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/simd"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/internal/vec"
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
	table := encoder.Table(t.Inputs)
	parallel.Blocks(len(examples), blockRows, func(_, from, to int) { m.encode(examples[from:to], table, from) })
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

// blockRows is how many rows are encoded or scored together.
const blockRows = 256

// encode makes examples of the rows from a given one on, leaving out the class.
func (m *model) encode(examples []example, t near.Table, from int) {
	byColumn, byRow := numbers(nil, t, from, len(examples)), make([]float32, len(examples)*t.Numbers)
	for i := range examples {
		row := byRow[i*t.Numbers:][:t.Numbers]
		for j := range row {
			row[j] = byColumn.Values[i+j*byColumn.ColumnStep]
		}
		examples[i].numbers = row
	}
	m.findOthers(examples, make([]simd.Entry, len(examples)*(len(m.encoder.Codes)+1)), t, from)
}

// numbers returns the scaled numbers of so many rows, in room if that is enough.
func numbers(room []float32, t near.Table, from, rows int) simd.Matrix {
	const step = blockRows + 16 // a power of two would crowd a row into a few cache sets
	room = slices.Grow(room[:0], step*t.Numbers)[:step*t.Numbers]
	var scaled [blockRows]float64
	for j := range t.Numbers {
		t.Coordinates[j].Scaling.Apply(scaled[:], t.Coordinates[j].Values[from:][:rows])
		vec.Narrow(room[j*step:], scaled[:rows])
	}
	return simd.Matrix{Values: room, Rows: rows, Columns: t.Numbers, RowStep: 1, ColumnStep: step}
}

// findOthers gives each example its other features, which it keeps in room.
func (m *model) findOthers(examples []example, room []simd.Entry, t near.Table, from int) {
	width := len(m.encoder.Codes) + 1
	for j, c := range t.Coordinates[t.Numbers:] {
		first, _ := m.indicators.Feature(j, 0)
		_, gapCounts := m.indicators.Feature(j, -1)
		for i, code := range c.Codes[from:][:len(examples)] {
			if room[i*width+j] = (simd.Entry{Index: int32(first) + code, Value: 1}); !gapCounts && code < 0 {
				room[i*width+j] = simd.Entry{}
			}
		}
	}
	for i := range examples {
		examples[i].others = room[i*width:][:width]
		examples[i].others[width-1] = simd.Entry{Index: int32(m.indicators.Features), Value: 1}
	}
}

func (m *model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	inputs, prediction, err := m.encoder.Begin(d)
	if err != nil {
		return nil, err
	}
	t, blocks := m.encoder.Table(inputs), (d.Len()+blockRows-1)/blockRows
	type scratch struct {
		*pass
		batch  []example
		others []simd.Entry
	}
	scratches := make([]scratch, parallel.Workers(blocks))
	parallel.ForWorker(blocks, func(worker, block int) {
		s, from := &scratches[worker], block*blockRows
		rows := min(blockRows, d.Len()-from)
		if s.pass == nil { // no later block is longer
			*s = scratch{newPass(m.network, rows), make([]example, rows), make([]simd.Entry, rows*(len(m.encoder.Codes)+1))}
		}
		m.findOthers(s.batch[:rows], s.others, t, from)
		s.beginWith(s.batch[:rows], numbers(s.numbers.Values, t, from, rows))
		for i := range rows {
			s.finish(prediction.Row(from+i), i)
			dense.Softmax(prediction.Row(from + i))
		}
	})
	return prediction, nil
}
