package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"edmlab/pkg/frame"
)

// File is one input.
type File struct {
	Path string
	// Member chooses files in a ZIP archive by name, or by a pattern such as
	// DOCENTES_*.CSV, in any folder and case. "" takes the archive's only table.
	Member string
	// Names gives this file's own name for any of the query's columns. An empty
	// name says that the file lacks the column, whose values are then missing.
	Names map[string]string
}

// Query is a scan's settings.
type Query struct {
	// Numbers and Labels are the columns to read; no other is converted. A cell of
	// Numbers that is neither a number nor a missing marker is an error.
	Numbers, Labels []string
	Steps           []Step
	// DecimalComma reads 1.234,5 in place of 1234.5.
	DecimalComma bool
	// Missing lists more cells that mean "no value", in any column.
	Missing []string
	// Progress, if set, is told the share of the files' bytes done, by one
	// goroutine at a time.
	Progress func(share float64)
}

// Result is what a scan found.
type Result struct {
	// Tables holds the table of each Summarise and Collect step, in order.
	Tables []*frame.Frame
	// Flow counts the rows read, and those left after each filter and inner join.
	Flow *frame.Frame
}

// Table returns the table of the last Summarise or Collect step.
func (r *Result) Table() *frame.Frame { return r.Tables[len(r.Tables)-1] }

// Parts returns the flow of rows and the tables, for showing in a notebook.
func (r *Result) Parts() []any {
	parts := []any{r.Flow}
	for _, table := range r.Tables {
		parts = append(parts, table)
	}
	return parts
}

// run is a query under way.
type run struct {
	Query
	ctx    context.Context
	stages []stage
	left   []int // rows read, then rows after each stage
	blank  int
	// Sizes on disk: of all files, those finished, and the one being read.
	total, done, current float64
}

// batch is what the steps made of some rows.
type batch struct {
	left []int
	adds []func() error
}

// Run scans the files in order. Every file is checked for the query's columns
// before any is scanned. An error names the file and the line.
func (q Query) Run(ctx context.Context, files ...File) (*Result, error) {
	if len(files) == 0 || len(q.Numbers)+len(q.Labels) == 0 {
		return nil, errors.New("a scan needs a file, and a column in Numbers or Labels")
	}
	r := &run{Query: q, ctx: ctx, left: make([]int, 1+len(q.Steps))}
	if err := r.prepare(); err != nil {
		return nil, err
	}
	var inputs []input
	for _, f := range files {
		file, err := os.Open(f.Path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		found, err := r.inputsOf(f, file)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, found...)
	}
	for _, in := range inputs {
		r.total += in.weight
	}
	for _, in := range inputs {
		r.current = in.weight
		if err := r.scan(in); err != nil {
			return nil, fmt.Errorf("%s: %w", in.name, err)
		}
		r.report(1)
		r.done += in.weight
	}
	return r.result()
}

// prepare starts the steps and tries them on no rows, so that a misspelt column
// is found at once.
func (r *run) prepare() error {
	for _, step := range r.Steps {
		if step.start == nil {
			return errors.New("a step must come from Filter, Derive, Join, LeftJoin, Summarise or Collect")
		}
		s, err := step.start()
		if err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		r.stages = append(r.stages, s)
	}
	if !slices.ContainsFunc(r.stages, func(s stage) bool { return s.table != nil }) {
		return errors.New("a scan needs a Summarise or Collect step")
	}
	columns := make([]*frame.Column, len(r.Numbers)+len(r.Labels))
	for j := range columns {
		columns[j] = r.absent(j, 0)
	}
	b, err := r.process(columns)
	if err != nil {
		return fmt.Errorf("before reading any row: %w", err)
	}
	return r.add(b)
}

// column returns the name of the query's jth column, and whether it is numbers.
func (q Query) column(j int) (name string, numeric bool) {
	if j < len(q.Numbers) {
		return q.Numbers[j], true
	}
	return q.Labels[j-len(q.Numbers)], false
}

// absent returns the query's jth column with no values.
func (q Query) absent(j, rows int) *frame.Column {
	name, numeric := q.column(j)
	empty := frame.Coded(name, nil, nil)
	if numeric {
		empty = frame.Numbers(name, nil)
	}
	return empty.Take(slices.Repeat([]int{-1}, rows))
}

// process puts rows through the steps. It may run for several batches at once.
func (r *run) process(columns []*frame.Column) (batch, error) {
	d, err := frame.New(columns...)
	if err = cmp.Or(err, r.ctx.Err()); err != nil {
		return batch{}, err
	}
	b := batch{left: append(make([]int, 0, len(r.left)), d.Len())}
	for i, s := range r.stages {
		var add func() error
		if s.table != nil {
			add, err = s.take(d)
			b.adds = append(b.adds, add)
		} else {
			d, err = s.change(d)
		}
		if err != nil {
			return batch{}, fmt.Errorf("%s: %w", r.Steps[i].name, err)
		}
		b.left = append(b.left, d.Len())
	}
	return b, nil
}

// add takes in the next batch of the file.
func (r *run) add(b batch) error {
	for i, rows := range b.left {
		r.left[i] += rows
	}
	for _, add := range b.adds {
		if err := add(); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) report(shareOfFile float64) {
	if r.Progress != nil {
		r.Progress(min(1, (r.done+shareOfFile*r.current)/r.total))
	}
}

func (r *run) result() (*Result, error) {
	result := &Result{}
	flow := frame.Rows("step", "rows", "left out")
	flow.Add("read", r.left[0], nil)
	for i, s := range r.stages {
		if r.Steps[i].drops {
			flow.Add(r.Steps[i].name, r.left[i+1], r.left[i]-r.left[i+1])
		}
		if s.table == nil {
			continue
		}
		table, err := s.table()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.Steps[i].name, err)
		}
		if r.left[i] < r.left[0] {
			table = table.Noted(fmt.Sprintf("From %d of the %d rows read.", r.left[i], r.left[0]))
		}
		result.Tables = append(result.Tables, table)
	}
	result.Flow = flow.Table("Rows after each step")
	if r.blank > 0 {
		result.Flow = result.Flow.Noted(fmt.Sprintf("Empty lines passed over: %d.", r.blank))
	}
	return result, nil
}
