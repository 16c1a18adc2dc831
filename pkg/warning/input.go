package warning

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// input is a column as the past students had it.
type input struct {
	learn.Input
	low, high, mean float64   // of a number
	cuts            []float64 // the upper ends of a number's bands, but for the last
	counts          []int     // rows by cell: see [input.tally]
}

func describe(c *frame.Column) input {
	const bands = 10
	in := input{Input: learn.Input{Name: c.Name(), Kind: c.Kind()}}
	if c.Floats() == nil {
		c = c.AsCategory().Compact()
		in.Kind = frame.Category
		_, in.Levels = c.Factor()
	} else if sorted := c.Sorted(); len(sorted) > 0 {
		in.low, in.high, in.mean = sorted[0], sorted[len(sorted)-1], stat.Mean(sorted, nil)
		for band := range bands {
			in.cuts = append(in.cuts, sorted[band*len(sorted)/bands])
		}
		in.cuts = slices.Compact(in.cuts)
	}
	in.counts = in.tally(c)
	return in
}

// tally counts a conformed column's gaps, and then its rows by level or band.
func (in input) tally(c *frame.Column) []int {
	if in.Kind == frame.Category {
		return append([]int{c.MissingCount()}, c.Counts()...)
	}
	counts := make([]int, len(in.cuts)+2)
	for _, v := range c.Floats() {
		if band, _ := slices.BinarySearch(in.cuts, v); math.IsNaN(v) {
			counts[0]++
		} else {
			counts[1+band]++
		}
	}
	return counts
}

func (in input) rows() (n int) {
	for _, rows := range in.counts {
		n += rows
	}
	return n
}

// conform returns c in the kind and spelling of the past, though its file was
// read on its own: "Yes" for "Sí" or 1, and 7 for the code "007". A category
// that the past never had becomes a gap.
func (in input) conform(c *frame.Column) (*frame.Column, error) {
	switch {
	case in.Kind == frame.Category:
		c = in.respelt(c.AsCategory())
	case in.Kind == frame.Number && c.Kind() == frame.Date && c.MissingCount() < c.Len():
		return nil, fmt.Errorf("column %q held numbers for the past students but now holds dates", in.Name)
	case in.Kind == frame.Number && c.Floats() == nil && in.low >= 0 && in.high <= 1:
		c = relabelled(c, func(label string) string {
			if yes, ok := frame.Truth(label); ok {
				return map[bool]string{false: "0", true: "1"}[yes]
			}
			return label
		})
	}
	conformed, _, err := in.Align(c)
	if err != nil && in.Kind == frame.Number {
		return nil, fmt.Errorf("%w; it held numbers for the past students: correct it, or name it under ignore", err)
	}
	return conformed, err
}

func (in input) respelt(c *frame.Column) *frame.Column {
	if _, levels := c.Factor(); slices.Equal(levels, in.Levels) {
		return c
	}
	yesOrNo := !slices.ContainsFunc(in.Levels, func(level string) bool { _, ok := frame.Truth(level); return !ok })
	meaning := func(label string) any {
		if yes, ok := frame.Truth(label); ok && yesOrNo {
			return yes
		}
		if v, ok := number(label); ok {
			return v
		}
		return frame.Fold(label)
	}
	spellings := map[any][]string{}
	for _, level := range in.Levels {
		spellings[meaning(level)] = append(spellings[meaning(level)], level)
	}
	return relabelled(c, func(label string) string {
		if fits := spellings[meaning(label)]; len(fits) == 1 {
			return fits[0]
		}
		return label
	})
}

func relabelled(c *frame.Column, change func(string) string) *frame.Column {
	codes, levels := c.Factor()
	changed, labels := make([]string, len(levels)), make([]string, len(codes))
	for code, level := range levels {
		changed[code] = change(level)
	}
	for row, code := range codes {
		if code >= 0 {
			labels[row] = changed[code]
		}
	}
	return frame.Categories(c.Name(), labels)
}

// strange counts the values that the past never had: new categories, or numbers
// outside its range.
func (in input) strange(given, conformed *frame.Column) (rows int) {
	for _, v := range conformed.Floats() {
		if v < in.low || v > in.high {
			rows++
		}
	}
	return rows + conformed.MissingCount() - given.MissingCount()
}

// fewestToJudge is how many rows it takes to tell a changed column from a few
// unusual students.
const fewestToJudge = 20

const unlikeThePast = "most of this year's values are unlike any in the past, as on a new scale or in a new coding"

// unusable says why a model must not lean on this input for the rows of d, or
// returns "". A column of d that is not among the past's may be the input renamed.
func (in input) unusable(d *frame.Frame, pastNames []string) (string, error) {
	if len(frame.Match(d.Names(), in.Name)) == 0 {
		unknown := slices.DeleteFunc(d.Names(), func(name string) bool { return frame.Match(pastNames, name) != nil })
		if len(unknown) == 0 {
			return "this year's file has no such column", nil
		}
		_, err := frame.Find("column", unknown, in.Name)
		return fmt.Sprintf("this year's file has %v (if it was renamed, give it the old name)", err), nil
	}
	given, err := d.Col(in.Name)
	if err != nil {
		return "", err
	}
	return in.unfilled(given)
}

// unfilled says how a column has ceased to mean what it did, or returns "".
func (in input) unfilled(given *frame.Column) (string, error) {
	c, err := in.conform(given)
	if err != nil {
		return "", err
	}
	rows, present := c.Len(), c.Len()-given.MissingCount()
	gaps, pastGaps := ratio(rows-present, rows), ratio(in.counts[0], in.rows())
	unlikely := func(pastShare float64) bool { return math.Pow(pastShare, float64(rows)) < 1e-4 }
	switch {
	case present == 0 && (pastGaps < 0.5 || unlikely(pastGaps)):
		return "it is empty this year", nil
	case rows < fewestToJudge:
		return "", nil
	case gaps-pastGaps > 0.5:
		return fmt.Sprintf("it is empty in %.0f%% of this year's rows, and %.0f%% of the past's", 100*gaps, 100*pastGaps), nil
	case ratio(in.strange(given, c), present) > 0.5:
		return unlikeThePast, nil
	case in.Kind == frame.Number && in.low == 0 && in.high > 1 && in.tally(c)[1] == present && 2*in.counts[1] < in.rows():
		return "it is 0 for everyone this year, as if not filled in yet", nil
	}
	return "", nil
}
