package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	margin       = 12
	defaultWidth = 680
	gridWidth    = 900
	maxKeys      = 40
	maxTwinLines = 60
)

// A page stacks the title, the legend, the scenes and the small print.
type page struct {
	figure   *Figure
	minGroup int
	scenes   []*scene

	colours map[string]int // series name to its place in the palette
	keys    []key
	remarks []string // what the drawing did to the data

	width, height float64
	title, notes  []string
	legend        []placedKey
	cells         []box
}

type glyph int

const (
	swatch glyph = iota
	stroke
	dot
)

// A key is one entry of the legend.
type key struct {
	name  string
	glyph glyph
	style style
}

type placedKey struct {
	key
	at point
}

// series returns the style of a named series and enters it in the legend.
func (p *page) series(name string, chosen Colour, g glyph, dashed bool) style {
	index, known := p.colours[name]
	if !known && chosen == 0 {
		index = len(p.colours)
		p.colours[name] = index
	}
	s := style{fill: cmp.Or(chosen, Palette(index))}
	if g == stroke {
		s = style{stroke: cmp.Or(chosen, theme[index%len(theme)]), width: 1.8, dash: index / len(theme) % len(dashes)}
		if dashed {
			s.dash = 1
		}
	}
	if name != "" && !slices.ContainsFunc(p.keys, func(k key) bool { return k.name == name }) {
		if len(p.keys) < maxKeys {
			p.keys = append(p.keys, key{name, g, s})
		} else {
			p.remark(fmt.Sprintf("The legend names the first %d series.", maxKeys))
		}
	}
	return s
}

func (p *page) remark(sentence string) {
	if sentence != "" && !slices.Contains(p.remarks, sentence) {
		p.remarks = append(p.remarks, sentence)
	}
}

func (p *page) isGrid() bool { return len(p.figure.Panels) > 0 }

func (p *page) shareRanges(of func(*scene) *scale) {
	var all span
	for _, s := range p.scenes {
		if data := of(s).data; data.any {
			all.cover(data.low, data.high)
		}
	}
	for _, s := range p.scenes {
		of(s).data = all
	}
}

// arrange sizes the page and places everything on it.
func (p *page) arrange() {
	f := p.figure
	if f.SameX {
		p.shareRanges(func(s *scene) *scale { return &s.x })
	}
	if f.SameY {
		p.shareRanges(func(s *scene) *scale { return &s.y })
	}
	columns := min(len(p.scenes), cmp.Or(max(f.Columns, 0), 3))
	if f.Columns == 0 && len(p.scenes) == 4 {
		columns = 2
	}
	wanted := point{defaultWidth - 2*margin, 330}
	if columns > 1 {
		wanted.x = max(130, gridWidth/float64(columns))
		wanted.y = clamp(0.8*wanted.x, 130, 300)
	}
	widths := make([]float64, columns)
	heights := make([]float64, (len(p.scenes)+columns-1)/columns)
	for i, s := range p.scenes {
		size := s.measure(wanted)
		widths[i%columns] = max(widths[i%columns], size.x)
		heights[i/columns] = max(heights[i/columns], size.y)
		p.remark(s.panel.Note)
		if s.hid {
			p.remark(fmt.Sprintf("Groups of fewer than %d people are hidden.", p.minGroup))
		}
	}
	p.remark(f.Note)
	const gutter = 10
	p.width = 2*margin - gutter
	for _, w := range widths {
		p.width += w + gutter
	}
	room := p.width - 2*margin

	p.title, _ = wrap(f.Title, titleText*boldWidening, room, 3)
	y := p.placeLegend(margin+float64(len(p.title))*titleLeading+4, room)
	for row, height := range heights {
		x := float64(margin)
		for column := 0; column < columns && row*columns+column < len(p.scenes); column++ {
			p.cells = append(p.cells, box{x, y, x + widths[column], y + height})
			x += widths[column] + gutter
		}
		y += height + 6
	}
	p.notes, _ = wrap(strings.Join(p.remarks, " "), smallText, room, 12)
	p.height = y + float64(len(p.notes))*leading + margin - 4
}

const (
	titleLeading = 19
	boldWidening = 1.09
	keyWidth     = 22
)

// placeLegend sets the keys in rows above the plot, where no data can be, and
// returns the height reached.
func (p *page) placeLegend(top, room float64) float64 {
	if len(p.keys) == 0 {
		return top
	}
	const rowHeight = 17
	x := 0.0
	for _, k := range p.keys {
		k.name = shorten(k.name, bodyText, room-keyWidth)
		width := keyWidth + textWidth(k.name, bodyText)
		if x > 0 && x+width > room {
			x, top = 0, top+rowHeight
		}
		p.legend = append(p.legend, placedKey{k, point{margin + x, top + rowHeight/2}})
		x += width + 16
	}
	return top + rowHeight + 2
}

func (p *page) draw(out surface) {
	for i, line := range p.title {
		out.text(margin, margin+(float64(i)+0.5)*titleLeading, line, pen{size: titleText, bold: true})
	}
	for _, k := range p.legend {
		switch x, y := k.at.x, k.at.y; k.glyph {
		case swatch:
			out.shape(rectangle(x+5, y-6, x+17, y+6), k.style)
		case stroke:
			out.shape(segment(x, y, x+18, y), k.style)
		case dot:
			out.dots([]point{{x + 12, y}}, 4, k.style)
		}
		out.text(k.at.x+keyWidth, k.at.y, k.name, pen{size: bodyText})
	}
	for i, s := range p.scenes {
		s.draw(out, p.cells[i])
	}
	writeLines(out, margin, p.height-margin+4-float64(len(p.notes))*leading/2, p.notes, pen{size: smallText, colour: softInk})
}

// summary says in a sentence what kind of plot a scene is.
func (s *scene) summary() string {
	if len(s.kinds) == 0 {
		return s.excuse()
	}
	text := strings.Join(s.kinds, " and ")
	text = strings.ToUpper(text[:1]) + text[1:]
	if s.x.Label != "" {
		text += "; across: " + s.x.Label
	}
	if s.y.Label != "" {
		text += "; up: " + s.y.Label
	}
	return text + "."
}

func (p *page) alt() string {
	if p.figure.Alt != "" {
		return p.figure.Alt
	}
	text := p.scenes[0].summary()
	if p.isGrid() {
		text = fmt.Sprintf("%d panels.", len(p.scenes))
	}
	if p.figure.Title != "" {
		text = strings.TrimRight(p.figure.Title, ".") + ". " + text
	}
	if len(p.keys) > 0 {
		names := make([]string, len(p.keys))
		for i, k := range p.keys {
			names[i] = k.name
		}
		text += " Series: " + strings.Join(names, ", ") + "."
	}
	return text
}

func (p *page) plainText() string {
	lines := []string{"Figure: " + oneLine(p.alt())}
	most := max(3, maxTwinLines/len(p.scenes))
	for _, s := range p.scenes {
		if p.isGrid() && len(s.panel.Marks) > 0 {
			lines = append(lines, oneLine(strings.TrimSpace(s.panel.Title+" ("+strings.TrimSuffix(s.summary(), ".")+")")))
		}
		for _, line := range s.twin[:min(most, len(s.twin))] {
			lines = append(lines, "  "+line)
		}
		if len(s.twin) > most {
			lines = append(lines, fmt.Sprintf("  … and %d more", len(s.twin)-most))
		}
	}
	for _, remark := range p.remarks {
		lines = append(lines, oneLine(remark))
	}
	return strings.Join(lines, "\n")
}
