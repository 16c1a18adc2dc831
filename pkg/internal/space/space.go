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
func Of(inputs []*frame.Column) near.Points { return New(inputs, Standard).Points(inputs) }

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

// farthest bounds scaled values, so that single-precision sums stay finite.
const farthest = 1e6

// Points places every row of inputs, which must be aligned with training's.
func (s Space) Points(inputs []*frame.Column) near.Points {
	return s.Place(inputs, near.All(inputs[0].Len()))
}

// BlockRows is how many rows are placed together, within the cache.
const BlockRows = 128

// Place is Points for the given rows only.
func (s Space) Place(inputs []*frame.Column, rows []int) near.Points {
	p := near.Points{Rows: len(rows), Numbers: len(s.Numbers), Codes: len(s.Codes)}
	width := p.Width()
	p.Values = make([]float64, p.Rows*width)
	parallel.Blocks(p.Rows, max(BlockRows, 1<<13/max(1, width)), func(_, from, to int) {
		block := p.Values[from*width : to*width]
		for j, n := range s.Numbers {
			values := inputs[n.Input].Floats()
			for i, row := range rows[from:to] {
				v := n.Scale(values[row])
				if !(v < farthest && v > -farthest) {
					if v = min(max(v, -farthest), farthest); math.IsNaN(v) {
						v = n.Scale(n.Mean)
					}
				}
				block[i*width+j] = v
			}
		}
		for j, code := range s.Codes {
			c, out := inputs[code.Input], block[p.Numbers+j:]
			if c.Kind() == frame.Category {
				codes, _ := c.Factor()
				for i, row := range rows[from:to] {
					out[i*width] = float64(codes[row])
				}
				continue
			}
			for i, row := range rows[from:to] {
				if c.Missing(row) {
					out[i*width] = -1
				}
			}
		}
	})
	return p
}
