package frame

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"
)

// Kind is the type of a column's values.
type Kind uint8

// The kinds of column.
const (
	Number   Kind = iota // float64; NaN is missing
	Category             // one of a few ordered levels
	Text                 // identifiers and free text; "" is missing
	Date                 // days since 1970-01-01 UTC; NaN is missing
)

func (k Kind) String() string { return [...]string{"number", "category", "text", "date"}[k] }

const secondsPerDay = 24 * 60 * 60

// Column is a named sequence of values of one kind.
type Column struct {
	name   string
	kind   Kind
	floats []float64
	codes  []int32
	levels []string
	texts  []string
	blank  string
	share  bool
}

// Numbers returns a number column. NaN is missing.
func Numbers(name string, values []float64) *Column {
	return &Column{name: name, kind: Number, floats: values}
}

// Ints returns a number column.
func Ints(name string, values []int) *Column {
	numbers := make([]float64, len(values))
	for i, v := range values {
		numbers[i] = float64(v)
	}
	return Numbers(name, numbers)
}

// Categories returns a category column with its levels in the order of
// [Compare]. "" is missing.
func Categories(name string, values []string) *Column { return Texts(name, values).AsCategory() }

// Coded returns a category column whose row i is levels[codes[i]], or missing
// where the code is -1. The levels must be distinct, and keep their order.
func Coded(name string, codes []int32, levels []string) *Column {
	return &Column{name: name, kind: Category, codes: codes, levels: levels}
}

// Texts returns a text column. "" is missing.
func Texts(name string, values []string) *Column {
	return &Column{name: name, kind: Text, texts: values}
}

// Days returns a date column from days since 1970-01-01. A fraction is the time
// of day, and NaN is missing.
func Days(name string, days []float64) *Column {
	return &Column{name: name, kind: Date, floats: days}
}

// Day returns t as a value of a date column.
func Day(t time.Time) float64 { return float64(t.Unix()) / secondsPerDay }

// Name returns the column's name.
func (c *Column) Name() string { return c.name }

// Kind returns the column's kind.
func (c *Column) Kind() Kind { return c.kind }

// Len returns the number of rows.
func (c *Column) Len() int { return len(c.floats) + len(c.codes) + len(c.texts) }

// Named returns the column under another name.
func (c *Column) Named(name string) *Column {
	renamed := *c
	renamed.name = name
	return &renamed
}

// BlankAs returns the column with a word, such as "not reached", that stands
// for its missing values wherever it is shown or written.
func (c *Column) BlankAs(word string) *Column {
	worded := *c
	worded.blank = word
	return &worded
}

// Blank returns the word set by [Column.BlankAs], or "".
func (c *Column) Blank() string { return c.blank }

// AsShare returns a column of fractions that a workbook shows as percentages.
// Its values stay fractions, there and everywhere else.
func (c *Column) AsShare() *Column {
	marked := *c
	marked.share = true
	return &marked
}

// IsShare reports whether the column came from [Column.AsShare].
func (c *Column) IsShare() bool { return c.share }

// Floats returns the values of a number or date column, and nil for others.
func (c *Column) Floats() []float64 { return c.floats }

// Missing reports whether row i has no value.
func (c *Column) Missing(i int) bool {
	switch c.kind {
	case Category:
		return c.codes[i] < 0
	case Text:
		return c.texts[i] == ""
	default:
		return math.IsNaN(c.floats[i])
	}
}

// MissingCount returns the number of rows with no value.
func (c *Column) MissingCount() int {
	count := 0
	for _, code := range c.codes {
		count += int(uint32(code) >> 31)
	}
	for _, text := range c.texts {
		if text == "" {
			count++
		}
	}
	// A NaN would spoil the sum, which is far quicker to take.
	if !math.IsNaN(floats.Sum(c.floats)) {
		return count
	}
	for _, v := range c.floats {
		if math.IsNaN(v) {
			count++
		}
	}
	return count
}

// Time returns row i of a date column, to the second.
func (c *Column) Time(i int) time.Time {
	return time.Unix(int64(math.Round(c.floats[i]*secondsPerDay)), 0).UTC()
}

// Label returns row i as text: numbers at full precision, dates in ISO form,
// and "" for missing.
func (c *Column) Label(i int) string {
	switch {
	case c.Missing(i):
		return ""
	case c.kind == Category:
		return c.levels[c.codes[i]]
	case c.kind == Text:
		return c.texts[i]
	}
	return string(c.AppendLabel(make([]byte, 0, 32), i))
}

