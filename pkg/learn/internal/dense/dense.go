// Package dense is what the classifiers that work on scaled numbers share:
// encoding rows the way training saw them, and turning scores into probabilities.
package dense

import (
	"fmt"
	"math"
	"slices"

	"edmlab/internal/parallel"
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

// NewEncoder learns the encoding from training rows.
func NewEncoder(t *learn.Training) Encoder {
	return Encoder{t.Schema, space.New(t.Inputs, space.Standard).MarkingGaps(t.Inputs)}
}

// Begin returns d's inputs as training had them, and a prediction for the caller to fill in.
func (e Encoder) Begin(d *frame.Frame) ([]*frame.Column, *learn.Prediction, error) {
	inputs, notes, err := e.Schema.Align(d)
	if err != nil {
		return nil, nil, err
	}
	classes := e.Schema.Classes
	return inputs, &learn.Prediction{Classes: classes, Values: make([]float64, d.Len()*len(classes)), Notes: notes}, nil
}

// Blocks hands use the points of each run of rows, in parallel, so that those
// of a long table are never held all at once.
func (e Encoder) Blocks(inputs []*frame.Column, use func(from int, points near.Points)) {
	const blockRows = 128
	table, rows := e.Table(inputs), near.All(inputs[0].Len())
	parallel.Blocks(len(rows), blockRows, func(_, from, to int) { use(from, table.Points(rows[from:to])) })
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
func (x Indicators) Feature(j, value int) (feature int, ok bool) {
	return x.first[j] + value, value >= 0 || x.hadGaps[j]
}

// Softmax replaces scores by probabilities.
func Softmax(scores []float64) {
	top, total := slices.Max(scores), 0.0
	for i, s := range scores {
		scores[i] = math.Exp(s - top)
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
}
