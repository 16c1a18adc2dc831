package rules

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
)

// Coding is a way to sum up a unit's series in one number.
type Coding string

// The codings.
const (
	Slope      Coding = "slope"       // of the least-squares line, for each period
	MeanChange Coding = "mean change" // the mean of the later values, less the first
)

// Trends returns a row for each unit: the unit, and the trend of each of the
// columns under its own name. A series with fewer than two values has none. A
// column of labels, such as the unit's state, keeps its commonest value.
func (c Coding) Trends(d *frame.Frame, unit, period string, columns ...string) (*frame.Frame, error) {
	if c != Slope && c != MeanChange {
		return nil, fmt.Errorf("a trend is a %s or a %s, not %q", Slope, MeanChange, string(c))
	}
	d, note, err := d.Complete(unit, period)
	if err != nil {
		return nil, err
	}
	periods, _ := d.Col(period) // Complete has found both
	units, _ := d.GroupBy(unit)
	times, err := periods.Periods()
	if err != nil {
		return nil, err
	}
	ordered := make([][]int, units.Len())
	for g := range ordered {
		ordered[g] = slices.SortedFunc(slices.Values(units.Rows(g)), func(a, b int) int { return times[a] - times[b] })
		if len(slices.CompactFunc(slices.Clone(ordered[g]), func(a, b int) bool { return times[a] == times[b] })) < len(ordered[g]) {
			return nil, fmt.Errorf("the %s of row %d has two rows for one %s, where one is expected: remove the repeats, or aggregate them", unit, ordered[g][0]+1, period)
		}
	}
	out := slices.Clone(units.Keys())
	chosen, err := d.Cols(columns...)
	if err != nil {
		return nil, err
	}
	var x, y []float64
	for _, column := range chosen {
		name, values := column.Name(), column.Floats()
		if column.Kind() == frame.Category || column.Kind() == frame.Text {
			modes, err := units.Aggregate(frame.Mode(name))
			if err != nil {
				return nil, err
			}
			out = append(out, modes.Columns()[2].Named(name))
			continue
		}
		trends := make([]float64, len(ordered))
		for g, rows := range ordered {
			x, y = x[:0], y[:0]
			for _, row := range rows {
				if !math.IsNaN(values[row]) {
					x, y = append(x, float64(times[row])), append(y, values[row])
				}
			}
			trends[g] = c.of(x, y)
		}
		out = append(out, frame.Numbers(name, rounded(trends)))
	}
	trends, err := frame.New(out...)
	if err != nil {
		return nil, err
	}
	return trends.Noted(note), nil
}

// rounded keeps twelve digits of the largest trend, so that series with equal trends
// tie, and no threshold splits them by rounding error.
func rounded(trends []float64) []float64 {
	largest := 0.0
	for _, trend := range trends {
		if math.Abs(trend) > largest {
			largest = math.Abs(trend)
		}
	}
	if scale := math.Pow(10, 11-math.Floor(math.Log10(largest))); !math.IsInf(scale, 0) {
		for i, trend := range trends {
			trends[i] = math.Round(trend*scale) / scale
		}
	}
	return trends
}

// of overwrites y.
func (c Coding) of(x, y []float64) float64 {
	if len(y) < 2 {
		return math.NaN()
	}
	// Counting from the first value gives a flat series exactly zero.
	for i, first := 0, y[0]; i < len(y); i++ {
		y[i] -= first
	}
	if c == MeanChange {
		return stat.Mean(y[1:], nil)
	}
	_, slope := stat.LinearRegression(x, y, nil, false)
	return slope
}

// Rescale maps each of the columns from its least and greatest values to 0 and 1,
// or to 0 if they are equal. That moves thresholds, and changes no rule's counts.
func Rescale(d *frame.Frame, columns ...string) (*frame.Frame, error) {
	for _, name := range columns {
		sorted, err := sortedValues(d, name)
		if err != nil {
			return nil, err
		}
		low, high := frame.SortedQuantile(sorted, 0), frame.SortedQuantile(sorted, 1)
		if high == low {
			high = math.Inf(1)
		}
		if d, err = d.Derive(name, frame.Col(name).Minus(frame.Num(low)).Over(frame.Num(high-low))); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func sortedValues(d *frame.Frame, name string) ([]float64, error) {
	values, err := d.Floats(name)
	return frame.Numbers(name, values).Sorted(), err
}
