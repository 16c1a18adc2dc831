package survival

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/frame"
)

// Columns names the parts that a frame's columns play.
type Columns struct {
	Time  string // how long each student was followed
	Event string // how that ended
	// Dropout lists the values of Event that mean leaving. Without it, Event
	// must hold yes and no, or 1 and 0.
	Dropout []string
	// Graduated lists the values of Event that end the risk of leaving. Only
	// [Incidence] and [LeftBy] tell them from censoring.
	Graduated []string
	Group     string // optional: a curve for each of its values
	Strata    string // optional: [LogRank] and [Cox] compare only within its values
}

// By returns c with another Group.
func (c Columns) By(group string) Columns {
	c.Group = group
	return c
}

// Within returns c with another Strata.
func (c Columns) Within(strata string) Columns {
	c.Strata = strata
	return c
}

// exit is how a student's follow-up ended.
type exit uint8

const (
	censored exit = iota
	dropout
	graduated
)

// mostGroups is above any number of programmes, and stops an identifier early.
const mostGroups = 1000

const everyone = "all"

// factor is a column of labels as codes.
type factor struct {
	name   string
	codes  []int32
	levels []string
}

// sample is the complete rows of a frame, ready to count.
type sample struct {
	rows          *frame.Frame
	timeName      string
	times         []float64 // distinct and ascending
	timeCodes     []int32   // each row's place in times
	exits         []exit
	group, strata factor
	note          string
}

// read checks the columns, and keeps the rows that are complete in them and in also.
func (c Columns) read(d *frame.Frame, also ...string) (*sample, error) {
	if c.Time == "" || c.Event == "" {
		return nil, errors.New("name the columns that hold the time and the event")
	}
	times, err := durations(d, c.Time)
	if err != nil {
		return nil, err
	}
	s := &sample{rows: d, timeName: times.Name()}
	if s.exits, err = c.readExits(d, len(c.Dropout) == 0); err != nil {
		return nil, err
	}
	used, err := d.Cols(append(named(c.Time, c.Event, c.Group, c.Strata), also...)...)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(used, func(c *frame.Column) bool { return c.MissingCount() > 0 }) {
		var complete []int
		complete, s.note = frame.CompleteRows(used...)
		s.rows, times = d.Take(complete), times.Take(complete)
		for i, row := range complete {
			s.exits[i] = s.exits[row]
		}
		s.exits = s.exits[:len(complete)]
	}
	if s.rows.Len() == 0 {
		return nil, fmt.Errorf("there are no complete rows to follow. %s", s.note)
	}
	s.times, s.timeCodes = distinctTimes(times)
	if s.group, err = factorOf(s.rows, c.Group); err != nil {
		return nil, err
	}
	if len(s.group.levels) > mostGroups {
		return nil, fmt.Errorf("column %q has %d values, and at most %d groups can be compared: is it an identifier or a measurement?", s.group.name, len(s.group.levels), mostGroups)
	}
	s.strata, err = factorOf(s.rows, c.Strata)
	return s, err
}

func durations(d *frame.Frame, name string) (*frame.Column, error) {
	column, err := d.Col(name)
	if err != nil {
		return nil, err
	}
	if column, err = column.AsNumber(); err != nil {
		return nil, err
	}
	for i, t := range column.Floats() {
		if t < 0 || t > math.MaxFloat64 {
			return nil, fmt.Errorf("column %q, row %d: %g cannot be a duration, which counts up from 0 at the student's own entry; correct it, or leave the cell empty", column.Name(), i+1, t)
		}
	}
	return column, nil
}

// readExits reads the Event column, in which yes means dropout if yesOrNo is set.
// A missing value reads as censored.
func (c Columns) readExits(d *frame.Frame, yesOrNo bool) ([]exit, error) {
	column, err := d.Col(c.Event)
	if err != nil {
		return nil, err
	}
	column = column.AsCategory()
	codes, levels := column.Factor()
	meaning := make([]exit, len(levels)+1)
	for code, level := range levels {
		if !yesOrNo {
			break
		}
		left, isTruth := frame.Truth(level)
		if left {
			meaning[code+1] = dropout
		} else if row := slices.Index(codes, int32(code)); !isTruth && row >= 0 {
			return nil, fmt.Errorf("column %q, row %d: %q is neither yes nor no; correct it, or list in dropout the values that mean leaving", column.Name(), row+1, level)
		}
	}
	// Part of a [Cohort] may well lack a status; elsewhere that is a misspelling.
	ofCohort := !slices.ContainsFunc(levels, func(level string) bool { return !slices.Contains(statusNames, level) })
	for how, values := range [][]string{dropout: c.Dropout, graduated: c.Graduated} {
		for _, value := range values {
			code, err := column.Level(value)
			if err != nil && ofCohort && slices.Contains(statusNames, value) {
				continue
			}
			if err != nil {
				return nil, err
			}
			if meaning[code+1] == dropout && exit(how) == graduated {
				return nil, fmt.Errorf("%q in column %q cannot mean both dropout and graduation", value, column.Name())
			}
			meaning[code+1] = exit(how)
		}
	}
	exits := make([]exit, len(codes))
	for i, code := range codes {
		exits[i] = meaning[code+1]
	}
	return exits, nil
}

func distinctTimes(column *frame.Column) (times []float64, codes []int32) {
	codes, count := column.Ranks()
	times = make([]float64, count)
	for i, t := range column.Floats() {
		times[codes[i]] = t
	}
	merged := make([]int32, count)
	kept := 0
	for code, t := range times {
		if code == 0 || t-times[kept-1] > tolerance*t {
			times[kept] = t
			kept++
		}
		merged[code] = int32(kept - 1)
	}
	if kept < count {
		for i, code := range codes {
			codes[i] = merged[code]
		}
	}
	return times[:kept], codes
}

// tolerance is the root of the machine's precision, as in R.
const tolerance = 1.0 / (1 << 26)

func factorOf(d *frame.Frame, name string) (factor, error) {
	if name == "" {
		return factor{codes: make([]int32, d.Len()), levels: []string{everyone}}, nil
	}
	column, err := d.Col(name)
	if err != nil {
		return factor{}, err
	}
	codes, levels := column.Compact().Factor()
	return factor{column.Name(), codes, levels}, nil
}

// ordered returns the rows by stratum, then ascending time, with each time's
// dropouts first, and the end of each stratum's rows.
func (s *sample) ordered() (order []int32, ends []int32) {
	keys := make([]int32, len(s.exits))
	for i, code := range s.timeCodes {
		keys[i] = 2*code + 1 - int32(s.exits[i]&dropout)
	}
	order, _ = countingSort(nil, keys, 2*len(s.times))
	if len(s.strata.levels) == 1 {
		return order, []int32{int32(len(order))}
	}
	return countingSort(order, s.strata.codes, len(s.strata.levels))
}

// countingSort returns rows, or all rows if nil, in stable order of their keys,
// and the end of each key's run.
func countingSort(rows, keys []int32, count int) (order, ends []int32) {
	next := make([]int32, count+1)
	for _, key := range keys {
		next[key+1]++
	}
	for key := range count {
		next[key+1] += next[key]
	}
	order = make([]int32, len(keys))
	for i := range keys {
		row := int32(i)
		if rows != nil {
			row = rows[i]
		}
		order[next[keys[row]]] = row
		next[keys[row]]++
	}
	return order, next[:count]
}