// AppendLabel appends [Column.Label] of row i to text.
func (c *Column) AppendLabel(text []byte, i int) []byte {
	switch {
	case c.Missing(i):
		return text
	case c.kind == Category:
		return append(text, c.levels[c.codes[i]]...)
	case c.kind == Text:
		return append(text, c.texts[i]...)
	case c.kind == Number:
		return appendNumber(text, c.floats[i])
	case c.floats[i] == math.Floor(c.floats[i]):
		// The time package is several times quicker at this layout than at DateOnly.
		text = c.Time(i).AppendFormat(text, time.RFC3339)
		return text[:len(text)-len("T00:00:00Z")]
	}
	return c.Time(i).AppendFormat(text, time.DateTime)
}

// Labels returns [Column.Label] for every row.
func (c *Column) Labels() []string {
	if c.kind == Text {
		return c.texts
	}
	labels := make([]string, c.Len())
	for i := range labels {
		labels[i] = c.Label(i)
	}
	return labels
}

// FormatNumber returns the shortest text that reads back as v, with an exponent
// only for the very small, and for those so long that they would pass for codes.
func FormatNumber(v float64) string { return string(appendNumber(make([]byte, 0, 32), v)) }

func appendNumber(text []byte, v float64) []byte {
	size := math.Abs(v)
	switch hundredths := int64(size*100 + 0.5); {
	case size < 1e15 && v == math.Trunc(v):
		return strconv.AppendInt(text, int64(v), 10)
	case size < 1e12 && float64(hundredths)/100 == size: // as marks and money are
		if v < 0 {
			text = append(text, '-')
		}
		text = append(strconv.AppendInt(text, hundredths/100, 10), '.', byte('0'+hundredths/10%10), byte('0'+hundredths%10))
		return text[:len(text)-bit(hundredths%10 == 0)]
	case size < 1e-5 || size >= 1e15:
		return strconv.AppendFloat(text, v, 'e', -1, 64)
	default:
		return strconv.AppendFloat(text, v, 'f', -1, 64)
	}
}

// AsNumber returns the column as numbers, or an error that names the first row
// that is not one.
func (c *Column) AsNumber() (*Column, error) {
	switch c.kind {
	case Number:
		return c, nil
	case Date:
		return nil, fmt.Errorf("column %q holds dates where numbers are needed", c.name)
	}
	values := make([]float64, c.Len())
	for i := range values {
		label := c.Label(i)
		if label == "" {
			values[i] = math.NaN()
			continue
		}
		v, err := strconv.ParseFloat(label, 64)
		if err != nil || math.IsInf(v, 0) {
			return nil, fmt.Errorf("column %q, row %d: %q is not a number; correct the cell, or name it as a missing marker", c.name, i+1, label)
		}
		values[i] = v
	}
	return Numbers(c.name, values), nil
}

// AsText returns the column's labels as a text column.
func (c *Column) AsText() *Column { return Texts(c.name, c.Labels()) }

// Take returns the given rows in the given order; -1 gives a missing value.
// A category column keeps all its levels.
func (c *Column) Take(rows []int) *Column {
	taken := *c
	switch c.kind {
	case Category:
		taken.codes = gather(c.codes, rows, -1)
	case Text:
		taken.texts = gather(c.texts, rows, "")
	default:
		taken.floats = gather(c.floats, rows, math.NaN())
	}
	return &taken
}

func gather[T any](values []T, rows []int, missing T) []T {
	out := make([]T, len(rows))
	eachRun(len(rows), func(from, to int) { gatherTo(out[from:to], values, rows[from:to], missing) })
	return out
}

func gatherTo[T any](out, values []T, rows []int, missing T) {
	for i, row := range rows[:len(out)] {
		if row < 0 {
			out[i] = missing
		} else {
			out[i] = values[row]
		}
	}
}

// Stack returns the columns end to end under the first one's name. Columns of
// different kinds become text; one with no value at all fits any kind.
func Stack(first *Column, rest ...*Column) *Column {
	parts := append([]*Column{first}, rest...)
	model := first
	if at := slices.IndexFunc(parts, (*Column).hasValue); at >= 0 {
		model = parts[at]
	}
	stacked := &Column{name: first.name, kind: model.kind, blank: first.blank}
	for i, part := range parts {
		if part.kind == model.kind {
			continue
		}
		if part.hasValue() {
			stacked.kind = Text
		} else {
			parts[i] = model.Take(slices.Repeat([]int{-1}, part.Len()))
		}
	}
	switch stacked.kind {
	case Category:
		stacked.codes, stacked.levels = stackCodes(parts)
	case Text:
		stacked.texts = concatOf(parts, (*Column).Labels)
	default:
		stacked.floats = concatOf(parts, (*Column).Floats)
	}
	return stacked
}

func (c *Column) hasValue() bool {
	for i := range c.Len() {
		if !c.Missing(i) {
			return true
		}
	}
	return false
}

func concatOf[T any](parts []*Column, values func(*Column) []T) []T {
	rows := 0
	for _, part := range parts {
		rows += part.Len()
	}
	all := make([]T, 0, rows)
	for _, part := range parts {
		all = append(all, values(part)...)
	}
	return all
}
