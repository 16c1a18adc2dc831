package claims

import (
	"fmt"
	"html"
	"strings"
)

// longTable is the most rows that are shown without being asked for.
const longTable = 8

// Text returns one line for each result.
func (rs Results) Text() string {
	lines := make([]string, len(rs))
	for i, r := range rs {
		lines[i] = fmt.Sprintf("%s: %s; printed %s", r.Verdict, r.Text, r.Printed)
		if r.Verdict != NeedsData {
			lines[i] += ", computed " + r.Rounded()
		}
	}
	return strings.Join(lines, "\n")
}

// HTML returns the results as a table, which is folded away behind its counts
// when long, followed by the causes of any errata.
func (rs Results) HTML() string {
	var out strings.Builder
	out.WriteString(`<div class="edmlab-claims">`)
	if len(rs) > longTable {
		fmt.Fprintf(&out, "<details><summary>%d claims: %s</summary>%s</details>", len(rs), rs.Summary(), rs.Table())
	} else {
		out.WriteString(rs.Table())
	}
	for _, group := range rs.Errata() {
		if group.Results[0].Cause != "" {
			fmt.Fprintf(&out, `<p class="cause"><b>%s.</b> %s</p>`, Count{Erratum, len(group.Results)}, html.EscapeString(group.Heading))
		}
	}
	return out.String() + "</div>"
}

// Table returns the results as an HTML table. A cell's output has no style
// sheet, so the little styling that it needs is inline.
func (rs Results) Table() string {
	const left = `style="text-align:left"`
	tints := map[Verdict]string{Reproduced: "#009e7333", Rounding: "#56b4e933", Erratum: "#e69f0044", NeedsData: "#88888833"}
	var out strings.Builder
	out.WriteString(`<table class="claims"><thead><tr><th ` + left + `>Claim</th><th ` + left + `>Where</th><th>Printed</th><th>Computed</th><th ` + left + `>Verdict</th></tr></thead><tbody>`)
	for i, r := range rs {
		claim := html.EscapeString(r.Text)
		if r.Explanation != "" && (i == 0 || r.Explanation != rs[i-1].Explanation) {
			claim += "<br><small>" + html.EscapeString(r.Explanation) + "</small>"
		}
		fmt.Fprintf(&out, "\n"+`<tr><td %s>%s</td><td %[1]s>%[3]s</td><td>%s</td><td>%s</td><td %[1]s><span style="background:%[6]s;padding:.1em .5em;border-radius:.6em;white-space:nowrap">%s</span></td></tr>`,
			left, claim, html.EscapeString(r.Where), breakable(r.Printed), breakable(r.Rounded()), tints[r.Verdict], html.EscapeString(string(r.Verdict)))
	}
	return out.String() + "</tbody></table>"
}

// breakable escapes a value, and lets a list wrap after its semicolons.
func breakable(value string) string {
	items := strings.Split(value, ";")
	for i, item := range items {
		items[i] = html.EscapeString(item)
	}
	return strings.Join(items, ";<wbr>")
}
