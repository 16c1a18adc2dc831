package frame

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"edmlab/pkg/internal/intern"
	"edmlab/pkg/internal/slice"
)

// Factor returns a column of any kind as codes into its levels, with -1 for
// missing. Levels are in ascending order, or a category's own. A category may
// have levels that no row uses: see [Column.Compact].
func (c *Column) Factor() (codes []int32, levels []string) {
	if c.kind == Category {
		return c.codes, c.levels
	}
	codes, count := c.Ranks()
	return codes, c.Take(firstRows(codes, count)).Labels()
}

// Ranks is [Column.Factor] without the cost of writing the levels as text.
func (c *Column) Ranks() (codes []int32, count int) {
	switch c.kind {
	case Category:
		return c.codes, len(c.levels)
	case Text:
		return rankTexts(c.texts)
	default:
		return rankFloats(c.floats)
	}
}

// Distinct returns how many different values the rows have, gaps aside.
func (c *Column) Distinct() int {
	_, count := c.Compact().Ranks()
	return count
}

// AsCategory returns the column with each distinct value as a level.
func (c *Column) AsCategory() *Column {
	if c.kind == Category {
		return c
	}
	codes, levels := c.Factor()
	return Coded(c.name, codes, levels)
}

// Counts returns how many rows have each level of [Column.Factor].
func (c *Column) Counts() []int { return tally(c.Ranks()) }

func tally(codes []int32, count int) []int {
	counts := make([]int, count)
	for _, code := range codes {
		if code >= 0 {
			counts[code]++
		}
	}
	return counts
}

// Compact returns the column without the levels that no row uses.
func (c *Column) Compact() *Column {
	if c.kind != Category {
		return c
	}
	seen, unseen := make([]bool, len(c.levels)), len(c.levels)
	for _, code := range c.codes {
		if code >= 0 && !seen[code] {
			seen[code] = true
			if unseen--; unseen == 0 {
				break
			}
		}
	}
	if unseen == 0 {
		return c
	}
	var used []string
	for code, level := range c.levels {
		if seen[code] {
			used = append(used, level)
		}
	}
	return c.WithLevels(used...)
}

// WithLevels returns a category column with exactly these levels, in this
// order. Rows with any other label become missing.
func (c *Column) WithLevels(levels ...string) *Column {
	var codes []int32
	var own []string
	if c.kind == Text {
		codes, own = intern.Number(c.texts)
	} else {
		codes, own = c.Factor()
	}
	index := slice.Codes(levels)
	recode := make([]int32, len(own))
	for i, level := range own {
		code, known := index[level]
		if !known {
			code = -1
		}
		recode[i] = code
	}
	return Coded(c.name, appendRecoded(make([]int32, 0, len(codes)), codes, recode), levels).BlankAs(c.blank)
}

func appendRecoded(out, codes, recode []int32) []int32 {
	for _, code := range codes {
		if code >= 0 {
			code = recode[code]
		}
		out = append(out, code)
	}
	return out
}

// stackCodes joins category columns. Levels that were sorted stay sorted, so
// that a table stacked from pieces equals one read whole.
func stackCodes(parts []*Column) (codes []int32, levels []string) {
	index := map[string]int32{}
	sorted, rows := true, 0
	for _, part := range parts {
		rows += part.Len()
		sorted = sorted && slices.IsSortedFunc(part.levels, Compare)
		for _, level := range part.levels {
			if _, seen := index[level]; !seen {
				index[level] = int32(len(levels))
				levels = append(levels, level)
			}
		}
	}
	if sorted {
		slices.SortFunc(levels, Compare)
		index = slice.Codes(levels)
	}
	codes = make([]int32, 0, rows)
	for _, part := range parts {
		recode := make([]int32, len(part.levels))
		for i, level := range part.levels {
			recode[i] = index[level]
		}
		codes = appendRecoded(codes, part.codes, recode)
	}
	return codes, levels
}

// Level returns the code in [Column.Factor] of a value as a user typed it.
func (c *Column) Level(value string) (int32, error) {
	_, levels := c.Factor()
	return c.levelAmong(levels, value)
}

const mostLevelsListed = 30

func (c *Column) levelAmong(levels []string, value string) (int32, error) {
	fits := c.fitting(levels, value)
	switch {
	case len(fits) == 1:
		return int32(fits[0]), nil
	case len(fits) > 1:
		return -1, fmt.Errorf("%q fits several values of column %q (%s): spell one exactly", value, c.name, quoteAll(gather(levels, fits, "")))
	case c.kind == Text || len(levels) == 0:
		return -1, fmt.Errorf("column %q has no value %q", c.name, value)
	case len(levels) > mostLevelsListed:
		if near := nearest(c.sharedLevels(), value); len(near) > 0 {
			return -1, fmt.Errorf("column %q has no value %q; the nearest values are %s", c.name, value, quoteAll(near))
		}
		return -1, fmt.Errorf("column %q has no value %q", c.name, value)
	default:
		return -1, fmt.Errorf("column %q has no value %q; its values are %s", c.name, value, quoteAll(levels))
	}
}

// sharedLevels leaves out the values of under five rows, which may name a person.
func (c *Column) sharedLevels() (shared []string) {
	const fewestRows = 5
	codes, levels := c.Factor()
	counts := make([]int, len(levels))
	for _, code := range codes {
		if code < 0 {
			continue
		}
		if counts[code]++; counts[code] == fewestRows {
			shared = append(shared, levels[code])
		}
	}
	return shared
}

func (c *Column) fitting(levels []string, value string) []int {
	if number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && c.kind == Number {
		value = FormatNumber(number)
	}
	fits := Match(levels, value)
	if truth, ok := Truth(value); ok && len(fits) == 0 {
		for i, level := range levels {
			if levelTruth, ok := Truth(level); ok && levelTruth == truth {
				fits = append(fits, i)
			}
		}
	}
	return fits
}

// Truth reads a yes or a no in English, Spanish or Portuguese, or as 1 or 0.
func Truth(word string) (truth, ok bool) {
	switch Fold(word) {
	case "yes", "y", "true", "si", "sim", "s", "verdadero", "verdadeiro", "1":
		return true, true
	case "no", "n", "false", "nao", "falso", "0":
		return false, true
	}
	return false, false
}

// firstRows returns the first row with each code, or -1.
func firstRows(codes []int32, count int) []int {
	first := slices.Repeat([]int{-1}, count)
	for i := len(codes) - 1; i >= 0; i-- {
		if codes[i] >= 0 {
			first[codes[i]] = i
		}
	}
	return first
}
