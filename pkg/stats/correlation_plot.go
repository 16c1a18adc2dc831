package stats

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

// Plot draws the correlations as a heat map, starring those with q under 0.05.
func (c *Correlations) Plot() *chart.Figure {
	pairs := map[[2]string]Correlation{}
	for _, p := range c.Pairs {
		pairs[[2]string{p.A, p.B}], pairs[[2]string{p.B, p.A}] = p, p
	}
	heat := chart.Heat{Rows: c.Rows, Columns: c.Columns, Shading: chart.Shading{Label: c.Method.String() + " correlation", Min: -1, Max: 1, Diverging: true}}
	for _, row := range c.Rows {
		values, texts, counts := make([]float64, len(c.Columns)), make([]string, len(c.Columns)), make([]int, len(c.Columns))
		for j, column := range c.Columns {
			p, known := pairs[[2]string{row, column}]
			if !known { // a column against itself
				p.R = math.NaN()
			}
			values[j], texts[j], counts[j] = p.R, starred(p.R, p.Q), p.N
		}
		heat.Values, heat.Text, heat.Counts = append(heat.Values, values), append(heat.Text, texts), append(heat.Counts, counts)
	}
	return chart.New(c.Method.String()+" correlations", "", "", heat).
		Noted(starNote(c.tests)).Noted(c.undefinedNote())
}

func starred(value, q float64) string {
	if math.IsNaN(value) {
		return ""
	}
	text := strings.Replace(fmt.Sprintf("%.2f", math.Round(100*value)/100+0), "-", "−", 1)
	if q < 0.05 {
		text += "*"
	}
	return text
}

// levelsOf returns the levels of the column called group and each row's, with
// missing as a last level. No name gives one unnamed level.
func levelsOf(d *frame.Frame, group string) (codes []int32, levels []string, err error) {
	if group == "" {
		return make([]int32, d.Len()), []string{""}, nil
	}
	c, err := d.Col(group)
	if err != nil {
		return nil, nil, err
	}
	codes, levels = c.Factor()
	const most = 12
	if len(levels) > most {
		return nil, nil, fmt.Errorf("column %q has %d values, too many to tell apart by colour; use one with at most %d", c.Name(), len(levels), most)
	}
	codes = slices.Clone(codes)
	for i, code := range codes {
		if code < 0 {
			codes[i] = int32(len(levels))
		}
	}
	return codes, append(slices.Clone(levels), "(missing)"), nil
}

func splitBy(values []float64, codes []int32, levels int) [][]float64 {
	parts := make([][]float64, levels)
	for i, v := range values {
		parts[codes[i]] = append(parts[codes[i]], v)
	}
	return parts
}

// ScatterMatrix plots every two of up to eight number columns against each
// other, with histograms on the diagonal. group names a column to colour by,
// or is empty.
func ScatterMatrix(d *frame.Frame, group string, names ...string) *chart.Figure {
	columns, err := numberColumns(d, names)
	if err != nil {
		return chart.Failed(err)
	}
	if len(columns) > 8 {
		return chart.Failed(fmt.Errorf("a scatter matrix of %d columns cannot be read; name at most 8", len(columns)))
	}
	codes, levels, err := levelsOf(d, group)
	if err != nil {
		return chart.Failed(err)
	}
	parts := make([][][]float64, len(columns))
	for j, c := range columns {
		values, err := numbersOf(c)
		if err != nil {
			return chart.Failed(err)
		}
		parts[j] = splitBy(values, codes, len(levels))
	}
	panels := make([]*chart.Figure, len(columns)*len(columns))
	for i, row := range columns {
		for j, column := range columns[:i+1] {
			panel := chart.New("", column.Name(), row.Name())
			var samples []chart.Sample
			for g, level := range levels {
				samples = append(samples, chart.Sample{Name: level, Values: parts[j][g]})
				panel.Marks = append(panel.Marks, chart.Points{Name: level, X: parts[j][g], Y: parts[i][g]})
			}
			if i == j {
				panel.Y.Label, panel.Marks = "Count", []chart.Mark{chart.Histogram{Samples: samples}}
			}
			panels[i*len(columns)+j] = panel
		}
	}
	return chart.Grid("Scatter matrix", len(columns), panels...)
}
