//go:build !leancell

package tabfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"edmlab/pkg/frame"
)

// WriteXLSX writes a workbook with a sheet for each table: its title, a frozen
// header, the rows to a spreadsheet's 15 digits under fitting number formats,
// and its notes. Long text wraps, and long tables can be filtered. Text is stored as text, never as a formula.
func WriteXLSX(w io.Writer, sheets ...Sheet) error {
	if len(sheets) == 0 {
		return errors.New("a workbook needs at least one table")
	}
	book := &bookWriter{File: excelize.NewFile(), styles: map[string]int{}}
	defer book.Close()
	var names []string
	for i, s := range sheets {
		name := sheetName(cmp.Or(s.Name, s.Table.Title()), names)
		names = append(names, name)
		var err error
		if i == 0 {
			err = book.SetSheetName(book.GetSheetName(0), name)
		} else {
			_, err = book.NewSheet(name)
		}
		if err == nil {
			err = book.writeSheet(name, s.Table)
		}
		if err = cmp.Or(err, book.err); err != nil {
			return fmt.Errorf("sheet %q: %w", name, err)
		}
	}
	packed, err := book.WriteToBuffer()
	if err != nil {
		return err
	}
	return copyInOrder(w, packed.Bytes())
}

// copyInOrder sorts an archive's parts, which excelize leaves in any order, so
// that the same tables give the same bytes.
func copyInOrder(w io.Writer, packed []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	out := zip.NewWriter(w)
	for _, part := range slices.SortedFunc(slices.Values(archive.File), func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) }) {
		if err := out.Copy(part); err != nil {
			return err
		}
	}
	return out.Close()
}

// sheetName returns the nearest name that Excel allows and that is not taken.
func sheetName(wanted string, taken []string) string {
	const longest = 31
	letters := []rune(cmp.Or(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`:\/?*[]`, r) || !unicode.IsPrint(r) || r > math.MaxUint16 {
			return ' '
		}
		return r
	}, wanted), "Table"))
	for n, suffix := 2, ""; ; n, suffix = n+1, fmt.Sprintf(" (%d)", n) {
		name := cmp.Or(strings.Trim(string(letters[:min(len(letters), longest-len(suffix))]), " '"), "Table") + suffix
		if !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(name, other) }) {
			return name
		}
	}
}

const (
	filteredFrom = 20 // a table with more rows gets filter buttons
	widestColumn = 80 // longer text wraps
)

type bookWriter struct {
	*excelize.File
	styles map[string]int
	err    error // the first failure to make a style
}

func (b *bookWriter) style(key string, style excelize.Style) int {
	id, made := b.styles[key]
	if !made {
		var err error
		id, err = b.NewStyle(&style)
		b.styles[key], b.err = id, cmp.Or(b.err, err)
	}
	return id
}

func (b *bookWriter) format(code string) int {
	return b.style(code, excelize.Style{CustomNumFmt: &code, Alignment: &excelize.Alignment{Horizontal: "right"}})
}

func (b *bookWriter) heading(c *frame.Column) excelize.Cell {
	side, indent := "left", 0
	if c.Kind() == frame.Number || c.Kind() == frame.Date {
		side = "right"
	} else if wraps(c) {
		indent = 1
	}
	return excelize.Cell{Value: c.Name(), StyleID: b.style(fmt.Sprint(side, indent), excelize.Style{
		Font:      &excelize.Font{Bold: true},
		Fill:      excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{"E8EDF3"}},
		Border:    []excelize.Border{{Type: "bottom", Style: 1, Color: "606060"}},
		Alignment: &excelize.Alignment{Horizontal: side, Indent: indent},
	})}
}

