package tabfile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
)

// toPeriods rewrites academic years as 2021-22, terms as 2019-1 and months as
// 2021-03, so that they sort in order of time. It changes nothing unless every
// text is of the same one of these kinds.
func toPeriods(texts []string) bool {
	for _, rewrite := range []func(year int, part string) string{academicYear, term, month} {
		var periods []string
		for _, text := range texts {
			year, part := splitPeriod(text)
			period := ""
			if year > 0 {
				period = rewrite(year, part)
			}
			if period == "" && text != "" {
				break
			}
			periods = append(periods, period)
		}
		if len(periods) == len(texts) && slices.ContainsFunc(periods, isFilled) {
			copy(texts, periods)
			return true
		}
	}
	return false
}

// splitPeriod returns the year at one end of text, and the rest; or 0.
func splitPeriod(text string) (year int, part string) {
	const joins = " -–/._"
	if len(text) < 6 {
		return 0, ""
	}
	digits, rest := text[:4], text[4:]
	if !cells.IsYear(digits) {
		digits, rest = text[len(text)-4:], text[:len(text)-4]
	}
	part = strings.ToUpper(strings.Trim(rest, joins))
	if !cells.IsYear(digits) || part == rest && strings.Trim(rest, "0123456789") == "" {
		return 0, ""
	}
	year, _ = strconv.Atoi(digits)
	return year, part
}

func academicYear(year int, part string) string {
	next := strconv.Itoa(year + 1)
	if part != next && part != next[2:] {
		return ""
	}
	return fmt.Sprintf("%d-%s", year, next[2:])
}

func term(year int, part string) string {
	part = strings.Trim(part, "STQº")
	number := 1 + max(slices.Index([]string{"1", "2", "3", "4"}, part), slices.Index([]string{"I", "II", "III", "IV"}, part))
	if number == 0 {
		return ""
	}
	return fmt.Sprintf("%d-%d", year, number)
}

func month(year int, part string) string {
	number, err := strconv.Atoi(part)
	if err != nil || number < 1 || number > 12 {
		return ""
	}
	return fmt.Sprintf("%d-%02d", year, number)
}

// unmasked returns a number column as the terms or dates that it stands for, if
// it does, with a note.
func unmasked(c *frame.Column) (*frame.Column, string) {
	values := c.Floats()
	all := func(test func(v float64) bool) bool {
		return !slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) && !test(v) }) && c.MissingCount() < c.Len()
	}
	if c.Kind() != frame.Number {
		return c, ""
	}
	if all(isTermNumber) {
		codes, levels := c.Factor()
		toPeriods(levels)
		return frame.Coded(c.Name(), codes, levels), fmt.Sprintf("Column %q was read as terms: 2019.1 is 2019-1.", c.Name())
	}
	if !namesDate(c.Name()) {
		return c, ""
	}
	for _, toDay := range []func(float64) float64{serialDay, packedDay} {
		if all(func(v float64) bool { return !math.IsNaN(toDay(v)) }) {
			days := make([]float64, len(values))
			for i, v := range values {
				days[i] = toDay(v)
			}
			return frame.Days(c.Name(), days), fmt.Sprintf("Column %q was read as dates written as numbers.", c.Name())
		}
	}
	return c, ""
}

func isTermNumber(v float64) bool {
	tenths := math.Round(v * 10)
	return v > 1950 && v < 2100 && tenths/10 == v && (int(tenths)%10 == 1 || int(tenths)%10 == 2)
}

// Day 0 of a spreadsheet's two date systems, in days since 1970.
const (
	epoch1900 = -25569
	epoch1904 = -24107
)

// serialDay reads a spreadsheet's day number from 1954 to 2064.
func serialDay(v float64) float64 {
	if v < 20_000 || v > 60_000 {
		return nan
	}
	return v + epoch1900
}

// packedDay reads 20210324.
func packedDay(v float64) float64 {
	t, err := time.Parse("20060102", frame.FormatNumber(v))
	if err != nil || !cells.IsYear(strconv.Itoa(t.Year())) {
		return nan
	}
	return frame.Day(t)
}
