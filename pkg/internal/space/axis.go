package space

import "math"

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
	low, high, sum, count := math.Inf(1), math.Inf(-1), 0.0, 0
	for _, v := range values {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
		if !math.IsNaN(v) {
			sum += float64(v * shrink)
			count++
		}
	}
	if count == 0 {
		return Axis{Spread: 1, Constant: true}
	}
	spread := min(high-low, math.MaxFloat64)
	if spread <= max(0x1p-50*math.Abs(high), 0x1p-900) {
		return Axis{Centre: low, Spread: 1, Mean: low, Constant: true}
	}
	return Axis{Centre: low, Spread: spread, Mean: sum / float64(count) / shrink}
}

// shrink keeps a sum of any finite values finite, and loses no digits.
const shrink = 0x1p-32

// Standard returns the axis of z-scores, with the population standard deviation.
func Standard(values []float64) Axis {
	a := UnitRange(values)
	if a.Constant {
		return a
	}
	squares, count, perRange := 0.0, 0, 1/a.Spread // in units of the range, squares cannot overflow
	for _, v := range values {
		if !math.IsNaN(v) {
			offset := (v - a.Mean) * perRange
			squares, count = squares+float64(offset*offset), count+1
		}
	}
	a.Centre, a.Spread = a.Mean, a.Spread*math.Sqrt(squares/float64(count))
	return a
}
