package whatif

import (
	"math"
	"slices"

	"edmlab/pkg/frame"
)

const (
	// pileShare of the rows at an extreme, or level with another column that they
	// never pass, marks a real limit, such as full marks or the units enrolled in.
	pileShare = 0.05
	// fewestAlike is the fewest students who must have a value for it to be given to others.
	fewestAlike = 10
)

// A limit is what the data show of the values that a column can take.
type limit struct {
	sorted    []float64 // a category's values are its codes
	distinct  int
	whole     bool // a count or a scale: few values, all whole numbers
	low, high edge
}

type edge struct {
	value   float64
	real    bool     // nobody can pass it, as against nobody having happened to
	columns []string // others that the column never passes in the same row
}

type limits map[string]*limit

func limitsOf(about subject, scenarios ...scenario) limits {
	bounds := limits{}
	for _, s := range scenarios {
		for _, name := range s.columns() {
			if bounds[name] == nil && slices.Contains(about.inputs, name) {
				bounds[name] = newLimit(about, name)
			}
		}
	}
	return bounds
}

func newLimit(about subject, name string) *limit {
	column := columnOf(about.seen, name)
	values := valuesOf(column)
	l := &limit{sorted: frame.Numbers("", values).Sorted()}
	n := len(l.sorted)
	if l.distinct = len(slices.Compact(slices.Clone(l.sorted))); n == 0 {
		return l
	}
	l.whole = l.distinct <= min(200, n/2) && n >= 50 && !slices.ContainsFunc(l.sorted, func(v float64) bool { return v != math.Trunc(v) })
	piled := func(v, next float64) edge {
		pile := l.count(v)
		return edge{value: v, real: pile >= fewestAlike && (float64(pile) >= pileShare*float64(n) || pile > 2*l.count(next))}
	}
	low, high := l.sorted[0], l.sorted[n-1]
	l.low, l.high = piled(low, l.sorted[min(n-1, l.count(low))]), piled(high, l.sorted[max(0, n-1-l.count(high))])
	// Counts stop at zero, and percentages at a hundred.
	l.low.real, l.high.real = l.low.real || low == 0, l.high.real || low >= 0 && high == 100
	if column.Kind() != frame.Number || !about.students {
		return l
	}
	for _, other := range about.inputs {
		if c := columnOf(about.seen, other); c.Kind() == frame.Number && other != name {
			if neverPasses(values, c.Floats()) {
				l.high.columns = append(l.high.columns, other)
			} else if neverPasses(c.Floats(), values) {
				l.low.columns = append(l.low.columns, other)
			}
		}
	}
	return l
}

// neverPasses reports whether a is at most b, and meets it too often and at too
// many values for that to be chance. A copy of a column is no limit on it.
func neverPasses(a, b []float64) bool {
	level, below, met := 0, 0, map[float64]bool{}
	for i, v := range a {
		switch {
		case v > b[i]:
			return false
		case v < b[i]:
			below++
		case v == b[i]:
			level, met[v] = level+1, true
		}
	}
	return below > 0 && len(met) >= 3 && float64(level) >= max(3*fewestAlike, pileShare*float64(len(a)))
}

// count is the number of rows with exactly this value.
func (l *limit) count(v float64) int {
	from, _ := slices.BinarySearch(l.sorted, v)
	to, _ := slices.BinarySearch(l.sorted, math.Nextafter(v, math.Inf(1)))
	return to - from
}

func (l *limit) beyond(v float64) bool { return v < l.low.value || v > l.high.value }

// hold stops v at a real limit.
func (l *limit) hold(v float64) float64 {
	if l.high.real {
		v = min(v, l.high.value)
	}
	if l.low.real {
		v = max(v, l.low.value)
	}
	return v
}

// usual is the range without its most extreme rows, which may be single people.
func (l *limit) usual() (low, high float64) {
	trim := min(frame.SmallestGroup-1, len(l.sorted)/10)
	return l.sorted[trim], l.sorted[len(l.sorted)-1-trim]
}

// snap makes v a value that reads well, and that a row could have.
func (l *limit) snap(v float64) float64 {
	if l.whole {
		return math.Round(v)
	}
	low, high := l.usual()
	return rounded(v, high-low)
}

// rounded keeps the digits of v that matter within a span: about a hundred steps.
func rounded(v, span float64) float64 {
	if unit := math.Pow10(int(math.Round(math.Log10(span))) - 2); span > 0 && unit > 0 {
		return tidy(math.Round(v/unit)*unit) + 0
	}
	return v
}

// A tie is another column that one never passes: from below if it is a ceiling.
type tie struct {
	*frame.Column
	ceiling bool
}

func (l *limit) ties(d *frame.Frame) (ties []tie) {
	for i, name := range slices.Concat(l.high.columns, l.low.columns) {
		ties = append(ties, tie{columnOf(d, name), i < len(l.high.columns)})
	}
	return ties
}

// hold stops a value on its way from old to v at the tied column's value in a row.
func (t tie) hold(row int, old, v float64) float64 {
	if bound := t.Floats()[row]; t.ceiling && v > old && v > bound {
		return max(old, bound)
	} else if !t.ceiling && v < old && v < bound {
		return min(old, bound)
	}
	return v
}

// columnOf returns a column that d is known to have.
func columnOf(d *frame.Frame, name string) *frame.Column {
	c, _ := d.Col(name)
	return c
}

// valuesOf returns a column's numbers, or else its codes. Missing is NaN.
func valuesOf(c *frame.Column) []float64 {
	if c.Floats() != nil {
		return c.Floats()
	}
	codes, _ := c.Factor()
	values := make([]float64, len(codes))
	for i, code := range codes {
		if values[i] = float64(code); code < 0 {
			values[i] = math.NaN()
		}
	}
	return values
}

// withValues is the reverse of valuesOf.
func withValues(like *frame.Column, values []float64) *frame.Column {
	if like.Kind() == frame.Number {
		return frame.Numbers(like.Name(), values)
	}
	_, levels := like.Factor()
	codes := make([]int32, len(values))
	for i, v := range values {
		if codes[i] = -1; !math.IsNaN(v) {
			codes[i] = int32(v)
		}
	}
	return frame.Coded(like.Name(), codes, levels)
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
