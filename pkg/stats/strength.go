package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// Strength says how closely a column goes with a category, from 0 to 1. It is
// NaN if either is constant on the N rows that have both.
type Strength struct {
	Category, Column string
	// Measure is "Cramér's V" for two categories, tested as by [Independence]
	// (Fisher's test where counts are small), and "eta" for a number: the root
	// of the share of its variance between the categories, with the F test.
	Measure string
	N       int
	Value   float64
	P, Q    float64 // Q is P by [BenjaminiHochberg]
}

// Strengths is a table of associations.
type Strengths []Strength

// Associate sets each of categories against each of columns. A pair that
// appears both ways round is tested once.
func Associate(d *frame.Frame, categories, columns []string) (Strengths, error) {
	groups, err := d.Cols(categories...)
	if err != nil {
		return nil, err
	}
	others, err := d.Cols(columns...)
	if err != nil {
		return nil, err
	}
	var all Strengths
	var p []float64
	for i, group := range groups {
		for _, other := range others {
			if other == group || other.Floats() == nil && slices.Contains(groups[:i], other) && slices.Contains(others, group) {
				continue
			}
			s, err := associate(d, group, other)
			if err != nil {
				return nil, err
			}
			all, p = append(all, s), append(p, s.P)
		}
	}
	for i, q := range BenjaminiHochberg(p) {
		all[i].Q = q
	}
	return all, nil
}

func associate(d *frame.Frame, group, other *frame.Column) (Strength, error) {
	rows, _ := frame.CompleteRows(group, other)
	s := Strength{Category: group.Name(), Column: other.Name(), Measure: "Cramér's V", N: len(rows), Value: math.NaN(), P: math.NaN()}
	codes, levels := group.Take(rows).AsCategory().Compact().Ranks()
	if other.Floats() == nil {
		if distinct := other.Take(rows).AsCategory().Distinct(); min(levels, distinct) < 2 {
			return s, nil
		}
		test, err := Independence{}.Columns(d, s.Category, s.Column)
		if err != nil {
			return s, err
		}
		if s.Value, s.P = test.CramersV, test.FisherP; math.IsNaN(s.P) {
			s.P = test.P
		}
		return s, nil
	}
	s.Measure = "eta"
	if _, err := numbersOf(other); err != nil {
		return s, err
	}
	values := slices.Clone(other.Take(rows).Floats())
	if levels < 2 || s.N <= levels || !unitLength(values) {
		return s, nil
	}
	sums, counts, between := make([]float64, levels), make([]float64, levels), 0.0
	for i, v := range values {
		sums[codes[i]] += v
		counts[codes[i]]++
	}
	for level, sum := range sums {
		between = min(1, between+sum*sum/counts[level])
	}
	// The share within the groups has a beta distribution, whose lower tail is the F test.
	s.Value, s.P = math.Sqrt(between), distuv.Beta{Alpha: float64(s.N-levels) / 2, Beta: float64(levels-1) / 2}.CDF(1-between)
	return s, nil
}

// Of keeps the associations of the given columns, with Q unchanged.
func (all Strengths) Of(columns ...string) Strengths {
	return slices.DeleteFunc(slices.Clone(all), func(s Strength) bool { return !slices.Contains(columns, s.Column) })
}

// Table lists the associations, strongest first.
func (all Strengths) Table() *frame.Frame {
	rows := frame.Rows("category", "column", "measure", "strength", "p", "q", "n")
	for _, s := range slices.SortedStableFunc(slices.Values(all), func(a, b Strength) int { return cmp.Compare(b.Value, a.Value) }) {
		rows.Add(s.Category, s.Column, s.Measure, s.Value, s.P, s.Q, s.N)
	}
	return rows.Table("Associations").Counting("n").Noted("Strength runs from 0 to 1, and chance alone raises it for a column with many categories. q is p adjusted for all the tests.")
}

// Plot draws the strengths as a heat map, starring those with q under 0.05.
func (all Strengths) Plot() *chart.Figure {
	heat := chart.Heat{Shading: chart.Shading{Label: "Cramér's V, or eta", Min: 0, Max: 1}}
	for _, s := range all {
		if !slices.Contains(heat.Columns, s.Category) {
			heat.Columns = append(heat.Columns, s.Category)
		}
	}
	for _, s := range all {
		row, width := slices.Index(heat.Rows, s.Column), len(heat.Columns)
		if row < 0 {
			row, heat.Rows = len(heat.Rows), append(heat.Rows, s.Column)
			heat.Values = append(heat.Values, slice.NaNs(width))
			heat.Text, heat.Counts = append(heat.Text, make([]string, width)), append(heat.Counts, make([]int, width))
		}
		column := slices.Index(heat.Columns, s.Category)
		heat.Values[row][column], heat.Text[row][column], heat.Counts[row][column] = s.Value, starred(s.Value, s.Q), s.N
	}
	return chart.New("Associations", "", "", heat).Noted(starNote(len(all)))
}

func starNote(tests int) string {
	return fmt.Sprintf("* stands out from chance, with false discoveries held to 5%% over %d tests.", tests)
}
