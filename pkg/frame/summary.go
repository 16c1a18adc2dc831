package frame

import (
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/internal/intern"
	"edmlab/pkg/internal/slice"
)

// Statistic is what a [Summary] computes.
type Statistic string

// The statistics, as they appear in the names of aggregated columns.
const (
	StatCount    Statistic = "count"
	StatSum      Statistic = "sum"
	StatMean     Statistic = "mean"
	StatSD       Statistic = "sd"
	StatMin      Statistic = "min"
	StatMax      Statistic = "max"
	StatQuantile Statistic = "quantile"
	StatMode     Statistic = "mode"
	StatFirst    Statistic = "first"
	StatDistinct Statistic = "distinct"
)

// Summary reduces a group's values to one. Missing values are passed over; a
// group with no value gives missing, or a count of 0.
type Summary struct {
	Name      string // of the resulting column
	Statistic Statistic
	Of        Expr
	P         float64 // the probability of StatQuantile
}

func summarise(statistic Statistic, column string) Summary {
	return Summary{Name: column + "_" + string(statistic), Statistic: statistic, Of: Col(column)}
}

// Count is the number of values present.
func Count(column string) Summary { return summarise(StatCount, column) }

// Sum is the total.
func Sum(column string) Summary { return summarise(StatSum, column) }

// Mean is the arithmetic mean.
func Mean(column string) Summary { return summarise(StatMean, column) }

// SD is the sample standard deviation, with divisor n-1.
func SD(column string) Summary { return summarise(StatSD, column) }

// Min is the least value.
func Min(column string) Summary { return summarise(StatMin, column) }

// Max is the greatest value.
func Max(column string) Summary { return summarise(StatMax, column) }

// Mode is the commonest value; a tie goes to the first level.
func Mode(column string) Summary { return summarise(StatMode, column) }

// First is the first value present.
func First(column string) Summary { return summarise(StatFirst, column) }

// CountDistinct is the number of different values.
func CountDistinct(column string) Summary { return summarise(StatDistinct, column) }

// Median is the 0.5 quantile.
func Median(column string) Summary { return Quantile(column, 0.5).As(column + "_median") }

// Quantile is the quantile at probability p, as in [SortedQuantile].
func Quantile(column string, p float64) Summary {
	return Summary{Name: fmt.Sprintf("%s_q%.6g", column, 100*p), Statistic: StatQuantile, Of: Col(column), P: p}
}

// Share is the fraction that meets the condition, of the rows that it decides.
func Share(name string, condition Condition) Summary {
	return Summary{Name: name, Statistic: StatMean, Of: condition.indicator()}
}

// As returns the summary under another column name.
func (s Summary) As(name string) Summary {
	s.Name = name
	return s
}

// SortedQuantile returns the quantile at p in [0, 1] of ascending values by R's
// default rule (type 7), or NaN if there are none.
func SortedQuantile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	low := sorted[int(whole)]
	if fraction == 0 {
		return low
	}
	return low + float64(fraction*(sorted[int(whole)+1]-low))
}

// Sorted returns the values present in a number or date column, ascending.
func (c *Column) Sorted() []float64 {
	entries := keyedFloats(c.floats)
	sortByKey(entries)
	return slice.Map(entries, func(entry keyedRow) float64 { return keyFloat(entry.key) })
}

func (s Summary) compute(g *Groups) (*Column, error) {
	c, err := s.Of.Eval(g.source)
	if err != nil {
		return nil, err
	}
	switch s.Statistic {
	case StatCount, StatMode, StatFirst, StatDistinct:
		return s.ofLevels(g, c), nil
	}
	if c.kind != Date {
		if c, err = c.AsNumber(); err != nil {
			return nil, err
		}
	}
	var values []float64
	switch running := s.Statistic.Running(); {
	case running != nil:
		running.Add(g.Len(), g.ids, c.floats)
		values = running.Results()
	case s.Statistic != StatQuantile:
		return nil, fmt.Errorf("summary %q: no statistic %q", s.Name, s.Statistic)
	case s.P >= 0 && s.P <= 1:
		values = g.quantiles(c.floats, s.P)
	default:
		return nil, fmt.Errorf("summary %q: a quantile's probability runs from 0 to 1, not %g", s.Name, s.P)
	}
	out := Numbers(s.Name, values)
	if s.Statistic != StatSD && s.Statistic != StatSum {
		out.kind = c.kind
	}
	return out, nil
}

// codesFor is [Column.Ranks], or codes in any order where that will do.
func (c *Column) codesFor(s Statistic) (codes []int32, count int) {
	if c.kind != Text || s == StatMode {
		return c.Ranks()
	}
	codes, levels := intern.Number(c.texts)
	return codes, len(levels)
}

func (s Summary) ofLevels(g *Groups, c *Column) *Column {
	codes, count := c.codesFor(s.Statistic)
	times := make([]int, count)
	present, distinct := make([]int, g.Len()), make([]int, g.Len())
	first, mode := slices.Repeat([]int{-1}, g.Len()), slices.Repeat([]int{-1}, g.Len())
	for group := range g.Len() {
		for _, row := range g.Rows(group) {
			code := codes[row]
			if code < 0 {
				continue
			}
			if present[group]++; present[group] == 1 {
				first[group], mode[group] = row, row
			}
			if times[code]++; times[code] == 1 {
				distinct[group]++
			}
			if best := codes[mode[group]]; times[code] > times[best] || times[code] == times[best] && code < best {
				mode[group] = row
			}
		}
		for _, row := range g.Rows(group) {
			if codes[row] >= 0 {
				times[codes[row]] = 0
			}
		}
	}
	switch s.Statistic {
	case StatCount:
		return Ints(s.Name, present)
	case StatDistinct:
		return Ints(s.Name, distinct)
	case StatFirst:
		return c.Take(first).Named(s.Name)
	default:
		return c.Take(mode).Named(s.Name)
	}
}
