//go:build !leancell

package parquetio

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
)

const batchCells = 1 << 20

// Each visits a file's rows in batches, with the named columns or else all. A
// file with no rows gives one empty batch.
func Each(file io.ReaderAt, size int64, names []string, visit func(Batch) error) error {
	var f *parquet.File
	if err := guarded(func() (err error) {
		f, err = parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		return err
	}); err != nil {
		return err
	}
	var own layout
	if stored, ok := f.Lookup(layoutKey); ok && (json.Unmarshal([]byte(stored), &own) != nil || own.Version != layoutVersion) {
		own = layout{}
	}
	readers, err := chooseColumns(f, names)
	if err != nil {
		return err
	}
	defer func() {
		for _, r := range readers {
			r.close()
		}
	}()
	total := int64(0)
	for _, group := range f.RowGroups() {
		total += max(0, group.NumRows())
	}
	for done := int64(0); ; {
		rows := int(min(total-done, int64(batchCells/len(readers))))
		columns := make([]*frame.Column, len(readers))
		if err := parallel.Try(len(readers), func(j int) error {
			return guarded(func() (err error) {
				columns[j], err = readers[j].next(rows)
				return err
			})
		}); err != nil {
			return err
		}
		for j, c := range columns {
			if levels, isCategory := own.Levels[c.Name()]; isCategory {
				columns[j] = c.WithLevels(levels...)
			}
		}
		d, err := frame.New(columns...)
		if err != nil {
			return err
		}
		done += int64(rows)
		err = visit(Batch{d.Titled(own.Title).Noted(own.Notes...), own.Version > 0, float64(done+1) / float64(total+1)})
		if err != nil || done == total {
			return err
		}
	}
}

// guarded words the library's errors, and its panics on some damaged files.
func guarded(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil {
			err = fmt.Errorf("the Parquet file is cut off or damaged (%w): copy or write it again", err)
		}
	}()
	return read()
}

func chooseColumns(f *parquet.File, names []string) ([]*columnReader, error) {
	columns := f.Root().Columns()
	if len(columns) == 0 || len(columns) > cells.MaxColumns {
		return nil, fmt.Errorf("it has %d columns: from 1 to the limit of %d are read", len(columns), cells.MaxColumns)
	}
	if len(names) > 0 {
		all := make([]string, len(columns))
		for j, c := range columns {
			all[j] = c.Name()
		}
		chosen := make([]*parquet.Column, len(names))
		for j, name := range names {
			at, err := frame.Find("column", all, name)
			if err != nil {
				return nil, err
			}
			chosen[j] = columns[at]
		}
		columns = chosen
	}
	readers := make([]*columnReader, len(columns))
	for j, c := range columns {
		if !c.Leaf() || c.Repeated() {
			return nil, fmt.Errorf("column %q holds lists or records: save the table with one value in each cell", c.Name())
		}
		readers[j] = &columnReader{column: c, groups: f.RowGroups()}
	}
	return readers, nil
}

type columnReader struct {
	column *parquet.Column
	groups []parquet.RowGroup
	values parquet.ColumnChunkValueReader
}

func (r *columnReader) close() {
	if r.values != nil {
		r.values.Close()
		r.values = nil
	}
}

