// Package linear classifies with penalised multinomial logistic regression, and
// splits each row's score among its columns. For estimates with standard errors,
// see package regress.
//
// Numbers are standardised on the training rows and every category has its own
// weight. A missing number takes the training mean, with a weight for being missing.
package linear

import (
	"cmp"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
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
	encoder, points := dense.NewEncoder(t)
	indicators, err := encoder.Indicators()
	if err := cmp.Or(err, space.Default("Penalty", &l.Penalty, 1, 1e12)); err != nil {
		return nil, err
	}
	m := &model{encoder: encoder, indicators: indicators, means: make([]float64, indicators.Features+1)}
	for i := range points.Rows {
		m.addRow(m.means, 1/float64(points.Rows), points, i)
	}
	if m.weights, err = minimise(m, points, t.Class, l.Penalty); err != nil {
		return nil, err
	}
	return m, nil
}

// addRow adds scale times row i's features to sums.
func (m *model) addRow(sums []float64, scale float64, p near.Points, i int) {
	row := p.Row(i)
	floats.AddScaled(sums[:p.Numbers], scale, row[:p.Numbers])
	for j, code := range row[p.Numbers:] {
		if feature, ok := m.indicators.Feature(j, code); ok {
			sums[feature] += scale
		}
	}
	sums[m.indicators.Features] += scale
}

// score writes row i's score for each class. A category that training never saw
// counts as the column's average.
func (m *model) score(scores, weights []float64, p near.Points, i int) {
	row, width := p.Row(i), len(m.means)
	for class := range scores {
		w := weights[class*width:][:width]
		sum := w[width-1]
		for j, v := range row[:p.Numbers] {
			sum += w[j] * v
		}
		for j, code := range row[p.Numbers:] {
			if feature, ok := m.indicators.Feature(j, code); ok {
				sum += w[feature]
			} else {
				sum += m.average(w, j)
			}
		}
		scores[class] = sum
	}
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
	points, prediction, err := m.encoder.Encode(d)
	if err != nil {
		return nil, err
	}
	parallel.Blocks(points.Rows, 1024, func(_, from, to int) {
		for i := from; i < to; i++ {
			m.score(prediction.Row(i), m.weights, points, i)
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
	points, prediction, err := m.encoder.Encode(d)
	own, classErr := m.encoder.Schema.Output(class)
	if err := cmp.Or(err, classErr); err != nil {
		return nil, err
	}
	w, inputs := m.contrast(own), m.encoder.Schema.Names()
	c := &learn.Contributions{
		Inputs: inputs, Base: floats.Dot(w, m.means), Values: make([]float64, points.Rows*len(inputs)),
		LogOdds: true, Notes: prediction.Notes,
	}
	for j, number := range m.encoder.Numbers {
		for i := range points.Rows {
			c.Row(i)[number.Input] = w[j] * (points.Row(i)[j] - m.means[j])
		}
	}
	for j, code := range m.encoder.Codes {
		average := m.average(w, j)
		for i := range points.Rows {
			if feature, ok := m.indicators.Feature(j, points.Row(i)[points.Numbers+j]); ok {
				c.Row(i)[code.Input] += w[feature] - average
			}
		}
	}
	return c, nil
}
