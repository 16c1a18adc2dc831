//go:build !leancell

package parquetio

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/big"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
)

// Each visits a file's rows in batches of at most batchCells, with the named
// columns or else all. A file with no rows gives one empty batch.
func Each(file io.ReaderAt, size int64, names []string, batchCells int64, visit func(Batch) error) error {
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
		rows := int(min(total-done, batchCells/int64(len(readers))))
		columns := make([]*frame.Column, len(readers))
		if err := parallel.Try(len(readers), func(j int) error {
			return guarded(func() (err error) {
				columns[j], err = readers[j].next(rows, own.Levels)
				return err
			})
		}); err != nil {
			return err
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

func isUnsigned(logical any) bool {
	integer, ok := logical.(*format.IntType)
	return ok && !integer.IsSigned
}

func textOf(v parquet.Value, logical any) string {
	if _, isUUID := logical.(*format.UUIDType); isUUID || v.Kind() == parquet.ByteArray && !utf8.Valid(v.ByteArray()) {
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
