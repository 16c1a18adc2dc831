//go:build !leancell

package parquetio

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/parquet-go/parquet-go"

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
		parquet.MaxRowsPerRowGroup(groupRows), parquet.KeyValueMetadata(layoutKey, string(encoded)))
	const together = 256
	values := make([]parquet.Value, 0, together*len(columns))
	for from := 0; from < d.Len(); from += together {
		values = values[:0]
		for row := from; row < min(d.Len(), from+together); row++ {
			for j, c := range columns {
				if c.Missing(row) {
					values = append(values, parquet.NullValue().Level(0, 0, j))
				} else {
					values = append(values, valueOf[j](row).Level(0, 1, j))
				}
			}
		}
		if _, err := out.WriteRows(slices.Collect(slices.Chunk(parquet.Row(values), len(columns)))); err != nil {
			return err
		}
	}
	return out.Close()
}

func storage(c *frame.Column) (parquet.Node, func(row int) parquet.Value) {
	floats := c.Floats()
	text := func(row int) parquet.Value { return parquet.ByteArrayValue([]byte(c.Label(row))) }
	switch {
	case c.Kind() == frame.Number:
		return parquet.Leaf(parquet.DoubleType), func(row int) parquet.Value { return parquet.DoubleValue(floats[row]) }
	case c.Kind() == frame.Category:
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary), text
	case c.Kind() == frame.Text:
		return parquet.String(), text
	case slices.ContainsFunc(floats, func(day float64) bool { return day > math.Floor(day) }):
		return parquet.TimestampAdjusted(parquet.Microsecond, false), func(row int) parquet.Value { return parquet.Int64Value(c.Time(row).UnixMicro()) }
	}
	return parquet.Date(), func(row int) parquet.Value { return parquet.Int32Value(int32(floats[row])) }
}
