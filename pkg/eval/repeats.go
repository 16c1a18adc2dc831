package eval

import (
	"math"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// Copies numbers the rows of d so that those with equal inputs, as when an export
// was pasted twice, share a number. It returns nil if such rows differ in their
// class as strangers would.
func Copies(d *frame.Frame, target string) ([]int32, error) {
	const leastEvidence = 3 // taking strangers for copies costs little
	y, err := readStrata(d, target)
	if err != nil {
		return nil, err
	}
	alike, err := d.GroupBy(slices.DeleteFunc(d.Names(), func(name string) bool { return name == y.Target })...)
	if err != nil || !y.oneClassEach(alike.IDs(), alike.Len(), leastEvidence) {
		return nil, err
	}
	return alike.IDs(), nil
}

// holdsStudents reports whether c is the repeated number of a student, whatever its name.
func holdsStudents(c *frame.Column, y strata) bool {
	const leastEvidence = 12
	if !couldIdentify(c) {
		return false
	}
	codes, distinct := c.Ranks()
	return y.oneClassEach(codes, distinct, leastEvidence) && !ordersClasses(c, y)
}

func couldIdentify(c *frame.Column) bool {
	return c.Kind() != frame.Date && !slices.ContainsFunc(c.Floats(), func(v float64) bool { return v-math.Floor(v) > 0 })
}

// oneClassEach reports whether codes put the rows in many small sets that each
// share a class. Had they been strangers, at least leastEvidence pairs of rows
// within the sets would be expected to differ.
func (s strata) oneClassEach(codes []int32, distinct int, leastEvidence float64) bool {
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
			if pairs++; s.of[earlier[code]] != s.of[row] {
				unlike++
			}
		}
		earlier[code] = row
	}
	expected := pairs
	for _, rows := range s.rows {
		share := ratio(len(rows), len(codes))
		expected -= pairs * share * share
	}
	return expected >= leastEvidence && unlike <= mostOfExpected*expected
}

// ordersClasses tells a mark on which the class turns from an arbitrary number.
// A small class may lie at one end by chance, so it has no say.
func ordersClasses(c *frame.Column, y strata) bool {
	const leastShare = 0.05
	if c.Floats() == nil {
		return false
	}
	filled, _ := frame.CompleteRows(c)
	for class, rows := range y.rows {
		risks := Risks{Scores: slice.Pick(c.Floats(), filled), Events: slice.Map(filled, func(row int) bool { return int(y.of[row]) == class })}
		if ratio(len(rows), c.Len()) >= leastShare && math.Abs(risks.AUC()-0.5) > 0.4 {
			return true
		}
	}
	return false
}
