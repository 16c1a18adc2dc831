package chart

import (
	"math"
	"slices"
	"strconv"
)

// finite also turns away numbers so large that their differences overflow.
func finite(v float64) bool { return math.Abs(v) < 1e300 }

// A span is the range of the finite numbers it has covered.
type span struct {
	low, high float64
	any       bool
}

func (s *span) cover(values ...float64) {
	for _, v := range values {
		switch {
		case !finite(v):
		case !s.any:
			*s = span{v, v, true}
		case v < s.low:
			s.low = v
		case v > s.high:
			s.high = v
		}
	}
}

// widened opens a range too narrow to carry distinct labels.
func widened(low, high float64) (float64, float64) {
	size := max(math.Abs(low), math.Abs(high))
	switch {
	case size < 1e-290:
		return -1, 1
	case high-low <= 1e-11*size:
		return low - size/10, high + size/10
	}
	return low, high
}

// A scale collects what marks put on an axis, then maps it to pixels.
type scale struct {
	Axis
	data       span    // after the logarithm, if any
	fractional bool    // something lies between whole numbers
	anchored   bool    // bars stand on zero, so there is no margin beyond it
	headroom   float64 // the margin that labels need, as a share of the range

	names  []string // categories, at 0, 1, 2…
	places map[occurrence]int

	low, high float64 // the range drawn
	from, to  float64 // the pixels of low and high
}

// An occurrence tells apart categories that one mark gives the same name.
type occurrence struct {
	name string
	nth  int
}

func (s *scale) transform(v float64) float64 {
	if s.Log {
		return math.Log10(v)
	}
	return v
}

func (s *scale) shows(v float64) bool { return finite(v) && (!s.Log || v > 0) }

func (s *scale) cover(values ...float64) {
	for _, v := range values {
		if s.shows(v) {
			s.data.cover(s.transform(v))
			s.fractional = s.fractional || v != math.Floor(v)
		}
	}
}

// place returns the position of each category, adding those that are new. One
// for which skip is true gets NaN and stays off the axis.
func (s *scale) place(names []string, skip func(i int) bool) []float64 {
	if s.places == nil {
		s.places = map[occurrence]int{}
	}
	s.Log = false
	at := make([]float64, len(names))
	seen := map[string]int{}
	for i, name := range names {
		key := occurrence{name, seen[name]}
		seen[name]++
		if skip(i) {
			at[i] = math.NaN()
			continue
		}
		if _, known := s.places[key]; !known {
			s.places[key] = len(s.names)
			s.names = append(s.names, name)
		}
		at[i] = float64(s.places[key])
	}
	return at
}

// settle fixes the range once every mark is in.
func (s *scale) settle() {
	switch {
	case s.names != nil:
		s.low, s.high = -0.5, float64(len(s.names))-0.5
	case s.Min < s.Max && s.shows(s.Min) && s.shows(s.Max):
		s.low, s.high = widened(s.transform(s.Min), s.transform(s.Max))
		s.fractional = s.fractional || s.Max-s.Min < 2
	default:
		data := s.data
		onZero := (s.Zero || s.anchored) && !s.Log
		if onZero {
			data.cover(0)
		}
		low, high := widened(data.low, data.high)
		if onZero && data.low == 0 {
			low = 0
		}
		margin := max(0.04, s.headroom) * (high - low)
		s.low, s.high = low-margin, high+margin
		if onZero && low == 0 {
			s.low = 0
		}
		if onZero && high == 0 {
			s.high = 0
		}
	}
}

// pixel maps v, keeping far-off values near enough to do geometry with.
func (s *scale) pixel(v float64) float64 {
	if s.Log && v <= 0 {
		return s.from
	}
	return s.from + clamp((s.transform(v)-s.low)/(s.high-s.low), -1e6, 1e6)*(s.to-s.from)
}

// within is pixel, stopped at the ends of the axis.
func (s *scale) within(v float64) float64 {
	return clamp(s.pixel(v), min(s.from, s.to), max(s.from, s.to))
}

// unit is the length in pixels of one category.
func (s *scale) unit() float64 { return math.Abs(s.to-s.from) / (s.high - s.low) }

func (s *scale) inRange(v float64) bool {
	t, slack := s.transform(v), 1e-9*(s.high-s.low)
	return t >= s.low-slack && t <= s.high+slack
}

func (s *scale) format(v float64) string { return number(v, s.Percent) }

// ticks returns about want labelled positions.
func (s *scale) ticks(want int) ([]float64, []string) {
	var at []float64
	switch {
	case s.Ticks != nil:
		at = slices.Clone(s.Ticks)
	case s.Log:
		at = logTicks(s.low, s.high, want)
	default:
		at = roundTicks(s.low, s.high, want, !s.fractional && !s.Percent)
	}
	at = slices.DeleteFunc(at, func(v float64) bool { return !s.inRange(v) })
	if s.Log && s.high-s.low >= 1 {
		labels := make([]string, len(at))
		for i, v := range at {
			labels[i] = s.format(v)
		}
		return at, labels
	}
	return at, tickLabels(at, s.Percent)
}

// roundStep returns 1, 2 or 5 times a power of ten, near rough.
func roundStep(rough float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, multiple := range []float64{1, 2, 5} {
		if rough <= 1.45*multiple*power {
			return multiple * power
		}
	}
	return 10 * power
}

func roundTicks(low, high float64, want int, whole bool) []float64 {
	step := roundStep((high - low) / float64(want))
	if whole && high-low >= 1 {
		step = max(step, 1)
	}
	var ticks []float64
	first := math.Ceil(low/step - 1e-9)
	for i := range 2*want + 2 {
		if v := (first + float64(i)) * step; v <= high+1e-9*step {
			ticks = append(ticks, v)
		}
	}
	if len(ticks) < 2 && want < 8 {
		return roundTicks(low, high, want+1, whole)
	}
	return ticks
}

// logTicks takes its range as powers of ten.
func logTicks(low, high float64, want int) []float64 {
	if high-low < 1 {
		return roundTicks(math.Pow(10, low), math.Pow(10, high), want, false)
	}
	multiples := []float64{1}
	if 3*(high-low) <= float64(want+2) {
		multiples = []float64{1, 2, 5}
	}
	var ticks []float64
	for power := math.Floor(low); power <= high; power += max(1, math.Round((high-low)/float64(want))) {
		for _, m := range multiples {
			ticks = append(ticks, m*math.Pow(10, power))
		}
	}
	return ticks
}

// tickLabels writes every tick with the fewest decimals that tell them apart.
func tickLabels(ticks []float64, percent bool) []string {
	factor, suffix := 1.0, ""
	if percent {
		factor, suffix = 100, "%"
	}
	size, gap := 0.0, math.Inf(1)
	for i, v := range ticks {
		size = max(size, math.Abs(v*factor))
		if i > 0 && v != ticks[i-1] {
			gap = min(gap, math.Abs(v-ticks[i-1])*factor)
		}
	}
	gap = min(gap, size)
	digits := 0
	for digits < 16 && slices.ContainsFunc(ticks, func(v float64) bool {
		shift := math.Pow10(digits)
		return math.Abs(math.Round(v*factor*shift)/shift-v*factor) > gap/200
	}) {
		digits++
	}
	labels := make([]string, len(ticks))
	for i, v := range ticks {
		if size >= 1e12 || size < 1e-5 {
			labels[i] = strconv.FormatFloat(v*factor+0, 'g', 14, 64) + suffix
		} else {
			labels[i] = fixed(v*factor, digits) + suffix
		}
	}
	return labels
}
