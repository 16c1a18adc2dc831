package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Points is a scatter plot. Each point is taken to be a person, unless Public
// or Counts says otherwise: where small groups are hidden, or points are too
// many, neighbours are pooled into bubbles whose area is their number.
type Points struct {
	Name   string
	X, Y   []float64
	Labels []string // written beside the points
	Colour Colour
	Public bool  // the points are years, regions, models…, not people
	Counts []int // people behind each point, when points are groups
}

func (p Points) addTo(s *scene) error {
	n := len(p.Y)
	if err := cmp.Or(needs("X", p.X, n), optional("Labels", p.Labels, n), optional("Counts", p.Counts, n)); err != nil {
		return err
	}
	private := s.minGroup > 0 && !p.Public && len(p.Counts) == 0
	switch {
	case private && s.hides(n):
	case private || n > min(s.budget, 5000):
		s.clouds = append(s.clouds, p)
	default:
		p.addDots(s)
	}
	return nil
}

func (p Points) shown(s *scene, i int) bool {
	return s.x.shows(p.X[i]) && s.y.shows(p.Y[i]) && !s.hides(item(p.Counts, i))
}

func (p Points) addDots(s *scene) {
	var rows []int
	for i := range p.Y {
		if p.shown(s, i) {
			rows = append(rows, i)
			s.x.cover(p.X[i])
			s.y.cover(p.Y[i])
		}
	}
	if len(rows) == 0 {
		return
	}
	s.drew("points")
	s.say("%s: %d points", cmp.Or(p.Name, "Scatter"), len(rows))
	st := s.series(p.Name, p.Colour, dot, false)
	radius := 4.0
	if len(rows) > 60 {
		radius, st.fade = clamp(60/math.Sqrt(float64(len(rows))), 1.5, 3), 0.35
	}
	if s.isGrid() {
		radius = max(1.3, 0.75*radius)
	}
	for _, i := range rows {
		if label := item(p.Labels, i); label != "" {
			s.caption(p.X[i], p.Y[i], label, Black)
			s.say("%s: %s, %s", label, s.x.format(p.X[i]), s.y.format(p.Y[i]))
		}
	}
	s.layer(func(out surface) {
		var centres []point
		for _, i := range rows {
			if at := s.at(p.X[i], p.Y[i]); s.area.holds(at) {
				centres = append(centres, at)
			}
		}
		out.dots(centres, radius, st)
	})
}

// A bubble stands in the middle of some neighbouring points.
type bubble struct {
	x, y  float64
	count int
}

// addClouds pools the queued scatters on one grid, so their bubbles compare.
func (s *scene) addClouds() {
	var xs, ys span
	total := 0
	for _, p := range s.clouds {
		for i := range p.Y {
			if p.shown(s, i) {
				xs.cover(s.x.transform(p.X[i]))
				ys.cover(s.y.transform(p.Y[i]))
				total++
			}
		}
	}
	if total == 0 {
		return
	}
	finest := clamp(math.Sqrt(float64(s.budget)), 4, 48)
	if s.isGrid() {
		finest = min(finest, 20)
	}
	cells := int(clamp(math.Sqrt(float64(total/len(s.clouds))/float64(max(s.minGroup, 1))), 2, finest))
	// A grid coarse enough to hide a few hundred people would also hide their shape.
	few := s.minGroup > 0 && total <= min(2000, s.budget)
	if few {
		cells = int(4 * math.Sqrt(float64(total/s.minGroup+1)))
	}
	largest := 0
	for _, p := range s.clouds {
		var bubbles []bubble
		if few {
			bubbles = p.neighbourhoods(s, xs, ys)
		} else {
			bubbles = p.pool(s, xs, ys, cells)
		}
		pooled := 0
		if len(bubbles) == 0 {
			continue
		}
		for _, b := range bubbles {
			s.x.cover(b.x)
			s.y.cover(b.y)
			largest, pooled = max(largest, b.count), pooled+b.count
		}
		s.drew("pooled points")
		s.say("%s: %d points in %d bubbles", cmp.Or(p.Name, "Scatter"), pooled, len(bubbles))
		s.remark("Nearby points are pooled into bubbles; area shows how many.")
		st := s.series(p.Name, p.Colour, dot, false)
		st.fade = 0.35
		// Bubbles go under the fitted lines and arrows drawn with them.
		s.layers = slices.Insert(s.layers, 0, func(out surface) { drawBubbles(s, out, bubbles, largest, cells, st) })
	}
	if largest > 0 && !s.isGrid() {
		s.remark(fmt.Sprintf("The largest holds %s.", fixed(float64(largest), 0)))
	}
}

