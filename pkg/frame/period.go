package frame

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Periods numbers a column of years or terms so that each period is one more
// than the one before, even where no row has that one. It reads whole numbers,
// academic years (2021-22, 2021/2022), terms with their year (2019-1, 2019.2,
// 20191, 1/2019, 2013J, 2019-II, Fall 2019, 2021-22 S1), labels with one number
// (Term 3) and the dates on which terms start. A year has the terms that any row
// shows. A missing or unreadable period is an error.
func (c *Column) Periods() ([]int, error) {
	codes, levels := c.Compact().Factor()
	if row := slices.Index(codes, -1); row >= 0 {
		return nil, fmt.Errorf("column %q, row %d: the period is missing; fill it in or delete the row", c.name, row+1)
	}
	periods := make([]period, len(levels))
	academic := !slices.ContainsFunc(levels, func(label string) bool { return !spansTwoYears(label) })
	var parts []string
	for code, label := range levels {
		p, ok := readPeriod(label, academic)
		if !ok || code > 0 && (p.part == "") != (periods[0].part == "") {
			return nil, fmt.Errorf("column %q, row %d: %q cannot be placed among the other periods; write them all alike, such as 2019, 2019-20 or 2019-1", c.name, slices.Index(codes, int32(code))+1, label)
		}
		periods[code], parts = p, append(parts, p.part)
	}
	slices.SortFunc(parts, Compare)
	parts = slices.Compact(parts)
	const mostTerms, months = 4, 12
	if len(parts) > mostTerms && len(parts) != months && isoDate().MatchString(levels[0]) {
		return nil, fmt.Errorf("column %q has dates in %d different months, so its terms are unclear: use a column that names the term, such as 2019-1", c.name, len(parts))
	}
	numbers := make([]int, len(codes))
	for code, p := range periods {
		periods[code].year = p.year*len(parts) + slices.Index(parts, p.part)
	}
	for i, code := range codes {
		numbers[i] = periods[code].year
	}
	return numbers, nil
}

// period is a year, or a plain count, and a part of it that sorts by [Compare].
type period struct {
	year int
	part string
}

// Compiled on first use, since every notebook cell starts this package afresh.
var (
	isoDate   = lazyPattern(`^\d{4}-(\d\d)-\d\d`)
	twoYears  = lazyPattern(`((?:19|20)\d\d)\s*[-/–]?\s*((?:19|20)?\d\d)\b`)
	oneYear   = lazyPattern(`(?:^|\D)((?:19|20)\d\d)`)
	oneNumber = lazyPattern(`^[^\d-]*(-?\d+)\D*$`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func spansTwoYears(label string) bool {
	match := twoYears().FindStringSubmatch(label)
	if match == nil || isoDate().MatchString(label) {
		return false
	}
	first, _ := strconv.Atoi(match[1])
	second, _ := strconv.Atoi(match[2])
	return (first+1)%100 == second%100
}

func readPeriod(label string, academic bool) (p period, ok bool) {
	pattern := oneYear
	if academic {
		pattern = twoYears
	}
	match := pattern().FindStringSubmatch(label)
	if match == nil {
		if match = oneNumber().FindStringSubmatch(label); match == nil {
			return p, false
		}
		count, err := strconv.Atoi(match[1])
		return period{year: count}, err == nil
	}
	p.year, _ = strconv.Atoi(match[1])
	if date := isoDate().FindStringSubmatch(label); date != nil {
		return period{p.year, date[1]}, true
	}
	year := match[1]
	if academic {
		year = match[0]
	}
	rest := strings.Trim(Fold(strings.Replace(label, year, "", 1)), "-/.,–")
	if number := oneNumber().FindStringSubmatch(rest); number != nil {
		n, err := strconv.Atoi(number[1])
		return period{p.year, strconv.Itoa(max(n, -n))}, err == nil
	}
	// Spanish and Portuguese seasons are not read: their order depends on the hemisphere.
	seasons := []string{"winter", "spring", "summer", "fall"}
	if academic {
		seasons = []string{"fall", "winter", "spring", "summer"}
	}
	for _, names := range [][]string{seasons, {"i", "ii", "iii", "iv"}} {
		if at := slices.Index(names, strings.Replace(rest, "autumn", "fall", 1)); at >= 0 {
			return period{p.year, strconv.Itoa(at + 1)}, true
		}
	}
	return period{p.year, rest}, len(rest) <= 1
}
