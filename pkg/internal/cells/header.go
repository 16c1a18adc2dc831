package cells

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Header is what the top of a file says about the rest.
type Header struct {
	Dialect
	Names  []string   // "" for a column with none; they may repeat
	Sample [][]string // the first rows of data
	Notes  []string   // what was passed over

	size     int // bytes before the data
	dataLine int
}

const separators = "\t;|,"

// noSeparator stands in for the separator of a file with one column.
const noSeparator = 0x1f

// headRow is a row near the top of a file.
type headRow struct {
	cells          []string
	filled         int
	line, nextLine int
	end            int
	fault          string
}

const (
	sampleRows  = 60
	sampleCells = 100_000
)

func findHeader(head []byte, whole bool, d Dialect) (Header, error) {
	h := Header{Dialect: d, dataLine: 1}
	if declared := splitRecord(head, noSeparator, nil); len(declared.cells[0]) < 8 {
		line := bytes.Trim(declared.cells[0], `"`)
		if len(line) == 5 && bytes.EqualFold(line[:4], []byte("sep=")) && !d.Sheet {
			h.Separator, h.size, h.dataLine = line[4], declared.size, 2
		}
	}
	if h.Separator == 0 || h.Separator == '"' || h.Separator == ' ' {
		h.Separator = h.likeliestSeparator(head, whole)
	}
	rows := h.headRows(head, whole, h.Separator, Text)
	if len(rows) == 0 {
		return h, errors.New("there is no table in it: the file is empty, or its export failed")
	}
	at := slices.IndexFunc(rows, func(r headRow) bool { return r.line == d.HeaderLine })
	if d.HeaderLine == 0 {
		at = headerRow(rows)
	} else if at < 0 {
		return h, fmt.Errorf("%s is empty or too far down to be the header", d.At(d.HeaderLine))
	}
	for _, row := range rows[:at+1] {
		if row.fault != "" {
			return h, fmt.Errorf("%s: %s", d.At(row.line), row.fault)
		}
	}
	header, below := rows[at], rows[at+1:]
	if d.HeaderLine == 0 && looksLikeData(header, below) {
		return h, fmt.Errorf("%s looks like data, not column names: add a row of names above it", d.At(header.line))
	}
	h.Names, h.HeaderLine, h.size, h.dataLine = header.cells, header.line, header.end, header.nextLine
	if at > 0 {
		h.Notes = append(h.Notes, fmt.Sprintf("The column names are on %s; what is above them was left out.", d.At(header.line)))
		if above := rows[at-1]; above.nextLine == header.line && above.filled > 1 {
			h.Names = underGroups(h.Names, above.cells)
		}
	}
	if len(below) > 1 && isUnitsRow(below[0], below[1:]) {
		h.Notes = append(h.Notes, fmt.Sprintf("Left out %s, which holds units and no values.", d.At(below[0].line)))
		h.size, h.dataLine, below = below[0].end, below[0].nextLine, below[1:]
	}
	for _, row := range below {
		if len(row.cells) >= len(h.Names) {
			h.Sample = append(h.Sample, row.cells)
		}
	}
	return h, nil
}

// headRows returns the first rows that are not empty.
func (h Header) headRows(head []byte, whole bool, separator byte, text func([]byte) string) []headRow {
	var rows []headRow
	var r record
	for at, line, cells := h.size, h.dataLine, 0; at < len(head) && (line <= h.HeaderLine || len(rows) < sampleRows && cells < sampleCells); {
		if r = splitRecord(head[at:], separator, r.cells); !r.ended && !whole && len(rows) > 0 {
			break
		}
		at += r.size
		row := headRow{cells: make([]string, len(r.cells)), line: line, nextLine: line + h.lines(r), end: at, fault: r.fault()}
		for j, cell := range r.cells {
			if row.cells[j] = text(cell); row.cells[j] != "" {
				row.filled++
			}
		}
		if line = row.nextLine; row.filled > 0 {
			rows, cells = append(rows, row), cells+len(r.cells)
		}
	}
	return rows
}

// likeliestSeparator returns the one that gives the most rows one width. Commas
// come last because they also turn up inside cells.
func (h Header) likeliestSeparator(head []byte, whole bool) byte {
	best, bestCount := byte(noSeparator), 0
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(head, separator) < 0 {
			continue
		}
		miscut := 0
		rows := h.headRows(head, whole, separator, func(cell []byte) string {
			if quotesAtSeparator(cell) {
				miscut++
			}
			return string(cell[:min(1, len(cell))])
		})
		width, count := usualWidth(rows)
		if count == 0 {
			continue
		}
		oneColumn := len(rows[0].cells) == 1 && (2*count < len(rows) && (count < 2 || len(rows[len(rows)-1].cells) != width) ||
			separator == ',' && h.holdsDecimalCommas(head, whole))
		if count -= miscut; count > bestCount && !oneColumn {
			best, bestCount = separator, count
		}
	}
	return best
}

