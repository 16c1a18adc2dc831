package tabfile

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// mostCodeLevels is the most distinct codes that make a category, such as
// faculties, and not identifiers, such as schools.
const mostCodeLevels = 50

// distinct returns the rows with each text that is present.
func (c *spellings) distinct() map[string]int {
	counts := make(map[string]int, len(c.texts))
	for code, text := range c.texts {
		if text != "" {
			counts[text] += c.counts[code]
		}
	}
	return counts
}

// labels returns the column as text, if its cells tell individuals apart, or
// else as categories. coded says that they are numbers kept as written.
func (c *spellings) labels(coded bool) *frame.Column {
	if c.role == personRole {
		return c.asText()
	}
	counts := c.distinct()
	many, rare := len(counts) > mostCodeLevels, 2*len(counts) > c.present
	if toPeriods(c.texts) {
		return c.asCategory(c.distinct())
	}
	if !c.keepOrder && ((coded || c.role == codeRole) && (many || rare) || many && rare || len(counts) == c.present && c.present > 20) {
		return c.asText()
	}
	return c.asCategory(counts)
}

func (c *spellings) asText() *frame.Column {
	if countsUp(c.codes) {
		return frame.Texts(c.name, slices.Clip(c.texts[:len(c.codes)]))
	}
	texts := make([]string, len(c.codes))
	for i, code := range c.codes {
		texts[i] = c.texts[code]
	}
	return frame.Texts(c.name, texts)
}

func countsUp(codes []int32) bool {
	for i, code := range codes {
		if int(code) != i {
			return false
		}
	}
	return true
}

// asCategory joins the spellings of each category under the commonest.
func (c *spellings) asCategory(counts map[string]int) *frame.Column {
	key := categoryKey(counts)
	spellings := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	commonest := make(map[string]string, len(counts))
	var levels []string
	for _, text := range spellings {
		if k := key(text); commonest[k] == "" {
			commonest[k] = text
			levels = append(levels, text)
		}
	}
	if len(levels) < len(counts) {
		c.note("has %d spellings of %d categories: those that differ only in case or a full stop, or that all mean yes or no, were joined.", len(counts), len(levels))
	}
	if len(levels) <= mostCodeLevels && len(distinctOf(levels, frame.Fold)) < len(levels) {
		c.note("has categories that differ only in accents or inner spaces, which were kept apart.")
	}
	order := frame.Compare
	if c.keepOrder {
		declared := slice.Codes(c.texts)
		order = func(a, b string) int { return int(declared[a] - declared[b]) }
	}
	slices.SortFunc(levels, order)
	index := slice.Codes(levels)
	recode := slices.Repeat([]int32{-1}, len(c.texts))
	for code, text := range c.texts {
		if text != "" {
			recode[code] = index[commonest[key(text)]]
		}
	}
	recodeInPlace(c.codes, recode)
	return frame.Coded(c.name, slices.Clip(c.codes), levels)
}

func distinctOf(texts []string, key func(string) string) map[string]bool {
	keys := make(map[string]bool, len(texts))
	for _, text := range texts {
		keys[key(text)] = true
	}
	return keys
}

// categoryKey returns the function under which a column's spellings are equal.
func categoryKey(counts map[string]int) func(string) string {
	for text := range counts {
		if _, isTruth := frame.Truth(text); !isTruth {
			return func(text string) string {
				return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(text)), ".") + "."
			}
		}
	}
	return func(text string) string {
		truth, _ := frame.Truth(text)
		return strconv.FormatBool(truth)
	}
}
