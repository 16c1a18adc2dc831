package regress

import (
	"fmt"
	"strings"

	"edmlab/pkg/frame"
)

// Named is a model under the heading of its column in SideBySide.
type Named struct {
	Name  string
	Model *Estimates
}

// SideBySide sets models in one table as journals print them: a row for each
// term with "estimate (standard error)" and stars, then the measures of fit.
func SideBySide(title string, models ...Named) *frame.Frame {
	var labels []string
	var counts []float64
	cells, rows := make([]map[int]string, len(models)), map[[2]string]int{}
	put := func(model int, section, label, text string, count int) {
		row, known := rows[[2]string{section, label}]
		if !known {
			row, labels, counts = len(labels), append(labels, label), append(counts, float64(count))
			rows[[2]string{section, label}] = row
		}
		cells[model][row], counts[row] = text, min(counts[row], float64(count))
	}
	var remarks []string
	remarked := map[string][]string{} // the models that each remark is about
	remark := func(text, model string) {
		if remarked[text] == nil {
			remarks = append(remarks, text)
		}
		remarked[text] = append(remarked[text], model)
	}
	for i, named := range models {
		cells[i] = map[int]string{}
		support := named.Model.support()
		for j, c := range named.Model.Coefficients() {
			put(i, "term", c.Term, fmt.Sprintf("%s%s (%s)", rounded(c.Estimate), stars(c.P), rounded(c.SE)), support[j])
		}
		for _, term := range named.Model.Aliased {
			put(i, "term", term, "not estimable", named.Model.N)
		}
		for _, note := range named.Model.Notes {
			remark(note, named.Name)
		}
		if strings.Contains(named.Model.Errors, ", ") {
			remark("Errors are "+named.Model.Errors+".", named.Name)
		}
	}
	for i, named := range models {
		put(i, "fit", "rows", fmt.Sprint(named.Model.N), named.Model.N)
		kind, _, _ := strings.Cut(named.Model.Errors, ", ")
		put(i, "fit", "standard errors", kind, named.Model.N)
		for _, m := range named.Model.Measures {
			put(i, "fit", m.Name, rounded(m.Value), named.Model.N)
		}
	}
	columns := []*frame.Column{frame.Texts("term", labels)}
	for i, named := range models {
		texts := make([]string, len(labels))
		for row := range texts {
			texts[row] = cells[i][row]
		}
		columns = append(columns, frame.Texts(named.Name, texts))
	}
	notes := []string{"Standard errors are in brackets. * p < 0.05, ** p < 0.01, *** p < 0.001."}
	for _, text := range remarks {
		if about := remarked[text]; len(about) < len(models) {
			text = strings.Join(about, ", ") + ": " + text
		}
		notes = append(notes, text)
	}
	return frame.Table(title, columns...).Noted(notes...).Behind(counts)
}

func stars(p float64) (marks string) {
	for _, level := range []float64{0.05, 0.01, 0.001} {
		if p < level {
			marks += "*"
		}
	}
	return marks
}
