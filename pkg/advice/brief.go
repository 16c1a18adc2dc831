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
	report *Report
}

// briefItems fit on an A4 or Letter page with their figure.
const briefItems = 6

// Brief returns the page for an audience.
func (r *Report) Brief(audience Audience) Brief { return Brief{audience, r} }

func (item Item) sameAdvice(other Item) bool { return item.Advice == other.Advice }

// Display returns the brief as HTML that starts a new page in print, and as
// plain text.
func (b Brief) Display(minGroup int) (map[string]string, error) {
	items := slices.DeleteFunc(b.report.For(b.For), func(item Item) bool { return item.People < minGroup })
	small := strings.TrimSpace(b.report.caution() + " " + b.report.repeated)
	if len(items) > briefItems {
		small = fmt.Sprintf("The full table of advice has %d more. %s", len(items)-briefItems, small)
		items = items[:briefItems]
	}
	title, opening := "Brief for "+string(b.For), fmt.Sprintf("From the records of %d pupils. %s", b.report.pupils, b.report.rule)
	if b.report.pupils < minGroup {
		opening = "There are too few pupils to report on."
	} else if len(items) == 0 {
		opening += " Nothing in them stands out clearly enough to give " + string(b.For) + " any advice."
	}
	var page strings.Builder
	lines := []string{title, opening}
	fmt.Fprintf(&page, `<section class="edmlab-brief tex2jax_ignore mathjax_ignore" style="break-before:page;break-inside:avoid;font-size:.9em;line-height:1.35"><h3>%s</h3><p>%s</p><ol>`,
		html.EscapeString(title), html.EscapeString(opening))
	var gaps []Gap
	for i, item := range items {
		if slices.ContainsFunc(items[:i], item.sameAdvice) {
			continue
		}
		fmt.Fprintf(&page, `<li style="margin-bottom:.6em"><strong>%s</strong>`, html.EscapeString(item.Advice))
		lines = append(lines, "- "+item.Advice)
		for _, reason := range items[i:] {
			if !reason.sameAdvice(item) {
				continue
			}
			evidence := fmt.Sprintf("%s See the figure “%s” in the report.", reason.Evidence, reason.Figure)
			if reason.Gap != nil {
				evidence = reason.Evidence + " See the figure below."
				if !slices.Contains(gaps, *reason.Gap) {
					gaps = append(gaps, *reason.Gap)
				}
			}
			fmt.Fprintf(&page, `<div style="margin-top:.2em">%s</div>`, html.EscapeString(evidence))
			lines = append(lines, "  "+evidence)
		}
		page.WriteString("</li>")
	}
	page.WriteString("</ol>")
	if len(gaps) > 0 {
		figure := b.report.gapsPlot(gaps)
		figure.Height = 60 + 22*float64(len(gaps))
		shown, err := figure.Display(minGroup)
		if err != nil {
			return nil, err
		}
		page.WriteString(shown["image/svg+xml"])
	}
	fmt.Fprintf(&page, "<p><small>%s</small></p></section>", html.EscapeString(small))
	return map[string]string{"text/html": page.String(), "text/plain": strings.Join(append(lines, small), "\n")}, nil
}
