package scan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
)

// accumulator keeps a summary for each group.
type accumulator interface {
	// Add is that of [frame.Running].
	Add(groups int, ids []int32, values []float64)
	// result is given the order of the values, for ties.
	result(compare func(a, b float64) int) (values []float64, note string)
}

func takesLabels(s frame.Statistic) bool {
	return s == frame.StatCount || s == frame.StatMode || s == frame.StatFirst || s == frame.StatDistinct
}

func keepsKind(s frame.Statistic) bool {
	return s != frame.StatCount && s != frame.StatDistinct && s != frame.StatSum && s != frame.StatSD
}

func accumulatorOf(s frame.Summary) (accumulator, error) {
	if r := s.Statistic.Running(); r != nil {
		return running{r}, nil
	}
	switch s.Statistic {
	case frame.StatQuantile, frame.StatMode, frame.StatDistinct:
		if !(s.P >= 0 && s.P <= 1) {
			return nil, fmt.Errorf("summary %q: a quantile's probability runs from 0 to 1, not %g", s.Name, s.P)
		}
		return &tallies{summary: s}, nil
	}
	return nil, fmt.Errorf("summary %q: no statistic %q", s.Name, s.Statistic)
}

type running struct{ frame.Running }

func (r running) result(func(a, b float64) int) ([]float64, string) { return r.Results(), "" }

const (
	mostDistinct = 1 << 14
	// searched is how many values a tally looks through before it just appends.
	searched     = 24
	fractionBits = 52
)

type counted struct {
	value float64
	times int
}

// tally counts a group's values. A value may be listed more than once until the
// tally is tidied.
type tally struct {
	values  []counted
	dropped int // low bits rounded away
}

// tallies lets values wait until there are several for each group, and then goes
// through the groups in order, which spares the processor's cache.
type tallies struct {
	summary frame.Summary
	states  []tally
	groups  int
	ids     []int32
	waiting []float64
}

func (a *tallies) Add(groups int, ids []int32, values []float64) {
	a.groups, a.ids, a.waiting = groups, append(a.ids, ids...), append(a.waiting, values...)
	if len(a.ids) >= max(1<<15, min(8*groups, max(groups, 1<<19))) {
		a.flush(func(int) {})
	}
}

// flush tallies the waiting values, and calls then for each group in turn.
func (a *tallies) flush(then func(group int)) {
	a.states = append(a.states, make([]tally, a.groups-len(a.states))...)
	starts := make([]int32, a.groups+1)
	for _, id := range a.ids {
		starts[id]++
	}
	for group := range a.groups {
		starts[group+1] += starts[group]
	}
	grouped := make([]float64, len(a.ids))
	for i, id := range slices.Backward(a.ids) {
		starts[id]--
		grouped[starts[id]] = a.waiting[i]
	}
	a.ids, a.waiting = a.ids[:0], a.waiting[:0]
	mayRound := a.summary.Statistic == frame.StatQuantile
	parallel.Blocks(a.groups, 512, func(_, from, to int) {
		for group := from; group < to; group++ {
			for _, v := range grouped[starts[group]:starts[group+1]] {
				if !math.IsNaN(v) {
					a.states[group].add(v, mayRound)
				}
			}
			then(group)
		}
	})
}

func (t *tally) add(v float64, mayRound bool) {
	if len(t.values) <= searched {
		for i := range t.values {
			if t.values[i].value == v {
				t.values[i].times++
				return
			}
		}
	} else if len(t.values) == cap(t.values) && len(t.values) > 4*searched {
		t.tidy(mayRound)
		t.values = slices.Grow(t.values, len(t.values))
	}
	if t.values == nil {
		t.values = make([]counted, 0, 8)
	}
	t.values = append(t.values, counted{v, 1})
}

// tidy sorts the values and joins equal ones, rounding if need be.
func (t *tally) tidy(mayRound bool) {
	slices.SortFunc(t.values, func(a, b counted) int { return cmp.Compare(a.value, b.value) })
	for {
		joined := t.values[:0]
		for _, c := range t.values {
			c.value = rounded(c.value, t.dropped)
			if last := len(joined) - 1; last >= 0 && joined[last].value == c.value {
				joined[last].times += c.times
			} else {
				joined = append(joined, c)
			}
		}
		if t.values = joined; !mayRound || len(joined) <= mostDistinct || t.dropped == fractionBits {
			return
		}
		t.dropped++
	}
}

// rounded returns the middle of the values that differ from v only in their low
// bits, so that rounding again more coarsely adds no further error.
func rounded(v float64, bits int) float64 {
	if bits == 0 || v == 0 || math.IsInf(v, 0) {
		return v
	}
	return math.Float64frombits(math.Float64bits(v)>>bits<<bits | 1<<(bits-1))
}

// quantile follows [frame.SortedQuantile].
func (t *tally) quantile(p float64) float64 {
	total := 0
	for _, c := range t.values {
		total += c.times
	}
	whole, fraction := math.Modf(p * float64(total-1))
	at := func(rank int) float64 {
		i := 0
		for ; i < len(t.values)-1 && rank >= t.values[i].times; i++ {
			rank -= t.values[i].times
		}
		return t.values[i].value
	}
	return frame.SortedQuantile([]float64{at(int(whole)), at(int(whole) + 1)}, fraction)
}

func (t *tally) result(s frame.Summary, compare func(a, b float64) int) float64 {
	switch t.tidy(s.Statistic == frame.StatQuantile); {
	case s.Statistic == frame.StatDistinct:
		return float64(len(t.values))
	case len(t.values) == 0:
		return math.NaN()
	case s.Statistic == frame.StatQuantile:
		return t.quantile(s.P)
	}
	return slices.MinFunc(t.values, func(x, y counted) int {
		if x.times != y.times {
			return y.times - x.times
		}
		return compare(x.value, y.value)
	}).value
}

func (a *tallies) result(compare func(a, b float64) int) (values []float64, note string) {
	values = make([]float64, a.groups)
	a.flush(func(group int) { values[group] = a.states[group].result(a.summary, compare) })
	dropped := 0
	for _, t := range a.states {
		dropped = max(dropped, t.dropped)
	}
	if dropped > 0 {
		note = fmt.Sprintf("%s comes from values rounded by up to one part in %.0f, as there are too many to keep.", a.summary.Name, math.Ldexp(1, fractionBits+1-dropped))
	}
	return values, note
}
