package survival

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/stats"
)

// How many curves a figure can hold, and how many before their bands are a blur.
const (
	mostCurves = 10
	mostBands  = 4
)

// Plot draws the curves over a table of the numbers at risk.
func (c *Curves) Plot() *chart.Figure {
	shown := largest(c.Groups, func(curve Curve) int { return curve.N })
	end := 0.0
	for _, curve := range shown {
		end = max(end, curve.End())
	}
	atRisk := chart.AxisTable{Title: "At risk", At: roundTimes(end)}
	figure := chart.New(titled("Kaplan-Meier survival", c.Variable), c.TimeName, "Share who have not dropped out")
	figure.Y.Percent = true
	for _, curve := range shown {
		line := stepLine(curve.Level, curve.N, 1, len(shown) <= mostBands, len(curve.Points), func(i int) (float64, stats.Estimate) {
			return curve.Points[i].Time, curve.Points[i].Estimate()
		})
		row := chart.Series{Name: curve.Level}
		for _, t := range atRisk.At {
			row.Values = append(row.Values, float64(curve.AtRisk(t)))
		}
		figure.Marks, atRisk.Rows = append(figure.Marks, line), append(atRisk.Rows, row)
	}
	if len(shown) <= mostBands {
		figure = figure.Noted("Bands are 95% intervals.")
	}
	if len(shown) < len(c.Groups) {
		figure = figure.Noted(fmt.Sprintf("The %d largest of %d groups.", len(shown), len(c.Groups)))
	}
	return figure.With(atRisk)
}

// Parts shows each plot of the comparison.
func (c Comparison) Parts() []any {
	plots := make([]any, len(c))
	for i, curves := range c {
		plots[i] = curves.Plot()
	}
	return plots
}

func titled(title, variable string) string {
	if variable == "" {
		return title
	}
	return title + " by " + variable
}

// largest keeps the mostCurves largest groups, in their order.
func largest[T any](groups []T, size func(T) int) []T {
	places := slice.UpTo(len(groups))
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(size(groups[b]), size(groups[a])) })
	places = places[:min(len(places), mostCurves)]
	slices.Sort(places)
	kept := make([]T, len(places))
	for i, place := range places {
		kept[i] = groups[place]
	}
	return kept
}

// stepLine draws n steps from the height start at time 0.
func stepLine(name string, people int, start float64, band bool, n int, at func(i int) (float64, stats.Estimate)) chart.Line {
	line := chart.Line{Name: name, Step: true, Count: people, X: []float64{0}, Y: []float64{start}, Lower: []float64{start}, Upper: []float64{start}}
	for i := range n {
		t, e := at(i)
		line.X, line.Y = append(line.X, t), append(line.Y, e.Value)
		line.Lower, line.Upper = append(line.Lower, e.Lower), append(line.Upper, e.Upper)
	}
	if !band {
		line.Lower, line.Upper = nil, nil
	}
	return line
}

// roundTimes returns up to nine round times from 0 to end.
func roundTimes(end float64) []float64 {
	times := []float64{0}
	if end == 0 {
		return times
	}
	unit := math.Pow10(int(math.Floor(math.Log10(end / 8))))
	if end >= 2 {
		unit = max(1, unit)
	}
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step := unit * multiple; end/step < 9 {
			for i := 1.0; i*step <= end; i++ {
				times = append(times, i*step)
			}
			break
		}
	}
	return times
}
