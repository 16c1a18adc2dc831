// Package bayes is naive Bayes for mixed columns: within each class, a normal
// distribution for every number and smoothed shares for every category.
// A missing value is passed over, in training and in prediction.
package bayes

import (
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dense"
)

func init() { learn.Register(&model{}) }

// Naive holds the settings of a naive Bayes classifier.
type Naive struct {
	Smoothing float64 // added to each category's count in each class; 0 means 1
}

// leastVariance is added to each class's variance, in units of the column's own.
const leastVariance = 1e-9

// farthest bounds a squared z-score, so that sums stay finite.
const farthest = 1e100

// normal is a class's distribution of z-scores.
type normal struct{ mean, variance float64 }

// evidence is one column's distribution in each class.
type evidence struct {
	axis      space.Axis
	normals   []normal
	logShares []float64 // by level, then class
}

type model struct {
	schema    learn.Schema
	logPriors []float64
	columns   []evidence
}

// Fit learns the classes in target from the other columns.
func (n Naive) Fit(d *frame.Frame, target string) (learn.Model, error) {
	if err := space.Default("Smoothing", &n.Smoothing, 1, 1e9); err != nil {
		return nil, err
	}
	t, members, err := space.Classes(d, target)
	if err != nil {
		return nil, err
	}
	m := &model{schema: t.Schema}
	for _, rows := range members {
		m.logPriors = append(m.logPriors, math.Log(float64(len(rows))/float64(t.Len())))
	}
	m.columns = make([]evidence, len(t.Inputs))
	parallel.For(len(t.Inputs), func(j int) {
		if c := t.Inputs[j]; c.Kind() == frame.Category {
			m.columns[j] = countShares(c, members, n.Smoothing)
		} else {
			m.columns[j] = fitNormals(c.Floats(), members)
		}
	})
	return m, nil
}

func countShares(c *frame.Column, members [][]int, smoothing float64) evidence {
	codes, levels := c.Factor()
	k := len(members)
	shares := make([]float64, len(levels)*k)
	for class, rows := range members {
		total := smoothing * float64(len(levels))
		for _, row := range rows {
			if codes[row] >= 0 {
				shares[int(codes[row])*k+class]++
				total++
			}
		}
		for i := class; i < len(shares); i += k {
			shares[i] = math.Log((shares[i] + smoothing) / total)
		}
	}
	return evidence{logShares: shares}
}

// fitNormals gives a class with fewer than two values the column's variance.
func fitNormals(values []float64, members [][]int) evidence {
	e := evidence{axis: space.Standard(values)}
	if e.axis.Constant {
		return e
	}
	for _, rows := range members {
		var count, mean, squares float64
		for _, row := range rows {
			if v := values[row]; !math.IsNaN(v) {
				count, mean = count+1, mean+e.axis.Scale(v)
			}
		}
		mean /= max(1, count)
		for _, row := range rows {
			if offset := e.axis.Scale(values[row]) - mean; !math.IsNaN(offset) {
				squares += offset * offset
			}
		}
		variance := 1.0
		if count > 1 {
			variance = squares/count + leastVariance
		}
		e.normals = append(e.normals, normal{mean, variance})
	}
	return e
}

// blockRows is how many rows are scored together.
const blockRows = 512

// addTo adds the log likelihood, under each of k classes, of the rows from a given one on.
// It lists the rows that have a value first, since branching on gaps is slow.
func (e evidence) addTo(scores []float64, k int, c *frame.Column, from int) {
	var present [blockRows]int
	count := 0
	if c.Kind() == frame.Category {
		codes, _ := c.Factor()
		codes = codes[from:][:len(scores)/k]
		for i, code := range codes {
			present[count] = i
			count += bins.Bit(code >= 0)
		}
		for class := range k {
			for _, i := range present[:count] {
				scores[i*k+class] += e.logShares[int(codes[i])*k+class]
			}
		}
		return
	}
	values := c.Floats()[from:][:len(scores)/k]
	for i, v := range values {
		present[count] = i
		count += bins.Bit(!math.IsNaN(v))
	}
	for class, n := range e.normals {
		constant, perSquare := math.Log(n.variance)/2, 0.5/n.variance
		perSpread := 1 / e.axis.Spread
		for _, i := range present[:count] {
			offset := (values[i]-e.axis.Centre)*perSpread - n.mean
			if square := offset * offset; square <= farthest {
				scores[i*k+class] -= square*perSquare + constant
			} else {
				scores[i*k+class] -= farthest * perSquare
			}
		}
	}
}

func (m *model) Predict(d *frame.Frame) (*learn.Prediction, error) {
	inputs, notes, err := m.schema.Align(d)
	if err != nil {
		return nil, err
	}
	p := &learn.Prediction{Classes: m.schema.Classes, Notes: notes, Values: slices.Repeat(m.logPriors, d.Len())}
	k := len(m.logPriors)
	parallel.Blocks(d.Len(), blockRows, func(_, from, to int) {
		for j, e := range m.columns {
			e.addTo(p.Values[from*k:to*k], k, inputs[j], from)
		}
		for i := from; i < to; i++ {
			dense.Softmax(p.Row(i))
		}
	})
	return p, nil
}
