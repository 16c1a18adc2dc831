package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// HLine is a dashed horizontal reference line. Its label goes in the legend
// when it has a colour, and beside the line otherwise.
type HLine struct {
	Y      float64
	Label  string
	Colour Colour
}

// VLine is the vertical twin of [HLine].
type VLine struct {
	X      float64
	Label  string
	Colour Colour
}

// Diagonal is the dashed line y = x, as in a ROC or calibration plot.
type Diagonal struct{ Label string }

func (s *scene) reference(label string, colour Colour) style {
	if colour != 0 {
		s.series(label, colour, stroke, true)
	}
	return style{stroke: cmp.Or(colour, softInk), width: 1.2, dash: 1}
}

// rule draws a line across the plot at v on one axis.
func (s *scene) rule(on *scale, v float64, label string, colour Colour) {
	if !on.shows(v) {
		return
	}
	on.cover(v)
	if label != "" {
		s.say("%s: %s", label, on.format(v))
	}
	st := s.reference(label, colour)
	s.layer(func(out surface) {
		if !on.inRange(v) {
			return
		}
		from, to := point{s.area.left, on.pixel(v)}, point{s.area.right, on.pixel(v)}
		if on == &s.x {
			from, to = point{on.pixel(v), s.area.bottom}, point{on.pixel(v), s.area.top}
		}
		out.shape(polyline(from, to), st)
		if colour == 0 && label != "" {
			s.captions = append(s.captions, caption{at: func() point { return to }, text: label, colour: softInk})
		}
	})
}

func (l HLine) addTo(s *scene) error { s.rule(&s.y, l.Y, l.Label, l.Colour); return nil }
func (l VLine) addTo(s *scene) error { s.rule(&s.x, l.X, l.Label, l.Colour); return nil }

func (d Diagonal) addTo(s *scene) error {
	st := s.reference(d.Label, Grey)
	s.layer(func(out surface) {
		low, high := max(s.x.low, s.y.low), min(s.x.high, s.y.high)
		if s.x.Log {
			low, high = math.Pow(10, low), math.Pow(10, high)
		}
		if from, to, visible := s.area.clip(s.at(low, low), s.at(high, high)); visible && low < high {
			out.shape(polyline(from, to), st)
		}
	})
	return nil
}

// Text is a label beside a place in the plot.
type Text struct {
	X, Y   float64
	Text   string
	Colour Colour
}

func (t Text) addTo(s *scene) error {
	if s.x.shows(t.X) && s.y.shows(t.Y) {
		s.x.cover(t.X)
		s.y.cover(t.Y)
		s.drew("labels")
		s.say("%s", t.Text)
		s.caption(t.X, t.Y, t.Text, t.Colour)
	}
	return nil
}

// Arrow points from (FromX, FromY) to (X, Y), with its label at the tip.
type Arrow struct {
	FromX, FromY, X, Y float64
	Label              string
	Colour             Colour
}

func (a Arrow) addTo(s *scene) error {
	if !s.x.shows(a.X) || !s.y.shows(a.Y) || !s.x.shows(a.FromX) || !s.y.shows(a.FromY) {
		return nil
	}
	s.x.cover(a.FromX, a.X)
	s.y.cover(a.FromY, a.Y)
	s.drew("arrows")
	s.say("%s: to %s, %s", cmp.Or(a.Label, "Arrow"), s.x.format(a.X), s.y.format(a.Y))
	colour := cmp.Or(a.Colour, Black)
	s.caption(a.X, a.Y, a.Label, colour)
	s.layer(func(out surface) {
		if from, to, visible := s.area.clip(s.at(a.FromX, a.FromY), s.at(a.X, a.Y)); visible {
			out.shape(polyline(from, to), style{stroke: colour, width: 1.3})
			out.shape(arrowHead(from, to, 8), style{fill: colour})
		}
	})
	return nil
}

// A caption is text that finds its own place near a point.
type caption struct {
	at     func() point
	text   string
	colour Colour
}

func (s *scene) caption(x, y float64, text string, colour Colour) {
	if text != "" {
		s.captions = append(s.captions, caption{func() point { return s.at(x, y) }, text, colour})
	}
}

