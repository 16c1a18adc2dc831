package space

import "edmlab/pkg/frame"

// Like returns a column with c's name and kind. For a category, the values are
// codes into c's levels.
func Like(c *frame.Column, values []float64) *frame.Column {
	switch c.Kind() {
	case frame.Number:
		return frame.Numbers(c.Name(), values)
	case frame.Date:
		return frame.Days(c.Name(), values)
	}
	codes := make([]int32, len(values))
	for i, v := range values {
		codes[i] = int32(v)
	}
	_, levels := c.Factor()
	return frame.Coded(c.Name(), codes, levels)
}

// Values is the reverse of [Like]. The caller may change the result.
func Values(c *frame.Column) []float64 {
	values := make([]float64, c.Len())
	if c.Kind() == frame.Number || c.Kind() == frame.Date {
		copy(values, c.Floats())
		return values
	}
	codes, _ := c.Factor()
	for i, code := range codes {
		values[i] = float64(code)
	}
	return values
}
