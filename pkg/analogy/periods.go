package analogy

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"edmlab/pkg/frame"
)

// chronology numbers a column's periods in order of time, and places them on a
// time axis. A wrong order would let forecasts see the future, so labels whose
// order is in doubt are refused.
func chronology(c *frame.Column) (codes []int32, labels []string, times []float64, err error) {
	codes, labels = c.Factor()
	if values := c.Floats(); values != nil {
		times = make([]float64, len(labels))
		for i, code := range codes {
			times[code] = values[i]
		}
		return codes, labels, times, nil
	}
	keys, err := timeKeys(c.Name(), labels)
	if err != nil {
		return nil, nil, nil, err
	}
	order := span(0, len(labels))
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(keys[a], keys[b]) })
	var sorted []string
	place := make([]int32, len(labels))
	for i, level := range order {
		if i == 0 || !slices.Equal(keys[level], keys[order[i-1]]) {
			sorted, times = append(sorted, labels[level]), append(times, float64(keys[level][0]))
		}
		place[level] = int32(len(sorted) - 1)
	}
	if len(slices.Compact(slices.Clone(times))) < len(times) { // several periods to a year: space them evenly
		for t := range times {
			times[t] = float64(t + 1)
		}
	}
	recoded := make([]int32, len(codes))
	for i, code := range codes {
		recoded[i] = place[code]
	}
	return recoded, sorted, times, nil
}

// timeKeys returns, for each label, its year and then any term within the year.
func timeKeys(column string, labels []string) ([][]int, error) {
	digits, keys := regexp.MustCompile(`\d{1,9}`), make([][]int, len(labels))
	words := func(label string) string {
		return strings.Join(strings.FieldsFunc(frame.Fold(label), func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	schoolYears := true // every label is like 2019–20, 2019/2020 or 19/20
	for i, label := range labels {
		for _, number := range digits.FindAllString(label, -1) {
			value, _ := strconv.Atoi(number) // nine digits always fit
			keys[i] = append(keys[i], value)
		}
		schoolYears = schoolYears && len(keys[i]) == 2 && (keys[i][0]+1)%100 == keys[i][1]%100
	}
	for i, key := range keys {
		year := slices.IndexFunc(key, func(v int) bool { return v >= 1000 })
		evident := len(key) == 1 || year == 0 || year == 1 && len(key) == 2 ||
			schoolYears && year < 0 && key[0]-keys[0][0] < 50 && keys[0][0]-key[0] < 50
		if !evident || words(labels[i]) != words(labels[0]) || (year < 0) != (slices.Max(keys[0]) < 1000) {
			return nil, fmt.Errorf("cannot tell where %s %q comes in time beside %q; write periods as numbers, dates, or labels such as 2019-20 or 2020-1",
				column, labels[i], labels[(i+1)%len(labels)])
		}
		if schoolYears {
			keys[i] = key[:1]
		} else if year == 1 {
			slices.Reverse(key)
		}
	}
	return keys, nil
}
