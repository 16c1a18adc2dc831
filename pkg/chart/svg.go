package chart

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
)

// svg writes a document with no ids, scripts or style sheets, so any number of
// figures can stand inline in one page.
type svg struct{ strings.Builder }

func newSVG(width, height float64, alt string) *svg {
	s := &svg{}
	alt = escape(alt)
	fmt.Fprintf(s, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]g" height="%[2]g" viewBox="0 0 %[1]g %[2]g" role="img" aria-label="%[3]s"`+
		` style="max-width:100%%;height:auto" font-family="Arial,'Liberation Sans',Helvetica,sans-serif" font-size="%[4]d" fill="#222222" stroke-linejoin="round">`+
		`<desc>%[3]s</desc><rect width="%[1]g" height="%[2]g" rx="6" fill="#fff"/>`+"\n", math.Ceil(width), math.Ceil(height), alt, smallText)
	return s
}

func escape(s string) string { return html.EscapeString(oneLine(s)) }

func (s *svg) finish() string { return s.String() + "</svg>\n" }

// tenths rounds to the precision of the output. The first rounding absorbs
// the last-bit differences between processors.
func tenths[T ~float64](v T) float64 { return math.Round(math.Round(float64(v)*1e6)/1e5)/10 + 0 }

func (s *svg) command(letter byte, values ...float64) {
	var scratch [24]byte
	s.WriteByte(letter)
	for i, v := range values {
		if i > 0 {
			s.WriteByte(' ')
		}
		s.Write(strconv.AppendFloat(scratch[:0], v, 'f', -1, 64))
	}
}

func (s *svg) shape(path vg.Path, st style) {
	if len(path) == 0 {
		return
	}
	s.WriteString(`<path d="`)
	var at point
	for _, part := range path {
		to := point{tenths(part.Pos.X), tenths(part.Pos.Y)}
		switch {
		case part.Type == vg.MoveComp:
			s.command('M', to.x, to.y)
		case part.Type == vg.CloseComp:
			s.command('Z')
		case part.Type == vg.CurveComp:
			s.command('Q', tenths(part.Control[0].X), tenths(part.Control[0].Y), to.x, to.y)
		case to == at:
		case to.y == at.y:
			s.command('H', to.x)
		case to.x == at.x:
			s.command('V', to.y)
		default:
			s.command('L', to.x, to.y)
		}
		at = to
	}
	s.WriteByte('"')
	s.style(st)
}

// dots draws each dot as a stroke of no length with round ends, the shortest
// way that SVG can say it.
func (s *svg) dots(centres []point, radius float64, st style) {
	if len(centres) == 0 {
		return
	}
	s.WriteString(`<path d="`)
	for _, c := range centres {
		s.command('M', tenths(c.x), tenths(c.y))
		s.WriteString("h0")
	}
	s.WriteString(`" stroke-linecap="round"`)
	s.style(style{stroke: st.fill, width: 2 * radius, fade: st.fade})
}

func (s *svg) style(st style) {
	if st.fill == 0 {
		s.WriteString(` fill="none"`)
	} else {
		s.colour("fill", st.fill)
	}
	if st.stroke != 0 {
		s.colour("stroke", st.stroke)
	}
	if st.width != 0 {
		fmt.Fprintf(s, ` stroke-width="%g"`, tenths(st.width))
	}
	if st.dash != 0 {
		fmt.Fprintf(s, ` stroke-dasharray="%s"`, strings.Trim(fmt.Sprint(dashes[st.dash]), "[]"))
	}
	if st.fade != 0 {
		fmt.Fprintf(s, ` opacity="%.2f"`, 1-st.fade)
	}
	s.WriteString("/>\n")
}

func (s *svg) colour(attribute string, c Colour) {
	fmt.Fprintf(s, ` %s="#%06x"`, attribute, uint32(c)&0xFFFFFF)
}

func (s *svg) text(x, y float64, line string, p pen) {
	if line == "" {
		return
	}
	fmt.Fprintf(s, `<text x="%g" y="%g"`, tenths(x), tenths(y+baselineDrop*p.size))
	if p.angle != 0 {
		fmt.Fprintf(s, ` transform="rotate(%g %g %g)"`, -p.angle, tenths(x), tenths(y))
	}
	if p.size != smallText {
		fmt.Fprintf(s, ` font-size="%g"`, p.size)
	}
	if cmp.Or(p.colour, Black) != Black {
		s.colour("fill", p.colour)
	}
	s.WriteString([...]string{left: "", centre: ` text-anchor="middle"`, right: ` text-anchor="end"`}[p.align])
	if p.bold {
		s.WriteString(` font-weight="bold"`)
	}
	fmt.Fprintf(s, ">%s</text>\n", escape(line))
}
