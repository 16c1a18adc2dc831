// Package profile shows how a table was understood: each column's kind, gaps and
// values, small histograms, and what looks suspicious.
package profile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/internal/parallel"
	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

const (
	listedLevels = 4
	plottedMost  = 36
	barsMost     = 12

	perhapsIdentifier = "perhaps an identifier"
)

// Profile describes a frame.
type Profile struct {
	// Suspicions holds, for each column, what to check before using it, or "".
	Suspicions []string
	// Duplicates is the number of rows that repeat an earlier one.
	Duplicates int

	data     *frame.Frame
	distinct []int // values in each column
}

// Of returns the profile of d.
func Of(d *frame.Frame) *Profile {
	p := &Profile{data: d, Suspicions: make([]string, len(d.Columns())), distinct: make([]int, len(d.Columns()))}
	parallel.For(len(p.Suspicions), func(j int) {
		p.distinct[j] = d.Columns()[j].Distinct()
		p.Suspicions[j] = suspicion(d.Columns()[j], p.distinct[j])
	})
	if groups, err := d.GroupBy(d.Names()...); err == nil && d.Len() > 0 {
		p.Duplicates = d.Len() - groups.Len()
	}
	return p
}

func suspicion(c *frame.Column, distinct int) string {
	present := c.Len() - c.MissingCount()
	switch {
	case present == 0:
		return "no values"
	case distinct == 1 && present > 1:
		return "constant"
	case c.Kind() == frame.Text:
		return "an identifier or free text"
	case c.Kind() == frame.Number && isSerial(c, present, distinct):
		return perhapsIdentifier
	}
	if code := missingCode(c); code != "" {
		return code + " may mean missing"
	}
	if 2*present < c.Len() {
		return "mostly missing"
	}
	return ""
}

// isSerial reports whether whole numbers, none repeated, count the rows or are
// all of one length.
func isSerial(c *frame.Column, present, distinct int) bool {
	if present != distinct || present < 10 || slices.ContainsFunc(c.Floats(), func(v float64) bool { return v > math.Floor(v) }) {
		return false
	}
	low, high := span(c.Floats())
	years := low >= 1900 && high <= 2100
	return !years && (high-low == float64(present-1) || low >= 1e5 && high < 10*low)
}

// missingCode returns a value such as -99 that lies far from all the others, or "".
func missingCode(c *frame.Column) string {
	isCode := func(v float64) bool {
		return v == -1 || math.Abs(v) > 9 && strings.Trim(frame.FormatNumber(v), "-9") == ""
	}
	low, high := span(c.Floats())
	if c.Kind() != frame.Number || !isCode(low) && !isCode(high) {
		return ""
	}
	values := slices.Compact(c.Sorted())
	if len(values) < 4 {
		return ""
	}
	last := len(values) - 1
	switch {
	case isCode(values[0]) && values[0] < 0 && values[1] >= 0 && (values[0] < -1 || values[1] > 1):
		return frame.FormatNumber(values[0])
	case isCode(values[last]) && values[last] > 4*values[last-1] && values[0] >= 0:
		return frame.FormatNumber(values[last])
	}
	return ""
}

// Table returns a row for each column. It quotes no identifier, and no category
// with fewer than five rows.
func (p *Profile) Table() *frame.Frame { return p.table(frame.SmallestGroup, false) }

// String returns the table for a terminal, with every common category and a
// histogram drawn in characters.
func (p *Profile) String() string {
	const together = 50 // a frame shows only so many rows
	table := p.table(1, true)
	var pages []string
	for from := 0; from == 0 || from < table.Len(); from += together {
		rows := make([]int, min(together, table.Len()-from))
		for i := range rows {
			rows[i] = from + i
		}
		pages = append(pages, frame.Table("", table.Take(rows).Columns()...).String())
	}
	return strings.Join(slices.Concat([]string{table.Title(), ""}, pages, []string{""}, table.Notes()), "\n")
}

