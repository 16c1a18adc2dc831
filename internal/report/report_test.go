package report_test

import (
	"strings"
	"testing"

	"edmlab/data/claims"
	"edmlab/internal/report"
	"edmlab/kernelext/notebook"
)

const markup = `<script>alert("x")</script>`

func TestUsersTextStaysText(t *testing.T) {
	summary := report.Summary{
		Name: markup, Title: markup, Banners: []string{markup}, Sources: []string{markup},
		CoverSVG: `<svg><desc>"&gt;&lt;script&gt;alert(1)</desc></svg>`,
		Claims: claims.Results{{
			Claim:    claims.Claim{Text: markup, Where: markup, Printed: markup, Cause: markup, Explanation: markup},
			Computed: markup, Verdict: claims.Erratum,
		}},
	}
	n := &notebook.Notebook{Cells: []notebook.Cell{{Type: notebook.Code, Source: markup, Outputs: []notebook.Output{
		{Stream: "stdout", Text: markup},
		{Data: map[string]notebook.Text{"text/plain": markup}},
		{Data: map[string]notebook.Text{"text/plain": markup, "image/svg+xml": "<svg>" + markup + "</svg>"}},
		{Data: map[string]notebook.Text{"text/html": notebook.Text(summary.Claims.HTML())}},
	}}}}
	page, pageErr := report.Report(n, summary)
	index, indexErr := report.Index([]report.Summary{summary, summary})
	if both := string(page) + string(index); pageErr != nil || indexErr != nil || strings.Contains(both, "<script>alert") || !strings.Contains(both, "&lt;script&gt;") {
		t.Errorf("%v, %v\n%s", pageErr, indexErr, both)
	}
}

func TestContentsLinkToDistinctHeadings(t *testing.T) {
	n := &notebook.Notebook{Cells: []notebook.Cell{
		{Type: notebook.Markdown, Source: "# Title\n## Results\n```\n## not a heading\n```"},
		{Type: notebook.Markdown, Source: "## Results\n### R & `Go`"},
	}}
	page, err := report.Report(n, report.Summary{Title: "Title"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`href="#results"`, `id="results"`, `href="#results-1"`, `id="results-1"`, `>R &amp; Go</a>`} {
		if !strings.Contains(string(page), want) {
			t.Errorf("no %s", want)
		}
	}
	if entries := strings.Count(string(page), `<li class="level`); entries != 3 {
		t.Errorf("%d entries", entries)
	}
}
