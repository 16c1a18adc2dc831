package study

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"edmlab/internal/checksum"
	"edmlab/internal/report"
	"edmlab/kernelext/notebook"
)

// Earlier is a run that is to be repeated.
type Earlier struct {
	Job  *Job   // ready to run with the same parameters
	Data string // the folder of public data sets to give it

	dir string // that holds run.json
	run runRecord
}

// Recall reads a run.json, or the one in a folder. The run's working folder and
// public data are looked for where they were; failing that, in the present
// folder and in data. A run that used the built-in data does so again.
func Recall(shelf fs.FS, name, data string) (*Earlier, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name = filepath.Join(name, runFile)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("give the run.json in a notebook's folder of results: %w", err)
	}
	e := &Earlier{dir: filepath.Dir(name)}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&e.run); err != nil || e.run.Version != runVersion {
		return nil, fmt.Errorf("%s is not a run.json of version %d", name, runVersion)
	}
	if e.Job, err = e.load(shelf, data); err != nil {
		return nil, err
	}
	settings, err := settingsFrom(e.run.Parameters, e.Job.Name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	parameters, err := e.Job.Notebook.Parameters()
	if err != nil {
		return nil, err
	}
	for _, setting := range settings {
		p, err := notebook.Find(parameters, setting.Name)
		if err == nil {
			err = e.Job.assign(p, setting.Values)
		}
		if err != nil {
			return nil, fmt.Errorf("the notebook has changed since that run: %w", err)
		}
	}
	return e, nil
}

func (e *Earlier) load(shelf fs.FS, data string) (job *Job, err error) {
	var own, public []string
	if !e.run.Notebook.Shipped {
		own = append(own, e.run.Notebook.Path)
	}
	for _, in := range e.run.Inputs {
		if in.Public {
			public = append(public, in.Name)
		} else {
			own = append(own, in.Name)
		}
	}
	dir, err := firstHolding(own, from(e.dir, e.run.Directory), ".")
	if err != nil {
		return nil, fmt.Errorf("%w; repeat the run from the folder that has it", err)
	}
	if len(public) > 0 {
		if e.Data, err = firstHolding(public, from(e.dir, e.run.Data), data); err != nil {
			return nil, fmt.Errorf("%w; `edmlab data get` downloads it", err)
		}
	}
	if e.run.Notebook.Shipped {
		job, err = LoadShipped(shelf, e.run.Notebook.Path)
	} else {
		job, err = loadFile(filepath.Join(dir, e.run.Notebook.Path))
	}
	if err == nil {
		job.dir = dir
	}
	return job, err
}

// firstHolding returns the absolute path of the first folder that has all the files.
func firstHolding(files []string, dirs ...string) (string, error) {
	missing := "its folder"
	for _, dir := range dirs {
		if i := slices.IndexFunc(files, func(file string) bool { return !isFile(from(dir, file)) }); i >= 0 {
			missing = files[i]
		} else if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return absolute(resolved), nil
		}
	}
	return "", fmt.Errorf("the run needs %s, which is not there now", missing)
}

// Compare says what has changed in the circumstances of the run, and in its results.
func (e *Earlier) Compare(now *Result) (circumstances, results []string) {
	for _, c := range [][3]string{
		{"edmlab", e.run.Edmlab, now.run.Edmlab}, {"Go", e.run.Go, now.run.Go}, {"the platform", e.run.Platform, now.run.Platform},
	} {
		if c[1] != c[2] {
			circumstances = append(circumstances, fmt.Sprintf("%s was %s and is %s", c[0], c[1], c[2]))
		}
	}
	if e.run.Notebook.SHA256 != now.run.Notebook.SHA256 {
		circumstances = append(circumstances, "the notebook "+e.run.Notebook.Path+" has changed")
	}
	for _, in := range now.run.Inputs {
		if !slices.Contains(e.run.Inputs, in) {
			circumstances = append(circumstances, "the input "+in.Name+" has changed")
		}
	}
	all := maps.Clone(now.run.Outputs)
	maps.Copy(all, e.run.Outputs)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		before, after := e.run.Outputs[name], now.run.Outputs[name]
		switch extension := path.Ext(name); {
		case before == after, name == ReportFile, extension == ".xlsx", extension == ".tex": // these only restate the others
		case before == "":
			results = append(results, name+" is new")
		case after == "":
			results = append(results, name+" is no longer written")
		default:
			results = append(results, name+" differs"+e.detail(name, now))
		}
	}
	return circumstances, results
}

// detail says where a file differs, if the earlier one is at hand and names no student.
func (e *Earlier) detail(name string, now *Result) string {
	before, err := os.ReadFile(filepath.Join(e.dir, name))
	if err != nil || checksum.Of(before) != e.run.Outputs[name] {
		return ""
	}
	switch after := now.files[name]; {
	case name == summaryFile:
		return summaryDetail(before, now.Summary)
	case name == notebookFile:
		return notebookDetail(before, now.Notebook)
	case path.Ext(name) == ".csv" && !after.Private:
		return tableDetail(before, after.Content)
	}
	return ""
}

func tableDetail(before, after []byte) string {
	was, _ := csv.NewReader(bytes.NewReader(before)).ReadAll() // both are as edmlab wrote them
	is, _ := csv.NewReader(bytes.NewReader(after)).ReadAll()
	if len(was) == 0 || len(was) != len(is) {
		return fmt.Sprintf(": it had %d rows and has %d", max(0, len(was)-1), max(0, len(is)-1))
	}
	if !slices.Equal(was[0], is[0]) {
		return " in its columns"
	}
	count, first := 0, ""
	for i := range was {
		for j := range was[i] {
			if was[i][j] != is[i][j] {
				count++
				first = cmp.Or(first, fmt.Sprintf("row %d of %s was %q and is %q", i, was[0][j], was[i][j], is[i][j]))
			}
		}
	}
	return fmt.Sprintf(" in %d of %d values: %s", count, (len(was)-1)*len(was[0]), first)
}

func summaryDetail(before []byte, now report.Summary) string {
	var was report.Summary
	_ = json.Unmarshal(before, &was) // as edmlab wrote it
	var detail strings.Builder
	for _, old := range was.Claims {
		for _, claim := range now.Claims {
			if claim.ID == old.ID && (claim.Computed != old.Computed || claim.Verdict != old.Verdict) {
				fmt.Fprintf(&detail, "\n    claim %s was %s (%s) and is %s (%s)", old.ID, old.Computed, old.Verdict, claim.Computed, claim.Verdict)
			}
		}
	}
	if !slices.Equal(was.Findings, now.Findings) {
		return " in its findings" + detail.String()
	}
	return detail.String()
}

func notebookDetail(before []byte, now *notebook.Notebook) string {
	was, err := notebook.Parse(before)
	if err != nil {
		return ""
	}
	for i := range min(len(was.Cells), len(now.Cells)) {
		a, b := was.Cells[i], now.Cells[i]
		if a.Source != b.Source || !slices.EqualFunc(a.Outputs, b.Outputs, func(a, b notebook.Output) bool { return a.Text == b.Text && maps.Equal(a.Data, b.Data) }) {
			return fmt.Sprintf(", first in cell %d", i+1)
		}
	}
	return ""
}