func (p *Profile) table(smallest int, drawn bool) *frame.Frame {
	rows := frame.Rows("column", "kind", "n", "missing", "distinct", "values", "check")
	cells := make([][]any, len(p.Suspicions))
	parallel.For(len(cells), func(j int) {
		c := p.data.Columns()[j].Compact()
		values := valuesOf(c, smallest)
		if !drawn && p.Suspicions[j] == perhapsIdentifier {
			values = ""
		}
		if drawn && c.Floats() != nil && values != "" {
			values = sparkline(c.Floats()) + " " + values
		}
		missing := c.MissingCount()
		cells[j] = []any{c.Name(), c.Kind(), c.Len() - missing, missing, p.distinct[j], values, p.Suspicions[j]}
	})
	for _, row := range cells {
		rows.Add(row...)
	}
	table := rows.Table(fmt.Sprintf("%d rows, %d columns", p.data.Len(), len(p.Suspicions))).Counting("n").Noted(p.data.Notes()...)
	if p.Duplicates > 0 {
		table = table.Noted(fmt.Sprintf("Duplicate rows, which repeat an earlier one in every column: %d. They were kept.", p.Duplicates))
	}
	return table
}

// valuesOf words a column's range or its commonest categories.
func valuesOf(c *frame.Column, smallest int) string {
	if c.Kind() == frame.Category {
		levels, counts := commonest(c, listedLevels)
		var words []string
		for i, level := range levels {
			if letters := []rune(level); len(letters) > 20 {
				level = string(letters[:19]) + "…"
			}
			word := fmt.Sprintf("%s (%.0f)", level, counts[i])
			if int(counts[i]) < smallest || len(strings.Join(words, ", "))+len(word) > 48 && i > 0 {
				break
			}
			words = append(words, word)
		}
		if len(words) < len(c.Counts()) {
			words = append(words, "…")
		}
		return strings.Join(words, ", ")
	}
	low, high := span(c.Floats())
	if low > high {
		return ""
	}
	if c.Kind() == frame.Date {
		return strings.Join(frame.Days("", []float64{low, high}).Labels(), " to ")
	}
	return strings.Join(frame.Numbers("", []float64{low, high}).Pretty(), " to ")
}

func commonest(c *frame.Column, most int) (levels []string, counts []float64) {
	_, all := c.Factor()
	times := c.Counts()
	order := slice.UpTo(len(all))
	slices.SortStableFunc(order, func(a, b int) int { return times[b] - times[a] })
	for _, code := range order[:min(most, len(order))] {
		levels, counts = append(levels, all[code]), append(counts, float64(times[code]))
	}
	return levels, counts
}

func sparkline(values []float64) string {
	heights := []rune("·▁▂▃▄▅▆▇█")
	var bins [10]int
	low, high := span(values)
	low, high = low/2, high/2 // halved, so that the range is finite
	for _, v := range values {
		if math.IsNaN(v) {
			continue
		}
		position := (v/2 - low) / (high - low)
		if !(position > 0) {
			position = 0
		}
		bins[min(len(bins)-1, int(position*float64(len(bins))))]++
	}
	tallest := slices.Max(bins[:])
	var line []rune
	for _, count := range bins {
		line = append(line, heights[(count*(len(heights)-1)+tallest-1)/tallest])
	}
	return string(line)
}

// Plot returns a small histogram of each column of numbers or categories that
// varies.
func (p *Profile) Plot() *chart.Figure {
	var panels []*chart.Figure
	for j, c := range p.data.Columns() {
		switch c = c.Compact(); {
		case c.Kind() == frame.Text || c.Kind() == frame.Date || p.Suspicions[j] == perhapsIdentifier || p.distinct[j] < 2:
		case c.Kind() == frame.Number:
			panels = append(panels, chart.New(c.Name(), "", "rows", chart.Histogram{Samples: []chart.Sample{{Values: c.Floats()}}, Bins: barsMost}))
		default:
			bars := chart.Bar(commonest(c, barsMost/2))
			bars.Horizontal, bars.People = true, true
			panels = append(panels, chart.New(c.Name(), "rows", "", bars))
		}
	}
	grid := chart.Grid("The values in each column", 4, panels[:min(plottedMost, len(panels))]...).
		Noted(fmt.Sprintf("Up to %d commonest categories are drawn.", barsMost/2))
	if len(panels) > plottedMost {
		grid = grid.Noted(fmt.Sprintf("The first %d of %d columns.", plottedMost, len(panels)))
	}
	return grid
}

// Parts returns the table and the histograms, for showing in a notebook.
func (p *Profile) Parts() []any { return []any{p.Table(), p.Plot()} }

// span returns the least and greatest of the values present; low > high if there are none.
func span(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) {
			low, high = min(low, v+0), max(high, v+0)
		}
	}
	return low, high
}