// drawCaptions gives each caption the nearest free place inside the plot, and
// leaves out those that have none.
func (s *scene) drawCaptions(out surface) {
	const most, height = 300, 12
	captions := s.captions[:min(len(s.captions), most)]
	var taken []box
	for _, c := range captions {
		taken = append(taken, boxAround(c.at(), 6, 6))
	}
	for _, c := range captions {
		at, text := c.at(), shorten(c.text, smallText, min(260, s.area.width()*0.6))
		if !s.area.holds(at) {
			continue
		}
		width := textWidth(text, smallText)
		beside := width/2 + 6
		for _, shift := range []point{
			{beside, 0}, {-beside, 0}, {0, -11}, {0, 11}, {beside, -9}, {-beside, -9}, {beside, 9}, {-beside, 9},
			{beside, -21}, {beside, 21}, {-beside, -21}, {-beside, 21}, {beside, -33}, {beside, 33}, {-beside, -33}, {-beside, 33},
		} {
			middle := point{at.x + shift.x, at.y + shift.y}
			b := boxAround(middle, width, height)
			onRule := shift.y == 0 && at.x == s.area.right
			if onRule || !s.area.holds(point{b.left, b.top}) || !s.area.holds(point{b.right, b.bottom}) || slices.ContainsFunc(taken, b.overlaps) {
				continue
			}
			if math.Abs(shift.y) > height {
				out.shape(polyline(at, b.nearest(at)), style{stroke: Grey, width: 0.6})
			}
			out.shape(rectangle(b.left-1, b.top, b.right+1, b.bottom), style{fill: white, fade: 0.3})
			out.text(middle.x, middle.y, text, pen{size: smallText, align: centre, colour: c.colour})
			taken = append(taken, b)
			break
		}
	}
}

// AxisTable is a table of counts of people under the x axis, such as the
// numbers at risk. A row takes the colour of the series with its name.
type AxisTable struct {
	Title string
	At    []float64 // the columns' places, which also become the axis's ticks
	Rows  []Series
}

func (t AxisTable) addTo(s *scene) error {
	if err := cmp.Or(atMost(len(t.Rows), 200, "rows"), atMost(len(t.At), 100, "columns")); err != nil {
		return err
	}
	var rows []Series
	for _, r := range t.Rows {
		if err := r.check(len(t.At)); err != nil {
			return err
		}
		most, cells := 0, make([]string, len(t.At))
		for i := range t.At {
			most, cells[i] = max(most, r.people(i, true)), s.tableCell(r, i)
		}
		if !s.hides(most) {
			rows = append(rows, r)
			s.say("%s: %v", named(r.Name, t.Title), cells)
		}
	}
	if t.Rows = rows; len(rows) > 0 {
		s.x.cover(t.At...)
		if s.x.Ticks == nil {
			s.x.Ticks = t.At
		}
		s.table = &t
	}
	return nil
}

func (s *scene) tableCell(r Series, i int) string {
	switch {
	case s.hides(r.people(i, true)):
		return fmt.Sprintf("<%d", s.minGroup)
	case !finite(r.Values[i]):
		return ""
	}
	return number(r.Values[i], false)
}

const tableNameWidth = 150

func (t *AxisTable) height() float64 { return float64(len(t.Rows)+1)*leading + 6 }

func (t *AxisTable) nameRoom() float64 {
	room := 0.0
	for _, r := range t.Rows {
		room = max(room, textWidth(shorten(r.Name, smallText, tableNameWidth), smallText))
	}
	return room + 40
}

func (s *scene) drawTable(out surface, x, top float64) {
	t := s.table
	y := top + 4 + leading/2
	out.text(x, y, shorten(t.Title, smallText*boldWidening, s.area.right-x), pen{size: smallText, bold: true})
	for _, r := range t.Rows {
		y += leading
		if k := slices.IndexFunc(s.keys, func(k key) bool { return k.name == r.Name }); k >= 0 {
			out.shape(segment(x, y, x+11, y), style{stroke: cmp.Or(s.keys[k].style.stroke, s.keys[k].style.fill), width: 3})
		}
		out.text(x+15, y, shorten(r.Name, smallText, tableNameWidth), pen{size: smallText})
		for i, at := range t.At {
			if s.x.inRange(at) {
				out.text(s.x.pixel(at), y, s.tableCell(r, i), pen{size: smallText, align: centre})
			}
		}
	}
}
