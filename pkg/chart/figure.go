// Package chart draws figures. A [Figure] is plain data: a title, two axes and
// a list of marks over plain slices, which it keeps and never changes.
//
//	chart.New("Marks by term", "Term", "Mean mark",
//		chart.Line{Name: "Day", X: terms, Y: day},
//		chart.HLine{Y: 10, Label: "Pass"})
//
// NaN is a missing value and leaves a gap. A figure that cannot be drawn
// returns its error from [Figure.Display]. The same figure always gives the
// same SVG, on a white card that reads on light and dark pages.
//
// # Small groups
//
// Marks can carry the number of people behind them, in fields named Count or
// Counts. Display with a minimum group size leaves out whatever stands for
// fewer people, and says so under the figure. [Points], [Histogram] and
// [Boxes] take each value to be one person.
//
// # gonum/plot
//
// The package uses gonum/plot's paths, font metrics and colour maps, and
// [Figure.Draw] paints on any of its canvases (PDF, PNG, EPS). It does not
// import the root package, whose twelve fonts and six file formats would be
// linked again for every notebook cell.
package chart

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Mark is one thing drawn in a figure: [Line], [Points], [Bars],
// [Intervals], [Histogram], [Boxes], [Heat], [HLine], [VLine], [Diagonal],
// [Text], [Arrow], [AxisTable], [Tiles] or [Graph].
type Mark interface {
	addTo(s *scene) error
}

// Figure is one plot, or a grid of them.
type Figure struct {
	Title string
	X, Y  Axis   // X is always the horizontal one
	Marks []Mark // drawn in order
	Note  string // small print under the figure
	Alt   string // for screen readers; empty means a summary of the marks

	// Width and Height are in pixels, for one plot with its axes. Zero fits
	// the content.
	Width, Height float64

	Panels       []*Figure // small multiples, drawn instead of Marks
	Columns      int       // panels in a row; 0 means up to three
	SameX, SameY bool      // give every panel the same numeric range

	Err error // why there is no figure
}

// Axis holds an axis's settings; the zero value fits the data.
type Axis struct {
	Label    string
	Min, Max float64   // a fixed range, when Min < Max
	Zero     bool      // include zero
	Log      bool      // values that are not positive count as missing
	Percent  bool      // write 0.25 as 25%
	Ticks    []float64 // nil means round numbers
}

// New returns a figure of the marks, with labelled axes.
func New(title, xLabel, yLabel string, marks ...Mark) *Figure {
	return &Figure{Title: title, X: Axis{Label: xLabel}, Y: Axis{Label: yLabel}, Marks: marks}
}

// Grid returns small multiples. They share one legend, and a series name keeps
// its colour from panel to panel. A nil panel leaves its place empty.
func Grid(title string, columns int, panels ...*Figure) *Figure {
	return &Figure{Title: title, Columns: columns, Panels: panels}
}

// Failed returns a figure whose Display reports err.
func Failed(err error) *Figure { return &Figure{Err: err} }

// With returns a copy of f with more marks on top.
func (f *Figure) With(marks ...Mark) *Figure {
	g := *f
	g.Marks = slices.Concat(f.Marks, marks)
	return &g
}

// Titled returns a copy of f with another title.
func (f *Figure) Titled(title string) *Figure {
	g := *f
	g.Title = title
	return &g
}

// Noted returns a copy of f with a sentence added to its small print.
func (f *Figure) Noted(note string) *Figure {
	g := *f
	g.Note = strings.TrimSpace(f.Note + " " + note)
	return &g
}

// Display returns the figure as "image/svg+xml" and "text/plain". With
// minGroup above zero, neither shows a single person or a smaller group.
func (f *Figure) Display(minGroup int) (map[string]string, error) {
	p, err := f.compose(minGroup)
	if err != nil {
		return nil, err
	}
	out := newSVG(p.width, p.height, p.alt())
	p.draw(out)
	return map[string]string{"image/svg+xml": out.finish(), "text/plain": p.plainText()}, nil
}

// SVG returns the figure as an SVG document, with nothing hidden.
func (f *Figure) SVG() (string, error) {
	shown, err := f.Display(0)
	return shown["image/svg+xml"], err
}

const maxPanels = 144

// compose turns the marks into scenes and places them on a page.
func (f *Figure) compose(minGroup int) (*page, error) {
	if f == nil {
		return nil, errors.New("chart: there is no figure")
	}
	if f.Err != nil {
		return nil, f.Err
	}
	if len(f.Panels) > maxPanels {
		return nil, fmt.Errorf("chart %q: %d panels are too many to read; draw at most %d", f.Title, len(f.Panels), maxPanels)
	}
	p := &page{figure: f, minGroup: minGroup, colours: map[string]int{}}
	panels := f.Panels
	if len(panels) == 0 {
		panels = []*Figure{f}
	}
	for _, panel := range panels {
		if panel == nil {
			panel = &Figure{}
		}
		s, err := newScene(p, panel, len(panels))
		if err != nil {
			return nil, fmt.Errorf("chart %q: %w", f.Title, err)
		}
		p.scenes = append(p.scenes, s)
	}
	p.arrange()
	return p, nil
}
