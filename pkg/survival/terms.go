package survival

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/frame"
)

// fromTerms follows each student from the first term enrolled to the last, stops
// included. Other columns keep their value in the first term, so that nothing
// recorded later can pass for a predictor.
func (l Layout) fromTerms(d *frame.Frame) (*followUp, error) {
	if l.ID == "" {
		return nil, errors.New("term needs id: the column that names the student")
	}
	if l.AbsentTerms < 0 {
		return nil, fmt.Errorf("the number of absent terms that count as leaving must be 1 or more, not %d", l.AbsentTerms)
	}
	absent := cmp.Or(l.AbsentTerms, 2)
	pair, err := d.Cols(l.ID, l.Term)
	if err != nil {
		return nil, err
	}
	for i := range d.Len() {
		if pair[0].Missing(i) {
			return nil, fmt.Errorf("column %q, row %d: every enrolment needs a student; fill it in or delete the row", pair[0].Name(), i+1)
		}
	}
	terms, end, note, err := termNumbers(pair[1], l.Until)
	if err != nil {
		return nil, err
	}
	marks, err := l.termMarks(d)
	if err != nil {
		return nil, err
	}
	students, err := d.GroupBy(l.ID)
	if err != nil {
		return nil, err
	}
	histories := make([]history, students.Len())
	firstRows := make([]int, students.Len())
	for s := range histories {
		rows := slices.Clone(students.Rows(s))
		slices.SortStableFunc(rows, func(a, b int) int { return terms[a] - terms[b] })
		firstRows[s], histories[s] = rows[0], historyOf(rows, terms, marks, end)
	}
	f := newFollowUp(d.Take(firstRows), "terms")
	opening, atOpening := slices.Min(terms), 0
	for s, h := range histories {
		h.judge(f, s, end, absent)
		if h.first == opening {
			atOpening++
		}
	}
	f.notes = []string{note,
		fmt.Sprintf("%d enrolments of %d students. Leaving is %d or more terms away with no return; other columns keep their value in the student's first term.", d.Len(), len(histories), absent),
		fmt.Sprintf("Those who left in the last %d terms cannot yet be told from those on a break, so everyone is followed only up to the term before them. Counting only the known outcomes there would understate dropout.", absent),
		fmt.Sprintf("The %d students in the file's first term are taken to have entered then; leave out any who entered earlier.", atOpening),
	}
	return f, nil
}

// termNumbers numbers each row's term, and the last term observed.
func termNumbers(column *frame.Column, until string) (terms []int, end int, note string, err error) {
	if terms, err = column.Periods(); err != nil {
		return nil, 0, "", err
	}
	if len(terms) == 0 {
		return nil, 0, "", errors.New("the file has no enrolments")
	}
	if until == "" {
		end = slices.Max(terms)
		return terms, end, fmt.Sprintf("Observation ends with the latest term in the file, %s.", column.Label(slices.Index(terms, end))), nil
	}
	if terms, err = frame.Stack(column, frame.Texts("", []string{until})).Periods(); err != nil {
		return nil, 0, "", fmt.Errorf("until is %q: write the last term observed as column %q does, such as %q", until, column.Name(), column.Label(0))
	}
	return terms[:column.Len()], terms[column.Len()], fmt.Sprintf("Observation ends with term %s.", until), nil
}

// termMarks reads what each row says of graduation or formal withdrawal.
func (l Layout) termMarks(d *frame.Frame) ([]exit, error) {
	marks := make([]exit, d.Len())
	if l.Status == "" {
		return marks, nil
	}
	status, err := d.Col(l.Status)
	if err != nil {
		return nil, err
	}
	if len(l.Dropout)+len(l.Graduated) > 0 {
		marks, _, err = l.statuses(d)
		return marks, err
	}
	codes, levels := status.Factor()
	for i, code := range codes {
		if code < 0 {
			continue
		}
		yes, isTruth := frame.Truth(levels[code])
		if !isTruth && status.Kind() != frame.Date {
			if marks, _, err = l.statuses(d); err == nil && !slices.Contains(marks, graduated) {
				err = fmt.Errorf("column %q, row %d: %q is not a mark of graduation that is known here; list in graduated the values that mean finishing", status.Name(), i+1, levels[code])
			}
			return marks, err
		}
		if yes || !isTruth {
			marks[i] = graduated
		}
	}
	return marks, nil
}

// history is one student's terms up to the end of observation.
type history struct {
	first, last int
	mark        exit
	returned    bool
}

// historyOf reads rows that are in order of term. A graduation mark counts in
// the last term that has it: some registries repeat it on every row.
func historyOf(rows, terms []int, marks []exit, end int) history {
	h := history{first: terms[rows[0]], last: terms[rows[0]]}
	final := len(rows) - 1
	for i, row := range rows {
		if marks[row] == graduated {
			final = i
		}
	}
	for _, row := range rows[:final+1] {
		if terms[row] > end {
			h.mark = censored
			break
		}
		h.returned = h.returned || terms[row] > h.last+1
		h.last, h.mark = terms[row], marks[row]
	}
	return h
}

func (h history) judge(f *followUp, s, end, absent int) {
	reason := func(text string) string {
		if h.returned {
			return text + ", after returning from a break"
		}
		return text
	}
	judged := end - absent
	terms := float64(min(h.last, judged) - h.first + 1)
	switch {
	case h.first > judged:
		f.set(s, math.NaN(), censored, "entered too recently to judge")
	case h.last <= judged && h.mark == graduated:
		f.set(s, terms, graduated, reason("graduated"))
	case h.last <= judged:
		f.set(s, terms, dropout, reason("did not come back"))
	case h.mark == graduated:
		f.set(s, terms, censored, reason("graduated after the last term that can be judged"))
	case h.last < end || h.mark == dropout:
		f.set(s, terms, censored, reason("away, but too recently to judge"))
	default:
		f.set(s, terms, censored, reason(pastTheEnd))
	}
}
