package advice

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/chart"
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

// byAdvice gathers the items that give the same advice. When they do not all
// fit, each piece of advice keeps its first reason before any has a second.
func byAdvice(items []Item) (groups [][]Item) {
	var all [][]Item
	for _, item := range items {
		if i := slices.IndexFunc(all, func(group []Item) bool { return group[0].Advice == item.Advice }); i >= 0 {
			all[i] = append(all[i], item)
		} else {
			all = append(all, []Item{item})
		}
	}
	groups = make([][]Item, min(len(all), briefItems))
	for reason, room := 0, briefItems; reason < briefItems; reason++ {
		for i := range groups {
			if reason < len(all[i]) && room > 0 {
				groups[i], room = append(groups[i], all[i][reason]), room-1
			}
		}
	}
	return groups
}

// ratesPlot sets each group's fail rate beside the rest's, which is easier to
// read than their difference.
func ratesPlot(gaps []Gap) *chart.Figure {
	bars := chart.Bars{Horizontal: true, ShowValues: true, Series: []chart.Series{
		{Name: "These pupils", Colour: chart.Orange}, {Name: "The others", Colour: chart.Grey.Tint(0.5)}}}
	for _, g := range gaps { // rounded as fmt rounds the evidence
		bars.Labels = append(bars.Labels, g.Group)
		bars.Series[0].Values = append(bars.Series[0].Values, math.RoundToEven(100*g.Rate)/100)
		bars.Series[1].Values = append(bars.Series[1].Values, math.RoundToEven(100*g.OtherRate)/100)
	}
	figure := chart.New("How many fail", "", "", bars)
	figure.X, figure.Height = chart.Axis{Percent: true, Max: 1}, 56+32*float64(len(gaps))
	return figure
}

// Display returns the brief as HTML that starts a new page in print, and as
// plain text.
func (b Brief) Display(minGroup int) (map[string]string, error) {
	items := slices.DeleteFunc(b.report.For(b.For), func(item Item) bool { return item.People < minGroup })
	small := strings.TrimSpace(b.report.caution() + " " + b.report.repeated)
	if len(items) > briefItems {
		small = fmt.Sprintf("The full table of advice has %d more. %s", len(items)-briefItems, small)
	}
	title, opening := "Brief for "+string(b.For), fmt.Sprintf("From the records of %d pupils. %s", b.report.pupils, b.report.rule)
	switch {
	case b.report.pupils < minGroup:
		opening = "There are too few pupils to report on."
	case len(items) == 0:
		opening += " Nothing in the records stands out clearly enough to give " + string(b.For) + " any advice."
	default:
		opening += " These are things to try, each with what suggests it."
	}
	var page strings.Builder
	lines := []string{title, opening}
	fmt.Fprintf(&page, `<section class="edmlab-brief tex2jax_ignore mathjax_ignore" style="break-before:page;break-inside:avoid;font-size:.9em;line-height:1.35"><h3>%s</h3><p>%s</p><ol>`,
		html.EscapeString(title), html.EscapeString(opening))
	var gaps []Gap
	for _, reasons := range byAdvice(items) {
		fmt.Fprintf(&page, `<li style="margin-bottom:.6em"><strong>%s</strong>`, html.EscapeString(reasons[0].Advice))
		lines = append(lines, "- "+reasons[0].Advice)
		for _, reason := range reasons {
			evidence := reason.Evidence
			if reason.Gap == nil {
				evidence += " See the figure “" + reason.Figure + "” in the report."
			} else if !slices.Contains(gaps, *reason.Gap) {
				gaps = append(gaps, *reason.Gap)
			}
			fmt.Fprintf(&page, `<div style="margin-top:.2em">%s</div>`, html.EscapeString(evidence))
			lines = append(lines, "  "+evidence)
		}
		page.WriteString("</li>")
	}
	page.WriteString("</ol>")
	if len(gaps) > 0 {
		figure, err := ratesPlot(gaps).SVG() // the items with small groups are gone
		if err != nil {
			return nil, err
		}
		page.WriteString(figure)
	}
	fmt.Fprintf(&page, "<p><small>%s</small></p></section>", html.EscapeString(small))
	return map[string]string{"text/html": page.String(), "text/plain": strings.Join(append(lines, small), "\n")}, nil
}
