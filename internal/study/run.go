package study

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"edmlab/internal/outdir"
	"edmlab/internal/record"
	"edmlab/internal/report"
	"edmlab/internal/unitenv"
	"edmlab/kernelext/build"
	"edmlab/kernelext/notebook"
	"edmlab/kernelext/proc"
	"edmlab/kernelext/session"
)

// The files that every run writes, in the output folder and in a notebook's own.
const (
	IndexFile    = "index.html"
	claimsFile   = "claims.csv"
	ReportFile   = "report.html"
	notebookFile = "notebook.ipynb"
	workbookFile = "results.xlsx"
	summaryFile  = "summary.json"
	runFile      = "run.json"
)

// Options says how to run a job.
type Options struct {
	Library  fs.FS      // the library's source, for use outside its own folder
	Data     string     // the absolute path of the folder of public data sets; empty for the built-in data
	Units    Unfinished // where long work is recorded; empty for the user's cache
	Progress func(notebook.Progress)

	// These are for the steps of a Cluster.
	bundle build.Bundle
	skip   func(notebook.Cell) bool
	task   string
}

// Result is what a job has produced. It is all in memory until Save.
type Result struct {
	Notebook *notebook.Notebook
	Summary  report.Summary

	job   *Job
	data  string
	run   runRecord
	files outdir.Files // by path in the notebook's folder
}

// Run executes the job's notebook.
func (j *Job) Run(ctx context.Context, options Options) (*Result, error) {
	started := time.Now()
	parameters, err := j.Notebook.Parameters()
	if err != nil {
		return nil, err
	}
	scratch, err := proc.NewScratch() // which a kill does not leave behind, with students' rows in it
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	records := filepath.Join(scratch.Dir, "records")

	execution := notebook.Options{
		Session:  session.Options{Dir: j.dir, Library: options.Library, Env: []string{record.Variable + "=" + records, "EDMLAB_DATA=" + cmp.Or(options.Data, scratch.Dir)}},
		Progress: options.Progress,
		Skip:     options.skip,
	}
	execution.Session.Bundle = options.bundle
	execution.Session.Env = append(execution.Session.Env, unitenv.Task+"="+options.task)
	if options.Units != "" && os.Getenv(unitenv.Folder) == "" {
		execution.Session.Env = append(execution.Session.Env, unitenv.Folder+"="+string(options.Units))
	}
	if file, err := notebook.Find(parameters, "file"); err == nil && strings.Join(file.Values, "") != "" {
		execution.LeaveOut = "paper"
	}
	executed, failure := j.Notebook.Execute(ctx, execution)
	entries, err := record.Read(records)
	if executed != nil && len(entries) > 0 && entries[len(entries)-1].Kind == record.Stop {
		failure = nil
	}
	if err := cmp.Or(failure, err); err != nil {
		return nil, err
	}
	result := &Result{Notebook: executed, job: j, data: options.Data, files: outdir.Files{}}
	if err := result.collect(latest(entries)); err != nil {
		return nil, err
	}
	return result, result.describe(parameters, entries, started)
}

// Check returns the error that saving the jobs' results in out is sure to meet.
func Check(out string, jobs []*Job) error {
	folder, err := outdir.Open(out)
	if err != nil {
		return err
	}
	names := []string{IndexFile, claimsFile}
	for _, job := range jobs {
		for _, name := range []string{ReportFile, notebookFile, workbookFile, summaryFile, runFile} {
			names = append(names, job.Name+"/"+name)
		}
	}
	return errors.Join(folder.Vacant(names...), folder.Close())
}

// Save replaces the notebook's results in out, and renews the front page and
// the list of claims, which cover every notebook there.
func (r *Result) Save(out string) (err error) {
	folder, err := outdir.Open(out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()

	summaries := []report.Summary{r.Summary}
	for _, name := range folder.Written("*/" + summaryFile) {
		text, err := folder.Read(name)
		if errors.Is(err, fs.ErrNotExist) || name == r.job.Name+"/"+summaryFile {
			continue
		}
		var summary report.Summary
		if err != nil || json.Unmarshal(text, &summary) != nil || summary.Version != report.SummaryVersion {
			return fmt.Errorf("%s is damaged or from another version of edmlab: delete it, or choose another folder with --out", filepath.Join(out, name))
		}
		summaries = append(summaries, summary)
	}
	slices.SortFunc(summaries, func(a, b report.Summary) int { return strings.Compare(a.Order, b.Order) })

	index, indexErr := report.Index(summaries)
	var claims bytes.Buffer
	claimsErr := writeCSV(&claims, claimsTable(report.AllClaims(summaries)))
	run, runErr := r.runJSON(filepath.Join(out, r.job.Name))
	if err := errors.Join(indexErr, claimsErr, runErr); err != nil {
		return err
	}
	files := outdir.Files{IndexFile: {Content: index}, claimsFile: {Content: claims.Bytes()}, r.job.Name + "/" + runFile: {Content: run}}
	for name, file := range r.files {
		files[r.job.Name+"/"+name] = file
	}
	return folder.Replace(r.job.Name, files)
}

// Remarks returns what somebody at the terminal should know about the results.
func (r *Result) Remarks() []string {
	remarks := slices.Clone(r.Summary.Banners)
	if claims := r.Summary.Claims; len(claims) > 0 {
		remarks = append(remarks, "Claims: "+claims.Summary()+".")
	}
	var private []string
	for name, file := range r.files {
		if file.Private {
			private = append(private, name)
		}
	}
	if slices.Sort(private); len(private) > 0 {
		remarks = append(remarks, "Not for forwarding, as they show individuals or small groups: "+strings.Join(private, ", ")+".")
	}
	return remarks
}
