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
	low, high, count := math.Inf(1), math.Inf(-1), 0.0
	for _, v := range values {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
		if !math.IsNaN(v) {
			count++
		}
	}
	if count == 0 {
		return Axis{Spread: 1, Constant: true}
	}
	spread := min(high-low, math.MaxFloat64)
	if spread <= max(0x1p-50*math.Abs(high), 0x1p-1000) {
		return Axis{Centre: low, Spread: 1, Mean: low, Constant: true}
	}
	a := Axis{Centre: low, Spread: spread}
	share := 1 / count
	for _, v := range values {
		if !math.IsNaN(v) {
			a.Mean += float64((v - low) * share)
		}
	}
	a.Mean += low
	return a
}

// Standard returns the axis of z-scores, with the population standard deviation.
func Standard(values []float64) Axis {
	a := UnitRange(values)
	if a.Constant {
		return a
	}
	squares, count, perRange := 0.0, 0.0, 1/a.Spread // in units of the range, squares cannot overflow
	for _, v := range values {
		if !math.IsNaN(v) {
			offset := (v - a.Mean) * perRange
			squares, count = squares+float64(offset*offset), count+1
		}
	}
	a.Centre, a.Spread = a.Mean, a.Spread*math.Sqrt(squares/count)
	return a
}
