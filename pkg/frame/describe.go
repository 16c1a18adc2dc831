package frame

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/internal/parallel"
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
	counts := c.Compact().Counts()
	missing := c.MissingCount()
	row := []any{c.name, c.kind, c.Len() - missing, missing, len(counts)}
	if len(counts) == 0 || c.kind == Text {
		return row
	}
	if c.kind == Category {
		commonest := c.Compact().levels[slices.Index(counts, slices.Max(counts))]
		return append(row, nil, nil, nil, nil, nil, commonest)
	}
	sorted := c.Sorted()
	last := len(sorted) - 1
	if c.kind == Date {
		days := Days("", sorted)
		return append(row, nil, nil, nil, nil, nil, days.Label(0)+" to "+days.Label(last))
	}
	return append(row, mean(sorted), stat.StdDev(sorted, nil), sorted[0], SortedQuantile(sorted, 0.5), sorted[last])
}
