package chart

import (
	"cmp"
	"fmt"
	"math"
)

// Shading says how numbers become colours; the zero value runs from pale to
// dark blue over the range of the data.
type Shading struct {
	Label     string  // on the colour bar
	Min, Max  float64 // a fixed range, when Min < Max
	Diverging bool    // red below zero, blue above
	Percent   bool
}

func (sh Shading) addRamp(s *scene, values span) (err error) {
	if sh.Min < sh.Max && finite(sh.Min) && finite(sh.Max) {
		values = span{sh.Min, sh.Max, true}
	}
	s.ramp, err = newRamp(sh.Label, values, sh.Diverging, sh.Percent)
	return err
}

// Heat is a heat map, with each value written in its cell where it fits.
type Heat struct {
	Rows, Columns []string
	Values        [][]float64 // by row, then column
	Text          [][]string  // written in place of the values
	Counts        [][]int     // people behind each cell
	People        bool        // the values are themselves counts of people
	Shading       Shading
}

type heatCell struct {
	x, y, value float64
	text        string
}

func (h Heat) row(i int) Series {
	return Series{Name: h.Rows[i], Values: h.Values[i], Counts: item(h.Counts, i)}
}

func (h Heat) check() error {
	n := len(h.Rows)
	err := cmp.Or(needs("Values", h.Values, n), optional("Text", h.Text, n), optional("Counts", h.Counts, n), atMost(n*len(h.Columns), 22_500, "cells"))
	for i := 0; err == nil && i < n; i++ {
		err = cmp.Or(h.row(i).check(len(h.Columns)), optional("a row of Text", item(h.Text, i), len(h.Columns)))
	}
	return err
}

func (h Heat) addTo(s *scene) error {
	if err := h.check(); err != nil {
		return err
	}
	inRow, inColumn := make([]int, len(h.Rows)), make([]int, len(h.Columns))
	for i := range h.Rows {
		for j := range h.Columns {
			people := h.row(i).people(j, h.People)
			inRow[i], inColumn[j] = inRow[i]+people, inColumn[j]+people
		}
	}
	ys := s.y.place(h.Rows, func(i int) bool { return s.hides(inRow[i]) })
	xs := s.x.place(h.Columns, func(j int) bool { return s.hides(inColumn[j]) })
	var cells []heatCell
	var values span
	for i, y := range ys {
		for j, x := range xs {
			c := heatCell{x: x, y: y, value: h.Values[i][j], text: item(item(h.Text, i), j)}
			switch {
			case math.IsNaN(x + y):
				continue
			case s.hides(h.row(i).people(j, h.People)):
				c.value, c.text = math.NaN(), fmt.Sprintf("n<%d", s.minGroup)
			case finite(c.value) && len(h.Text) == 0:
				c.text = number(c.value, h.Shading.Percent)
			}
			if finite(c.value) {
				values.cover(c.value)
				s.say("%s, %s: %s", h.Rows[i], h.Columns[j], cmp.Or(c.text, number(c.value, h.Shading.Percent)))
			}
			cells = append(cells, c)
		}
	}
	if !values.any {
		return nil
	}
	s.drew("heat map")
	s.cell = point{34, clamp(300/float64(len(ys)), 14, 48)}
	s.layer(func(out surface) { drawCells(s, out, cells) })
	return h.Shading.addRamp(s, values)
}

func drawCells(s *scene, out surface, cells []heatCell) {
	width, height := s.x.unit(), s.y.unit()
	gap := 0.0
	if min(width, height) > 10 {
		gap = 1
	}
	shade := func(c heatCell) Colour {
		if finite(c.value) {
			return s.ramp.at(c.value)
		}
		return blankFill
	}
	var fills batch
	for _, c := range cells {
		b := boxAround(s.at(c.x, c.y), width-gap, height-gap)
		fills.add(shade(c), rectangle(b.left, b.top, b.right, b.bottom))
	}
	fills.fill(out)
	if height < smallText || width < 22 {
		return
	}
	for _, c := range cells {
		if at := s.at(c.x, c.y); textWidth(c.text, smallText) <= width-2 {
			out.text(at.x, at.y, c.text, pen{size: smallText, align: centre, colour: shade(c).ink()})
		}
	}
}

// Tiles is a map in which each region is one square. It has no axes.
type Tiles struct {
	Tiles   []Tile
	Shading Shading
}

// Tile is one region. It is shaded by Value unless it has a Colour.
type Tile struct {
	Row, Column int // from the top left, counting from 0
	Label       string
	Value       float64
	Colour      Colour
	Legend      string // what Colour means
	Count       int    // people behind the value
}

func (m Tiles) addTo(s *scene) error {
	const farthest = 60
	var values span
	rows, columns := 0, 0
	for _, t := range m.Tiles {
		if min(t.Row, t.Column) < 0 || max(t.Row, t.Column) > farthest {
			return fmt.Errorf("tile %q is at row %d, column %d; both must be from 0 to %d", t.Label, t.Row, t.Column, farthest)
		}
		rows, columns = max(rows, t.Row+1), max(columns, t.Column+1)
		s.drew("tile map")
		if s.hides(t.Count) {
			continue
		}
		s.say("%s: %s", t.Label, named(t.Legend, number(t.Value, m.Shading.Percent)))
		if t.Colour == 0 {
			values.cover(t.Value)
		} else {
			s.series(t.Legend, t.Colour, swatch, false)
		}
	}
	size := point{clamp(600/float64(columns), 44, 92), 56}
	s.diagram = &point{size.x * float64(columns), size.y * float64(rows)}
	s.layer(func(out surface) {
		for _, t := range m.Tiles {
			at := point{s.area.left + (float64(t.Column)+0.5)*size.x, s.area.top + (float64(t.Row)+0.5)*size.y}
			lines, _ := wrap(t.Label, smallText, size.x-7, 2)
			fill := cmp.Or(t.Colour, blankFill)
			if s.hides(t.Count) {
				fill = blankFill
			} else if finite(t.Value) {
				lines = append(lines, number(t.Value, m.Shading.Percent))
				if t.Colour == 0 {
					fill = s.ramp.at(t.Value)
				}
			}
			out.shape(boxAround(at, size.x-3, size.y-3).rounded(4), style{fill: fill})
			writeLines(out, at.x, at.y, lines, pen{size: smallText, align: centre, colour: fill.ink()})
		}
	})
	if !values.any {
		return nil
	}
	return m.Shading.addRamp(s, values)
}
