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

// A bubble stands at the mean of the points in one cell of the grid.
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
	largest := 0
	for _, p := range s.clouds {
		bubbles, pooled := p.pool(s, xs, ys, cells), 0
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
