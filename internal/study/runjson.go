package study

import (
	"encoding/json"
	"runtime"
	"slices"
	"strings"
	"time"

	"edmlab/internal/checksum"
	"edmlab/internal/record"
	"edmlab/internal/version"
	"edmlab/kernelext/notebook"
)

const runVersion = 1

// runRecord is the content of run.json. Its folders are relative to that file's own.
type runRecord struct {
	Version    int               `json:"version"`
	Edmlab     string            `json:"edmlab"`
	Go         string            `json:"go"`
	Platform   string            `json:"platform"`
	Started    time.Time         `json:"started"`
	Seconds    float64           `json:"seconds"`
	Notebook   notebookRecord    `json:"notebook"`
	Directory  string            `json:"directory"`      // where the cells ran
	Data       string            `json:"data,omitempty"` // where the public inputs were
	Seed       any               `json:"seed,omitempty"`
	Parameters map[string]any    `json:"parameters"`
	Sources    []string          `json:"sources"`
	Inputs     []input           `json:"inputs"`
	Outputs    map[string]string `json:"outputs"` // SHA-256 by path
}

type notebookRecord struct {
	Path    string `json:"path"`
	Shipped bool   `json:"shipped"`
	SHA256  string `json:"sha256"`
}

type input struct {
	Name   string `json:"name"`
	Public bool   `json:"public"`
	SHA256 string `json:"sha256"`
}

// describe fills in the record of a finished run.
func (r *Result) describe(parameters []notebook.Parameter, entries []record.Entry, started time.Time) error {
	r.run = runRecord{
		Version: runVersion, Edmlab: version.String(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
		Started: started.UTC().Truncate(time.Second), Seconds: float64(time.Since(started).Milliseconds()) / 1000,
		Notebook:   notebookRecord{r.job.path, r.job.shipped, r.job.sum},
		Parameters: map[string]any{}, Sources: append([]string{}, r.Summary.Sources...), Inputs: []input{}, Outputs: map[string]string{},
	}
	var read []record.Entry
	for _, p := range parameters {
		r.run.Parameters[p.Name] = typed(p)
		if value := strings.Join(p.Values, ""); namesFile(p, value, r.job.dir) {
			read = append(read, record.Entry{Kind: record.Input, Name: value, Text: value})
		}
	}
	r.run.Seed = r.run.Parameters["seed"]
	for _, entry := range latest(slices.Concat(read, entries)) {
		if path := from(r.job.dir, entry.Text); entry.Kind == record.Input && isFile(path) {
			sum, err := checksum.File(path)
			if err != nil {
				return err
			}
			r.run.Inputs = append(r.run.Inputs, input{entry.Name, entry.Name != entry.Text, sum})
		}
	}
	for name, file := range r.files {
		r.run.Outputs[name] = checksum.Of(file.Content)
	}
	return nil
}

// typed returns a parameter's value as the JSON of its type.
func typed(p notebook.Parameter) any {
	values := make([]any, len(p.Values))
	for i, value := range p.Values {
		if values[i] = value; !strings.HasSuffix(p.Type, "string") && json.Valid([]byte(value)) {
			values[i] = json.RawMessage(value)
		}
	}
	if p.List() {
		return values
	}
	return values[0]
}

// runJSON returns the content of a run.json that is to lie in dir.
func (r *Result) runJSON(dir string) ([]byte, error) {
	run := r.run
	run.Directory = relative(dir, r.job.dir)
	if slices.ContainsFunc(run.Inputs, func(in input) bool { return in.Public }) {
		run.Data = relative(dir, r.data)
	}
	return indented(run)
}
