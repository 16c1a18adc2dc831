package chart

import (
	"cmp"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

// Size returns the width and height that [Figure.Draw] needs.
func (f *Figure) Size(minGroup int) (width, height vg.Length, err error) {
	p, err := f.compose(minGroup)
	if err != nil {
		return 0, 0, err
	}
	return vg.Length(p.width), vg.Length(p.height), nil
}

// Draw paints the figure on a gonum/plot canvas, one point to a pixel, hiding
// small groups as [Figure.Display] does.
func (f *Figure) Draw(c vg.Canvas, minGroup int) error {
	p, err := f.compose(minGroup)
	if err != nil {
		return err
	}
	c.Push()
	defer c.Pop()
	c.Translate(point{0, p.height}.vg())
	c.Scale(1, -1)
	out := canvas{c}
	out.shape(rectangle(0, 0, p.width, p.height), style{fill: white})
	p.draw(out)
	return nil
}

// canvas is a surface on a gonum/plot canvas that has been turned upside down.
type canvas struct{ vg.Canvas }

func faded(c Colour, fade float64) color.Color {
	v := c.nrgba()
	v.A = uint8(255 * (1 - fade))
	return v
}

func (c canvas) shape(p vg.Path, s style) {
	if s.fill != 0 {
		c.SetColor(faded(s.fill, s.fade))
		c.Fill(p)
	}
	if s.stroke != 0 {
		c.SetColor(faded(s.stroke, s.fade))
		c.SetLineWidth(vg.Length(cmp.Or(s.width, 1)))
		c.SetLineDash(dashes[s.dash], 0)
		c.Stroke(p)
	}
}

func (c canvas) dots(centres []point, radius float64, s style) {
	for _, at := range centres {
		var p vg.Path
		p.Move(point{at.x + radius, at.y}.vg())
		p.Arc(at.vg(), vg.Length(radius), 0, 2*math.Pi)
		p.Close()
		c.shape(p, s)
	}
}

func (c canvas) text(x, y float64, line string, p pen) {
	c.Push()
	defer c.Pop()
	c.Translate(point{x, y}.vg())
	c.Scale(1, -1)
	c.Rotate(p.angle * math.Pi / 180)
	c.SetColor(cmp.Or(p.colour, Black).nrgba())
	c.FillString(face(p.size), point{-textWidth(line, p.size) * float64(p.align) / 2, -baselineDrop * p.size}.vg(), line)
}
