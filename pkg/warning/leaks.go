package warning

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"edmlab/pkg/frame"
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
