package advice

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// Brief is one audience's advice, cut to fit a printed page.
type Brief struct {
	For    Audience
	Source string // names the data, since the page may travel alone
	report *Report
}

// briefItems fit on an A4 or Letter page with their figure.
const briefItems = 6

// Brief returns the page for an audience.
func (r *Report) Brief(audience Audience, source string) Brief { return Brief{audience, source, r} }

// Display returns the brief as HTML that starts a new page in print, and as
// plain text.
func (b Brief) Display(minGroup int) (map[string]string, error) {
	items := slices.DeleteFunc(b.report.For(b.For), func(item Item) bool { return item.People < minGroup })
	small := strings.TrimSpace(b.report.caution() + " " + b.report.repeated)
	if len(items) > briefItems {
		small = fmt.Sprintf("The full table of advice has %d more. %s", len(items)-briefItems, small)
		items = items[:briefItems]
	}
	title, opening := "Brief for "+string(b.For), fmt.Sprintf("From the records of %d pupils (%s). %s", b.report.pupils, b.Source, b.report.rule)
	if b.report.pupils < minGroup {
		opening = "There are too few pupils to report on."
	} else if len(items) == 0 {
		opening += " Nothing in them stands out clearly enough to give " + string(b.For) + " any advice."
	}
	var page strings.Builder
	lines := []string{title, opening}
	fmt.Fprintf(&page, `<section class="edmlab-brief tex2jax_ignore mathjax_ignore" style="break-before:page;break-inside:avoid;max-width:46em"><h3>%s</h3><p>%s</p><ol>`,
		html.EscapeString(title), html.EscapeString(opening))
	var gaps []Gap
	for i, item := range items {
		evidence := fmt.Sprintf("%s Figure: %s.", item.Evidence, item.Figure)
		fmt.Fprintf(&page, `<li style="margin-bottom:.5em"><strong>%s</strong><br>%s</li>`, html.EscapeString(item.Advice), html.EscapeString(evidence))
		lines = append(lines, fmt.Sprintf("%d. %s %s", i+1, item.Advice, evidence))
		if item.Gap != nil && !slices.Contains(gaps, *item.Gap) {
			gaps = append(gaps, *item.Gap)
		}
	}
	page.WriteString("</ol>")
	if len(gaps) > 0 {
		shown, err := b.report.gapsPlot(gaps).Display(minGroup)
		if err != nil {
			return nil, err
		}
		page.WriteString(shown["image/svg+xml"])
	}
	fmt.Fprintf(&page, "<p><small>%s</small></p></section>", html.EscapeString(small))
	return map[string]string{"text/html": page.String(), "text/plain": strings.Join(append(lines, small), "\n")}, nil
}
