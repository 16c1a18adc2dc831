package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const (
	slant       = 40 // degrees, for category names that do not fit upright
	largestSide = 2400
)

// axesLayout is the room that a scene's labels take around its plot area.
type axesLayout struct {
	pad            box // on each side
	title          []string
	xLabel, yLabel []string
	xAt, yAt       []float64
	xText, yText   [][]string
	slanted        bool
	xTextHeight    float64
}

func (s *scene) excuse() string {
	if s.hid {
		return "Nothing to draw: every group is too small to show."
	}
	return "Nothing to draw: there are no values."
}

// side returns the first usable length that was asked for.
func side(lengths ...float64) float64 {
	for _, v := range lengths {
		if v > 0 {
			return clamp(v, 120, largestSide)
		}
	}
	return 0
}

// measure lays out the labels and returns the size that the scene needs,
// which is wanted unless its categories call for another.
func (s *scene) measure(wanted point) point {
	asked := point{side(s.panel.Width, s.figure.Width), side(s.panel.Height, s.figure.Height)}
	size := point{cmp.Or(asked.x, wanted.x), cmp.Or(asked.y, wanted.y)}
	a := &s.axes
	if s.isGrid() {
		a.title, _ = wrap(s.panel.Title, bodyText*boldWidening, size.x, 2)
	}
	a.pad = box{top: 8 + float64(len(a.title))*leading, right: 6}
	if s.ramp != nil {
		a.pad.right = rampWidth
	}
	switch {
	case len(s.kinds) == 0:
		return point{size.x, a.pad.top + 70}
	case s.diagram != nil:
		return point{max(min(size.x, 480), s.diagram.x+a.pad.right), s.diagram.y + a.pad.top}
	}
	s.x.settle()
	s.y.settle()

	rows := float64(len(s.y.names))
	plotHeight := size.y - 50
	if rows > 0 && asked.y == 0 {
		plotHeight = min(largestSide, rows*max(s.cell.y, clamp(plotHeight/rows, 18, 32)))
	}
	s.labelY(plotHeight, size.x)
	if columns := float64(len(s.x.names)); columns > 0 && asked.x == 0 {
		size.x = clamp(a.pad.left+a.pad.right+columns*max(s.cell.x, 13), size.x, max(size.x, 1100))
		if s.ramp != nil { // a heat map's few columns should not stretch into stripes
			size.x = min(size.x, max(420, a.pad.left+a.pad.right+columns*110))
		}
	}
	size.x = max(size.x, a.pad.left+a.pad.right+60)
	s.labelX(size.x)
	size.x = max(size.x, a.pad.left+a.pad.right+60)
	return point{size.x, a.pad.top + plotHeight + a.pad.bottom}
}

// every picks the categories that there is room to name.
func every(names []string, length float64) (at []float64, picked []string) {
	for i := 0; i < len(names); i += int(math.Ceil(12 * float64(len(names)) / length)) {
		at, picked = append(at, float64(i)), append(picked, names[i])
	}
	return at, picked
}

func (s *scene) labelY(height, width float64) {
	a := &s.axes
	var labels []string
	lines := 1
	if s.y.names == nil {
		a.yAt, labels = s.y.ticks(int(clamp(height/50, 2, 8)))
	} else {
		a.yAt, labels = every(s.y.names, height)
		lines = int(clamp(height/float64(len(s.y.names))/leading, 1, 3))
	}
	textRoom := 0.0
	for _, label := range labels {
		wrapped, _ := wrap(label, smallText, max(90, 0.42*width), lines)
		a.yText = append(a.yText, wrapped)
		textRoom = max(textRoom, widest(wrapped, smallText))
	}
	a.yLabel, _ = wrap(s.y.Label, bodyText, max(height+20, 90), 2)
	a.pad.left = textRoom + 8
	if len(a.yLabel) > 0 {
		a.pad.left += float64(len(a.yLabel))*leading + 6
	}
	if s.table != nil {
		a.pad.left = max(a.pad.left, s.table.nameRoom())
	}
}

func (s *scene) labelX(width float64) {
	a := &s.axes
	length := width - a.pad.left - a.pad.right
	a.xTextHeight = leading
	if s.x.names == nil {
		var labels []string
		for want := int(clamp(length/70, 2, 9)); want >= 2; want-- {
			if a.xAt, labels = s.x.ticks(want); (widest(labels, smallText)+8)*float64(len(labels)-1) <= length {
				break
			}
		}
		for _, label := range labels {
			a.xText = append(a.xText, []string{label})
		}
		a.pad.right = max(a.pad.right, widest(labels, smallText)/2)
		if s.table != nil {
			a.pad.right = max(a.pad.right, 18)
		}
	} else {
		s.labelCategories(length)
	}
	a.xLabel, _ = wrap(s.x.Label, bodyText, max(length, 90), 2)
	a.pad.bottom = 6 + a.xTextHeight + 4 + float64(len(a.xLabel))*leading
	if s.table != nil {
		a.pad.bottom += s.table.height()
	}
}

