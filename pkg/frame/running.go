package frame

import (
	"math"

	"edmlab/pkg/internal/slice"
)

// Running keeps a statistic for each group as values go by, in constant memory.
// Its results do not depend on how the values were cut into batches.
type Running interface {
	// Add takes each value into the group of the same index, which is below
	// groups. NaN is passed over.
	Add(groups int, ids []int32, values []float64)
	// Results returns the statistic of each group.
	Results() []float64
}

// Running returns a fresh [Running], or nil if the statistic needs all the values.
func (s Statistic) Running() Running {
	switch s {
	case StatCount, StatSum, StatMean:
		return &sums{statistic: s}
	case StatSD:
		return &spreads{}
	case StatMin, StatMax, StatFirst:
		return &picks{statistic: s}
	}
	return nil
}

func extended[T any](states []T, groups int) []T {
	return append(states, make([]T, groups-len(states))...)
}

// sum keeps what rounding has lost from its total.
type sum struct{ count, total, lost float64 }

type sums struct {
	statistic Statistic
	states    []sum
}

func (a *sums) Add(groups int, ids []int32, values []float64) {
	a.states = extended(a.states, groups)
	for i, v := range values {
		if s := &a.states[ids[i]]; v == v {
			total := s.total + v
			part := total - s.total
			*s = sum{s.count + 1, total, s.lost + ((s.total - (total - part)) + (v - part))}
		}
	}
}

func (a *sums) Results() []float64 {
	return slice.Map(a.states, func(s sum) float64 {
		switch {
		case a.statistic == StatCount:
			return s.count
		case a.statistic == StatSum && s.count > 0:
			return s.total + s.lost
		}
		return (s.total + s.lost) / s.count
	})
}

// spread follows Welford's method.
type spread struct{ count, mean, squares float64 }

type spreads struct{ states []spread }

func (a *spreads) Add(groups int, ids []int32, values []float64) {
	a.states = extended(a.states, groups)
	for i, v := range values {
		if s := &a.states[ids[i]]; v == v {
			s.count++
			step := v - s.mean
			s.mean += step / s.count
			s.squares += float64(step * (v - s.mean))
		}
	}
}

func (a *spreads) Results() []float64 {
	return slice.Map(a.states, func(s spread) float64 { return math.Sqrt(s.squares / max(0, s.count-1)) })
}

// picks keeps one of each group's values.
type picks struct {
	statistic Statistic
	kept      []float64
}

func (a *picks) Add(groups int, ids []int32, values []float64) {
	a.kept = append(a.kept, slice.NaNs(groups-len(a.kept))...)
	least, greatest := a.statistic == StatMin, a.statistic == StatMax
	for i, v := range values {
		if kept := &a.kept[ids[i]]; math.IsNaN(*kept) || least && v < *kept || greatest && v > *kept {
			*kept = v
		}
	}
}

func (a *picks) Results() []float64 { return a.kept }
