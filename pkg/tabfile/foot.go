package tabfile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
)

// footRows is how many last rows may be totals or notes.
const footRows = 12

// rowsAboveFoot returns how many rows come before any totals and notes.
func (g *gathering) rowsAboveFoot(keepTotals bool) (rows int, notes []string, err error) {
	rows = g.rows
	for _, row := range g.lastRows() {
		var what string
		if g.isRemark(rows-1, row) {
			what = "a note under the table"
		} else if !keepTotals && g.isTotals(rows-1, row) {
			what = "a row of totals or averages"
		} else {
			break
		}
		rows--
		notes = slices.Insert(notes, 0, fmt.Sprintf("Left out %s, which is %s.", g.at(rows), what))
	}
	if len(g.short) > 0 && g.short[0].Row < rows {
		return 0, nil, g.shortRowError()
	}
	return rows, notes, nil
}

func isFilled(cell string) bool { return cell != "" }

// isRemark reports whether a row is a lone phrase, such as "Source: registry".
func (g *gathering) isRemark(at int, row []string) bool {
	first := slices.IndexFunc(row, isFilled)
	text := row[first]
	if text == "```" {
		return true
	}
	if len(row) == 1 || slices.ContainsFunc(g.header.Names[:first], isFilled) {
		return false
	}
	short := slices.ContainsFunc(g.short, func(s cells.ShortRow) bool { return s.Row == at })
	announced := strings.Contains(text, ": ") || strings.ContainsAny(text[:1], "*(#")
	if slices.ContainsFunc(row[first+1:], isFilled) {
		return short && announced
	}
	overNumbers := g.columns[first].mark != 0 && g.columns[first].firstOdd >= at-footRows
	return announced || strings.Contains(text, " ") && (short || overNumbers || strings.Count(text, " ") > 5)
}

// isTotals reports whether a row sums up those above it. A label that other
// rows share is a category like any other.
func (g *gathering) isTotals(at int, row []string) bool {
	for j, cell := range row {
		word, rest, _ := strings.Cut(strings.TrimRight(cell, ":."), " ")
		if word = frame.Fold(word); word == "grand" || word == "gran" {
			word = frame.Fold(rest)
		}
		leading := !slices.ContainsFunc(row[:j], isFilled)
		switch word {
		case "total", "totals", "totales", "totais", "sum", "suma", "soma":
			return at > 0 && g.occursOnce(j, at) && (leading && strings.HasPrefix(word, "tota") || g.summarises(at, false))
		case "mean", "average", "avg", "media", "promedio":
			return leading && at > 1 && g.occursOnce(j, at) && g.summarises(at, true) && g.lacksLabels(row, j+1)
		}
	}
	// With no label, it takes blanks where students have labels, and sums to match.
	hasLabels := slices.ContainsFunc(g.columns, func(c *rawColumn) bool { return c.mark == 0 })
	return at > 2 && hasLabels && g.lacksLabels(row, 0) && g.summarises(at, false)
}

// lacksLabels reports whether a row is blank in the columns, from one on, that
// do not hold plain numbers.
func (g *gathering) lacksLabels(row []string, from int) bool {
	return !slices.ContainsFunc(g.columns[from:], func(c *rawColumn) bool {
		return c.mark == 0 && row[c.index] != "" && cells.ReadNumber(row[c.index]).Mark == cells.NotANumber
	})
}

func (g *gathering) occursOnce(column, at int) bool {
	c := g.columns[column]
	return c.mark != 0 || !slices.ContainsFunc(c.codes[:at], func(code int32) bool { return c.texts[code] == c.texts[c.codes[at]] })
}

// summarises reports whether, in most plain columns, a row holds the sum or the
// mean of several values above it.
func (g *gathering) summarises(at int, mean bool) bool {
	balance := 0
	for _, c := range g.columns {
		if c.mark == 0 || c.firstOdd <= at || math.IsNaN(c.floats[at]) {
			continue
		}
		sum, count, nonzero := 0.0, 0.0, 0
		for _, v := range c.floats[:at] {
			if !math.IsNaN(v) {
				sum, count = sum+v, count+1
				if v != 0 {
					nonzero++
				}
			}
		}
		tolerance := 1e-9 * math.Abs(sum)
		if mean {
			sum, tolerance = sum/count, 0.0501
		}
		if math.Abs(c.floats[at]-sum) > tolerance {
			balance--
		} else if nonzero > 1 {
			balance++
		}
	}
	return balance > 0
}