// labelCategories wraps the names under their places, or else slants them.
func (s *scene) labelCategories(length float64) {
	a := &s.axes
	var names []string
	a.xAt, names = every(s.x.names, length)
	slot := length / float64(len(names))
	for _, name := range names {
		lines, whole := wrap(name, smallText, slot-4, 3)
		a.slanted = a.slanted || !whole
		a.xText = append(a.xText, lines)
		a.xTextHeight = max(a.xTextHeight, float64(len(lines))*leading)
	}
	if !a.slanted {
		return
	}
	sin, cos := math.Sincos(slantFor(slot) * math.Pi / 180)
	for i, name := range names {
		a.xText[i] = []string{shorten(name, smallText, 170)}
		width := textWidth(a.xText[i][0], smallText)
		a.xTextHeight = max(a.xTextHeight, width*sin+10)
		a.pad.left = max(a.pad.left, width*cos-float64(i)*slot*0.7)
	}
}

// slantFor stands names on end when slanted ones would touch.
func slantFor(slot float64) float64 {
	if slot < 19 {
		return 90
	}
	return slant
}

func (s *scene) draw(out surface, cell box) {
	a := &s.axes
	s.area = box{cell.left + a.pad.left, cell.top + a.pad.top, cell.right - a.pad.right, cell.bottom - a.pad.bottom}
	writeLines(out, cell.middle().x, cell.top+2+float64(len(a.title))*leading/2, a.title, pen{size: bodyText, bold: true, align: centre})
	if len(s.kinds) == 0 {
		if len(s.panel.Marks) > 0 || !s.isGrid() {
			lines, _ := wrap(s.excuse(), bodyText, cell.width(), 4)
			writeLines(out, s.area.middle().x, s.area.middle().y, lines, pen{size: bodyText, colour: softInk, align: centre})
		}
		return
	}
	if s.diagram == nil {
		s.x.from, s.x.to, s.y.from, s.y.to = s.area.left, s.area.right, s.area.bottom, s.area.top
		if s.y.names != nil { // categories read downwards
			s.y.from, s.y.to = s.y.to, s.y.from
		}
		s.drawAxes(out, cell)
	}
	for _, draw := range s.layers {
		draw(out)
	}
	s.drawCaptions(out)
	if s.ramp != nil {
		s.ramp.draw(out, s.area.right, s.area.top, s.area.bottom)
	}
}

func (s *scene) drawAxes(out surface, cell box) {
	a, area := &s.axes, s.area
	var grid vg.Path
	for i, v := range a.yAt {
		y := s.y.pixel(v)
		if s.y.names == nil {
			grid = append(grid, segment(area.left, y, area.right, y)...)
		}
		writeLines(out, area.left-6, y, a.yText[i], pen{size: smallText, align: right})
	}
	for i, v := range a.xAt {
		x := s.x.pixel(v)
		if s.x.names == nil {
			grid = append(grid, segment(x, area.top, x, area.bottom+3)...)
		}
		if a.slanted {
			angle := slantFor(area.width() / float64(len(a.xAt)))
			out.text(x, area.bottom+8, a.xText[i][0], pen{size: smallText, align: right, angle: angle})
		} else {
			writeLines(out, x, area.bottom+5+float64(len(a.xText[i]))*leading/2, a.xText[i], pen{size: smallText, align: centre})
		}
	}
	out.shape(grid, style{stroke: gridInk})
	if s.ramp == nil {
		out.shape(polyline(point{area.left, area.top}, point{area.left, area.bottom}, point{area.right, area.bottom}), style{stroke: Grey})
	}
	labelTop := area.bottom + 10 + a.xTextHeight
	writeLines(out, area.middle().x, labelTop+float64(len(a.xLabel))*leading/2, a.xLabel, pen{size: bodyText, align: centre})
	x := area.left - 14
	x -= widest(slices.Concat(a.yText...), smallText) + (float64(len(a.yLabel))-0.5)*leading
	for i, line := range a.yLabel {
		out.text(max(x, cell.left)+float64(i)*leading, area.middle().y, line, pen{size: bodyText, align: centre, angle: 90})
	}
	if s.table != nil {
		s.drawTable(out, cell.left, labelTop+float64(len(a.xLabel))*leading)
	}
}
