// Package papers holds what the five papers print: for each, a folder with its
// citation (about.json), its tables (printed/) and its claims (claims.csv).
// Notebooks reach them through data.Printed and nb.Claim.
package papers

import (
	"embed"
	"encoding/json"
	"io/fs"
)

// Files holds one folder for each paper, named by the paper's short name.
//
//go:embed */about.json */claims.csv */printed
var Files embed.FS

// About introduces a paper.
type About struct {
	Question string `json:"question"`
	Citation string `json:"citation"`
	DOI      string `json:"doi"`
}

// Names returns the papers' short names in alphabetical order.
func Names() []string {
	names, _ := fs.Glob(Files, "*") // the pattern is well formed
	return names
}

// Describe returns the introduction to the named paper, if there is one.
func Describe(name string) (about About, ok bool) {
	text, err := Files.ReadFile(name + "/about.json")
	return about, err == nil && json.Unmarshal(text, &about) == nil
}
