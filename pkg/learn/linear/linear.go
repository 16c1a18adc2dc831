// Package linear classifies with penalised multinomial logistic regression, and
// splits each row's score among its columns. For estimates with standard errors,
// see package regress.
//
// Numbers are standardised on the training rows and every category has its own
// weight. A missing number takes the training mean, with a weight for being missing.
package linear

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/dense"
)

func init() { learn.Register(&model{}) }

// Logistic minimises the summed log loss plus Penalty/2 times the squared
// weights, so the weights are finite even when the classes are separable.
// Intercepts carry no penalty.
type Logistic struct {
	Penalty float64 // 1/C in scikit-learn; 0 means 1
}

type model struct {
	encoder    dense.Encoder
	indicators dense.Indicators
	weights    []float64 // for each class, one for each feature and then the intercept
	means      []float64 // of the features in training, ending in the intercept's 1
}

// Fit learns the classes in target from the other columns. The model is a
// [learn.Explainer], in log odds measured from the average training row.
func (l Logistic) Fit(d *frame.Frame, target string) (learn.Model, error) {
	t, _, err := space.Classes(d, target)
	if err != nil {
		return nil, err
	}
	encoder := dense.NewEncoder(t)
	indicators, err := encoder.Indicators()
	if err := cmp.Or(err, space.Default("Penalty", &l.Penalty, 1, 1e12)); err != nil {
		return nil, err
	}
	m := &model{encoder: encoder, indicators: indicators, means: make([]float64, indicators.Features+1)}
	x := m.features(encoder.Table(t.Inputs), t.Len())
	x.addRows([][]float64{m.means}, 0, [][]float64{slices.Repeat([]float64{1 / float64(x.rows)}, x.rows)})
	if m.weights, err = minimise(m, x, t.Class, l.Penalty); err != nil {
		return nil, err
	}
	return m, nil
}

// withAverages returns w followed by each code's mean weight over the training
// rows, which is what a category that training never saw counts for.
func (m *model) withAverages(w []float64) []float64 {
	w = slices.Concat(w, make([]float64, len(m.encoder.Codes)))
	for j, c := range m.encoder.Codes {
		for code := -1; code < c.Levels; code++ {
			if feature, ok := m.indicators.Feature(j, code); ok {
				w[len(m.means)+j] += w[feature] * m.means[feature]
			}
		}
	}
	return w
}

func (m *model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	inputs, prediction, err := m.encoder.Begin(d)
	if err != nil {
		return nil, err
	}
	t, classes := m.encoder.Table(inputs), len(prediction.Classes)
	weights := split(m.weights, classes)
	for k, w := range weights {
		weights[k] = m.withAverages(w)
	}
	parallel.Blocks(d.Len(), blockRows, func(_, from, to int) {
		rows := to - from
		scores, band := split(make([]float64, classes*rows), classes), split(make([]float64, bandColumns*rows), bandColumns)
		levels := make([]int32, rows*len(m.encoder.Codes))
		m.findLevels(levels, t, from, to)
		m.score(scores, weights, levels)
		for first := 0; first < t.Numbers; first += bandColumns {
			numbers := t.Coordinates[first:min(first+bandColumns, t.Numbers)]
			for j := range numbers {
				numbers[j].Scaling.Apply(band[j], numbers[j].Values[from:to])
			}
			addBand(scores, weights, band[:len(numbers)], first, 0)
		}
		for k, column := range scores {
			for i, score := range column {
				prediction.Values[(from+i)*classes+k] = score
			}
		}
		for i := from; i < to; i++ {
			dense.Softmax(prediction.Row(i))
		}
	})
	return prediction, nil
}

// contrast returns one class's weights less the mean of the others'.
func (m *model) contrast(own int) []float64 {
	w, classes := make([]float64, len(m.means)), len(m.encoder.Schema.Classes)
	for class := range classes {
		share := -1 / float64(classes-1)
		if class == own {
			share = 1
		}
		floats.AddScaled(w, share, m.weights[class*len(w):][:len(w)])
	}
	return w
}

func (m *model) Contributions(d *frame.Frame, class string) (*learn.Contributions, error) {
	inputs, prediction, err := m.encoder.Begin(d)
	own, classErr := m.encoder.Schema.Output(class)
	if err := cmp.Or(err, classErr); err != nil {
		return nil, err
	}
	w, x := m.withAverages(m.contrast(own)), m.features(m.encoder.Table(inputs), d.Len())
	c := &learn.Contributions{
		Inputs: m.encoder.Schema.Names(), Base: floats.Dot(w[:len(m.means)], m.means), Values: make([]float64, x.rows*len(inputs)),
		LogOdds: true, Notes: prediction.Notes,
	}
	for j, number := range m.encoder.Numbers {
		for i, v := range x.numbers[j] {
			c.Row(i)[number.Input] = w[j] * (v - m.means[j])
		}
	}
	for i := range x.rows {
		for j, feature := range x.levelsOf(i) {
			c.Row(i)[m.encoder.Codes[j].Input] += w[feature] - w[len(m.means)+j]
		}
	}
	return c, nil
}
