package frame

import (
	"cmp"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// Records returns the header and then each row as text at full precision, which
// gota's LoadRecords and encoding/csv accept. Missing is "", or the column's
// [Column.Blank].
func (d *Frame) Records() [][]string {
	records := make([][]string, 1, d.rows+1)
	records[0] = d.Names()
	for i := range d.rows {
		record := make([]string, len(d.columns))
		for j, c := range d.columns {
			record[j] = cmp.Or(c.Label(i), c.blank)
		}
		records = append(records, record)
	}
	return records
}

// FromRecords returns a frame from a header and rows, such as gota's Records.
// A column is numbers if all its cells are, and otherwise categories; "" and
// "NaN" are missing. Files as people save them are for package tabfile.
func FromRecords(records [][]string) (*Frame, error) {
	if len(records) == 0 {
		return nil, errors.New("the records have no header")
	}
	header, rows := records[0], records[1:]
	for i, row := range rows {
		if len(row) != len(header) {
			return nil, fmt.Errorf("row %d has %d cells but the header has %d", i+1, len(row), len(header))
		}
	}
	columns := make([]*Column, len(header))
	for j, name := range header {
		cells := make([]string, len(rows))
		padded := false
		for i, row := range rows {
			if cell := row[j]; cell != "NaN" {
				cells[i] = cell
				padded = padded || len(cell) > 1 && cell[0] == '0' && isDigit(cell[1])
			}
		}
		// Leading zeros mark an identifier: 007 and 7 are different students.
		if numbers, err := Texts(name, cells).AsNumber(); err == nil && !padded {
			columns[j] = numbers
		} else {
			columns[j] = Categories(name, cells)
		}
	}
	return New(columns...)
}

// Matrix returns a gonum view of the named number columns, or of all columns if
// none is named, without copying them. Missing values are NaN.
func (d *Frame) Matrix(names ...string) (mat.Matrix, error) {
	if len(names) == 0 {
		names = d.Names()
	}
	view := matrixView{rows: d.rows}
	for _, name := range names {
		values, err := d.Floats(name)
		if err != nil {
			return nil, err
		}
		view.columns = append(view.columns, values)
	}
	return view, nil
}

type matrixView struct {
	rows    int
	columns [][]float64
}

func (m matrixView) Dims() (rows, columns int) { return m.rows, len(m.columns) }
func (m matrixView) At(i, j int) float64       { return m.columns[j][i] }
func (m matrixView) T() mat.Matrix             { return mat.Transpose{Matrix: m} }
