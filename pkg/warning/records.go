package warning

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// records is a table of past students, divided by whether the outcome is known.
type records struct {
	all            *frame.Frame
	outcome        string
	meaning        string // of "at risk", such as: Status is Dropout
	note           string
	known, waiting []int
	events         []bool // of the known rows
	open           []bool // of all the rows: whether the outcome is still to come
	unfinished     int    // waiting rows that have an outcome, in a cohort that mostly has none
}

var (
	bound       = regexp.MustCompile(`^\s*([<>]=?)\s*(-?\d+(?:[.,]\d+)?)\s*$`)
	meansLeaver = regexp.MustCompile(`^(is|has)?(dropout|droppedout|dropped|left|withdr[ae]wn?|failed|atrisk|abandon[oa]u?|desercion|deserto|desertor|baja|evasao|evadiu|evadido)$`)
)

func (t Task) readRecords(d *frame.Frame) (records, error) {
	r := records{all: d, outcome: t.Outcome}
	outcome, err := d.Col(t.Outcome)
	if err != nil {
		return r, err
	}
	if outcome.MissingCount() == outcome.Len() {
		return r, fmt.Errorf("outcome: no row has a value in column %q; file is for past students, and score for this year's", t.Outcome)
	}
	atRisk := t.AtRisk
	if len(atRisk) == 0 {
		if atRisk, err = impliedAtRisk(outcome); err != nil {
			return r, err
		}
	}
	event, err := levelsMeant(outcome, atRisk)
	if err != nil {
		return r, fmt.Errorf("atRisk: %w", err)
	}
	pending, err := levelsMeant(outcome, t.Pending)
	if err != nil {
		return r, fmt.Errorf("pending: %w", err)
	}
	codes, levels := outcome.Factor()
	for code, level := range levels {
		if event[code] && pending[code] {
			return r, fmt.Errorf("the outcome %q is under both atRisk and pending: give it one meaning", level)
		}
	}
	r.meaning = t.Outcome + " is " + strings.Join(respelled(outcome, atRisk), " or ")
	waits := make([]bool, len(codes))
	for row, code := range codes {
		waits[row] = code < 0 || pending[code]
	}
	r.open = waits
	early := unfinishedCohorts(d, t.Cohort, waits)
	for row, code := range codes {
		if !waits[row] && !early[row] {
			r.known, r.events = append(r.known, row), append(r.events, event[code])
			continue
		}
		if r.waiting = append(r.waiting, row); !waits[row] {
			r.unfinished++
		}
	}
	return r, nil
}

// impliedAtRisk takes "yes" only where the column's name says that yes is bad:
// under "passed" it would turn the list upside down.
func impliedAtRisk(outcome *frame.Column) ([]string, error) {
	const mostListed = 12
	_, levels := outcome.Compact().Factor()
	if len(levels) > mostListed {
		return nil, fmt.Errorf("set atRisk to the values of %q to warn of or, for numbers, to a bound such as \"<10\"", outcome.Name())
	}
	if len(levels) == 2 && meansLeaver.MatchString(frame.Fold(outcome.Name())) {
		first, ok := frame.Truth(levels[0])
		if second, alsoOK := frame.Truth(levels[1]); ok && alsoOK && first != second {
			return slices.DeleteFunc(slices.Clone(levels), func(level string) bool { yes, _ := frame.Truth(level); return !yes }), nil
		}
	}
	return nil, fmt.Errorf("set atRisk to the values of %q to warn of, from among %q", outcome.Name(), levels)
}

// levelsMeant says which levels of c the typed values and bounds cover.
func levelsMeant(c *frame.Column, typed []string) ([]bool, error) {
	_, levels := c.Factor()
	meant := make([]bool, len(levels))
	for _, value := range typed {
		parts := bound.FindStringSubmatch(value)
		if parts == nil || c.Kind() != frame.Number {
			code, err := c.Level(value)
			if err != nil {
				return nil, err
			}
			meant[code] = true
			continue
		}
		limit, _ := number(parts[2])
		for code, level := range levels {
			v, _ := number(level)
			meant[code] = meant[code] || v == limit && len(parts[1]) == 2 || v < limit && parts[1][0] == '<' || v > limit && parts[1][0] == '>'
		}
	}
	return meant, nil
}

// respelled returns the typed values as the column spells them. A bound stays as typed.
func respelled(c *frame.Column, typed []string) []string {
	_, levels := c.Factor()
	values := slices.Clone(typed)
	for i, value := range typed {
		if code, err := c.Level(value); err == nil && !bound.MatchString(value) {
			values[i] = levels[code]
		}
	}
	return values
}

func number(label string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.Replace(label, ",", ".", 1), 64)
	return v, err == nil
}

// unfinishedCohorts marks the rows of cohorts in which most outcomes are still
// to come. The few that are known belong to early leavers, and would teach the
// model that such a cohort all leaves. With no cohort named, a column of years
// serves if such cohorts hold nearly all the rows that wait.
func unfinishedCohorts(d *frame.Frame, cohort string, waits []bool) []bool {
	const leastCover = 0.9
	for _, c := range d.Columns() {
		if c.Name() != cohort && (cohort != "" || !slices.Contains(waits, true) || !holdsYears(c)) {
			continue
		}
		unfinished, covered := make([]bool, len(waits)), 0
		groups, _ := d.GroupBy(c.Name()) // the name is d's own
		for g := range groups.Len() {
			rows := groups.Rows(g)
			if waiting := count(slice.Pick(waits, rows)); 2*waiting > len(rows) {
				covered += waiting
				for _, row := range rows {
					unfinished[row] = true
				}
			}
		}
		if cohort != "" || ratio(covered, count(waits)) >= leastCover {
			return unfinished
		}
	}
	return make([]bool, len(waits))
}

// waitingCohort returns the rows with no outcome, or nil if they are so few as
// to be gaps in the records and not a year's students.
func (r records) waitingCohort() *frame.Frame {
	const leastShare = 0.02
	if open := count(r.open); open < fewestToJudge || ratio(open, r.all.Len()) < leastShare {
		return nil
	}
	return r.all.Take(r.waiting)
}

// Records says how every row of the past students was read.
func (s *Study) Records() *frame.Frame {
	r, rows := s.records, frame.Rows("read as", "because", "n")
	rows.Add(AtRisk, r.meaning, count(r.events))
	rows.Add(NotAtRisk, "any other "+r.outcome, len(r.events)-count(r.events))
	if n := len(r.waiting) - r.unfinished; n > 0 {
		rows.Add("not learned from", "no outcome yet", n)
	}
	if r.unfinished > 0 {
		rows.Add("not learned from", "most of their cohort has no outcome yet", r.unfinished)
	}
	return rows.Table("How the past students were read").Counting("n").Noted(r.note).Noted(r.all.Notes()...)
}