// quotesAtSeparator reports whether a quote opens or closes beside a separator
// inside a cell, which shows that the row was cut at the wrong one.
func quotesAtSeparator(cell []byte) bool {
	isSeparator := func(at int) bool { return at >= 0 && at < len(cell) && strings.IndexByte(separators, cell[at]) >= 0 }
	quote := bytes.IndexByte(cell, '"')
	if quote == 0 {
		return isSeparator(quotedLength(cell))
	}
	return isSeparator(quote - 1)
}

// holdsDecimalCommas reports whether every comma below the first row is inside a
// number that fills its line.
func (h Header) holdsDecimalCommas(head []byte, whole bool) bool {
	return !slices.ContainsFunc(h.headRows(head, whole, noSeparator, Text)[1:], func(row headRow) bool {
		return strings.Contains(row.cells[0], ",") && ReadNumber(row.cells[0]).Mark == NotANumber
	})
}

// usualWidth returns the commonest width above one, and how many rows have it.
func usualWidth(rows []headRow) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		if w := len(row.cells); w > 1 {
			if counts[w]++; counts[w] > count {
				width, count = w, counts[w]
			}
		}
	}
	return width, count
}

// headerRow returns the first row that is full enough not to be a title, export
// details or the names of groups of columns.
func headerRow(rows []headRow) int {
	fullest := slices.MaxFunc(rows, func(a, b headRow) int { return a.filled - b.filled }).filled
	for at, row := range rows {
		first := row.cells[0]
		filled := row.filled
		if first == "" && filled == len(row.cells)-1 {
			filled++ // R and pandas leave the row names unnamed
		}
		remark := strings.HasPrefix(first, "# ") && filled < fullest || strings.HasPrefix(first, "```") ||
			strings.HasSuffix(first, ":") && filled <= 2
		if remark || 2*filled <= fullest && !headsValues(row, rows[at+1:]) {
			continue
		}
		if at+2 < len(rows) && rows[at+1].filled > row.filled && countValues(rows[at+1]) == 0 &&
			(countValues(rows[at+2]) > 0 || rows[at+1].line > row.nextLine) {
			continue
		}
		return at
	}
	return 0
}

// headsValues reports whether a row of several words stands right above values.
func headsValues(row headRow, below []headRow) bool {
	return row.filled > 1 && countValues(row) == 0 && len(below) > 0 && below[0].line == row.nextLine &&
		2*countValues(below[0]) > below[0].filled && !slices.ContainsFunc(below[0].cells, IsYear)
}

// isValue reports whether a cell is a number or a date, which names seldom are.
func isValue(cell string) bool {
	if ReadNumber(cell).Mark != NotANumber {
		return true
	}
	_, isDate := ReadDate(cell)
	return isDate
}

// IsYear reports whether a cell is a year from 1900 to 2099.
func IsYear(cell string) bool {
	year, err := strconv.Atoi(cell)
	return err == nil && year >= 1900 && year < 2100
}

func countValues(row headRow) int {
	count := 0
	for _, cell := range row.cells {
		if isValue(cell) {
			count++
		}
	}
	return count
}

// holdsValues reports whether most of a column's cells are values.
func holdsValues(rows []headRow, column int) bool {
	balance := 0
	for _, row := range rows {
		if column >= len(row.cells) || row.cells[column] == "" {
			continue
		}
		if balance--; isValue(row.cells[column]) {
			balance += 2
		}
	}
	return balance > 0
}

// looksLikeData reports whether the would-be header is just the first student.
// Years, dates in order and item numbers are fair names for columns.
func looksLikeData(header headRow, below []headRow) bool {
	var values []float64
	years := true
	for column, cell := range header.cells {
		if isValue(cell) {
			value := ReadNumber(cell).Value
			if date, isDate := ReadDate(cell); isDate {
				value = cmp.Or(date.DayFirst, date.MonthFirst)
			}
			values, years = append(values, value), years && IsYear(cell)
		} else if cell != "" && !IsMissingMarker(cell) && holdsValues(below, column) {
			return false
		}
	}
	ascending := slices.IsSorted(values) && len(slices.Compact(slices.Clone(values))) == len(values)
	return len(values) > 0 && !years && (!ascending || len(values) < 4 && !slices.Equal(values[:min(2, len(values))], []float64{1, 2}))
}

// isUnitsRow reports whether a row has only units or dashes, over columns of
// numbers.
func isUnitsRow(row headRow, below []headRow) bool {
	for column, cell := range row.cells {
		bracketed := strings.HasPrefix(cell, "(") || strings.HasPrefix(cell, "[")
		if cell != "" && (isValue(cell) || !holdsValues(below, column) || cell != "-" && !bracketed && !isUnit(cell)) {
			return false
		}
	}
	return len(row.cells) > 1
}

// underGroups completes blank and repeated names from the row above them.
func underGroups(names, groups []string) []string {
	times := map[string]int{}
	for _, name := range names {
		times[name]++
	}
	full, group := slices.Clone(names), ""
	for j, name := range names[:min(len(names), len(groups))] {
		group = cmp.Or(groups[j], group)
		if name == "" {
			full[j] = groups[j]
		} else if times[name] > 1 {
			full[j] = strings.TrimSpace(group + " " + name)
		}
	}
	return full
}
