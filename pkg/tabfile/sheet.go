package tabfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"edmlab/pkg/frame"
)

// The size of a worksheet.
const (
	allRows      = 1 << 20
	sheetColumns = 1 << 14
)

// sheet is a worksheet turned into comma-separated text, so that it meets the
// same rules as any other file.
type sheet struct {
	name       string
	cells      []byte
	rows       []sheetRow // those with a value
	width      int
	filled     int
	hidden     int // rows
	uncomputed int // formulas with no stored result
}

type sheetRow struct{ number, end, width, filled int }

var errEnough = errors.New("enough rows")

// read returns up to most rows of a sheet.
func (w *workbook) read(entry sheetEntry, most int) (*sheet, error) {
	s := &sheet{name: entry.Name}
	row, column := 0, 0
	err := w.parse(entry.part, func(d *xml.Decoder) error {
		return eachElement(d, "sheetData", func(element xml.StartElement) error {
			switch element.Name.Local {
			case "row":
				if len(s.rows) >= most && most < allRows {
					return errEnough
				}
				number, _ := strconv.Atoi(attribute(element, "r"))
				row, column = max(row+1, number), 0
				if hidden, _ := strconv.ParseBool(attribute(element, "hidden")); hidden {
					s.hidden++
				}
			case "c":
				column = max(column+1, columnNumber(attribute(element, "r")))
				kind, style := attribute(element, "t"), attribute(element, "s")
				stored, formula, err := contents(d)
				if err != nil {
					return err
				}
				if formula && stored == "" && kind != "str" {
					s.uncomputed++
				}
				text, err := w.shown(stored, kind, style)
				if err != nil {
					return err
				}
				return s.put(row, column, text)
			}
			return nil
		})
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, fmt.Errorf("sheet %q: %w", entry.Name, err)
	}
	return s, nil
}

// eachElement visits every opening tag until the one named last is closed.
func eachElement(d *xml.Decoder, last string, visit func(xml.StartElement) error) error {
	for {
		token, err := d.RawToken()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := visit(token); err != nil {
				return err
			}
		case xml.EndElement:
			if token.Name.Local == last {
				return nil
			}
		}
	}
}

// contents returns the value or text in the element just opened, leaving out
// formulas and guides to pronunciation.
func contents(d *xml.Decoder) (text string, formula bool, err error) {
	var all []byte
	wanted, phonetic := false, false
	for depth := 1; depth > 0; {
		token, err := d.RawToken()
		if err != nil {
			return "", false, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			depth, wanted = depth+1, name == "v" || name == "t"
			formula, phonetic = formula || name == "f", phonetic || name == "rPh"
		case xml.EndElement:
			depth, wanted = depth-1, false
		case xml.CharData:
			if wanted && !phonetic {
				all = append(all, token...)
			}
		}
	}
	return unescaped(string(all)), formula, nil
}

