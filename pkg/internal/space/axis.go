package space

import (
	"math"

	"edmlab/pkg/internal/vec"
)

// Axis rescales a number column.
type Axis struct {
	Centre, Spread float64
	Mean           float64 // unscaled
	Constant       bool    // if so, Spread is 1
}

// Scale returns v on the axis.
func (a Axis) Scale(v float64) float64 { return (v - a.Centre) / a.Spread }

// UnitRange returns the axis on which the values run from 0 to 1, passing over
// NaN. Values that differ only in their last bits count as constant.
func UnitRange(values []float64) Axis {
	s := vec.Summarise(values, 0, shrink)
	low, high := s.Least, s.Greatest
	if s.Count == 0 {
		return Axis{Spread: 1, Constant: true}
	}
	spread := min(high-low, math.MaxFloat64)
	if spread <= max(0x1p-50*math.Abs(high), 0x1p-900) {
		return Axis{Centre: low, Spread: 1, Mean: low, Constant: true}
	}
	return Axis{Centre: low, Spread: spread, Mean: s.Sum / s.Count / shrink}
}

// shrink keeps a sum of any finite values finite, and loses no digits.
const shrink = 0x1p-32

// Standard returns the axis of z-scores, with the population standard deviation.
func Standard(values []float64) Axis {
	a := UnitRange(values)
	if a.Constant {
		return a
	}
	s := vec.Summarise(values, a.Mean, 1/a.Spread) // in units of the range, squares cannot overflow
	a.Centre, a.Spread = a.Mean, a.Spread*math.Sqrt(s.Squares/s.Count)
	return a
}
