package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Sample is a named set of measurements, one for each person.
type Sample struct {
	Name   string
	Values []float64
	Colour Colour
}

func (g Sample) present() []float64 {
	return slices.DeleteFunc(slices.Clone(g.Values), func(v float64) bool { return !finite(v) })
}

// Histogram counts its samples in bins of one round width, closed on the left.
// Whole numbers sit in the middle of their bins. Several samples overlap.
type Histogram struct {
	Samples []Sample
	Bins    int  // about how many; 0 chooses by the number of values
	Shares  bool // show each bin's share of its sample, in place of its count
}

// bins returns the first edge, the width and the number of bins.
func (h Histogram) bins() (start, width float64, n int) {
	var all span
	largest, whole := 0, true
	for _, g := range h.Samples {
		all.cover(g.Values...)
		largest = max(largest, len(g.Values))
		whole = whole && !slices.ContainsFunc(g.Values, func(v float64) bool { return finite(v) && v != math.Floor(v) })
	}
	want := clamp(2*math.Cbrt(float64(largest)), 6, 50)
	if h.Bins > 0 {
		want = float64(min(h.Bins, 300))
	}
	low, high := widened(all.low, all.high)
	width = roundStep((high - low) / want)
	if whole {
		width = max(width, 1)
	}
	start = math.Floor(all.low/width+1e-9) * width
	if whole {
		start -= 0.5
	}
	return start, width, int(max(0, (all.high-start)/width+1e-9)) + 1
}

func (h Histogram) addTo(s *scene) error {
	if err := atMost(len(h.Samples), maxKeys, "samples"); err != nil {
		return err
	}
	start, width, n := h.bins()
	s.y.anchored = true
	s.y.Percent = s.y.Percent || h.Shares
	for _, g := range h.Samples {
		counts, total := make([]int, n), 0
		for _, v := range g.Values {
			if finite(v) {
				counts[int(clamp((v-start)/width+1e-9, 0, float64(n-1)))]++
				total++
			}
		}
		var bars []bar
		for i, count := range counts {
			if count == 0 || s.hides(count) {
				continue
			}
			one := bar{low: start + float64(i)*width, high: start + float64(i+1)*width, top: float64(count)}
			if h.Shares {
				one.top /= float64(total)
			}
			fractional := s.x.fractional || width < 1
			s.x.cover(one.low, one.high)
			s.x.fractional = fractional
			s.y.cover(one.top)
			bars = append(bars, one)
			s.say("%s: %s", named(g.Name, s.x.format(one.low)+" to "+s.x.format(one.high)), s.y.format(one.top))
		}
		if len(bars) == 0 {
			continue
		}
		s.drew("histogram")
		st := s.series(g.Name, g.Colour, swatch, false)
		if len(h.Samples) > 1 {
			st.fade = 0.45
		}
		s.layer(func(out surface) {
			var path vg.Path
			for _, one := range bars {
				left, right := s.x.within(one.low), s.x.within(one.high)
				if right-left >= 4 { // an outline would swallow a thinner bar
					st.stroke, st.width = white, 0.5
				} else if right > left {
					right = max(right, left+1)
				}
				path = append(path, rectangle(left, s.y.within(0), right, s.y.within(one.top))...)
			}
			out.shape(path, st)
		})
	}
	return nil
}

// Boxes draws a box plot of each sample: quartiles by R's default rule (type
// 7), and whiskers to the last value within 1.5 box lengths. Where small groups
// are hidden, outliers are left out and whiskers stop short of the most
// extreme people.
type Boxes struct {
	Samples    []Sample
	Horizontal bool
}

type fiveNumbers struct {
	low, q1, median, q3, high float64
	outliers                  []float64
}

func summarise(sorted []float64, minGroup int) fiveNumbers {
	last := len(sorted) - 1
	quantile := func(p float64) float64 {
		i, fraction := math.Modf(p * float64(last))
		return sorted[int(i)] + fraction*(sorted[min(int(i)+1, last)]-sorted[int(i)])
	}
	f := fiveNumbers{q1: quantile(0.25), median: quantile(0.5), q3: quantile(0.75)}
	reach := 1.5 * (f.q3 - f.q1)
	from, to := 0, last
	for sorted[from] < f.q1-reach {
		from++
	}
	for sorted[to] > f.q3+reach {
		to--
	}
	if minGroup > 0 {
		from, to = max(from, minGroup-1), min(to, last-minGroup+1)
	} else {
		f.outliers = slices.Compact(slices.Concat(sorted[:from], sorted[to+1:]))
	}
	f.low, f.high = min(sorted[from], f.q1), max(sorted[to], f.q3)
	return f
}

func (b Boxes) addTo(s *scene) error {
	if err := atMost(len(b.Samples), 500, "boxes"); err != nil {
		return err
	}
	categories, values, _ := s.oriented(b.Horizontal)
	names, sorted := make([]string, len(b.Samples)), make([][]float64, len(b.Samples))
	for i, g := range b.Samples {
		names[i], sorted[i] = g.Name, g.present()
		slices.Sort(sorted[i])
	}
	for i, place := range categories.place(names, func(i int) bool { return s.hides(len(sorted[i])) }) {
		if math.IsNaN(place) || len(sorted[i]) == 0 {
			continue
		}
		f := summarise(sorted[i], s.minGroup)
		values.cover(f.low, f.high)
		values.cover(f.outliers...)
		s.drew("box plots")
		s.say("%s: median %s, quartiles %s and %s, n = %d", names[i], values.format(f.median), values.format(f.q1), values.format(f.q3), len(sorted[i]))
		if s.minGroup > 0 {
			s.remark("The most extreme values are not drawn.")
		}
		s.layer(func(out surface) { b.draw(s, out, f, place, cmp.Or(b.Samples[i].Colour, Blue)) })
	}
	return nil
}

func (b Boxes) draw(s *scene, out surface, f fiveNumbers, place float64, colour Colour) {
	categories, values, at := s.oriented(b.Horizontal)
	half := min(0.32, 36/categories.unit())
	p, q := at(place-half, f.q1), at(place+half, f.q3)
	out.shape(polyline(at(place, f.low), at(place, f.high)), style{stroke: colour, width: 1.3})
	out.shape(rectangle(p.x, p.y, q.x, q.y), style{fill: colour.Tint(0.3), stroke: colour, width: 1.3})
	out.shape(polyline(at(place-half, f.median), at(place+half, f.median)), style{stroke: Black, width: 2})
	apart := max(1, math.Abs(values.to-values.from)*float64(len(b.Samples))/float64(s.budget))
	var dots []point
	for _, v := range f.outliers {
		if p := at(place, v); values.inRange(v) && (dots == nil || p.distance(dots[len(dots)-1]) >= apart) {
			dots = append(dots, p)
		}
	}
	out.dots(dots, 2, style{fill: colour, fade: 0.3})
}
