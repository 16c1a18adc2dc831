package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
)

// Colour is an opaque colour, 0xFFRRGGBB. Zero lets the theme choose.
type Colour uint32

// The theme's colours are Okabe and Ito's, which stay distinct under the
// common kinds of colour blindness.
const (
	Blue   Colour = 0xFF0072B2
	Orange Colour = 0xFFE69F00
	Green  Colour = 0xFF009E73
	Red    Colour = 0xFFD55E00
	Purple Colour = 0xFFCC79A7
	Sky    Colour = 0xFF56B4E9
	Black  Colour = 0xFF222222
	Yellow Colour = 0xFFD9C81E // darkened, to show on white
	Grey   Colour = 0xFF8A8A8A

	white     Colour = 0xFFFFFFFF
	softInk   Colour = 0xFF555555
	gridInk   Colour = 0xFFE6E6E6
	blankFill Colour = 0xFFF0F0F0
)

var theme = [...]Colour{Blue, Orange, Green, Red, Purple, Sky, Black, Yellow}

// Palette returns the colour of series i, counting from 0. After eight the
// colours come round again, paler.
func Palette(i int) Colour {
	i = max(i, 0)
	return theme[i%len(theme)].Tint(1 - 0.3*float64(i/len(theme)%3))
}

// Tint mixes c with white: strength 1 is c itself and 0 is white.
func (c Colour) Tint(strength float64) Colour {
	if !(strength > 0) {
		return white
	}
	mix := func(v uint8) uint8 { return uint8(math.Round(255 - min(strength, 1)*float64(255-v))) }
	v := c.nrgba()
	return colourOf(color.NRGBA{R: mix(v.R), G: mix(v.G), B: mix(v.B), A: 255})
}

func (c Colour) nrgba() color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 255}
}

func colourOf(c color.Color) Colour {
	r, g, b, _ := c.RGBA()
	return Colour(0xFF<<24 | r>>8<<16 | g>>8<<8 | b>>8)
}

// ink returns the text colour that reads best on c.
func (c Colour) ink() Colour {
	v := c.nrgba()
	if 299*int(v.R)+587*int(v.G)+114*int(v.B) < 128_000 {
		return white
	}
	return Black
}

// A ramp colours the numbers from low to high, in few enough shades that cells
// of one shade can share a path.
type ramp struct {
	label     string
	low, high float64
	percent   bool
	shades    [41]Colour
}

func newRamp(label string, values span, diverging, percent bool) (*ramp, error) {
	r := &ramp{label: label, low: values.low, high: values.high, percent: percent}
	var shades palette.ColorMap = moreland.SmoothBlueRed()
	if diverging {
		r.high = max(math.Abs(r.low), math.Abs(r.high))
		r.low = -r.high
	} else {
		var err error
		shades, err = moreland.NewLuminance([]color.Color{Colour(0x08306B).nrgba(), Colour(0x4292C6).nrgba(), Colour(0xEAF2FA).nrgba()})
		if err != nil {
			return nil, err
		}
	}
	r.low, r.high = widened(r.low, r.high)
	shades.SetMin(0)
	shades.SetMax(1)
	for i := range r.shades {
		// Both maps are sampled from their far end: high values are blue.
		c, err := shades.At(1 - (float64(i)+0.5)/float64(len(r.shades)))
		if err != nil {
			return nil, err
		}
		r.shades[i] = colourOf(c)
	}
	return r, nil
}

func (r *ramp) at(v float64) Colour {
	share := clamp((v-r.low)/(r.high-r.low), 0, 1)
	return r.shades[int(math.Round(share*float64(len(r.shades)-1)))]
}

const rampWidth = 78

// draw puts the colour bar to the right of x, between top and bottom.
func (r *ramp) draw(out surface, x, top, bottom float64) {
	bottom = min(bottom, top+220)
	step := (bottom - top) / float64(len(r.shades))
	for i, shade := range r.shades {
		out.shape(rectangle(x+12, bottom-float64(i+1)*step-0.5, x+24, bottom-float64(i)*step), style{fill: shade})
	}
	ticks := roundTicks(r.low, r.high, 4, false)
	for i, label := range tickLabels(ticks, r.percent) {
		y := bottom - (ticks[i]-r.low)/(r.high-r.low)*(bottom-top)
		out.text(x+28, y, label, pen{size: smallText, colour: softInk})
	}
	out.text(x+rampWidth-4, (top+bottom)/2, shorten(r.label, smallText, bottom-top+40), pen{size: smallText, align: centre, angle: 90})
}
