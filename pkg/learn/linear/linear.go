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
	x := m.features(t.Inputs)
	x.addRows(m.means, 0, slices.Repeat([]float64{1 / float64(x.rows)}, x.rows))
	if m.weights, err = minimise(m, x, t.Class, l.Penalty); err != nil {
		return nil, err
	}
	return m, nil
}

// average returns the mean weight of the j-th code over the training rows.
func (m *model) average(w []float64, j int) (mean float64) {
	for code := -1; code < m.encoder.Codes[j].Levels; code++ {
		if feature, ok := m.indicators.Feature(j, float64(code)); ok {
			mean += w[feature] * m.means[feature]
		}
	}
	return mean
}

func (m *model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	inputs, prediction, err := m.encoder.Begin(d)
	if err != nil {
		return nil, err
	}
	x, classes := m.features(inputs), len(prediction.Classes)
	parallel.Blocks(x.rows, blockRows, func(_, from, to int) {
		scores := make([]float64, to-from)
		for class := range classes {
			m.score(scores, m.weights[class*len(m.means):][:len(m.means)], x, from)
			for i, score := range scores {
				prediction.Values[(from+i)*classes+class] = score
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
	w, x := m.contrast(own), m.features(inputs)
	c := &learn.Contributions{
		Inputs: m.encoder.Schema.Names(), Base: floats.Dot(w, m.means), Values: make([]float64, x.rows*len(inputs)),
		LogOdds: true, Notes: prediction.Notes,
	}
	for j, number := range m.encoder.Numbers {
		for i, v := range x.numbers[j] {
			c.Row(i)[number.Input] = w[j] * (v - m.means[j])
		}
	}
	for j, code := range m.encoder.Codes {
		average := m.average(w, j)
		for i, feature := range x.levels[j] {
			if feature >= 0 {
				c.Row(i)[code.Input] += w[feature] - average
			}
		}
	}
	return c, nil
}
