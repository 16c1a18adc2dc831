package stats

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

func (c *Components) table(rows *frame.Builder, title string, count int) *frame.Frame {
	return rows.Table(title).Noted(c.Notes...).Behind(slices.Repeat([]float64{float64(c.N)}, count))
}

// Table gives the variance of each component.
func (c *Components) Table() *frame.Frame {
	rows, sum := frame.Rows("component", "sd", "share", "cumulative"), 0.0
	for k, share := range c.Shares() {
		sum += share
		rows.Add(componentName(k), c.SD[k], share, sum)
	}
	return c.table(rows, "Variance of the principal components", len(c.SD))
}

// LoadingsTable gives each column's loadings on up to k components.
func (c *Components) LoadingsTable(k int) *frame.Frame {
	loadings := c.Loadings[:min(max(k, 1), len(c.Loadings))]
	header := []string{"column"}
	for component := range loadings {
		header = append(header, componentName(component))
	}
	rows := frame.Rows(header...)
	for j, name := range c.Names {
		cells := []any{name}
		for _, component := range loadings {
			cells = append(cells, component[j])
		}
		rows.Add(cells...)
	}
	return c.table(rows, "Loadings", len(c.Names)).Noted("Each component is turned so that its largest loading is positive.")
}

// ScreePlot draws the share of variance of up to twenty components.
func (c *Components) ScreePlot() *chart.Figure {
	shares := c.Shares()[:min(len(c.SD), 20)]
	labels := make([]string, len(shares))
	for k := range labels {
		labels[k] = componentName(k)
	}
	figure := chart.New("Scree plot", "Component", "Share of variance",
		chart.Bars{Labels: labels, Series: []chart.Series{{Name: "Each", Values: shares, Counts: slices.Repeat([]int{c.N}, len(shares))}}},
		chart.Line{Name: "Running total", Labels: labels, Y: floats.CumSum(make([]float64, len(shares)), shares), Dots: true, Count: c.N})
	figure.Y.Percent = true
	return figure
}

// Biplot draws d's rows on the first two components, coloured by the column
// called group unless that is empty, with an arrow for each column's loadings.
func (c *Components) Biplot(d *frame.Frame, group string) *chart.Figure {
	scores, err := c.Scores(d, 2)
	if err != nil {
		return chart.Failed(err)
	}
	codes, levels, err := levelsOf(d, group)
	if err != nil {
		return chart.Failed(err)
	}
	shares := c.Shares()
	label := func(k int) string { return fmt.Sprintf("%s (%.0f%% of variance)", componentName(k), 100*shares[k]) }
	figure := chart.New("Biplot", label(0), "There is no second component")
	x, y, across, up := scores.Columns()[0].Floats(), make([]float64, d.Len()), c.Loadings[0], make([]float64, len(c.Names))
	stretch := 2.5 * c.SD[0] / floats.Norm(across, math.Inf(1))
	if len(c.SD) > 1 {
		figure.Y.Label, y, up = label(1), scores.Columns()[1].Floats(), c.Loadings[1]
		stretch = min(stretch, 4*c.SD[1]/floats.Norm(up, math.Inf(1)))
	}
	xs, ys := splitBy(x, codes, len(levels)), splitBy(y, codes, len(levels))
	for g, level := range levels {
		figure.Marks = append(figure.Marks, chart.Points{Name: level, X: xs[g], Y: ys[g]})
	}
	for j, name := range c.Names {
		figure.Marks = append(figure.Marks, chart.Arrow{X: stretch * across[j], Y: stretch * up[j], Label: name})
	}
	figure.Height = 440
	return figure.Noted(fmt.Sprintf("Arrows are loadings times %.2g.", stretch)).Noted(strings.Join(c.Notes, " "))
}
