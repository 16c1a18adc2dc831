package frame

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"edmlab/pkg/internal/slice"
)

// How much of a frame is shown.
const (
	shownRecords   = 10
	shownResults   = 80
	shownColumns   = 40
	unwrappedBytes = 80
	shownRunes     = 300
)

// Display returns the frame as a bounded HTML table and its plain-text twin, by
// MIME type. With minGroup above zero it is fit to be forwarded: records are
// replaced by a list of their columns, and rows of results that stand for fewer
// people than minGroup are hidden.
func (d *Frame) Display(minGroup int) (map[string]string, error) {
	if minGroup > 0 {
		d = d.Shareable(minGroup)
	}
	d = d.bounded()
	cells := make([][]string, len(d.columns))
	for j, c := range d.columns {
		cells[j] = c.Pretty()
		for i, cell := range cells[j] {
			if utf8.RuneCountInString(cell) > shownRunes {
				cells[j][i] = string([]rune(cell)[:shownRunes]) + "…"
			}
		}
	}
	return map[string]string{"text/html": d.html(cells), "text/plain": d.text(cells)}, nil
}

// String returns the plain text of [Frame.Display].
func (d *Frame) String() string {
	shown, _ := d.Display(0)
	return shown["text/plain"]
}

// SmallestGroup is the fewest people that a note, a rule or an estimate may describe.
// The library holds to it where it writes text that no Display could hide later.
const SmallestGroup = 5

// Shareable returns what [Frame.Display] shows of d for a minGroup above zero.
func (d *Frame) Shareable(minGroup int) *Frame {
	if !d.summary {
		outline := Rows("column", "kind", "missing")
		for _, c := range d.columns {
			outline.Add(c.name, c.kind, c.MissingCount())
		}
		return outline.Table(d.title).Noted(d.notes...).Noted(fmt.Sprintf("%d rows, not shown because they may be students' records.", d.rows))
	}
	if d.people == nil {
		return d
	}
	rows := slices.DeleteFunc(slice.UpTo(d.rows), func(i int) bool {
		return d.people.floats[i] > 0 && d.people.floats[i] < float64(minGroup)
	})
	if len(rows) == d.rows {
		return d
	}
	return d.Take(rows).Noted(fmt.Sprintf("Hidden for standing for fewer than %d people: %d of %d rows.", minGroup, d.rows-len(rows), d.rows))
}

// Showing returns a table of results of which [Frame.Display] shows only the
// first rows. Saved files still hold them all.
func (d *Frame) Showing(rows int) *Frame {
	out := *d
	out.shown = max(rows, 0)
	return &out
}

func (d *Frame) bounded() *Frame {
	limit := cmp.Or(d.shown, shownResults)
	if !d.summary && d.rows > 3*shownRecords {
		limit = shownRecords
	} else if d.shown == 0 && d.rows > shownResults {
		limit = 2 * shownRecords // a list too long to show whole is for the saved file
	}
	out := d.Head(limit)
	if d.rows > limit {
		out = out.Noted(fmt.Sprintf("The first %d of %d rows.", limit, d.rows))
	}
	if len(d.columns) > shownColumns {
		out = out.Noted(fmt.Sprintf("The first %d of %d columns.", shownColumns, len(d.columns)))
		out.columns = out.columns[:shownColumns]
	}
	return out
}

func (d *Frame) html(cells [][]string) string {
	var page strings.Builder
	row := func(tag string, text func(j int) string) {
		page.WriteString("<tr>")
		for j, c := range d.columns {
			align := ` style="text-align:left"`
			if c.kind == Number {
				align = ` align="right"`
			}
			fmt.Fprintf(&page, "<%s%s>%s</%[1]s>", tag, align, html.EscapeString(text(j)))
		}
		page.WriteString("</tr>\n")
	}
	// The two "ignore" classes stop Jupyter from typesetting text between dollar signs.
	page.WriteString(`<div class="edmlab-table tex2jax_ignore mathjax_ignore" style="overflow-x:auto">`)
	// Records scroll sideways, and a long cell out of sight would make every row tall.
	long := func(cell string) bool { return len(cell) > unwrappedBytes }
	if d.summary || slices.ContainsFunc(slices.Concat(cells...), long) {
		page.WriteString("<table>")
	} else {
		page.WriteString(`<table style="white-space:nowrap">`)
	}
	if d.title != "" {
		fmt.Fprintf(&page, `<caption style="caption-side:top;text-align:left;font-weight:bold">%s</caption>`, html.EscapeString(d.title))
	}
	page.WriteString("<thead>")
	row("th", func(j int) string { return d.columns[j].name })
	page.WriteString("</thead><tbody>")
	for i := range d.rows {
		row("td", func(j int) string { return cells[j][i] })
	}
	page.WriteString("</tbody></table>")
	for _, note := range d.notes {
		fmt.Fprintf(&page, `<div class="edmlab-note"><small>%s</small></div>`, html.EscapeString(note))
	}
	page.WriteString("</div>")
	return page.String()
}

func (d *Frame) text(cells [][]string) string {
	lines := make([]string, d.rows+1)
	for j, c := range d.columns {
		texts := append([]string{c.name}, cells[j]...)
		width := 0
		for i, text := range texts {
			texts[i] = strings.Join(strings.Fields(text), " ")
			width = max(width, utf8.RuneCountInString(texts[i]))
		}
		if c.kind != Number {
			width = -width
		}
		for i, text := range texts {
			lines[i] += fmt.Sprintf("%*s  ", width, text)
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	if d.title != "" {
		lines = slices.Insert(lines, 0, d.title)
	}
	return strings.Join(append(lines, d.notes...), "\n")
}
