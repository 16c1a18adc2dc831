// Package study does the work of `edmlab run`: it finds notebooks, sets their
// parameters, executes them, and turns what they publish into a folder of results.
package study

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"edmlab/internal/checksum"
	"edmlab/kernelext/notebook"
)

// Job is a notebook that is ready to run.
type Job struct {
	Name     string // the short name, which also names its folder of results
	Notebook *notebook.Notebook

	path    string // on the shelf, or from dir
	shipped bool
	sum     string // of the notebook's file
	dir     string // where cells run: beside a notebook's file, as in Jupyter, or where the user is
}

// Plan finds the named notebooks, or the five papers if none is named, and
// applies the settings. Relative paths start at the working directory.
func Plan(shelf fs.FS, names []string, settings []Setting) ([]*Job, error) {
	load := Load
	if len(names) == 0 {
		load = LoadShipped
		if slices.ContainsFunc(settings, func(s Setting) bool { return s.Notebook == "" && strings.EqualFold(s.Name, "file") }) {
			return nil, fmt.Errorf("name the notebook to run on your file: one of %s", strings.Join(ShortNames(shelf), ", "))
		}
		for _, p := range Shipped(shelf) {
			if path.Dir(p) == "." {
				names = append(names, p)
			}
		}
	}
	var jobs []*Job
	for _, name := range names {
		job, err := load(shelf, name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(jobs, func(other *Job) bool { return strings.EqualFold(other.Name, job.Name) }) {
			return nil, fmt.Errorf("two notebooks would write their results to %s; run them with different --out folders", job.Name)
		}
		jobs = append(jobs, job)
	}
	for _, setting := range settings {
		if err := apply(shelf, jobs, setting); err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

// Load reads a notebook by its path or, failing that, its name on the shelf.
func Load(shelf fs.FS, name string) (*Job, error) {
	if extension := filepath.Ext(name); extension != "" && extension != ".ipynb" && !isFile(name+".ipynb") {
		return nil, fmt.Errorf("%s is not an .ipynb notebook; to analyse a data file, name a notebook and add -p file=%[1]s", name)
	}
	if strings.HasSuffix(name, ".ipynb") {
		return loadFile(name)
	}
	if isFile(name + ".ipynb") {
		return loadFile(name + ".ipynb")
	}
	p, err := Locate(shelf, name)
	if err != nil {
		return nil, err
	}
	return LoadShipped(shelf, p)
}

// LoadShipped reads the notebook at a path on the shelf.
func LoadShipped(shelf fs.FS, p string) (*Job, error) {
	text, err := fs.ReadFile(shelf, p)
	if err != nil {
		return nil, err
	}
	return (&Job{path: p, shipped: true, dir: "."}).parse(text)
}

func loadFile(name string) (*Job, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return (&Job{path: filepath.Base(name), dir: filepath.Dir(name)}).parse(text)
}

func (j *Job) parse(text []byte) (_ *Job, err error) {
	j.Name, j.sum = ShortName(j.path), checksum.Of(text)
	if j.Name == "" || strings.HasPrefix(j.Name, ".") {
		return nil, fmt.Errorf("%s cannot name a folder of results: rename it", j.path)
	}
	j.dir = absolute(j.dir)
	if j.Notebook, err = notebook.Parse(text); err != nil {
		return nil, fmt.Errorf("%s: %w", j.path, err)
	}
	return j, nil
}

// apply gives a setting to each job that has the parameter, of which there must be one.
func apply(shelf fs.FS, jobs []*Job, setting Setting) error {
	if setting.Notebook != "" {
		jobs = slices.DeleteFunc(slices.Clone(jobs), func(j *Job) bool { return j.Name != setting.Notebook })
		if len(jobs) == 0 { // a section for a notebook that is not being run, unless it is misspelt
			_, err := Load(shelf, setting.Notebook)
			return err
		}
	}
	var all []notebook.Parameter
	for _, job := range jobs {
		parameters, err := job.Notebook.Parameters()
		if err != nil {
			return fmt.Errorf("%s: %w", job.Name, err)
		}
		all = append(all, parameters...)
		if p, err := notebook.Find(parameters, setting.Name); err == nil {
			if err := job.set(p, setting); err != nil {
				return fmt.Errorf("%s: %w", job.Name, err)
			}
		}
	}
	_, err := notebook.Find(all, setting.Name)
	return err
}

func (j *Job) set(p notebook.Parameter, setting Setting) error {
	values, err := setting.valuesFor(p)
	if err != nil {
		return err
	}
	if len(values) == 1 && namesFile(p, values[0], ".") {
		if values[0], err = j.reach(values[0]); err != nil {
			return fmt.Errorf("parameter %s: %w", p.Name, err)
		}
	}
	return j.assign(p, values)
}

func (j *Job) assign(p notebook.Parameter, values []string) error {
	if slices.Equal(values, p.Values) {
		return nil
	}
	return j.Notebook.Set(p.Name, values...)
}

// namesFile reports whether a parameter's value is a path: always for file and
// score, and for others when it has an extension and such a file is in dir.
func namesFile(p notebook.Parameter, value, dir string) bool {
	return p.Type == "string" && value != "" &&
		(p.Name == "file" || p.Name == "score" || filepath.Ext(value) != "" && isFile(from(dir, value)))
}

// reach turns a path that the user typed into one that works from j.dir.
func (j *Job) reach(typed string) (string, error) {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(typed), "~/") {
		typed = filepath.Join(home, typed[2:])
	}
	if _, err := os.Stat(typed); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no file %s", absolute(typed))
	}
	if j.shipped || filepath.IsAbs(typed) {
		return typed, nil
	}
	return relative(j.dir, typed), nil
}