// each visits the next values, which last only for the call.
func (r *columnReader) each(rows int, visit func(row int, v parquet.Value)) error {
	buffer := make([]parquet.Value, min(rows, 1024))
	for row := 0; row < rows; {
		if r.values == nil {
			if len(r.groups) == 0 {
				return io.ErrUnexpectedEOF
			}
			r.values, r.groups = parquet.NewColumnChunkValueReader(r.groups[0].ColumnChunks()[r.column.Index()]), r.groups[1:]
		}
		n, err := r.values.ReadValues(buffer[:min(len(buffer), rows-row)])
		for i, v := range buffer[:n] {
			if !v.IsNull() {
				visit(row+i, v)
			}
		}
		if row += n; errors.Is(err, io.EOF) {
			r.close()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *columnReader) next(rows int) (*frame.Column, error) {
	name, stored := r.column.Name(), r.column.Type()
	var logical any
	if annotation := stored.LogicalType(); annotation != nil {
		logical = annotation.Value
	}
	kind, number := numberReading(stored.Kind(), logical)
	if number == nil {
		texts := make([]string, rows)
		err := r.each(rows, func(row int, v parquet.Value) { texts[row] = textOf(v, logical) })
		return frame.Texts(name, texts), err
	}
	floats := slices.Repeat([]float64{math.NaN()}, rows)
	_, scaled := logical.(*format.DecimalType)
	long := map[int]string{}
	err := r.each(rows, func(row int, v parquet.Value) {
		if floats[row] = number(v); v.Kind() == parquet.Int64 && kind == frame.Number && !scaled && math.Abs(floats[row]) >= 1e15 {
			long[row] = textOf(v, logical)
		}
	})
	if kind == frame.Date {
		return frame.Days(name, floats), err
	}
	if len(long) == 0 {
		return frame.Numbers(name, floats), err
	}
	// Whole numbers this long are identifiers, and would lose digits.
	texts := frame.Numbers(name, floats).Labels()
	for row, text := range long {
		texts[row] = text
	}
	return frame.Texts(name, texts), err
}

func isUnsigned(logical any) bool {
	integer, ok := logical.(*format.IntType)
	return ok && !integer.IsSigned
}

func textOf(v parquet.Value, logical any) string {
	if _, isUUID := logical.(*format.UUIDType); isUUID {
		return hex.EncodeToString(v.ByteArray())
	}
	switch {
	case v.Kind() == parquet.Int64 && isUnsigned(logical):
		return strconv.FormatUint(v.Uint64(), 10)
	case v.Kind() == parquet.ByteArray && !utf8.Valid(v.ByteArray()):
		return hex.EncodeToString(v.ByteArray())
	}
	return v.String()
}

// numberReading returns how a column's values become numbers or days, or nil.
func numberReading(stored parquet.Kind, logical any) (frame.Kind, func(parquet.Value) float64) {
	switch logical := logical.(type) {
	case *format.DateType:
		return frame.Date, func(v parquet.Value) float64 { return float64(v.Int32()) }
	case *format.TimestampType:
		perSecond := map[string]float64{"MILLIS": 1e3, "MICROS": 1e6, "NANOS": 1e9}[logical.Unit.String()]
		return frame.Date, func(v parquet.Value) float64 { return math.Floor(float64(v.Int64())/perSecond) / secondsPerDay }
	case *format.DecimalType:
		return frame.Number, func(v parquet.Value) float64 { return unscaled(v) / math.Pow10(int(logical.Scale)) }
	}
	switch {
	case stored == parquet.Int96:
		const julian1970 = 2440588
		return frame.Date, func(v parquet.Value) float64 {
			stamp := v.Int96()
			return float64(int64(stamp[2])-julian1970) + float64((uint64(stamp[1])<<32|uint64(stamp[0]))/1e9)/secondsPerDay
		}
	case stored == parquet.Int32 && isUnsigned(logical):
		return frame.Number, func(v parquet.Value) float64 { return float64(v.Uint32()) }
	case stored == parquet.Int64 && isUnsigned(logical):
		return frame.Number, func(v parquet.Value) float64 { return float64(v.Uint64()) }
	case stored == parquet.Int32 || stored == parquet.Int64:
		return frame.Number, unscaled
	case stored == parquet.Float:
		return frame.Number, func(v parquet.Value) float64 { return float64(v.Float()) }
	case stored == parquet.Double:
		return frame.Number, parquet.Value.Double
	}
	return frame.Text, nil
}

// unscaled returns a whole number of any width.
func unscaled(v parquet.Value) float64 {
	switch v.Kind() {
	case parquet.Int32:
		return float64(v.Int32())
	case parquet.Int64:
		return float64(v.Int64())
	}
	twosComplement := v.ByteArray()
	whole := new(big.Int).SetBytes(twosComplement)
	if len(twosComplement) > 0 && twosComplement[0] >= 0x80 {
		whole.Sub(whole, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twosComplement))))
	}
	value, _ := whole.Float64()
	return value
}
