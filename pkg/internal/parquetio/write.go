//go:build !leancell

package parquetio

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
)

const (
	layoutKey     = "edmlab"
	layoutVersion = 1
	groupRows     = 1 << 18
	secondsPerDay = 24 * 60 * 60
)

// layout is what Parquet's own types do not hold.
type layout struct {
	Version int
	Title   string
	Notes   []string
	Levels  map[string][]string // of the category columns
}

// orderedGroup keeps columns in order, where [parquet.Group] sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

type field struct {
	parquet.Node
	name string
}

func (f field) Name() string                      { return f.name }
func (f field) Value(reflect.Value) reflect.Value { return reflect.Value{} }

// Write writes d as Parquet.
func Write(w io.Writer, d *frame.Frame) error {
	columns := d.Columns()
	if len(columns) == 0 {
		return errors.New("a Parquet file needs at least one column")
	}
	own := layout{layoutVersion, d.Title(), d.Notes(), map[string][]string{}}
	root := orderedGroup{Group: parquet.Group{}}
	valueOf := make([]func(row int) parquet.Value, len(columns))
	for j, c := range columns {
		var node parquet.Node
		node, valueOf[j] = storage(c)
		root.Group[c.Name()] = parquet.Optional(node)
		root.fields = append(root.fields, field{root.Group[c.Name()], c.Name()})
		if c.Kind() == frame.Category {
			_, own.Levels[c.Name()] = c.Factor()
		}
	}
	encoded, err := json.Marshal(own)
	if err != nil {
		return err
	}
	out := parquet.NewWriter(w, parquet.NewSchema("table", root), parquet.Compression(&parquet.Snappy),
		parquet.KeyValueMetadata(layoutKey, string(encoded)))
	for from := 0; from < d.Len(); from += groupRows {
		err := parallel.Try(len(columns), func(j int) error {
			return writeRows(out.ColumnWriters()[j], j, columns[j], valueOf[j], from, min(d.Len(), from+groupRows))
		})
		if err = cmp.Or(err, out.Flush()); err != nil {
			return err
		}
	}
	return out.Close()
}

func writeRows(out *parquet.ColumnWriter, index int, c *frame.Column, value func(row int) parquet.Value, from, to int) error {
	const together = 512
	values := make([]parquet.Value, together)
	for ; from < to; from += together {
		values = values[:min(together, to-from)]
		for i := range values {
			if c.Missing(from + i) {
				values[i] = parquet.NullValue().Level(0, 0, index)
			} else {
				values[i] = value(from+i).Level(0, 1, index)
			}
		}
		if _, err := out.WriteRowValues(values); err != nil {
			return err
		}
	}
	return out.Flush()
}

func storage(c *frame.Column) (parquet.Node, func(row int) parquet.Value) {
	floats := c.Floats()
	switch {
	case c.Kind() == frame.Number:
		return parquet.Leaf(parquet.DoubleType), func(row int) parquet.Value { return parquet.DoubleValue(floats[row]) }
	case c.Kind() == frame.Category:
		codes, levels := c.Factor()
		values := make([]parquet.Value, len(levels))
		for code, level := range levels {
			values[code] = parquet.ByteArrayValue([]byte(level))
		}
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary), func(row int) parquet.Value { return values[codes[row]] }
	case c.Kind() == frame.Text:
		return parquet.Encoded(parquet.String(), &parquet.Plain), func(row int) parquet.Value { return parquet.ByteArrayValue([]byte(c.Label(row))) }
	case slices.ContainsFunc(floats, func(day float64) bool { return day > math.Floor(day) }):
		return parquet.TimestampAdjusted(parquet.Microsecond, false), func(row int) parquet.Value { return parquet.Int64Value(c.Time(row).UnixMicro()) }
	}
	return parquet.Date(), func(row int) parquet.Value { return parquet.Int32Value(int32(floats[row])) }
}
