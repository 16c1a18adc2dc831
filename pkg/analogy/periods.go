package analogy

import (
	"slices"

	"edmlab/pkg/frame"
)

// chronology numbers a column's periods in order of time, and places them on a
// time axis on which absent periods leave gaps. A wrong order would let
// forecasts see the future, so labels that cannot be placed are an error.
func chronology(c *frame.Column) (codes []int32, labels []string, times []float64, err error) {
	places := c.Floats()
	numbers, err := c.Periods()
	if err != nil && places == nil {
		return nil, nil, nil, err
	}
	counted := frame.Ints("", numbers)
	if places == nil {
		places = counted.Floats()
	}
	codes, count := frame.Numbers("", places).Ranks()
	first := make([]int, count)
	for row, code := range slices.Backward(codes) {
		first[code] = row
	}
	// Counting terms spaces 2019.2 and 2020.1 rightly, but cannot tell apart days or fractions.
	if err == nil {
		if terms := counted.Take(first).Floats(); slices.IsSorted(terms) && len(slices.Compact(slices.Clone(terms))) == count {
			places = counted.Floats()
		}
	}
	for _, row := range first {
		labels, times = append(labels, c.Label(row)), append(times, places[row])
	}
	return codes, labels, times, nil
}
