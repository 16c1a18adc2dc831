package school

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/frame"
)

// The levels of a [Records]'s status column.
const (
	Pass = "Pass"
	Fail = "Fail"
)

// derive adds the means and each pupil's status.
func (s *Records) derive(r *reader) error {
	marks, err := r.d.Cols(s.Marks...)
	if err != nil {
		return err
	}
	absences, err := r.d.Cols(s.Absences...)
	if err != nil {
		return err
	}
	for _, c := range slices.Concat(marks, absences) {
		for i, v := range c.Floats() {
			if math.IsInf(v, 0) || v < 0 && slices.Contains(absences, c) {
				return fmt.Errorf("column %q, row %d is %v, which no pupil can have; correct it, or name it as a missing value", c.Name(), i+1, v)
			}
		}
	}
	marks = s.onOneScale(marks, r)
	s.Pupils = r.d
	for _, mean := range []struct {
		topic   Topic
		name    string
		columns []*frame.Column
	}{{MeanMark, "Mean mark", marks}, {MeanAbsences, "Mean absences", absences}} {
		if len(mean.columns) > 0 {
			name := s.freeName(mean.name)
			s.order, s.roles[name] = append(s.order, name), role{mean.topic, "derived"}
			if s.Pupils, err = s.Pupils.With(frame.Numbers(name, rowMeans(mean.columns))); err != nil {
				return err
			}
		}
	}
	failed, rule, err := s.whoFailed(r, marks)
	if err != nil {
		return err
	}
	s.Status, s.Rule = s.freeName("Result"), rule
	status := frame.Coded(s.Status, failed, []string{Pass, Fail})
	s.Passed, s.Failed = status.Counts()[0], status.Counts()[1]
	if s.Passed+s.Failed == 0 {
		return errors.New("no pupil has an outcome: its column is empty")
	}
	s.Pupils, err = s.Pupils.With(status)
	return err
}

func (s *Records) freeName(name string) string {
	for len(frame.Match(s.Pupils.Names(), name)) > 0 {
		name += "′"
	}
	return name
}

// onOneScale keeps the marks that can be averaged: those on the outcome's scale
// if it is a mark, else on the commonest. It sets the pass mark to suit.
func (s *Records) onOneScale(marks []*frame.Column, r *reader) []*frame.Column {
	votes := map[float64]int{}
	for _, c := range marks {
		top := scaleOf(c)
		if votes[top]++; r.outcome != nil && c.Name() == r.outcome.Name() {
			votes[top] += len(marks)
		}
		if votes[top] > votes[s.Scale] || votes[top] == votes[s.Scale] && top > s.Scale {
			s.Scale = top
		}
	}
	s.PassMark = cmp.Or(r.PassMark, map[float64]float64{5: 3, 10: 5, 20: 10, 100: 60}[s.Scale])
	var kept []*frame.Column
	for _, c := range marks {
		if scaleOf(c) == s.Scale {
			kept, s.Subjects = append(kept, c), append(s.Subjects, c.Name())
		} else {
			s.roles[c.Name()] = role{Mark, s.roles[c.Name()].why + "; on another scale, so not in the mean mark"}
		}
	}
	return kept
}

func rowMeans(columns []*frame.Column) []float64 {
	means, counts := make([]float64, columns[0].Len()), make([]float64, columns[0].Len())
	for _, c := range columns {
		for i, v := range c.Floats() {
			if !math.IsNaN(v) {
				means[i] += v
				counts[i]++
			}
		}
	}
	for i := range means {
		means[i] /= counts[i]
	}
	return means
}

// whoFailed gives each pupil 1 for a fail, 0 for a pass or -1 for unknown, and
// states the rule.
func (s *Records) whoFailed(r *reader, marks []*frame.Column) (failed []int32, rule string, err error) {
	failed = slices.Repeat([]int32{-1}, r.d.Len())
	if r.outcome != nil && s.roles[r.outcome.Name()].topic != Mark {
		codes, levels := r.outcome.Factor()
		failing, err := s.failingLevels(r)
		if err != nil {
			return nil, "", err
		}
		for i, code := range codes {
			if code >= 0 {
				failed[i] = int32(min(1, slices.Index(failing, levels[code])+1))
			}
		}
		if len(failing) == 0 {
			return failed, fmt.Sprintf("Nobody counts as failing: “%s” is always “%s”.", r.outcome.Name(), levels[0]), nil
		}
		return failed, fmt.Sprintf("A pupil counts as failing when “%s” is “%s”.", r.outcome.Name(), strings.Join(failing, "” or “")), nil
	}
	what := "any mark"
	switch {
	case r.outcome != nil:
		what, marks = "“"+r.outcome.Name()+"”", []*frame.Column{r.outcome}
	case len(r.Fail) > 0:
		return nil, "", errors.New("the failing values are given, but not their column: name the outcome")
	case len(marks) == 0:
		return nil, "", fmt.Errorf("cannot tell who failed: name the outcome column, or the marks, from %s", strings.Join(r.d.Names(), ", "))
	}
	if s.PassMark == 0 {
		return nil, "", fmt.Errorf("%s is not on a scale up to 5, 10, 20 or 100, so give the pass mark", marks[0].Name())
	}
	for _, c := range marks {
		for i, v := range c.Floats() {
			if v < s.PassMark {
				failed[i] = 1
			} else if v >= s.PassMark {
				failed[i] = max(failed[i], 0)
			}
		}
	}
	return failed, fmt.Sprintf("A pupil counts as failing when %s is under %v.", what, s.PassMark), nil
}

// failingLevels goes by what was told, then by the words of the values, then by
// the column's name if its values are yes and no, then by the marks.
func (s *Records) failingLevels(r *reader) (failing []string, err error) {
	codes, levels := r.outcome.Factor()
	for _, value := range r.Fail {
		code, err := r.outcome.Level(value)
		if err != nil {
			return nil, fmt.Errorf("fail: %w", err)
		}
		failing = append(failing, levels[code])
	}
	if len(failing) > 0 {
		return failing, nil
	}
	name := r.outcome.Name()
	if len(levels) > 20 {
		return nil, fmt.Errorf("outcome %q has %d different values and is not numbers; use a column of results or a final mark", name, len(levels))
	}
	for _, level := range levels {
		yes, known := frame.Truth(level)
		if says(failWords, level) || known && (yes && says(failWords, name) || !yes && says(passWords, name) && !says(failWords, name)) {
			failing = append(failing, level)
		}
	}
	if len(failing) > 0 {
		return failing, nil
	}
	if len(levels) == 1 && (says(passWords, levels[0]) || namedAsResult(name)) { // nobody failed
		return nil, nil
	}
	if mean := s.About(MeanMark); len(levels) == 2 && len(mean) > 0 {
		marks, _ := s.Pupils.Floats(mean[0])
		var sums, counts [2]float64
		for i, code := range codes {
			if code >= 0 && !math.IsNaN(marks[i]) {
				sums[code], counts[code] = sums[code]+marks[i], counts[code]+1
			}
		}
		if gap := sums[0]/counts[0] - sums[1]/counts[1]; gap < 0 {
			return levels[:1], nil
		} else if gap > 0 {
			return levels[1:], nil
		}
	}
	return nil, fmt.Errorf("cannot tell which values of %q mean failing; set fail to some of: %s", name, strings.Join(levels, ", "))
}