func (p Points) pool(s *scene, xs, ys span, cells int) []bubble {
	cell := func(v float64, of span) int {
		if of.high == of.low {
			return 0
		}
		return min(cells-1, int((v-of.low)/(of.high-of.low)*float64(cells)))
	}
	grid := make([]bubble, cells*cells)
	for i := range p.Y {
		if p.shown(s, i) {
			b := &grid[cell(s.y.transform(p.Y[i]), ys)*cells+cell(s.x.transform(p.X[i]), xs)]
			b.count++
			b.x += (p.X[i] - b.x) / float64(b.count)
			b.y += (p.Y[i] - b.y) / float64(b.count)
		}
	}
	people := !p.Public && len(p.Counts) == 0
	return slices.DeleteFunc(grid, func(b bubble) bool { return b.count == 0 || people && s.hides(b.count) })
}

// neighbourhoods halves the points across their longer side until a part is too
// small to halve and still hide each person, so nobody is left out.
func (p Points) neighbourhoods(s *scene, xs, ys span) (bubbles []bubble) {
	var points []point
	for i := range p.Y {
		if p.shown(s, i) {
			points = append(points, point{p.X[i], p.Y[i]})
		}
	}
	if len(points) == 0 || s.hides(len(points)) {
		return nil
	}
	var halve func(part []point)
	halve = func(part []point) {
		x, y := make([]float64, len(part)), make([]float64, len(part))
		for i, at := range part {
			x[i], y[i] = at.x, at.y
		}
		x, y = trimmed(x), trimmed(y)
		if len(part) < 2*s.minGroup {
			b := bubble{mean(x), mean(y), len(part)}
			if i := slices.IndexFunc(bubbles, func(other bubble) bool { return other.x == b.x && other.y == b.y }); i >= 0 {
				bubbles[i].count += b.count
			} else {
				bubbles = append(bubbles, b)
			}
			return
		}
		reach := func(sorted []float64, on *scale, all span) float64 {
			return (on.transform(sorted[len(sorted)-1]) - on.transform(sorted[0])) / cmp.Or(all.high-all.low, 1)
		}
		order := func(a, b point) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.y, b.y)) }
		if reach(y, &s.y, ys) > reach(x, &s.x, xs) {
			order = func(a, b point) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x)) }
		}
		slices.SortFunc(part, order)
		parts := len(part) / s.minGroup
		middle := len(part) * (parts / 2) / parts
		halve(part[:middle])
		halve(part[middle:])
	}
	halve(points)
	return bubbles
}

// trimmed sorts the values and drops the two extremes, so that a lone outlier
// leaves no trace.
func trimmed(values []float64) []float64 {
	if slices.Sort(values); len(values) < 3 {
		return values
	}
	return values[1 : len(values)-1]
}

// mean is a running one, which cannot overflow and is exact on equal values.
func mean(values []float64) (m float64) {
	for i, v := range values {
		m += (v - m) / float64(i+1)
	}
	return m
}

func drawBubbles(s *scene, out surface, bubbles []bubble, largest, cells int, st style) {
	const sizes = 16
	full := clamp(0.7*min(s.area.width(), s.area.height())/float64(cells), 3, 12)
	var bySize [sizes + 1][]point
	for _, b := range bubbles {
		if at := s.at(b.x, b.y); s.area.holds(at) {
			size := int(math.Ceil(sizes * math.Sqrt(float64(b.count)/float64(largest))))
			bySize[size] = append(bySize[size], at)
		}
	}
	for size, centres := range bySize {
		out.dots(centres, max(0.8, full*float64(size)/sizes), st)
	}
}
