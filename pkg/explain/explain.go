// Package explain puts a model's Shapley values into words that an adviser can
// read, each with the student's own value:
//
//	units passed is low: 2 (typical 5); debtor is yes (typical no)
//
// The values come from a [learn.Explainer]. They say what moved the model's
// answer away from its average, not what would change the student's outcome.
package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// Typical holds what is usual for each column, by name. It is plain data, to be
// saved with a model.
type Typical map[string]usual

type usual struct {
	label     string  // the median or the commonest category; "" if there is none
	low, high float64 // the quartiles of a measure
	isMeasure bool
	decimals  int // decimal places that show the measure well
}

// NewTypical learns the median of each number and the commonest value of each
// category, where most rows have it.
func NewTypical(d *frame.Frame) Typical {
	columns := d.Columns()
	usuals := make([]usual, len(columns))
	parallel.For(len(columns), func(j int) { usuals[j] = usualOf(columns[j]) })
	typical := Typical{}
	for j, c := range columns {
		typical[c.Name()] = usuals[j]
	}
	return typical
}

func usualOf(c *frame.Column) usual {
	if _, distinct := c.Ranks(); c.Kind() == frame.Number && distinct > 2 {
		sorted := c.Sorted()
		u := usual{low: frame.SortedQuantile(sorted, 0.25), high: frame.SortedQuantile(sorted, 0.75), isMeasure: true, decimals: c.Decimals()}
		u.label = u.format(frame.SortedQuantile(sorted, 0.5))
		return u
	}
	c = c.AsCategory()
	_, levels := c.Factor()
	if code := slices.IndexFunc(c.Counts(), func(rows int) bool { return 2*rows > c.Len() }); code >= 0 {
		return usual{label: levels[code]}
	}
	return usual{}
}

// format keeps a value as it was typed, unless it has a long tail of digits.
func (u usual) format(v float64) string {
	const longest = 8
	text := frame.FormatNumber(v)
	if len(text) > longest && math.Abs(v) >= math.Pow10(-u.decimals) {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', u.decimals, 64), 64)
		return frame.FormatNumber(rounded)
	}
	return text
}

func (u usual) phrase(c *frame.Column, row int) string {
	if c.Missing(row) {
		return c.Name() + " is empty"
	}
	var value string
	verb := " is "
	if u.isMeasure && c.Kind() == frame.Number {
		v := c.Floats()[row]
		if value = u.format(v); v < u.low {
			verb = " is low: "
		} else if v > u.high {
			verb = " is high: "
		}
	} else {
		value = c.Label(row)
	}
	if u.label == "" || u.label == value {
		return c.Name() + verb + value
	}
	return c.Name() + verb + value + " (typical " + u.label + ")"
}

// Reasons words, for each row of d, up to most inputs that raise the model's
// output and as many that lower it, strongest first. An input with under a tenth
// of the effect of the row's strongest is passed over; with none, the text is "".
func (t Typical) Reasons(c *learn.Contributions, d *frame.Frame, most int) (raising, lowering []string, err error) {
	columns, err := d.Cols(c.Inputs...)
	if err != nil {
		return nil, nil, err
	}
	if len(c.Values) != d.Len()*len(columns) {
		return nil, nil, fmt.Errorf("there are %d Shapley values for %d rows of %d inputs", len(c.Values), d.Len(), len(columns))
	}
	usuals := make([]usual, len(columns))
	for j, name := range c.Inputs {
		usuals[j] = t[name]
	}
	raising, lowering = make([]string, d.Len()), make([]string, d.Len())
	parallel.Blocks(d.Len(), 1024, func(_, from, to int) {
		var inputs []int
		var phrases []string
		word := func(row int, sign float64) string {
			inputs, phrases = strongest(inputs[:0], c.Row(row), sign, most), phrases[:0]
			for _, j := range inputs {
				phrases = append(phrases, usuals[j].phrase(columns[j], row))
			}
			return strings.Join(phrases, "; ")
		}
		for row := from; row < to; row++ {
			raising[row], lowering[row] = word(row, 1), word(row, -1)
		}
	})
	return raising, lowering, nil
}

// strongest appends to inputs those that push furthest in the direction of sign.
func strongest(inputs []int, values []float64, sign float64, most int) []int {
	const leastShare, roundingError = 0.1, 1e-9
	top := 0.0
	for _, v := range values {
		top = max(top, math.Abs(v))
	}
	for j, v := range values {
		if sign*v >= max(leastShare*top, roundingError) {
			inputs = append(inputs, j)
		}
	}
	slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(sign*values[b], sign*values[a]) })
	return inputs[:max(0, min(most, len(inputs)))]
}

// Importance is each input's mean absolute Shapley value.
func Importance(c *learn.Contributions) learn.Importance {
	means := make([]float64, len(c.Inputs))
	rows := float64(len(c.Values) / len(means))
	for i, v := range c.Values {
		means[i%len(means)] += math.Abs(v) / rows
	}
	return learn.Importance{Measure: "mean absolute Shapley value", Inputs: c.Inputs, Values: means}
}
