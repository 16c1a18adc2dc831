package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Line joins points in the order given. Long lines are thinned to what the
// pixels can show, keeping their peaks.
type Line struct {
	Name         string    // in the legend, unless empty
	X, Y         []float64 // X may be nil: 1, 2, 3… or Labels
	Labels       []string  // categories in place of X, as for a line over [Bars]
	Lower, Upper []float64 // a band around the line
	Step         bool      // each value holds until the next X, as in a survival curve
	Dots         bool      // mark each point
	Dashed       bool
	Colour       Colour
	Count        int   // people behind the whole line
	Counts       []int // people behind each point
}

func (l Line) addTo(s *scene) error {
	n := len(l.Y)
	if err := cmp.Or(optional("X", l.X, n), optional("Labels", l.Labels, n), optional("Lower", l.Lower, n),
		needs("Upper", l.Upper, len(l.Lower)), optional("Counts", l.Counts, n)); err != nil {
		return err
	}
	if s.hides(l.Count) {
		return nil
	}
	hidden := func(i int) bool { return s.hides(item(l.Counts, i)) }
	if len(l.Labels) > 0 {
		l.X = s.x.place(l.Labels, hidden)
	} else if len(l.X) == 0 {
		l.X = make([]float64, n)
		for i := range l.X {
			l.X[i] = float64(i + 1)
		}
	}
	shown := func(i int) bool { return !hidden(i) && s.x.shows(l.X[i]) && s.y.shows(l.Y[i]) }
	first, last := -1, -1
	var heights span
	for i := range n {
		if !shown(i) {
			continue
		}
		if last = i; first < 0 {
			first = i
		}
		heights.cover(l.Y[i])
		s.x.cover(l.X[i])
		s.y.cover(l.Y[i])
		if len(l.Lower) > 0 {
			s.y.cover(l.Lower[i], l.Upper[i])
		}
	}
	if first < 0 {
		return nil
	}
	s.drew("lines")
	where := func(i int) string { return s.y.format(l.Y[i]) + " at " + cmp.Or(item(l.Labels, i), s.x.format(l.X[i])) }
	s.say("%s: from %s to %s; lowest %s, highest %s", cmp.Or(l.Name, "Line"), where(first), where(last), s.y.format(heights.low), s.y.format(heights.high))
	st := s.series(l.Name, l.Colour, stroke, l.Dashed)
	if len(l.Lower) > 0 { // bands go under every line
		s.layers = slices.Insert(s.layers, 0, func(out surface) { out.shape(l.band(s, shown), style{fill: st.stroke, fade: 0.84}) })
	}
	s.layer(func(out surface) { l.draw(s, out, shown, st) })
	return nil
}

// runs calls do with each unbroken stretch of points, from up to but not
// including to.
func runs(n int, shown func(i int) bool, do func(from, to int)) {
	for from := 0; from < n; from++ {
		to := from
		for to < n && shown(to) {
			to++
		}
		if to > from {
			do(from, to)
		}
		from = to
	}
}

// trace returns the pixels of one stretch of ys.
func (l Line) trace(s *scene, ys []float64, from, to int) []point {
	points := make([]point, 0, to-from)
	for i := from; i < to; i++ {
		points = append(points, s.at(l.X[i], ys[i]))
	}
	limit := s.budget * (to - from) / len(ys)
	if len(l.Lower) > 0 {
		limit /= 3
	}
	if !l.Step {
		return thin(points, limit)
	}
	points = thin(points, limit/2)
	stairs := make([]point, 0, 2*len(points))
	for i, p := range points {
		if i > 0 {
			stairs = append(stairs, point{p.x, points[i-1].y})
		}
		stairs = append(stairs, p)
	}
	return stairs
}

// thin keeps about limit points, or 1,500 if that is fewer: the ends, and the
// highest and lowest of each short run between them.
func thin(points []point, limit int) []point {
	limit = max(4, min(limit, 1500))
	if len(points) <= limit {
		return points
	}
	kept := []point{points[0]}
	for run := range slices.Chunk(points[1:len(points)-1], (2*len(points)+limit-1)/limit) {
		top, bottom := 0, 0
		for i, p := range run {
			if p.y < run[top].y {
				top = i
			}
			if p.y >= run[bottom].y {
				bottom = i
			}
		}
		kept = append(kept, run[min(top, bottom)], run[max(top, bottom)])
	}
	return append(kept, points[len(points)-1])
}

// bridged closes the gaps of a line that has more of them than can be drawn.
func (l Line) bridged(s *scene, shown func(i int) bool) (Line, func(i int) bool) {
	stretches := 0
	runs(len(l.Y), shown, func(_, _ int) { stretches++ })
	if stretches <= max(s.budget/16, 1) {
		return l, shown
	}
	keep := func(values []float64) (kept []float64) {
		for i, v := range values {
			if shown(i) {
				kept = append(kept, v)
			}
		}
		return kept
	}
	l.X, l.Y, l.Lower, l.Upper = keep(l.X), keep(l.Y), keep(l.Lower), keep(l.Upper)
	return l, func(int) bool { return true }
}

func (l Line) draw(s *scene, out surface, shown func(i int) bool, st style) {
	l, shown = l.bridged(s, shown)
	var path vg.Path
	var dots []point
	runs(len(l.Y), shown, func(from, to int) {
		points := l.trace(s, l.Y, from, to)
		pen := point{math.NaN(), 0}
		for i := 1; i < len(points); i++ {
			if p, q, visible := s.area.clip(points[i-1], points[i]); visible {
				if p != pen {
					path.Move(p.vg())
				}
				path.Line(q.vg())
				pen = q
			}
		}
		if to-from == 1 || l.Dots && len(l.Y) <= min(300, s.budget) {
			for i := from; i < to; i++ {
				if p := s.at(l.X[i], l.Y[i]); s.area.holds(p) {
					dots = append(dots, p)
				}
			}
		}
	})
	out.shape(path, st)
	out.dots(dots, 3, style{fill: st.stroke})
}

func (l Line) band(s *scene, shown func(i int) bool) vg.Path {
	whole := l
	l, bounded := l.bridged(s, func(i int) bool { return shown(i) && !math.IsNaN(whole.Lower[i]) && !math.IsNaN(whole.Upper[i]) })
	var path vg.Path
	runs(len(l.Y), bounded, func(from, to int) {
		upper, lower := l.trace(s, l.Upper, from, to), l.trace(s, l.Lower, from, to)
		if l.Step && to < len(l.Y) && shown(to) { // the last bounds hold until the next step
			x := s.x.pixel(l.X[to])
			upper, lower = append(upper, point{x, upper[len(upper)-1].y}), append(lower, point{x, lower[len(lower)-1].y})
		}
		slices.Reverse(lower)
		outline := append(upper, lower...)
		for i, p := range outline {
			outline[i] = s.area.nearest(p)
		}
		path = append(path, polygon(outline...)...)
	})
	return path
}
