package chart

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// A surface takes drawing in pixels from the top left corner.
type surface interface {
	shape(p vg.Path, s style)
	dots(centres []point, radius float64, s style)
	// text writes one line, whose middle is at height y.
	text(x, y float64, line string, p pen)
}

type point struct{ x, y float64 }

func (p point) vg() vg.Point { return vg.Point{X: vg.Length(p.x), Y: vg.Length(p.y)} }

func (p point) distance(q point) float64 { return math.Hypot(q.x-p.x, q.y-p.y) }

// towards returns the point that lies a share of the way from p to q.
func (p point) towards(q point, share float64) point {
	return point{p.x + share*(q.x-p.x), p.y + share*(q.y-p.y)}
}

type style struct {
	fill, stroke Colour  // 0 means none
	width        float64 // of the stroke; 0 means 1
	dash         int     // index into dashes
	fade         float64 // 0 is opaque, 1 invisible
}

var dashes = [...][]vg.Length{nil, {6, 4}, {2, 3}, {9, 3, 2, 3}}

type alignment int

const (
	left alignment = iota
	centre
	right
)

type pen struct {
	size   float64
	colour Colour // 0 means Black
	align  alignment
	angle  float64 // degrees anticlockwise
	bold   bool
}

// baselineDrop is how far below its middle a line of text sits, in font sizes.
const baselineDrop = 0.35

func polyline(points ...point) vg.Path {
	path := make(vg.Path, 0, len(points)+1)
	for i, p := range points {
		if i == 0 {
			path.Move(p.vg())
		} else {
			path.Line(p.vg())
		}
	}
	return path
}

func polygon(points ...point) vg.Path {
	path := polyline(points...)
	path.Close()
	return path
}

func segment(x0, y0, x1, y1 float64) vg.Path { return polyline(point{x0, y0}, point{x1, y1}) }

func rectangle(x0, y0, x1, y1 float64) vg.Path {
	return polygon(point{x0, y0}, point{x1, y0}, point{x1, y1}, point{x0, y1})
}

// A box is an upright rectangle.
type box struct{ left, top, right, bottom float64 }

func boxAround(c point, width, height float64) box {
	return box{c.x - width/2, c.y - height/2, c.x + width/2, c.y + height/2}
}

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }
func (b box) middle() point   { return point{(b.left + b.right) / 2, (b.top + b.bottom) / 2} }

func (b box) holds(p point) bool {
	const slack = 0.5
	return p.x >= b.left-slack && p.x <= b.right+slack && p.y >= b.top-slack && p.y <= b.bottom+slack
}

func (b box) overlaps(o box) bool {
	return b.left < o.right && o.left < b.right && b.top < o.bottom && o.top < b.bottom
}

func (b box) nearest(p point) point {
	return point{clamp(p.x, b.left, b.right), clamp(p.y, b.top, b.bottom)}
}

// clip returns the part of the segment from p to q inside b (Liang and Barsky).
func (b box) clip(p, q point) (from, to point, visible bool) {
	if b.holds(p) && b.holds(q) {
		return p, q, true
	}
	enter, leave := 0.0, 1.0
	for _, side := range [4][2]float64{{p.x - q.x, p.x - b.left}, {q.x - p.x, b.right - p.x}, {p.y - q.y, p.y - b.top}, {q.y - p.y, b.bottom - p.y}} {
		switch speed, gap := side[0], side[1]; {
		case speed < 0:
			enter = max(enter, gap/speed)
		case speed > 0:
			leave = min(leave, gap/speed)
		case gap < 0:
			return p, q, false
		}
	}
	return b.nearest(p.towards(q, enter)), b.nearest(p.towards(q, leave)), enter <= leave
}

func (b box) rounded(radius float64) vg.Path {
	r := min(radius, b.width()/2, b.height()/2)
	var path vg.Path
	path.Move(point{b.left + r, b.top}.vg())
	for _, corner := range [4][3]point{
		{{b.right - r, b.top}, {b.right, b.top}, {b.right, b.top + r}},
		{{b.right, b.bottom - r}, {b.right, b.bottom}, {b.right - r, b.bottom}},
		{{b.left + r, b.bottom}, {b.left, b.bottom}, {b.left, b.bottom - r}},
		{{b.left, b.top + r}, {b.left, b.top}, {b.left + r, b.top}},
	} {
		path.Line(corner[0].vg())
		path.QuadTo(corner[1].vg(), corner[2].vg())
	}
	path.Close()
	return path
}

// arrowHead returns a triangle with its tip at tip, pointing away from tail.
func arrowHead(tail, tip point, length float64) vg.Path {
	base := tip.towards(tail, length/max(tip.distance(tail), 1e-9))
	dx, dy := (tip.y-base.y)*0.42, (base.x-tip.x)*0.42
	return polygon(tip, point{base.x + dx, base.y + dy}, point{base.x - dx, base.y - dy})
}

func clamp(v, low, high float64) float64 { return max(low, min(v, high)) }

// A batch joins shapes of one colour into one path, which keeps the SVG short.
type batch struct {
	order []Colour
	paths map[Colour]vg.Path
}

func (b *batch) add(c Colour, p vg.Path) {
	if b.paths == nil {
		b.paths = map[Colour]vg.Path{}
	}
	if _, seen := b.paths[c]; !seen {
		b.order = append(b.order, c)
	}
	b.paths[c] = append(b.paths[c], p...)
}

func (b *batch) fill(out surface) {
	for _, c := range b.order {
		out.shape(b.paths[c], style{fill: c})
	}
}
