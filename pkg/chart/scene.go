package chart

import (
	"errors"
	"fmt"
	"slices"
)

// vertexBudget is how many points one figure may hold, shared among its marks.
// At under twenty bytes each, the SVG stays below a megabyte.
const vertexBudget = 40_000

// A scene is one plot being put together. Marks stretch its scales and queue
// their drawing, which runs once the scales have their pixels.
type scene struct {
	*page
	panel  *Figure
	x, y   scale
	budget int // vertices for each mark

	layers   []func(out surface)
	captions []caption
	kinds    []string // what is drawn, for the alt text; empty when there is no data
	twin     []string // the plain-text version
	hid      bool

	clouds    []Points   // drawn together, on one grid
	intervals int        // interval marks so far, which share their rows
	ramp      *ramp      // colour bar
	table     *AxisTable // numbers under the axis
	diagram   *point     // size of a drawing that has no axes
	cell      point      // least size in pixels of one category
	axes      axesLayout // set by measure
	area      box        // set by draw
}

func newScene(p *page, panel *Figure, panels int) (*scene, error) {
	if panel.Err != nil {
		return nil, panel.Err
	}
	if panel != p.figure && len(panel.Panels) > 0 {
		return nil, errors.New("a panel cannot hold panels of its own")
	}
	s := &scene{page: p, panel: panel, x: scale{Axis: panel.X}, y: scale{Axis: panel.Y}}
	s.budget = max(16, vertexBudget/panels/max(1, len(panel.Marks)))
	for i, mark := range panel.Marks {
		if mark == nil {
			continue
		}
		if err := mark.addTo(s); err != nil {
			return nil, fmt.Errorf("mark %d (%T): %w", i+1, mark, err)
		}
	}
	if s.diagram != nil && len(panel.Marks) > 1 {
		return nil, errors.New("a graph or a tile map has no axes, so it must be its figure's only mark")
	}
	s.addClouds()
	return s, nil
}

func (s *scene) layer(draw func(out surface)) { s.layers = append(s.layers, draw) }

// drew records that a mark had data to show.
func (s *scene) drew(kind string) {
	if !slices.Contains(s.kinds, kind) {
		s.kinds = append(s.kinds, kind)
	}
}

func (s *scene) say(format string, args ...any) {
	s.twin = append(s.twin, oneLine(fmt.Sprintf(format, args...)))
}

// hides reports whether count people are too few to show, and remembers it.
func (s *scene) hides(count int) bool {
	small := count > 0 && count < s.minGroup
	s.hid = s.hid || small
	return small
}

func (s *scene) at(x, y float64) point { return point{s.x.pixel(x), s.y.pixel(y)} }

// oriented returns the category and value scales of upright or horizontal marks.
func (s *scene) oriented(horizontal bool) (categories, values *scale, at func(category, value float64) point) {
	if horizontal {
		return &s.y, &s.x, func(c, v float64) point { return point{s.x.within(v), s.y.pixel(c)} }
	}
	return &s.x, &s.y, func(c, v float64) point { return point{s.x.pixel(c), s.y.within(v)} }
}

// item returns values[i], or the zero value when the optional slice is absent.
func item[T any](values []T, i int) T {
	if i < len(values) {
		return values[i]
	}
	var zero T
	return zero
}

// needs checks that a field has n values.
func needs[T any](field string, values []T, n int) error {
	if len(values) != n {
		return fmt.Errorf("%s has %d values and needs %d", field, len(values), n)
	}
	return nil
}

// optional checks that a field is empty or has n values.
func optional[T any](field string, values []T, n int) error {
	if len(values) == 0 {
		return nil
	}
	return needs(field, values, n)
}

func atMost(n, limit int, things string) error {
	if n > limit {
		return fmt.Errorf("%d %s are too many to read; draw at most %d", n, things, limit)
	}
	return nil
}

// named joins a series' name to one of its labels.
func named(series, label string) string {
	if series == "" || label == "" {
		return series + label
	}
	return label + ", " + series
}
