//go:build !leancell

package parquetio

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"edmlab/pkg/frame"
)

// columnReader reads a column a page at a time.
type columnReader struct {
	column *parquet.Column
	groups []parquet.RowGroup // still to be opened
	pages  parquet.Pages

	// One of these is in use, by the kind of the column.
	floats decoder[float64]
	texts  decoder[string]
	codes  decoder[int32]
	wholes decoder[whole]
}

func (r *columnReader) close() {
	if r.pages != nil {
		r.pages.Close()
		r.pages = nil
	}
}

func (r *columnReader) nextPage() (parquet.Page, error) {
	for {
		if r.pages == nil {
			if len(r.groups) == 0 {
				return nil, io.ErrUnexpectedEOF
			}
			r.pages, r.groups = r.groups[0].ColumnChunks()[r.column.Index()].Pages(), r.groups[1:]
		}
		page, err := r.pages.ReadPage()
		if !errors.Is(err, io.EOF) {
			return page, err
		}
		r.close()
	}
}

// next returns the next rows: as categories, if levels lists the column.
func (r *columnReader) next(rows int, levels map[string][]string) (*frame.Column, error) {
	name, stored := r.column.Name(), r.column.Type()
	var logical any
	if annotation := stored.LogicalType(); annotation != nil {
		logical = annotation.Value
	}
	text := func(v parquet.Value) string { return textOf(v, logical) }
	kind, number := numberReading(stored.Kind(), logical)
	_, scaled := logical.(*format.DecimalType)
	switch own, isCategory := levels[name]; {
	case isCategory:
		if r.codes.convert == nil {
			r.codes = codeDecoder(own, text)
		}
		codes, err := r.codes.read(r, rows)
		return frame.Coded(name, codes, own), err
	case number == nil:
		r.texts.convert = text
		if stored.Kind() == parquet.ByteArray {
			r.texts.whole = appendStrings
		}
		texts, err := r.texts.read(r, rows)
		return frame.Texts(name, texts), err
	case kind == frame.Number && stored.Kind() == parquet.Int64 && !scaled:
		return r.nextWhole(rows, isUnsigned(logical))
	case stored.Kind() == parquet.Double:
		r.floats.whole = appendDoubles
	case stored.Kind() == parquet.Int32 && !scaled && !isUnsigned(logical):
		r.floats.whole = appendInt32s
	}
	r.floats.convert, r.floats.missing = number, math.NaN()
	floats, err := r.floats.read(r, rows)
	if kind == frame.Date {
		return frame.Days(name, floats), err
	}
	return frame.Numbers(name, floats), err
}

// nextWhole returns 64-bit integers as numbers, or as text if any is so long
// that it must be an identifier and would lose digits.
func (r *columnReader) nextWhole(rows int, unsigned bool) (*frame.Column, error) {
	r.wholes.convert = func(v parquet.Value) whole { return whole{v.Int64(), true} }
	wholes, err := r.wholes.read(r, rows)
	floats, long := make([]float64, len(wholes)), false
	for i, w := range wholes {
		if floats[i] = float64(w.value); !w.present {
			floats[i] = math.NaN()
		}
		long = long || math.Abs(floats[i]) >= 1e15 || unsigned && w.value < 0
	}
	if !long {
		return frame.Numbers(r.column.Name(), floats), err
	}
	texts := make([]string, len(wholes))
	for i, w := range wholes {
		if w.present && unsigned {
			texts[i] = strconv.FormatUint(uint64(w.value), 10)
		} else if w.present {
			texts[i] = strconv.FormatInt(w.value, 10)
		}
	}
	return frame.Texts(r.column.Name(), texts), err
}

type whole struct {
	value   int64
	present bool
}

func codeDecoder(levels []string, text func(parquet.Value) string) decoder[int32] {
	next := make(map[string]int32, len(levels))
	for code, level := range levels {
		next[level] = int32(code + 1)
	}
	return decoder[int32]{missing: -1, convert: func(v parquet.Value) int32 { return next[text(v)] - 1 }}
}

func appendDoubles(values []float64, page parquet.Page) ([]float64, bool) {
	data := page.Data()
	return append(values, data.Double()...), true
}

func appendInt32s(values []float64, page parquet.Page) ([]float64, bool) {
	data := page.Data()
	for _, v := range data.Int32() {
		values = append(values, float64(v))
	}
	return values, true
}

// appendStrings makes one string of a page, and cuts the cells from it.
func appendStrings(values []string, page parquet.Page) ([]string, bool) {
	data := page.Data()
	bytes, offsets := data.ByteArray()
	if !utf8.Valid(bytes) {
		return values, false
	}
	all := string(bytes)
	for i := 1; i < len(offsets); i++ {
		values = append(values, all[offsets[i-1]:offsets[i]])
	}
	return values, true
}

// decoder turns pages into values of one type.
type decoder[T any] struct {
	missing T
	convert func(parquet.Value) T
	// whole, if set, appends the values present in a page faster, if it can.
	whole func(values []T, page parquet.Page) (longer []T, could bool)

	dictionary parquet.Dictionary
	entries    []T // of the dictionary
	page, left []T // the last page, and what has not been read of it
}

func (d *decoder[T]) read(r *columnReader, rows int) ([]T, error) {
	values := make([]T, 0, rows)
	for len(values) < rows {
		if len(d.left) == 0 {
			page, err := r.nextPage()
			if err != nil {
				return nil, err
			}
			// A page that fits is decoded in its final place.
			if page.NumValues() <= int64(rows-len(values)) {
				d.left, err = d.decode(values[len(values):], page)
			} else {
				d.page, err = d.decode(d.page[:0], page)
				d.left = d.page
			}
			if parquet.Release(page); err != nil {
				return nil, err
			}
		}
		n := min(len(d.left), rows-len(values))
		values, d.left = append(values, d.left[:n]...), d.left[n:]
	}
	return values, nil
}

// decode fills values, which is empty, with a value for each row of a page.
func (d *decoder[T]) decode(values []T, page parquet.Page) (_ []T, err error) {
	done := false
	if dictionary := page.Dictionary(); dictionary != nil {
		if dictionary != d.dictionary {
			d.dictionary, d.entries = dictionary, d.entries[:0]
			for i := range int32(dictionary.Len()) {
				d.entries = append(d.entries, d.convert(dictionary.Index(i)))
			}
		}
		data := page.Data()
		places, entries := data.Int32(), d.entries
		values = slices.Grow(values, len(places))[:len(places)]
		for i, at := range places {
			values[i] = entries[at]
		}
	} else if d.whole != nil {
		values, done = d.whole(values, page)
	}
	if !done && page.Dictionary() == nil {
		if values, err = d.appendEach(values, page.Values()); err != nil {
			return nil, err
		}
	}
	if page.NumNulls() == 0 {
		return values, nil
	}
	// Spread the values out from the end, to make room for the gaps.
	defined, present := page.DefinitionLevels(), len(values)
	values = append(values, make([]T, len(defined)-present)...)
	for row := len(defined) - 1; row >= present; row-- {
		if defined[row] == 0 {
			values[row] = d.missing
		} else {
			present--
			values[row] = values[present]
		}
	}
	return values, nil
}

func (d *decoder[T]) appendEach(values []T, reader parquet.ValueReader) ([]T, error) {
	buffer := make([]parquet.Value, 512)
	for {
		n, err := reader.ReadValues(buffer)
		for _, v := range buffer[:n] {
			if !v.IsNull() {
				values = append(values, d.convert(v))
			}
		}
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil || n == 0 {
			return nil, cmp.Or(err, io.ErrNoProgress)
		}
	}
}
