package study

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"edmlab/data/claims"
	"edmlab/data/papers"
	"edmlab/internal/outdir"
	"edmlab/internal/record"
	"edmlab/internal/report"
)

// latest keeps, in the place of the first, the last of the entries that name one
// thing: a notebook may publish twice, and an initialiser may run again.
func latest(entries []record.Entry) []record.Entry {
	var kept []record.Entry
	places := map[[2]string]int{}
	for _, entry := range entries {
		key := [2]string{string(entry.Kind), cmp.Or(entry.Name, entry.Text)}
		if entry.Kind == record.Confidential {
			key[0] = string(record.Table) // both are written to tables/<name>.csv
		}
		if i, ok := places[key]; ok {
			kept[i] = entry
		} else {
			places[key], kept = len(kept), append(kept, entry)
		}
	}
	return kept
}

// collect turns what the cells published into files and a summary.
func (r *Result) collect(entries []record.Entry) error {
	s := &r.Summary
	*s = report.Summary{Version: report.SummaryVersion, Name: r.job.Name, Title: cmp.Or(r.Notebook.Title(), r.job.Name), Order: r.job.path}
	s.Paper, _ = papers.Describe(r.job.Name)
	s.Links = []report.Link{{Text: "Tables for Excel", Path: workbookFile}, {Text: "Notebook", Path: notebookFile}}
	var tables, figures []record.Entry
	cover := ""
	for _, entry := range entries {
		if entry.Source != "" && !slices.Contains(s.Sources, entry.Source) {
			s.Sources = append(s.Sources, entry.Source)
		}
		s.Private = s.Private || entry.MinGroup > 0
		switch entry.Kind {
		case record.Table, record.Confidential:
			tables = append(tables, entry)
		case record.Figure:
			figures = append(figures, entry)
			r.add("figures/"+entry.Name+".svg", []byte(credited(entry.Text, entry.Source)))
		case record.Page:
			page, err := report.Page(entry.Name, entry.Text, entry.Source)
			if err != nil {
				return err
			}
			name := entry.Name + ".html"
			if name == ReportFile {
				return errors.New(`the name "report" is taken by the notebook's own report: publish the page under another`)
			}
			r.add(name, page)
			s.Links = append(s.Links, report.Link{Text: name, Path: name})
		case record.File:
			r.files["files/"+entry.Name] = outdir.File{Content: entry.Value, Private: true}
		case record.Cover:
			cover = entry.Name
		case record.Claim:
			var claim claims.Result
			if err := json.Unmarshal(entry.Value, &claim); err != nil {
				return err
			}
			s.Claims = append(s.Claims, claim)
		case record.Finding:
			s.Findings = append(s.Findings, entry.Text)
		case record.Banner:
			s.Banners = append(s.Banners, entry.Text)
		}
	}
	if len(figures) > 0 {
		chosen := figures[max(0, slices.IndexFunc(figures, func(e record.Entry) bool { return e.Name == cover }))]
		s.CoverSVG = chosen.Text
	}
	if err := r.addTables(tables); err != nil {
		return err
	}
	executed, notebookErr := r.Notebook.Bytes()
	page, reportErr := report.Report(r.Notebook, *s)
	summary, summaryErr := indented(s)
	r.add(notebookFile, executed)
	r.add(ReportFile, page)
	r.add(summaryFile, summary)
	return errors.Join(notebookErr, reportErr, summaryErr)
}

func (r *Result) add(name string, content []byte) { r.files[name] = outdir.File{Content: content} }

// credited returns an SVG that names its source, wherever it is copied to.
func credited(svg, source string) string {
	end := strings.LastIndex(svg, "</svg>")
	if end < 0 || source == "" {
		return svg
	}
	return fmt.Sprintf("%s<metadata>Source: %s</metadata>%s", svg[:end], html.EscapeString(source), svg[end:])
}

func indented(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
