package dashboard

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"strings"
)

var (
	//go:embed explorer.css
	style string
	//go:embed explorer.js
	script string
)

// controlAttributes keep a reloaded page from restoring a control without its view,
// and JupyterLab from taking the arrow keys, for which it looks at the control itself.
const controlAttributes = `autocomplete="off" data-lm-suppress-shortcuts`

// pageData is what the script reads. A view is a list of places in Pieces, so
// that HTML which several views share is stored once.
type pageData struct {
	Options [][]string `json:"options"`
	Pieces  []string   `json:"pieces"`
	Views   [][]int    `json:"views"`
}

// Display returns the explorer as HTML, and its first view as plain text.
func (e *Explorer) Display(minGroup int) (map[string]string, error) {
	views := make([]View, len(e.views))
	for i, view := range e.views {
		views[i] = view.shareable(minGroup)
	}
	data, places, axis := pageData{Views: make([][]int, len(views))}, map[string]int{}, scaleOf(views)
	for i, view := range views {
		pieces, err := view.pieces(axis, minGroup)
		if err != nil {
			return nil, err
		}
		for _, piece := range pieces {
			if _, known := places[piece]; !known {
				places[piece], data.Pieces = len(data.Pieces), append(data.Pieces, piece)
			}
			data.Views[i] = append(data.Views[i], places[piece])
		}
	}

	var page strings.Builder
	// The classes stop Jupyter from typesetting text between dollar signs.
	fmt.Fprintf(&page, `<div class="edmlab-explorer tex2jax_ignore mathjax_ignore" role="group" aria-label="%s">`+
		`<style>%s</style><p class="title">%[1]s</p><div class="controls">`, html.EscapeString(e.title), style)
	for _, c := range e.controls {
		data.Options = append(data.Options, c.escapedOptions())
		page.WriteString(c.html())
	}
	page.WriteString(`</div><p class="untrusted">The controls work once this notebook is run or trusted.</p><div class="view" aria-live="polite">`)
	for _, place := range data.Views[e.firstSetting()] {
		page.WriteString(data.Pieces[place])
	}
	page.WriteString(`</div><script type="application/json">`)
	encoder := json.NewEncoder(&page)
	encoder.SetEscapeHTML(false) // every text in data is escaped already, so none can end the script
	if err := encoder.Encode(data); err != nil {
		return nil, err
	}
	fmt.Fprintf(&page, "</script><script>%s</script></div>", script)
	return map[string]string{"text/html": page.String(), "text/plain": e.text(views[e.firstSetting()])}, nil
}

func (c Control) escapedOptions() []string {
	options := make([]string, len(c.Options))
	for i, option := range c.Options {
		options[i] = html.EscapeString(option)
	}
	return options
}

func (c Control) html() string {
	label, options := html.EscapeString(c.Label), c.escapedOptions()
	if c.Slider {
		return fmt.Sprintf(`<label><span>%s <b aria-hidden="true">%s</b></span>`+
			`<input type="range" min="0" max="%d" value="%d" aria-valuetext="%[2]s" `+controlAttributes+`></label>`,
			label, options[c.Start], len(options)-1, c.Start)
	}
	var menu strings.Builder
	for i, option := range options {
		selected := ""
		if i == c.Start {
			selected = " selected"
		}
		fmt.Fprintf(&menu, `<option value="%d"%s>%s</option>`, i, selected, option)
	}
	return fmt.Sprintf(`<label><span>%s</span><select `+controlAttributes+`>%s</select></label>`, label, menu.String())
}

func (v View) pieces(axis scale, minGroup int) ([]string, error) {
	pieces := []string{`<p class="headline">` + html.EscapeString(v.Headline) + "</p>"}
	for _, bar := range v.Bars {
		pieces = append(pieces, "<div class=bar><span>"+html.EscapeString(bar.Label)+"</span> ", bar.html(axis))
	}
	if v.Figure != nil {
		shown, err := v.Figure.Display(minGroup)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, fmt.Sprintf(`<img alt="%s" src="data:image/svg+xml;base64,%s">`,
			html.EscapeString(shown["text/plain"]), base64.StdEncoding.EncodeToString([]byte(shown["image/svg+xml"]))))
	}
	return append(pieces, `<p class="note">`+html.EscapeString(v.Note)+"</p>"), nil
}

// html is the end of a bar's row: its text, and a track with the bar and marks.
func (b Bar) html(axis scale) string {
	var track strings.Builder
	if finite(b.Value) {
		from, to := axis.percent(min(0, b.Value)), axis.percent(max(0, b.Value))
		fmt.Fprintf(&track, "<i style=left:%.1f%%;width:%.1f%%></i>", from, to-from)
	}
	for _, mark := range b.Marks {
		if finite(mark) {
			fmt.Fprintf(&track, "<u style=left:%.1f%%></u>", axis.percent(mark))
		}
	}
	return "<b>" + html.EscapeString(b.Text) + "</b><div>" + track.String() + "</div></div>"
}

func (e *Explorer) text(first View) string {
	lines := []string{e.title}
	for _, c := range e.controls {
		lines = append(lines, c.Label+": "+c.Options[c.Start])
	}
	lines = append(lines, first.Headline)
	for _, bar := range first.Bars {
		lines = append(lines, "  "+bar.Label+": "+bar.Text)
	}
	return strings.TrimSpace(strings.Join(append(lines, first.Note), "\n"))
}

type scale struct{ low, high float64 }

func scaleOf(views []View) (s scale) {
	for _, view := range views {
		for _, bar := range view.Bars {
			for _, v := range append([]float64{bar.Value}, bar.Marks...) {
				if finite(v) {
					s.low, s.high = min(s.low, v), max(s.high, v)
				}
			}
		}
	}
	return s
}

func (s scale) percent(v float64) float64 {
	if s.high == s.low {
		return 0
	}
	return 100 * (v - s.low) / (s.high - s.low)
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
