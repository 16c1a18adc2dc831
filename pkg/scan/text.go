package scan

import (
	"fmt"
	"math"
	"runtime"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
	"edmlab/pkg/internal/intern"
)

const (
	blockSize = 512 << 10
	tileRows  = 64
)

// withReader opens delimited text and finds where each of the query's columns is
// in it, or -1.
func (in input) withReader(use func(text *cells.Reader, positions []int) error) error {
	source, err := in.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	text, err := cells.NewReader(source, cells.Dialect{})
	if err != nil {
		return err
	}
	positions := slices.Repeat([]int{-1}, len(in.names))
	for j, name := range in.names {
		if name == "" {
			continue
		}
		if positions[j], err = frame.Find("column", text.Names, name); err != nil {
			return fmt.Errorf("%s: %w", text.At(text.HeaderLine), err)
		}
		if found := text.Names[positions[j]]; slices.Contains(text.Names[positions[j]+1:], found) {
			return fmt.Errorf("%s: two columns are named %q: rename one", text.At(text.HeaderLine), found)
		}
	}
	return use(text, positions)
}

// converter is a worker's space for turning blocks into columns.
type converter struct {
	Query
	text         *cells.Reader
	positions    []int
	floats       [][]float64
	codes        [][]int32
	dictionaries []intern.Dictionary
	batch        batch
}

func (r *run) scanText(in input, text *cells.Reader, positions []int) error {
	workers := make([]converter, runtime.GOMAXPROCS(0))
	for w := range workers {
		n := len(positions)
		workers[w] = converter{Query: r.Query, text: text, positions: positions,
			floats: make([][]float64, n), codes: make([][]int32, n), dictionaries: make([]intern.Dictionary, n)}
	}
	size := 0.0
	return text.Each(cells.Visitor{
		Workers: len(workers), BlockSize: blockSize,
		Visit: func(w int, b *cells.Block) error {
			columns, err := workers[w].convert(b)
			if err != nil {
				return err
			}
			if workers[w].batch, err = r.process(columns); err != nil && b.Rows > 0 {
				err = fmt.Errorf("counting from %s: %w", text.At(b.Line(0)), err)
			}
			return err
		},
		After: func(w int, b *cells.Block) error {
			r.blank += b.Blank
			if size += float64(b.Size); in.Likely > 0 {
				r.report(min(1, size/float64(in.Likely)))
			}
			return r.add(workers[w].batch)
		},
	})
}

// convert returns the query's columns, which last until the next call.
func (c *converter) convert(b *cells.Block) ([]*frame.Column, error) {
	if len(b.Short) > 0 {
		return nil, fmt.Errorf("%s: %s", c.text.At(b.Line(b.Short[0].Row)), cells.Misfit(b.Short[0].Cells, len(c.text.Names)))
	}
	for j := range c.positions {
		if j < len(c.Numbers) {
			c.floats[j] = slices.Grow(c.floats[j][:0], b.Rows)[:b.Rows]
		} else {
			c.codes[j] = slices.Grow(c.codes[j][:0], b.Rows)[:b.Rows]
			c.dictionaries[j].Reset()
		}
	}
	for from := 0; from < b.Rows; from += tileRows {
		to := min(b.Rows, from+tileRows)
		for j, position := range c.positions {
			if position < 0 {
				continue
			}
			if j >= len(c.Numbers) {
				b.Codes(position, from, &c.dictionaries[j], c.codes[j][from:to])
			} else if err := c.numbers(b, position, from, c.floats[j][:to]); err != nil {
				return nil, err
			}
		}
	}
	columns := make([]*frame.Column, len(c.positions))
	for j, position := range c.positions {
		switch name, numeric := c.column(j); {
		case position < 0:
			columns[j] = c.absent(j, b.Rows)
		case numeric:
			columns[j] = frame.Numbers(name, cells.WithoutCodes(c.floats[j], c.Missing))
		default:
			texts, distinct := cells.Texts(&c.dictionaries[j])
			columns[j] = c.categories(name, c.codes[j], texts, distinct)
		}
	}
	return columns, nil
}

// numbers fills out from row on.
func (c *converter) numbers(b *cells.Block, position, row int, out []float64) error {
	mark, certain, thousands := byte('.'), cells.Point, cells.CommaOrThousands
	if c.DecimalComma {
		mark, certain, thousands = ',', cells.Comma, cells.PointOrThousands
	}
	var decimals cells.Decimals
	for ; ; row++ {
		if row += b.Numbers(position, row, mark, out[row:], &decimals); row == len(out) {
			return nil
		}
		text := cells.Text(b.Cell(row, position))
		n, fault := cells.ReadNumber(text), ""
		switch out[row] = n.Value; {
		case cells.IsMissingMarker(text) || slices.Contains(c.Missing, text):
			out[row] = math.NaN()
		case n.Mark == cells.NotANumber:
			fault = "is not a number: correct it, list it in Missing, or read the column as Labels"
		case n.Code && n.Value >= 1e15:
			fault = "has too many digits for a number: read the column as Labels"
		case n.Mark == thousands && c.DecimalComma:
			out[row] = n.Grouped
		case n.Mark == thousands || n.Mark != certain && (n.Mark == cells.Point || n.Mark == cells.Comma):
			fault = "may have the other decimal mark: set DecimalComma to match the file"
		}
		if fault != "" {
			return fmt.Errorf("%s, column %q: %.80q %s", c.text.At(b.Line(row)), c.text.Names[position], text, fault)
		}
	}
}
