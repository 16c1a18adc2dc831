package main

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"edmlab/pkg/frame"
)

// size names the amount of data in a run of a task.
type size string

const (
	small size = "S"
	large size = "L"
)

// rows is the usual number of rows at a size.
func (s size) rows() int { return map[size]int{small: 5_000, large: 150_000}[s] }

type task struct {
	name string
	work string // what is timed, in a few words
	// targets gives the sizes that the task has, and the ratio aimed at on each.
	targets map[size]float64
	// quality names what the work's quality function returns, such as "AUC".
	quality string
	peers   []peer
	prepare func(w workspace) (work, error)
}

// work is a prepared task. Only run is timed, and it is run several times.
type work struct {
	// reset, if set, comes before each run: to hand over fresh columns, say, so
	// that nothing remembered from the last run is of help.
	reset func() error
	run   func() error
	// quality, if set, judges the last run's result.
	quality func() (float64, error)
	// measure stands in for run where the work is done by other processes, whose memory is unknown.
	measure func() (time.Duration, error)
	// finish, if set, comes after the last run.
	finish func() error
}

var tasks []task

func register(t task) { tasks = append(tasks, t) }

// workspace is the scratch folder of one task at one size.
type workspace struct {
	size size
	dir  string
}

func (w workspace) path(name string) string { return filepath.Join(w.dir, name) }

// share writes d where the harness's read(name) finds it with its kinds intact.
func (w workspace) share(name string, d *frame.Frame) error {
	kinds := map[string]string{}
	for _, c := range d.Columns() {
		kinds[c.Name()] = c.Kind().String()
	}
	encoded, err := json.Marshal(kinds)
	if err != nil {
		return err
	}
	if err := os.WriteFile(w.path(name+".json"), encoded, 0o600); err != nil {
		return err
	}
	file, err := os.Create(w.path(name + ".csv"))
	if err != nil {
		return err
	}
	defer file.Close()
	// A row at a time, or the text would set the task's peak memory.
	out := csv.NewWriter(file)
	record := d.Names()
	for i := -1; i < d.Len(); i++ {
		for j, c := range d.Columns() {
			if i >= 0 {
				record[j] = c.Label(i)
			}
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// timing is what one side reports, as a line of JSON.
type timing struct {
	Milliseconds float64  `json:"ms"`
	Quality      *float64 `json:"quality"`
	PeakMB       float64  `json:"peak_mb"`
}

// Both sides repeat their work until it has taken timeBudget, within these bounds.
const (
	timeBudget = 3 * time.Second
	mostRuns   = 200
)

func (t task) time(w workspace) (_ timing, err error) {
	job, err := t.prepare(w)
	if err != nil {
		return timing{}, err
	}
	if job.finish != nil {
		defer func() { err = errors.Join(err, job.finish()) }()
	}
	var runs []time.Duration
	for total := time.Duration(0); total < timeBudget && len(runs) < mostRuns; {
		elapsed, err := job.once()
		if err != nil {
			return timing{}, err
		}
		runs, total = append(runs, elapsed), total+elapsed
	}
	slices.Sort(runs)
	result := timing{Milliseconds: runs[(len(runs)-1)/2].Seconds() * 1000}
	if job.measure == nil {
		result.PeakMB = peakMB()
	}
	if job.quality != nil {
		quality, err := job.quality()
		if err != nil {
			return timing{}, err
		}
		result.Quality = &quality
	}
	return result, nil
}

func (job work) once() (time.Duration, error) {
	if job.reset != nil {
		if err := job.reset(); err != nil {
			return 0, err
		}
	}
	if job.measure != nil {
		return job.measure()
	}
	runtime.GC()
	start := time.Now()
	err := job.run()
	return time.Since(start), err
}
