package eval

import (
	"cmp"
	"fmt"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// ProfilePlot draws each of the first 36 inputs by class: box plots of a
// number, and the class shares within each value of a category or of a number
// with few values.
func ProfilePlot(d *frame.Frame, target string) *chart.Figure {
	const mostPanels, mostCounted = 36, 8
	y, err := readStrata(d, target)
	if err != nil {
		return chart.Failed(err)
	}
	if y.Classes == nil {
		return chart.Failed(fmt.Errorf("%q holds numbers, and this figure needs classes", y.Target))
	}
	inputs := slices.DeleteFunc(slices.Clone(d.Columns()), func(c *frame.Column) bool { return c.Name() == y.Target })
	f := chart.Grid("Each input by "+y.Target, 3, slice.Map(inputs[:min(len(inputs), mostPanels)], func(c *frame.Column) *chart.Figure {
		panel := sharesPanel
		if c.Floats() != nil && c.Distinct() > mostCounted {
			panel = boxPanel
		}
		f := panel(c, y)
		f.Width, f.Height = 310, 190
		return f
	})...)
	if len(inputs) > mostPanels {
		return f.Noted(fmt.Sprintf("The first %d of %d inputs.", mostPanels, len(inputs)))
	}
	return f
}

func boxPanel(c *frame.Column, y strata) *chart.Figure {
	var boxes chart.Boxes
	for k, rows := range y.rows {
		boxes.Samples = append(boxes.Samples, chart.Sample{Name: y.Classes[k], Values: slice.Pick(c.Floats(), rows), Colour: chart.Palette(k)})
	}
	return chart.New(c.Name(), "", "Value", boxes)
}

// sharesPanel shows the commonest values, and pools the others.
func sharesPanel(c *frame.Column, y strata) *chart.Figure {
	const mostValues = 5
	codes, levels := c.Factor()
	sizes, commonest := c.Counts(), slice.UpTo(len(levels))
	slices.SortStableFunc(commonest, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	shown := slices.DeleteFunc(commonest[:min(len(levels), mostValues)], func(level int) bool { return sizes[level] < leastEvidence })
	slices.Sort(shown)
	counts := slice.Map(y.rows, func([]int) []int { return make([]int, len(shown)+1) })
	totals := make([]int, len(shown)+1)
	for row, code := range codes {
		bar := slices.Index(shown, int(code))
		if bar < 0 {
			bar = len(shown)
		}
		counts[y.of[row]][bar]++
		totals[bar]++
	}
	bars := chart.Bars{Labels: slice.Pick(levels, shown), Stacked: true, Horizontal: true}
	if totals[len(shown)] > 0 {
		bars.Labels = append(bars.Labels, "(the rest)")
	}
	for k, class := range y.Classes {
		shares := slice.Map(slice.UpTo(len(bars.Labels)), func(bar int) float64 { return ratio(counts[k][bar], totals[bar]) })
		bars.Series = append(bars.Series, chart.Series{Name: class, Values: shares, Counts: counts[k][:len(shares)], Colour: chart.Palette(k)})
	}
	f := chart.New(c.Name(), "Share of rows", "", bars)
	f.X.Percent, f.X.Max = true, 1
	return f
}
