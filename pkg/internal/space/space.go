// Package space turns mixed columns into points: scaled numbers, then category
// codes. A missing number sits at its column's mean, and a missing category is
// a category of its own, with code -1.
package space

import (
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/vec"
)

// Space is the scaling learned from training columns.
type Space struct {
	Numbers []Number
	Codes   []Code
}

// Number is a numeric coordinate.
type Number struct {
	Input int
	Axis
}

// Code is a categorical coordinate. For a number column it is -1 where the
// value is missing and 0 elsewhere.
type Code struct {
	Input, Levels int
	HadGaps       bool
}

// New gives a coordinate to each of the inputs, but for constant numbers.
func New(inputs []*frame.Column, axis func([]float64) Axis) Space {
	axes := make([]Axis, len(inputs))
	parallel.For(len(inputs), func(j int) { axes[j] = axis(inputs[j].Floats()) })
	var s Space
	for j, c := range inputs {
		if c.Kind() == frame.Category {
			_, levels := c.Factor()
			s.Codes = append(s.Codes, Code{j, len(levels), c.MissingCount() > 0})
		} else if !axes[j].Constant {
			s.Numbers = append(s.Numbers, Number{j, axes[j]})
		}
	}
	return s
}

// Of returns the inputs' rows with numbers as z-scores.
func Of(inputs []*frame.Column) near.Table { return New(inputs, Standard).Table(inputs) }

// MarkingGaps adds a code for each number column that is partly missing, since
// a gap can say something about the outcome.
func (s Space) MarkingGaps(inputs []*frame.Column) Space {
	s.Codes = slices.Clone(s.Codes)
	for j, c := range inputs {
		if gaps := c.MissingCount(); c.Kind() != frame.Category && gaps > 0 && gaps < c.Len() {
			s.Codes = append(s.Codes, Code{j, 1, true})
		}
	}
	return s
}

// Without returns the space with no coordinate for one input.
func (s Space) Without(input int) Space {
	return Space{
		slices.DeleteFunc(slices.Clone(s.Numbers), func(n Number) bool { return n.Input == input }),
		slices.DeleteFunc(slices.Clone(s.Codes), func(c Code) bool { return c.Input == input }),
	}
}

// Table places the rows of inputs, which must be aligned with training's.
func (s Space) Table(inputs []*frame.Column) near.Table {
	t := near.Table{Numbers: len(s.Numbers), Coordinates: make([]near.Coordinate, 0, len(s.Numbers)+len(s.Codes))}
	for _, n := range s.Numbers {
		scaling := vec.Scaling{Centre: n.Centre, Spread: n.Spread, Gap: n.Scale(n.Mean)}
		t.Coordinates = append(t.Coordinates, near.Coordinate{Values: inputs[n.Input].Floats(), Scaling: scaling})
	}
	for _, code := range s.Codes {
		t.Coordinates = append(t.Coordinates, near.Coordinate{Codes: codesOf(inputs[code.Input])})
	}
	return t
}

// codesOf returns a category's codes, or marks a number's gaps.
func codesOf(c *frame.Column) []int32 {
	if c.Kind() == frame.Category {
		codes, _ := c.Factor()
		return codes
	}
	codes := make([]int32, c.Len())
	for i, v := range c.Floats() {
		var code int32
		if math.IsNaN(v) {
			code = -1
		}
		codes[i] = code
	}
	return codes
}