func (b *bookWriter) writeSheet(name string, d *frame.Frame) error {
	headerRow := 1
	if d.Title() != "" {
		headerRow = 3
	}
	if headerRow+d.Len()+len(d.Notes()) >= allRows || len(d.Columns()) > sheetColumns {
		return fmt.Errorf("%d rows by %d columns do not fit on a sheet: write CSV or Parquet", d.Len(), len(d.Columns()))
	}
	if d.Len() > filteredFrom {
		corner, _ := excelize.CoordinatesToCellName(len(d.Columns()), headerRow+d.Len()) // both were checked above
		if err := b.AutoFilter(name, fmt.Sprintf("A%d:%s", headerRow, corner), nil); err != nil {
			return err
		}
	}
	stream, err := b.NewStreamWriter(name)
	if err != nil {
		return err
	}
	put := func(row int, values ...any) {
		if err == nil {
			err = stream.SetRow(fmt.Sprintf("A%d", row), values)
		}
	}
	columns := d.Columns()
	values := make([]any, len(columns))
	cellOf := make([]func(row int) any, len(columns))
	for j, c := range slices.Backward(columns) {
		values[j], cellOf[j] = b.heading(c), b.cells(c)
		err = cmp.Or(err, checkCellSizes(c), stream.SetColWidth(j+1, j+1, columnWidth(c)))
	}
	err = cmp.Or(err, stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: headerRow, TopLeftCell: fmt.Sprintf("A%d", headerRow+1), ActivePane: "bottomLeft"}))
	if d.Title() != "" {
		put(1, excelize.Cell{Value: d.Title(), StyleID: b.style("title", excelize.Style{Font: &excelize.Font{Bold: true, Size: 13}})})
	}
	put(headerRow, values...)
	wrapped := slices.DeleteFunc(slices.Clone(columns), func(c *frame.Column) bool { return !wraps(c) })
	for row := range d.Len() {
		for j := range values {
			values[j] = cellOf[j](row)
		}
		if err == nil {
			err = stream.SetRow(fmt.Sprintf("A%d", headerRow+1+row), values, excelize.RowOpts{Height: rowHeight(wrapped, row)})
		}
	}
	for i, note := range d.Notes() {
		put(headerRow+d.Len()+2+i, excelize.Cell{Value: "Note: " + note, StyleID: b.style("note", excelize.Style{Font: &excelize.Font{Italic: true, Color: "606060"}})})
	}
	return cmp.Or(err, stream.Flush())
}

// cells returns the function that gives a column's cell in each row.
func (b *bookWriter) cells(c *frame.Column) func(row int) any {
	decimals := c.Decimals()
	fixed := strings.TrimSuffix("0."+strings.Repeat("0", decimals), ".")
	wrap := wraps(c)
	textKey, textStyle := fmt.Sprint("text ", wrap), excelize.Style{NumFmt: 49}
	if wrap {
		textStyle.Alignment = &excelize.Alignment{WrapText: true, Horizontal: "left", Indent: 1}
	}
	return func(row int) any {
		if c.Missing(row) && c.Blank() == "" {
			return nil
		}
		if c.Floats() == nil {
			return excelize.Cell{Value: cmp.Or(c.Label(row), c.Blank()), StyleID: b.style(textKey, textStyle)}
		}
		v, format := c.Floats()[row], fixed
		switch size := math.Abs(v); {
		case math.IsNaN(v) || math.IsInf(v, 0) || c.Kind() == frame.Date && v < epoch1900+61:
			return excelize.Cell{Value: cmp.Or(c.Label(row), c.Blank()), StyleID: b.format("@")}
		case c.Kind() == frame.Date && v == math.Floor(v):
			v, format = v-epoch1900, "yyyy-mm-dd"
		case c.Kind() == frame.Date:
			v, format = v-epoch1900, "yyyy-mm-dd hh:mm:ss"
		case c.IsShare():
			format = "0%"
		case size >= 1e15 || size > 0 && size < 10*math.Pow10(-decimals) && size < 0.001:
			format = "0.00E+00"
		case size > 0 && size < math.Pow10(-decimals):
			format = "0.000"
		}
		// excelize would cut the digits off, not round them.
		return excelize.Cell{Value: toFifteenDigits(v), StyleID: b.format(format)}
	}
}

// checkCellSizes refuses text that excelize would cut short.
func checkCellSizes(c *frame.Column) error {
	if c.Floats() != nil {
		return nil
	}
	for row := range c.Len() {
		if label := c.Label(row); len(label) > excelize.TotalCellChars && len(utf16.Encode([]rune(label))) > excelize.TotalCellChars {
			return fmt.Errorf("column %q, row %d: a cell holds at most %d characters: write CSV or Parquet", c.Name(), row+1, excelize.TotalCellChars)
		}
	}
	return nil
}

func wraps(c *frame.Column) bool { return c.Floats() == nil && columnWidth(c) == widestColumn }

// rowHeight makes room for wrapped text, since not every program does on
// opening. It is 0, the default, for one line.
func rowHeight(wrapped []*frame.Column, row int) float64 {
	const pointsPerLine = 15
	lines := 1
	for _, c := range wrapped {
		lines = max(lines, 1+utf8.RuneCountInString(c.Label(row))/widestColumn)
	}
	if lines == 1 {
		return 0
	}
	return float64(min(excelize.MaxRowHeight, lines*pointsPerLine))
}

func columnWidth(c *frame.Column) float64 {
	const measured, narrowest = 500, 8
	rows := make([]int, min(measured, c.Len()))
	for i := range rows {
		rows[i] = i * c.Len() / len(rows)
	}
	letters := utf8.RuneCountInString(c.Name())
	for _, cell := range c.Take(rows).Pretty() {
		letters = max(letters, utf8.RuneCountInString(cell))
	}
	return float64(min(widestColumn, max(narrowest, letters)+3))
}
