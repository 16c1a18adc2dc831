package panel

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
)

// Bounds holds, for each variable in each period, a low and a high quantile and a
// value for gaps. It is learned from some rows and can be applied to others.
type Bounds struct {
	periods map[string][]bound // by the period's label, then by variable
	names   []string
}

type bound struct{ low, high, usual float64 }

// Bounds finds the quantiles at tail and 1-tail (R's type 7) of the outcome and
// each predictor, which must be numbers, within each period.
func (p Data) Bounds(tail float64) (*Bounds, error) {
	if !(tail >= 0 && tail < 0.5) {
		return nil, fmt.Errorf("the share to winsorise at each end runs from 0 to below 0.5, not %g", tail)
	}
	periods, err := p.Rows.GroupBy(p.Period)
	if err != nil {
		return nil, err
	}
	b := &Bounds{periods: map[string][]bound{}, names: p.Variables()}
	for _, name := range b.names {
		values, err := p.Rows.Floats(name)
		if err != nil {
			return nil, err
		}
		column := frame.Numbers(name, values)
		for g, label := range periods.Keys()[0].Labels() {
			sorted := column.Take(periods.Rows(g)).Sorted()
			b.periods[label] = append(b.periods[label], bound{frame.SortedQuantile(sorted, tail), frame.SortedQuantile(sorted, 1-tail), usual(sorted)})
		}
	}
	return b, nil
}

// usual is the commoner of two values, or the mean of more.
func usual(sorted []float64) float64 {
	if len(sorted) > 0 && len(slices.Compact(slices.Clone(sorted))) <= 2 {
		return sorted[(len(sorted)-1)/2]
	}
	return stat.Mean(sorted, nil)
}

// Winsorise moves each value that lies beyond its period's bounds onto them.
func (b *Bounds) Winsorise(p Data) (Data, error) { return b.apply(p, bound.winsorise) }

// Scale fills each gap with its period's usual value, winsorises, and maps the
// bounds to 0 and 1. Where they are equal or unknown, every value becomes 0.
func (b *Bounds) Scale(p Data) (Data, error) {
	return b.apply(p, func(within bound, v float64) float64 {
		if !(within.high > within.low) {
			return 0
		}
		if math.IsNaN(v) {
			v = within.usual
		}
		return (within.winsorise(v) - within.low) / (within.high - within.low)
	})
}

func (b bound) winsorise(v float64) float64 { return min(max(v, b.low), b.high) }

func (b *Bounds) apply(p Data, change func(bound, float64) float64) (Data, error) {
	period, err := p.Rows.Col(p.Period)
	if err != nil {
		return p, err
	}
	codes, labels := period.Factor()
	columns := make([]*frame.Column, len(b.names))
	for j, name := range b.names {
		values, err := p.Rows.Floats(name)
		if err != nil {
			return p, err
		}
		bounds := slices.Repeat([]bound{{math.NaN(), math.NaN(), math.NaN()}}, 1+len(labels))
		for code, label := range labels {
			if known, ok := b.periods[label]; ok {
				bounds[1+code] = known[j]
			}
		}
		changed := make([]float64, len(values))
		for i, v := range values {
			changed[i] = change(bounds[1+codes[i]], v)
		}
		columns[j] = frame.Numbers(name, changed)
	}
	p.Rows, err = p.Rows.With(columns...)
	return p, err
}