// unescaped undoes the _x000D_ by which a workbook stores control characters.
func unescaped(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "_x")
		if !found && out.Len() == 0 {
			return text
		}
		if out.WriteString(before); !found {
			return out.String()
		}
		code, err := strconv.ParseUint(after[:min(4, len(after))], 16, 16)
		if err == nil && len(after) > 4 && after[4] == '_' {
			out.WriteRune(rune(code))
			text = after[5:]
		} else {
			out.WriteString("_x")
			text = after
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// columnNumber returns 28 for AB7.
func columnNumber(reference string) int {
	number := 0
	for _, r := range reference {
		if r >= 'A' && r <= 'Z' && number <= sheetColumns {
			number = number*26 + int(r-'A') + 1
		}
	}
	return number
}

// shown returns a cell as it looks, at full precision.
func (w *workbook) shown(stored, kind, style string) (string, error) {
	switch {
	case stored == "":
		return "", nil
	case kind == "s":
		at, err := strconv.Atoi(stored)
		if err != nil || at < 0 || at >= len(w.strings) {
			return "", damagedWorkbook(errors.New("a cell's text is lost"))
		}
		return w.strings[at], nil
	case kind == "b":
		return strings.ToUpper(strconv.FormatBool(stored != "0")), nil
	}
	v, err := strconv.ParseFloat(stored, 64)
	if kind != "" && kind != "n" || err != nil || math.IsInf(v, 0) || math.IsNaN(v) {
		return stored, nil //nolint:nilerr // what is not a number is text
	}
	var format numberFormat
	if at, _ := strconv.Atoi(style); at >= 0 && at < len(w.formats) {
		format = w.formats[at]
	}
	switch {
	case format.date && v >= 0 && v < 2_950_000:
		if w.epoch == epoch1900 && v < 60 {
			v++ // the 1900 system counts a 29 February that never was
		}
		return frame.Days("", []float64{v + w.epoch}).Label(0), nil
	case format.clock && v >= 0 && v < 1:
		return frame.Days("", []float64{v}).Time(0).Format(time.TimeOnly), nil
	case format.percent:
		return unambiguous(toFifteenDigits(v*100)) + "%", nil
	case format.zeros > 1 && v >= 0 && v == math.Trunc(v):
		return fmt.Sprintf("%0*.0f", format.zeros, v), nil
	}
	return unambiguous(v), nil
}

// toFifteenDigits rounds as a spreadsheet does.
func toFifteenDigits(v float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 15, 64), 64)
	if err != nil {
		return v
	}
	return rounded
}

// unambiguous writes a number so that it cannot be taken for thousands or a code.
func unambiguous(v float64) string {
	text := frame.FormatNumber(v)
	if len(text) > 4 && text[len(text)-4] == '.' && !provesDecimal(v) {
		return text + "0"
	}
	return text
}

func (s *sheet) put(row, column int, text string) error {
	switch {
	case text == "":
		return nil
	case row > allRows || column > sheetColumns:
		return damagedWorkbook(errors.New("a cell lies outside the sheet"))
	case len(s.rows) == 0 || s.rows[len(s.rows)-1].number != row:
		s.rows = append(s.rows, sheetRow{number: row, width: 1})
	}
	last := &s.rows[len(s.rows)-1]
	for ; last.width < column; last.width++ {
		s.cells = append(s.cells, ',')
	}
	s.cells = appendCell(s.cells, text)
	last.end, last.filled = len(s.cells), last.filled+1
	s.width, s.filled = max(s.width, column), s.filled+1
	// A few stray cells far out, or one long text repeated, must not make a small file huge.
	if area := len(s.rows) * s.width; area > 10<<20 && area > 50*s.filled || len(s.cells) > 64<<20 && len(s.cells) > 500*s.filled {
		return fmt.Errorf("row %d: the sheet is past the limit of 50 empty cells, or 500 bytes, for each value: delete stray cells outside the table, or save it as CSV", row)
	}
	return nil
}

// tableCells counts the cells in rows that have several.
func (s *sheet) tableCells() int {
	count, rows := 0, 0
	for _, row := range s.rows {
		if row.filled > 1 {
			count, rows = count+row.filled, rows+1
		}
	}
	if rows < 2 {
		return 0
	}
	return count
}

// text returns a line for each row, all of one width.
func (s *sheet) text() []byte {
	text := make([]byte, 0, len(s.cells)+2*len(s.rows))
	start, number := 0, 1
	for _, row := range s.rows {
		text = append(text, bytes.Repeat([]byte{'\n'}, max(0, row.number-number))...)
		text = append(text, s.cells[start:row.end]...)
		text = append(append(text, bytes.Repeat([]byte{','}, s.width-row.width)...), '\n')
		start, number = row.end, row.number+1
	}
	return text
}

func (s *sheet) notes() []string {
	if s.hidden == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The sheet hides %s, read like the others.", plural(s.hidden, "row"))}
}
