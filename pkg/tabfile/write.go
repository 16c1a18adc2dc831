package tabfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"edmlab/internal/atomicfile"
	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
)

// Write saves d in the format that the path's extension names: .csv, .xlsx,
// .parquet or .tex. An existing file is replaced only once the new one is whole,
// and the file is readable by its owner alone. Since a .csv is apt to be opened
// in a spreadsheet, text in it that begins like a formula gets a leading
// apostrophe.
func Write(path string, d *frame.Frame) error {
	var write func(io.Writer, *frame.Frame) error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		write = WriteSpreadsheetCSV
	case ".xlsx":
		write = func(w io.Writer, d *frame.Frame) error { return WriteXLSX(w, Sheet{Table: d}) }
	case ".parquet":
		write = WriteParquet
	case ".tex":
		write = WriteLaTeX
	default:
		return fmt.Errorf("%s: the name must end in .csv, .xlsx, .parquet or .tex", path)
	}
	if err := atomicfile.Write(path, 0o600, func(w io.Writer) error { return write(w, d) }); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// WriteCSV writes d for programs: UTF-8, commas, decimal points at full
// precision, ISO dates, and nothing for missing unless the column has a
// [frame.Column.Blank]. Text is exactly as in d.
func WriteCSV(w io.Writer, d *frame.Frame) error {
	return writeCSV(w, d, func(text string) string { return text })
}

// WriteSpreadsheetCSV is [WriteCSV] for a file that may be opened in a
// spreadsheet: text that would be run as a formula gets a leading apostrophe,
// and a file with accents gets the byte-order mark that Excel needs.
func WriteSpreadsheetCSV(w io.Writer, d *frame.Frame) error {
	var text bytes.Buffer
	if err := writeCSV(&text, d, defused); err != nil {
		return err
	}
	if bytes.ContainsFunc(text.Bytes(), func(r rune) bool { return r > '~' }) {
		if _, err := io.WriteString(w, "\ufeff"); err != nil {
			return err
		}
	}
	_, err := text.WriteTo(w)
	return err
}

func defused(text string) string {
	start := strings.TrimLeft(text, " \t\r\n")
	if len(start) > 1 && strings.ContainsAny(start[:1], "=+-@") && cells.ReadNumber(start).Mark == cells.NotANumber {
		return "'" + text
	}
	return text
}

// writeCSV formats runs of rows on all cores, and writes them in order.
func writeCSV(w io.Writer, d *frame.Frame, guard func(string) string) error {
	const runCells = 1 << 14
	columns := d.Columns()
	header, body := make([]csvColumn, len(columns)), make([]csvColumn, len(columns))
	for j, c := range columns {
		header[j], body[j] = newCSVColumn(frame.Texts("", []string{c.Name()}), guard), newCSVColumn(c, guard)
	}
	if _, err := w.Write(appendRows(nil, header, 0, 1)); err != nil {
		return err
	}
	runRows := 1 + runCells/max(1, len(columns))
	runs := make([][]byte, 8*runtime.GOMAXPROCS(0))
	for start := 0; start < d.Len(); start += runRows * len(runs) {
		rows := min(d.Len()-start, runRows*len(runs))
		parallel.Blocks(rows, runRows, func(run, from, to int) {
			runs[run] = appendRows(slices.Grow(runs[run][:0], 12*(to-from)*len(columns)), body, start+from, start+to)
		})
		for _, text := range runs[:(rows+runRows-1)/runRows] {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// csvColumn appends the cell of a row.
type csvColumn func(text []byte, row int) []byte

func newCSVColumn(c *frame.Column, guard func(string) string) csvColumn {
	blank := appendCell(nil, guard(c.Blank()))
	switch floats := c.Floats(); {
	case floats != nil:
		return func(text []byte, row int) []byte {
			if math.IsNaN(floats[row]) {
				return append(text, blank...)
			}
			return c.AppendLabel(text, row)
		}
	case c.Kind() == frame.Category:
		codes, levels := c.Factor()
		byCode := [][]byte{blank}
		for _, level := range levels {
			byCode = append(byCode, appendCell(nil, guard(level)))
		}
		return func(text []byte, row int) []byte { return append(text, byCode[1+codes[row]]...) }
	}
	texts := c.Labels()
	return func(text []byte, row int) []byte { return appendCell(text, guard(cmp.Or(texts[row], c.Blank()))) }
}

func appendRows(text []byte, columns []csvColumn, from, to int) []byte {
	for row := from; row < to; row++ {
		start := len(text)
		for j, c := range columns {
			if j > 0 {
				text = append(text, ',')
			}
			text = c(text, row)
		}
		if len(text) == start {
			text = append(text, `""`...)
		}
		text = append(text, '\n')
	}
	return text
}

var needsQuotes = [256]bool{',': true, ';': true, '|': true, '\t': true, '"': true, '\r': true, '\n': true}

// appendCell quotes more than encoding/csv does: anything that a reader could
// take for the separator.
func appendCell(line []byte, text string) []byte {
	plain := !strings.HasPrefix(text, " ")
	for i := range len(text) {
		plain = plain && !needsQuotes[text[i]]
	}
	if plain {
		return append(line, text...)
	}
	line = append(line, '"')
	line = append(line, strings.ReplaceAll(text, `"`, `""`)...)
	return append(line, '"')
}

// Sheet is a table in a workbook.
type Sheet struct {
	Name  string // "" means the table's title; it is cut and numbered as Excel requires
	Table *frame.Frame
}
