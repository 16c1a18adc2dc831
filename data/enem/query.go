package enem

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/panel"
	"edmlab/pkg/scan"
)

// table is one of a year's tables, in memory or on disk.
type table struct {
	block
	where string // names its header in messages
	run   func(scan.Query) (*scan.Result, error)
}

// query gathers the steps of a scan, on variables under the column map's names.
type query struct {
	*table
	steps   []scan.Step
	tables  []string // what each summary is for: a coded variable, or "" if it was asked for
	decoded []string
}

func (t *table) query() *query { return &query{table: t} }

// decode turns these variables' labels into numbers, where the map has codes for them.
func (q *query) decode(variables ...string) {
	for _, name := range variables {
		codes, coded := q.Codes[name]
		if !coded || q.Columns[name] == "" || slices.Contains(q.decoded, name) {
			continue
		}
		q.decoded = append(q.decoded, name)
		value := frame.Col(name).Lookup(codes)
		if other, open := codes["*"]; !open {
			q.steps, q.tables = append(q.steps, scan.Summarise([]string{name})), append(q.tables, name)
		} else if !math.IsNaN(other) {
			value = frame.If(frame.Col(name).Present(), value.Or(frame.Num(other)), value)
		}
		q.steps = append(q.steps, scan.Derive(name, value))
	}
}

// keep adds a filter, unless the map says that the table lacks what it needs.
func (q *query) keep(why string, condition frame.Condition) {
	lacks := func(name string) bool {
		own, mapped := q.Columns[name]
		return mapped && own == ""
	}
	if !slices.ContainsFunc(condition.Uses(), lacks) {
		q.decode(condition.Uses()...)
		q.steps = append(q.steps, scan.Filter(why, condition))
	}
}

func (q *query) derive(name string, value frame.Expr) {
	q.decode(value.Uses()...)
	q.steps = append(q.steps, scan.Derive(name, value))
}

func (q *query) summarise(by []string, summaries ...frame.Summary) {
	for _, summary := range summaries {
		q.decode(summary.Of.Uses()...)
	}
	q.steps, q.tables = append(q.steps, scan.Summarise(by, summaries...)), append(q.tables, "")
}

// result runs the steps, and returns the summaries asked for and the filters' counts.
func (q *query) result(rows string) (tables []*frame.Frame, funnel panel.Funnel, err error) {
	whole := scan.Query{Steps: q.steps, Missing: q.Missing}
	for _, name := range slices.Sorted(maps.Keys(q.Columns)) {
		if slices.Contains(q.decoded, name) || name == State || name == "teacher" {
			whole.Labels = append(whole.Labels, name)
		} else {
			whole.Numbers = append(whole.Numbers, name)
		}
	}
	result, err := q.run(whole)
	if err != nil {
		return nil, nil, err
	}
	for k, variable := range q.tables {
		if variable == "" {
			tables = append(tables, result.Tables[k])
			continue
		}
		for _, label := range result.Tables[k].Columns()[0].Labels() {
			if _, known := q.Codes[variable][label]; !known && label != "" {
				return nil, nil, fmt.Errorf("%s: column %q holds %.20q, which the column map's codes for %q lack: add it there", q.where, q.Columns[variable], label, variable)
			}
		}
	}
	steps, left := result.Flow.Columns()[0], result.Flow.Columns()[1].Floats()
	for i := 1; i < len(left); i++ {
		funnel.Add(panel.Stage{Rows: rows, Why: steps.Label(i), In: int(left[i-1]), Out: int(left[i])})
	}
	return tables, funnel, nil
}
