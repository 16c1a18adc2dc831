package nbtest

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"edmlab/data/claims"
	"edmlab/internal/testenv"
	"edmlab/kernelext/notebook"
	"edmlab/pkg/frame"
)

// Result is the folder that one notebook wrote.
type Result struct {
	Dir string
	t   testing.TB
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// CSV saves a frame as a user's file, and returns its path.
func CSV(t testing.TB, d *frame.Frame) string {
	t.Helper()
	var text bytes.Buffer
	path := filepath.Join(t.TempDir(), "students.csv")
	if err := csv.NewWriter(&text).WriteAll(d.Records()); err != nil {
		t.Fatal(err)
	}
	return must(path, os.WriteFile(path, text.Bytes(), 0o600))(t)
}

// File returns the content of a file, such as "report.html" or "figures/tree.svg".
func (r *Result) File(name string) string {
	r.t.Helper()
	return string(must(os.ReadFile(filepath.Join(r.Dir, name)))(r.t))
}

// Table returns tables/<name>.csv.
func (r *Result) Table(name string) *frame.Frame {
	r.t.Helper()
	return must(frame.FromRecords(records(r.t, filepath.Join(r.Dir, "tables", name+".csv"))))(r.t)
}

func records(t testing.TB, path string) [][]string {
	t.Helper()
	text := must(os.ReadFile(path))(t)
	return must(csv.NewReader(bytes.NewReader(text)).ReadAll())(t)
}

// Text returns everything that the cells printed or showed, as plain text.
func (r *Result) Text() string {
	r.t.Helper()
	var text strings.Builder
	for _, cell := range must(notebook.Parse([]byte(r.File("notebook.ipynb"))))(r.t).Cells {
		for _, output := range cell.Outputs {
			text.WriteString(string(output.Text+output.Data["text/plain"]) + "\n")
		}
	}
	return text.String()
}

// Claims returns the checked claims.
func (r *Result) Claims() claims.Results {
	r.t.Helper()
	var summary struct{ Claims claims.Results }
	err := json.Unmarshal([]byte(r.File("summary.json")), &summary)
	return must(summary.Claims, err)(r.t)
}

// CheckClaims fails the test unless the run checked or listed every claim of its
// paper, with the value and verdict of the independent recomputation in
// data/claims/testdata/reference.csv.
func (r *Result) CheckClaims() {
	r.t.Helper()
	reference, got := map[string][]string{}, map[string]claims.Result{}
	for _, row := range records(r.t, filepath.Join(testenv.Root(r.t), "data", "claims", "testdata", "reference.csv")) {
		reference[row[0]] = row
	}
	for _, result := range r.Claims() {
		got[result.ID] = result
	}
	for _, claim := range must(claims.Shipped(filepath.Base(r.Dir)))(r.t) {
		result, checked := got[claim.ID]
		want, known := reference[claim.ID]
		switch {
		case !checked:
			r.t.Errorf("%s is neither checked nor listed", claim.ID)
		case !known:
			r.t.Errorf("%s has no reference value", claim.ID)
		case string(result.Verdict) != want[2] || !agrees(result.Computed, want[1]):
			r.t.Errorf("%s: %q (%s), want %q (%s)", claim.ID, result.Computed, result.Verdict, want[1], want[2])
		case result.Verdict == claims.Erratum && claim.Cause == "":
			r.t.Errorf("%s is an erratum with no cause in claims.csv", claim.ID)
		}
	}
}

// agrees compares numbers to the reference's digits: four decimals, or more if it has them.
// Texts are judged by their verdict alone.
func agrees(computed, reference string) bool {
	want, err := strconv.ParseFloat(reference, 64)
	if err != nil {
		return true
	}
	got, err := strconv.ParseFloat(computed, 64)
	_, decimals, _ := strings.Cut(reference, ".")
	return err == nil && math.Abs(got-want) <= max(0.51*math.Pow10(-max(4, len(decimals))), 1e-6*math.Abs(want))
}

// Omits fails the test if any of the texts, such as students' identifiers, is in
// the front page or in a file of the notebook's other than tables/*.csv and
// workbooks. That covers everything shown, since notebook.ipynb holds it all.
func (r *Result) Omits(texts ...string) {
	r.t.Helper()
	err := filepath.WalkDir(filepath.Dir(r.Dir), func(path string, entry fs.DirEntry, err error) error {
		if extension := filepath.Ext(path); err != nil || entry.IsDir() || extension == ".csv" || extension == ".xlsx" {
			return err
		}
		content, err := os.ReadFile(path)
		for _, text := range texts {
			if bytes.Contains(content, []byte(text)) {
				r.t.Errorf("%s holds %q", entry.Name(), text)
				break
			}
		}
		return err
	})
	if err != nil {
		r.t.Fatal(err)
	}
}
