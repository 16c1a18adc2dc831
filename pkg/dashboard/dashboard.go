// Package dashboard makes an explorer: sliders and menus that move a result at
// once, in one piece of HTML that needs no server and no network.
//
// Go works out a [View] for every setting of the controls, and the page only
// swaps one for another. It therefore holds aggregates, and neither a model nor
// a row. The controls are the browser's own, so they work by keyboard, by touch
// and with a screen reader.
//
// Displayed with a minimum group size, whatever stands for fewer people is left
// out of the page's source, not merely out of sight.
package dashboard

import (
	"errors"
	"fmt"

	"edmlab/internal/parallel"
	"edmlab/pkg/chart"
)

// MostViews limits the product of the numbers of options, and so the page's size.
const MostViews = 2000

// A Control is a menu or a slider over a few options.
type Control struct {
	Label   string
	Options []string
	Slider  bool // for options in an order; otherwise a menu
	Start   int  // the option chosen at first
}

// A View is what one setting of the controls shows. All of it is plain text.
type View struct {
	Headline string // the result in a sentence
	Bars     []Bar
	Figure   *chart.Figure // optional; it adds about 10 kB to the page
	Note     string
	People   int // behind the whole view; 0 means that it is not about people
}

// A Bar is one row of a view. The bars of every view share one scale, which
// includes zero, so that they are seen to move.
type Bar struct {
	Label  string
	Value  float64   // NaN draws nothing
	Text   string    // the value as it should be read, such as "31.2%"
	Marks  []float64 // ticks across the bar, such as the value before a change
	People int       // behind the bar; 0 means that it is not about people
}

// Explorer holds the views of every setting of some controls.
type Explorer struct {
	title    string
	controls []Control
	views    []View // the last control varies fastest
}

// New calls view, concurrently, for every setting of the controls. chosen holds
// the index of each control's option.
func New(title string, controls []Control, view func(chosen []int) (View, error)) (*Explorer, error) {
	if len(controls) == 0 {
		return nil, errors.New("an explorer needs at least one control")
	}
	settings := 1
	for _, c := range controls {
		if c.Start < 0 || c.Start >= len(c.Options) {
			return nil, fmt.Errorf("control %q has %d options, and cannot start at option %d", c.Label, len(c.Options), c.Start)
		}
		if settings *= len(c.Options); settings > MostViews {
			return nil, fmt.Errorf("the controls have more than %d settings: use fewer controls or fewer options", MostViews)
		}
	}
	e := &Explorer{title: title, controls: controls, views: make([]View, settings)}
	err := parallel.Try(settings, func(setting int) (err error) {
		chosen := make([]int, len(controls))
		for c, rest := len(controls)-1, setting; c >= 0; c-- {
			chosen[c], rest = rest%len(controls[c].Options), rest/len(controls[c].Options)
		}
		e.views[setting], err = view(chosen)
		return err
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Explorer) firstSetting() (setting int) {
	for _, c := range e.controls {
		setting = setting*len(c.Options) + c.Start
	}
	return setting
}

// shareable returns v without whatever stands for fewer people than minGroup.
func (v View) shareable(minGroup int) View {
	few := func(people int) bool { return people > 0 && people < minGroup }
	if few(v.People) {
		return View{Headline: fmt.Sprintf("Hidden, because it stands for fewer than %d people.", minGroup)}
	}
	all := v.Bars
	v.Bars = nil
	for _, bar := range all {
		if !few(bar.People) {
			v.Bars = append(v.Bars, bar)
		}
	}
	if len(v.Bars) < len(all) {
		v.Note += fmt.Sprintf(" Rows that stand for fewer than %d people are hidden.", minGroup)
	}
	return v
}
