package near

import (
	"edmlab/internal/parallel"
	"edmlab/pkg/internal/simd"
	"edmlab/pkg/internal/vec"
)

// Coordinate is a column of numbers, which are scaled as they are read, or else
// of category codes.
type Coordinate struct {
	Values  []float64
	Scaling vec.Scaling
	Codes   []int32
}

// Read writes the coordinate of each of the rows.
func (c *Coordinate) Read(out []float64, rows []int) {
	out = out[:len(rows)]
	if codes := c.Codes; codes != nil {
		for i, row := range rows {
			out[i] = float64(codes[row])
		}
		return
	}
	values := c.Values
	for i, row := range rows {
		out[i] = values[row]
	}
	c.Scaling.Apply(out, out)
}

// Table is the coordinates of some rows: Numbers numbers, and then category
// codes. It shares its columns, so a search holds no copy in double precision.
type Table struct {
	Numbers     int
	Coordinates []Coordinate
}

// Width returns how many coordinates a row has.
func (t Table) Width() int { return len(t.Coordinates) }

// Points copies the given rows out.
func (t Table) Points(rows []int) Points {
	width := t.Width()
	p := Points{len(rows), t.Numbers, width - t.Numbers, make([]float64, len(rows)*width)}
	const block = 128
	parallel.Blocks(len(rows), block, func(_, from, to int) {
		var values [block]float64
		for j := range t.Coordinates {
			t.Coordinates[j].Read(values[:], rows[from:to])
			out := p.Values[from*width+j:]
			for i, v := range values[:to-from] {
				out[i*width] = v
			}
		}
	})
	return p
}

// Points holds rows of finite values, one after another. Each has Numbers
// scaled numbers and then Codes category codes.
type Points struct {
	Rows, Numbers, Codes int
	Values               []float64
}

// Width returns how many values a row has.
func (p Points) Width() int { return p.Numbers + p.Codes }

// Row returns row i without copying it.
func (p Points) Row(i int) []float64 { return p.Values[i*p.Width():][:p.Width()] }

// Single writes row i to out in single precision.
func (p Points) Single(out []float32, i int) {
	for j, v := range p.Row(i) {
		out[j] = float32(v)
	}
}

// Tiles lays the given rows out for simd.Shape.Compare, padded with zeros.
func (p Points) Tiles(rows []int) []float32 {
	tiles := make([]float32, simd.Pad(len(rows))*p.Width())
	for i, row := range rows {
		tile := tiles[i/simd.Lanes*simd.Lanes*p.Width():]
		for j, v := range p.Row(row) {
			tile[j*simd.Lanes+i%simd.Lanes] = float32(v)
		}
	}
	return tiles
}
