package warning

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// partlyGivesAway finds what was written down after the fact for only some
// students, such as a reason for leaving: rows that all but always share an
// outcome, and are too many to do so by chance.
func partlyGivesAway(c *frame.Column, distinct int, events []bool) string {
	const purity, chance, leastCover = 0.99, 1e-5, 0.1
	type tally struct{ rows, events int }
	var empty, filled tally
	codes, _ := c.Ranks()
	byValue := make([]tally, distinct)
	for row, code := range codes {
		tallies := []*tally{&empty}
		if code >= 0 {
			tallies = []*tally{&filled, &byValue[code]}
		}
		for _, t := range tallies {
			if t.rows++; events[row] {
				t.events++
			}
		}
	}
	with, without := count(events), len(events)-count(events)
	allOfClass := func(t tally, members, class int) bool {
		return ratio(members, t.rows) >= purity && math.Pow(ratio(class, len(events)), float64(members)) < chance
	}
	allAtRisk := func(t tally) bool { return allOfClass(t, t.events, with) }
	// Where few are at risk, 99 in 100 of an ordinary group may stay.
	noneAtRisk := func(t tally) bool { return t.events == 0 && allOfClass(t, t.rows, without) }
	// A few telling gaps are not worth the loss of a column that is filled in for the rest.
	switch {
	case allAtRisk(filled):
		return "it is filled in only for students at risk"
	case noneAtRisk(filled):
		return "it is empty for every student at risk"
	case allAtRisk(empty) && ratio(empty.rows, with) >= leastCover:
		return "it is empty only for students at risk"
	case noneAtRisk(empty) && ratio(empty.rows, without) >= leastCover:
		return "it is filled in for every student at risk, and empty for many others"
	case c.Floats() != nil && distinct > 2:
		return ""
	}
	covered := 0
	for _, t := range byValue {
		if allAtRisk(t) {
			covered += t.events
		}
	}
	if cover := ratio(covered, with); cover >= leastCover {
		return fmt.Sprintf("some of its values all but always mean %q, and cover %.0f%% of that class", AtRisk, 100*cover)
	}
	return ""
}

// follows reports whether each value of source always comes with the same value
// of c, as an age does with its band. Values that never repeat would do so by default.
func follows(c, source *frame.Column) bool {
	const leastRepeats = 4
	codes, _ := c.Ranks()
	sources, distinct := source.Ranks()
	paired := map[int32]int32{}
	for row, from := range sources {
		if to, seen := paired[from]; seen && to != codes[row] {
			return false
		}
		paired[from] = codes[row]
	}
	return leastRepeats*distinct <= c.Len()
}

// holdsStudents reports whether c is the repeated number of a student, whatever its name.
func holdsStudents(c *frame.Column, events []bool) bool {
	const leastEvidence = 12
	if c.Kind() == frame.Date || slices.ContainsFunc(c.Floats(), func(v float64) bool { return v-math.Floor(v) > 0 }) {
		return false
	}
	codes, distinct := c.Ranks()
	return oneOutcomeEach(codes, distinct, events, leastEvidence) && !ordersOutcomes(c, events)
}

// oneOutcomeEach reports whether codes put the rows in many small sets that each
// share an outcome. Had they been strangers, at least leastEvidence pairs of rows
// within the sets would be expected to differ.
func oneOutcomeEach(codes []int32, distinct int, events []bool, leastEvidence float64) bool {
	const fewest, mostRowsEach, mostOfExpected = 20, 40, 0.05
	if distinct < fewest || distinct*mostRowsEach < len(codes) {
		return false
	}
	earlier := slices.Repeat([]int{-1}, distinct)
	var pairs, unlike float64
	for row, code := range codes {
		if code < 0 {
			continue
		}
		if earlier[code] >= 0 {
			if pairs++; events[earlier[code]] != events[row] {
				unlike++
			}
		}
		earlier[code] = row
	}
	expected := pairs * 2 * share(events) * (1 - share(events))
	return expected >= leastEvidence && unlike <= mostOfExpected*expected
}

// ordersOutcomes tells a mark on which the outcome turns from an arbitrary number.
func ordersOutcomes(c *frame.Column, events []bool) bool {
	rows, _ := frame.CompleteRows(c)
	return c.Floats() != nil && math.Abs((&eval.Risks{Scores: slice.Pick(c.Floats(), rows), Events: slice.Pick(events, rows)}).AUC()-0.5) > 0.4
}

var year = regexp.MustCompile(`(^|\D)(19[5-9]|20[0-9])\d([0-3]?\d)?(\D|$)`)

// holdsYears reports whether every value is a year or a term with its year.
func holdsYears(c *frame.Column) bool {
	const mostPeriods = 100
	if _, distinct := c.Ranks(); distinct == 0 || distinct > mostPeriods || c.Kind() == frame.Date {
		return false
	}
	_, levels := c.Compact().Factor()
	return !slices.ContainsFunc(levels, func(level string) bool {
		return !year.MatchString(level) || c.Kind() == frame.Number && !year.MatchString(level[:min(4, len(level))])
	})
}
