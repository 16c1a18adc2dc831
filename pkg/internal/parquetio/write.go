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

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/snappy"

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

// quickSnappy does without the library's search for better matches.
type quickSnappy struct{ snappy.Codec }

func (*quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

// Write writes d as Parquet.
func Write(w io.Writer, d *frame.Frame) error {
	columns := d.Columns()
	if len(columns) == 0 {
		return errors.New("a Parquet file needs at least one column")
	}
	own := layout{layoutVersion, d.Title(), d.Notes(), map[string][]string{}}
	root := orderedGroup{Group: parquet.Group{}}
	fillers, optional := make([]filler, len(columns)), make([]bool, len(columns))
	options := []parquet.WriterOption{parquet.Compression(&quickSnappy{})}
	for j, c := range columns {
		var node parquet.Node
		node, fillers[j] = storage(c)
		// A column that cannot have gaps is written and read in half the time.
		if optional[j] = c.MissingCount() > 0; optional[j] {
			node = parquet.Optional(node)
		}
		root.Group[c.Name()] = node
		root.fields = append(root.fields, field{node, c.Name()})
		if c.Kind() == frame.Category {
			_, own.Levels[c.Name()] = c.Factor()
			// Its levels have an order of their own, so the least and greatest spelling say little.
			options = append(options, parquet.SkipPageBounds(c.Name()), parquet.SkipPageStatistics(c.Name()))
		}
	}
	encoded, err := json.Marshal(own)
	if err != nil {
		return err
	}
	out := parquet.NewWriter(w, append(options, parquet.NewSchema("table", root), parquet.KeyValueMetadata(layoutKey, string(encoded)))...)
	for from := 0; from < d.Len(); from += groupRows {
		err := parallel.Try(len(columns), func(j int) error {
			return writeRows(out.ColumnWriters()[j], columns[j], fillers[j], optional[j], from, min(d.Len(), from+groupRows))
		})
		if err = cmp.Or(err, out.Flush()); err != nil {
			return err
		}
	}
	return out.Close()
}

// filler sets values to a column's rows from one on, whether missing or not.
type filler func(values []parquet.Value, from int)

func writeRows(out *parquet.ColumnWriter, c *frame.Column, fill filler, optional bool, from, to int) error {
	const together = 512
	values := make([]parquet.Value, together)
	for ; from < to; from += together {
		values = values[:min(together, to-from)]
		fill(values, from)
		for i := 0; optional && i < len(values); i++ {
			if c.Missing(from + i) {
				values[i] = parquet.NullValue()
			} else {
				values[i] = values[i].Level(0, 1, 0)
			}
		}
		if _, err := out.WriteRowValues(values); err != nil {
			return err
		}
	}
	return out.Flush()
}

func storage(c *frame.Column) (parquet.Node, filler) {
	floats := c.Floats()
	switch {
	case c.Kind() == frame.Number:
		return parquet.Leaf(parquet.DoubleType), func(values []parquet.Value, from int) {
			for i := range values {
				values[i] = parquet.DoubleValue(floats[from+i])
			}
		}
	case c.Kind() == frame.Category:
		codes, levels := c.Factor()
		byCode := make([]parquet.Value, 1+len(levels))
		for code, level := range levels {
			byCode[1+code] = parquet.ByteArrayValue([]byte(level))
		}
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary), func(values []parquet.Value, from int) {
			for i := range values {
				values[i] = byCode[1+codes[from+i]]
			}
		}
	case c.Kind() == frame.Text:
		var text []byte // the writer copies what it is given
		return parquet.Encoded(parquet.String(), &parquet.Plain), func(values []parquet.Value, from int) {
			text = text[:0]
			for i := range values {
				start := len(text)
				text = c.AppendLabel(text, from+i)
				values[i] = parquet.ByteArrayValue(text[start:])
			}
		}
	case slices.ContainsFunc(floats, func(day float64) bool { return day > math.Floor(day) }):
		return parquet.TimestampAdjusted(parquet.Microsecond, false), func(values []parquet.Value, from int) {
			for i := range values {
				values[i] = parquet.Int64Value(c.Time(from + i).UnixMicro())
			}
		}
	}
	return parquet.Date(), func(values []parquet.Value, from int) {
		for i := range values {
			values[i] = parquet.Int32Value(int32(floats[from+i]))
		}
	}
}
