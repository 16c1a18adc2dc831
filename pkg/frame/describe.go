package frame

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/intern"
)

// Describe returns a row for each column: its kind, how many values are present,
// missing and distinct, and their spread or the commonest.
func (d *Frame) Describe() *Frame {
	rows := make([][]any, len(d.columns))
	parallel.For(len(rows), func(j int) { rows[j] = d.columns[j].describe() })
	table := Rows("column", "kind", "n", "missing", "distinct", "mean", "sd", "min", "median", "max", "commonest or range")
	for _, row := range rows {
		table.Add(row...)
	}
	return table.Table(fmt.Sprintf("%d rows, %d columns", d.rows, len(d.columns))).Noted(d.notes...).Counting("n")
}

func (c *Column) describe() []any {
	missing := c.MissingCount()
	row := []any{c.name, c.kind, c.Len() - missing, missing}
	switch {
	case missing == c.Len():
		return append(row, 0)
	case c.kind == Text:
		_, levels := intern.Number(c.texts)
		return append(row, len(levels))
	case c.kind == Category:
		used := c.Compact()
		counts := used.Counts()
		return append(row, len(counts), nil, nil, nil, nil, nil, used.levels[slices.Index(counts, slices.Max(counts))])
	}
	sorted := c.Sorted()
	distinct, last := 1, len(sorted)-1
	for i, v := range sorted[1:] {
		distinct += bit(v != sorted[i])
	}
	if c.kind == Date {
		days := Days("", sorted)
		return append(row, distinct, nil, nil, nil, nil, nil, days.Label(0)+" to "+days.Label(last))
	}
	mean := floats.SumCompensated(sorted) / float64(len(sorted))
	return append(row, distinct, mean, stat.StdDev(sorted, nil), sorted[0], SortedQuantile(sorted, 0.5), sorted[last])
}
