// Package dense is what the classifiers that work on scaled numbers share:
// encoding rows the way training saw them, and turning scores into probabilities.
package dense

import (
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

// Encoder standardises numbers and marks their gaps.
type Encoder struct {
	Schema learn.Schema
	space.Space
}

// NewEncoder learns the encoding from training rows, and returns their points.
func NewEncoder(t *learn.Training) (Encoder, near.Points) {
	e := Encoder{t.Schema, space.New(t.Inputs, space.Standard).MarkingGaps(t.Inputs)}
	return e, e.Points(t.Inputs)
}

// Encode returns d's points, and a prediction for the caller to fill in.
func (e Encoder) Encode(d *frame.Frame) (near.Points, *learn.Prediction, error) {
	inputs, notes, err := e.Schema.Align(d)
	if err != nil {
		return near.Points{}, nil, err
	}
	classes := e.Schema.Classes
	return e.Points(inputs), &learn.Prediction{Classes: classes, Values: make([]float64, d.Len()*len(classes)), Notes: notes}, nil
}

// Indicators numbers the features of a model with a weight for every category:
// first the numbers, then each code's levels, led by "missing" if training had gaps.
type Indicators struct {
	Features int
	first    []int // the feature of each code's level 0
	hadGaps  []bool
}

const mostLevels = 5000

// Indicators refuses a column with so many levels that it must be an identifier.
func (e Encoder) Indicators() (Indicators, error) {
	x := Indicators{Features: len(e.Numbers)}
	for _, code := range e.Codes {
		if code.Levels > mostLevels {
			return x, fmt.Errorf("column %q has %d categories and the limit is %d: leave it out if it is an identifier, or merge rare values", e.Schema.Inputs[code.Input].Name, code.Levels, mostLevels)
		}
		if code.HadGaps {
			x.Features++
		}
		x.first, x.hadGaps = append(x.first, x.Features), append(x.hadGaps, code.HadGaps)
		x.Features += code.Levels
	}
	return x, nil
}

// Feature returns the feature that is 1 when the j-th code has this value. There
// is none for a gap in a column that had none in training.
func (x Indicators) Feature(j int, value float64) (feature int, ok bool) {
	return x.first[j] + int(value), value >= 0 || x.hadGaps[j]
}

// Softmax replaces scores by probabilities, and returns the log of the sum of
// their exponentials.
func Softmax(scores []float64) float64 {
	top, total := slices.Max(scores), 0.0
	for i, s := range scores {
		scores[i] = 1
		if s != top {
			scores[i] = math.Exp(s - top)
		}
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
	return top + math.Log(total)
}
