package scan

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/intern"
)

// Summarise makes a table as [frame.Frame.Aggregate] does, from the rows that
// reach it, and passes them on. No keys give one group.
//
// A quantile is exact in a group with up to 16,384 distinct values. In others the
// values are rounded until there are that few, and a note says how finely.
func Summarise(by []string, summaries ...frame.Summary) Step {
	return Step{name: "summarise by " + strings.Join(by, ", "), start: func() (stage, error) {
		g := &grouping{by: by, keys: make([][]float64, len(by)), summaries: summaries, values: make([]valueCoder, len(by)+len(summaries))}
		for _, summary := range summaries {
			a, err := accumulatorOf(summary)
			if err != nil {
				return stage{}, err
			}
			g.accumulators = append(g.accumulators, a)
		}
		return stage{take: g.take, table: g.table}, nil
	}}
}

type grouping struct {
	by           []string
	summaries    []frame.Summary
	values       []valueCoder // of the keys, then of the summaries' inputs
	accumulators []accumulator
	groups       intern.Dictionary // of the keys' values, as by appendKey
	keys         [][]float64       // by key, then group
	sizes        []float64
	ids          []int32
}

func (g *grouping) take(d *frame.Frame) (func() error, error) {
	columns, err := d.Cols(g.by...)
	if err != nil {
		return nil, err
	}
	for _, summary := range g.summaries {
		c, err := summary.Of.Eval(d)
		if err == nil && !takesLabels(summary.Statistic) && c.Kind() != frame.Date {
			c, err = c.AsNumber()
		}
		if err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	return func() error { return g.add(columns, d.Len()) }, nil
}

func (g *grouping) add(columns []*frame.Column, rows int) error {
	values := make([][]float64, len(columns))
	for j, c := range columns {
		var err error
		if values[j], err = g.values[j].encode(c); err != nil {
			return err
		}
	}
	g.ids = slices.Grow(g.ids[:0], rows)[:rows]
	var key []byte
	for row := range rows {
		key = key[:0]
		for _, column := range values[:len(g.by)] {
			key = appendKey(key, column[row])
		}
		if g.ids[row] = g.groups.Code(key); int(g.ids[row]) == len(g.sizes) {
			g.sizes = append(g.sizes, 0)
			for k := range g.keys {
				g.keys[k] = append(g.keys[k], values[k][row])
			}
		}
	}
	for _, id := range g.ids {
		g.sizes[id]++
	}
	for k, a := range g.accumulators {
		a.Add(len(g.sizes), g.ids, values[len(g.by)+k])
	}
	return nil
}

// appendKey spells years and codes briefly, since a dictionary finds short keys
// fastest. Every NaN is spelt alike, and so are both zeros.
func appendKey(key []byte, v float64) []byte {
	const missing, other, firstWhole = 0, 1, 2
	switch {
	case v >= 0 && v < 1<<50 && v == math.Floor(v):
		return binary.AppendUvarint(key, firstWhole+uint64(int64(v)))
	case math.IsNaN(v):
		return append(key, missing)
	}
	return binary.LittleEndian.AppendUint64(append(key, other), math.Float64bits(v))
}

func (g *grouping) table() (*frame.Frame, error) {
	var columns []*frame.Column
	var order []frame.Order
	for k, keys := range g.keys {
		c := g.values[k].decode(keys)
		if !holdsFloats(c) {
			c = labelled(c)
		}
		columns, order = append(columns, c), append(order, frame.Asc(c.Name()))
	}
	columns = append(columns, frame.Numbers("n", g.sizes))
	var notes []string
	for k, summary := range g.summaries {
		coder := &g.values[len(g.by)+k]
		values, note := g.accumulators[k].result(coder.compare)
		c := frame.Numbers(summary.Name, values)
		if keepsKind(summary.Statistic) {
			c = coder.decode(values).Named(summary.Name)
		}
		columns, notes = append(columns, c), append(notes, note)
	}
	d, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(columns, func(c *frame.Column) bool { return c.Kind() == frame.Text }) {
		d = d.Behind(g.sizes)
	}
	if d = d.Noted(notes...); len(order) == 0 {
		return d, nil
	}
	return d.Sort(order...)
}

// valueCoder turns a column's values into numbers that mean the same in every
// batch, and back.
type valueCoder struct {
	name    string
	kind    frame.Kind
	settled bool // a value has been seen
	labels  intern.Dictionary
	buffer  []float64
	byLevel []float64
}

func (v *valueCoder) encode(c *frame.Column) ([]float64, error) {
	hasValues := c.Len() > 0 && (!c.Missing(0) || c.MissingCount() < c.Len())
	if !v.settled {
		v.name, v.kind, v.settled = c.Name(), c.Kind(), hasValues
	} else if hasValues && holdsFloats(c) != (v.kind == frame.Number || v.kind == frame.Date) {
		return nil, fmt.Errorf("%s gives numbers in some rows and labels in others", v.name)
	}
	if holdsFloats(c) {
		return c.Floats(), nil
	}
	codes, levels := c.Factor()
	// A level is looked up when a row first uses it, as filters leave many unused.
	v.byLevel = slices.Grow(v.byLevel[:0], len(levels)+1)[:len(levels)+1]
	clear(v.byLevel)
	v.byLevel[0] = math.NaN()
	v.buffer = slices.Grow(v.buffer[:0], len(codes))[:len(codes)]
	for i, code := range codes {
		if v.byLevel[code+1] == 0 {
			v.byLevel[code+1] = float64(1 + v.labels.Code([]byte(levels[code])))
		}
		v.buffer[i] = v.byLevel[code+1]
	}
	return v.buffer, nil
}

func (v *valueCoder) label(value float64) string { return string(v.labels.Cell(int(value) - 1)) }

func (v *valueCoder) compare(a, b float64) int {
	if v.labels.Len() == 0 {
		return cmp.Compare(a, b)
	}
	return frame.Compare(v.label(a), v.label(b))
}

func (v *valueCoder) decode(values []float64) *frame.Column {
	switch v.kind {
	case frame.Number:
		return frame.Numbers(v.name, values)
	case frame.Date:
		return frame.Days(v.name, values)
	}
	labels := make([]string, len(values))
	for i, value := range values {
		if !math.IsNaN(value) {
			labels[i] = v.label(value)
		}
	}
	if v.kind == frame.Text {
		return frame.Texts(v.name, labels)
	}
	return frame.Categories(v.name, labels)
}
