package prep

import (
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

// ZScore centres each number on its mean and divides by its population standard
// deviation. A constant column is only centred.
type ZScore struct{}

// Fit learns the means and standard deviations.
func (ZScore) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	return fitAxes(d, target, space.Standard)
}

// MinMax maps each number's training range to 0 to 1; later values may fall
// outside it. A constant column is only shifted to 0.
type MinMax struct{}

// Fit learns the ranges.
func (MinMax) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	return fitAxes(d, target, space.UnitRange)
}

type axes []space.Axis

func fitAxes(d *frame.Frame, target string, axis func([]float64) space.Axis) (*frame.Frame, learn.Transform, error) {
	return fit(d, target, func(t *learn.Training) (rewriter, error) {
		var a axes
		for _, c := range t.Inputs {
			a = append(a, axis(c.Floats()))
		}
		return a, nil
	})
}

func (a axes) rewrite(inputs []*frame.Column) ([][]*frame.Column, error) {
	return each(inputs, func(j int, c *frame.Column) *frame.Column {
		if c.Kind() == frame.Category {
			return c
		}
		scaled := make([]float64, c.Len())
		for i, v := range c.Floats() {
			scaled[i] = a[j].Scale(v)
		}
		return frame.Numbers(c.Name(), scaled)
	}), nil
}
