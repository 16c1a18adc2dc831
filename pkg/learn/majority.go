package learn

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
)

// Majority is the baseline that ignores the inputs. It gives every row the
// training rows' class shares, so it always predicts the commonest class. For
// a number target it predicts the mean.
type Majority struct{}

type constant struct {
	classes []string
	row     []float64
}

// Fit needs no column but target.
func (Majority) Fit(d *frame.Frame, target string) (Model, error) {
	t, err := PrepareTarget(d, target)
	if err != nil {
		return nil, err
	}
	if t.Class == nil {
		return &constant{row: []float64{stat.Mean(t.Value, nil)}}, nil
	}
	shares := make([]float64, len(t.Schema.Classes))
	for _, class := range t.Class {
		shares[class]++
	}
	floats.Scale(1/float64(t.Len()), shares)
	return &constant{t.Schema.Classes, shares}, nil
}

func (c *constant) Predict(d *frame.Frame) (*Prediction, error) {
	return &Prediction{Classes: c.classes, Values: slices.Repeat(c.row, d.Len())}, nil
}
