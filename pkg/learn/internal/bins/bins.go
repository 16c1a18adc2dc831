// Package bins turns each input column into one byte a row, for the tree
// learners. A column with up to 255 distinct values loses nothing; one with more
// is cut at quantiles.
package bins

import (
	"bytes"
	"runtime"
	"slices"
	"sync"
	"weak"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// Column is a binned column. It is shared, so nothing may write to it.
type Column struct {
	Scale
	Codes []uint8
}

// remembered maps a weak pointer to a column to its *binning. Columns never
// change, so every fit on the same rows can use the bins of the first.
var remembered sync.Map

type binning struct {
	once   sync.Once
	column *Column
}

func of(c *frame.Column) *Column {
	key := weak.Make(c)
	entry, known := remembered.LoadOrStore(key, new(binning))
	if !known {
		runtime.AddCleanup(c, func(key weak.Pointer[frame.Column]) { remembered.Delete(key) }, key)
	}
	b := entry.(*binning)
	b.once.Do(func() {
		b.column = &Column{Codes: make([]uint8, c.Len())}
		if c.Kind() == frame.Category {
			codes, levels := c.Factor()
			b.column.Scale = levelScale(codes, len(levels))
			b.column.binLevels(codes, b.column.Codes)
		} else {
			b.column.Scale = numberScale(c.Floats(), b.column.Codes)
		}
		b.column.Gaps = bytes.IndexByte(b.column.Codes, Missing) >= 0
	})
	return b.column
}

// Matrix holds bins row after row.
type Matrix struct {
	Codes        []uint8
	Rows, Stride int
	// ByColumn, unless nil, holds the same bins column by column.
	ByColumn [][]uint8
}

// Row returns the bins of one row.
func (m Matrix) Row(i int) []uint8 { return m.Codes[i*m.Stride:][:m.Stride] }

// Interleave lays columns side by side. A nil one is left [Missing].
func Interleave(columns [][]uint8, rows int) Matrix {
	stride := len(columns)
	m := Matrix{Codes: make([]uint8, rows*stride), Rows: rows, Stride: stride, ByColumn: columns}
	parallel.Blocks(rows, max(64, 32768/stride), func(_, from, to int) {
		for j, column := range columns {
			if column == nil {
				continue
			}
			out := m.Codes[from*stride+j:]
			for i, code := range column[from:to] {
				out[i*stride] = code
			}
		}
	})
	return m
}

// Table is the inputs of a training set, both by column and by row.
type Table struct {
	Matrix
	Columns []*Column
}

// Coder bins new rows as training did.
type Coder struct {
	Schema learn.Schema
	Scales []Scale
}

// Fit bins the inputs of a training set.
func Fit(t *learn.Training) (*Table, Coder) {
	table := &Table{Columns: make([]*Column, len(t.Inputs))}
	coder := Coder{Schema: t.Schema, Scales: make([]Scale, len(t.Inputs))}
	codes := make([][]uint8, len(t.Inputs))
	parallel.For(len(t.Inputs), func(j int) {
		c := of(t.Inputs[j])
		table.Columns[j], coder.Scales[j], codes[j] = c, c.Scale, c.Codes
	})
	table.Matrix = Interleave(codes, t.Len())
	return table, coder
}

// Encode bins the rows of d. The notes are those of [learn.Schema.Align].
func (c Coder) Encode(d *frame.Frame) (m Matrix, notes []string, err error) {
	return c.EncodeOnly(d, slices.Repeat([]bool{true}, len(c.Scales)))
}

// EncodeOnly is Encode for a model that reads only the marked inputs.
func (c Coder) EncodeOnly(d *frame.Frame, used []bool) (m Matrix, notes []string, err error) {
	inputs, notes, err := c.Schema.Align(d)
	if err != nil {
		return Matrix{}, nil, err
	}
	codes := make([][]uint8, len(inputs))
	parallel.For(len(inputs), func(j int) {
		if !used[j] {
			return
		}
		codes[j] = make([]uint8, d.Len())
		if scale := c.Scales[j]; scale.Category {
			levels, _ := inputs[j].Factor()
			scale.binLevels(levels, codes[j])
		} else {
			scale.binNumbers(inputs[j].Floats(), codes[j])
		}
	})
	return Interleave(codes, d.Len()), notes, nil
}
