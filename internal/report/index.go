package report

import (
	"edmlab/data/claims"
	"edmlab/data/papers"
)

// SummaryVersion is the version of a stored Summary.
const SummaryVersion = 1

// Summary is what the front page says about one notebook. It is stored beside
// the report, so that the page also covers notebooks from earlier runs.
type Summary struct {
	Version  int
	Name     string // of the notebook's folder
	Title    string
	Order    string       // sorts the front page
	Paper    papers.About // empty unless the notebook follows one of the five papers
	Private  bool         // it ran on the user's own students
	Banners  []string
	Sources  []string
	Findings []string // in Markdown
	Claims   claims.Results
	CoverSVG string
	Links    []Link
}

// Link is a file in a notebook's folder that the front page offers.
type Link struct {
	Text string
	Path string
}

// Index returns the front page.
func Index(summaries []Summary) ([]byte, error) {
	return page("index", map[string]any{"Summaries": summaries, "Claims": AllClaims(summaries)})
}

// AllClaims returns every claim of every notebook.
func AllClaims(summaries []Summary) claims.Results {
	var all claims.Results
	for _, summary := range summaries {
		all = append(all, summary.Claims...)
	}
	return all
}
