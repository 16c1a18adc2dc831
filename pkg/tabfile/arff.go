package tabfile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
)

// attributeColumn is a column of an ARFF file, filled a row at a time.
type attributeColumn struct {
	name   string
	kind   frame.Kind
	levels []string
	index  map[string]int32
	order  dateOrder
	floats []float64
	codes  []int32
	texts  []string
}

// readARFF reads Weka's format, dense or sparse. Nominal attributes keep their
// declared order.
func readARFF(source cells.Source, s settings) (*frame.Frame, error) {
	contents, err := readAll(source)
	if err != nil {
		return nil, err
	}
	var columns []*attributeColumn
	inData, number, rows := false, 0, 0
	for line := range strings.SplitSeq(cells.Tidy(cells.Decode(contents)), "\n") {
		number++
		line = strings.TrimSpace(line)
		keyword, rest := cutWord(line)
		switch {
		case line == "" || line[0] == '%':
		case inData:
			// Sparse rows must not make a small file huge.
			if rows++; rows*len(columns) > max(20<<20, 200*len(contents)) {
				return nil, errors.New("its sparse rows fill out to more than the limit of 200 cells for each byte: save fewer attributes")
			}
			err = addInstance(columns, line)
		case strings.EqualFold(keyword, "@attribute") && len(columns) == cells.MaxColumns:
			err = fmt.Errorf("more than the limit of %d columns", cells.MaxColumns)
		case strings.EqualFold(keyword, "@attribute"):
			var c *attributeColumn
			c, err = declare(rest)
			columns = append(columns, c)
		case strings.EqualFold(keyword, "@data"):
			inData = true
		case !strings.EqualFold(keyword, "@relation"):
			err = fmt.Errorf("expected @relation, @attribute or @data, not %s", quote(keyword))
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if !inData || len(columns) == 0 {
		return nil, errors.New("an ARFF file needs @attribute lines and then @data")
	}
	typed := make([]*frame.Column, len(columns))
	for j, c := range columns {
		typed[j] = c.column()
	}
	d, err := frame.New(typed...)
	if err != nil {
		return nil, err
	}
	return s.applyToTyped(d)
}

// cutWord returns the first word of text, which may be quoted, and the rest.
func cutWord(text string) (word, rest string) {
	word, _, rest, _ = cutValue(text, " \t{")
	return word, strings.TrimSpace(rest)
}

// cutValue returns the value up to any of the stops, and the rest from that stop.
func cutValue(text, stops string) (value string, quoted bool, rest string, err error) {
	text = strings.TrimLeft(text, " \t")
	if text == "" || text[0] != '\'' && text[0] != '"' {
		end := strings.IndexAny(text, stops)
		if end < 0 {
			end = len(text)
		}
		return strings.TrimSpace(text[:end]), false, text[end:], nil
	}
	var out []byte
	for i := 1; i < len(text); i++ {
		b := text[i]
		if b == text[0] {
			return string(out), true, strings.TrimLeft(text[i+1:], " \t"), nil
		}
		if b == '\\' && i+1 < len(text) {
			i++
			b = text[i]
			if at := strings.IndexByte("nrt", b); at >= 0 {
				b = "\n\r\t"[at]
			}
		}
		out = append(out, b)
	}
	return "", true, "", errors.New("a quote opens and is never closed")
}

// eachValue visits the items of a comma-separated list, giving "" for a bare ?.
// With keyed set, each begins with an attribute's number.
func eachValue(list string, keyed bool, visit func(key, value string) error) error {
	for list = strings.TrimSpace(list); list != "" && list[0] != '%'; list = strings.TrimLeft(list, " \t") {
		key := ""
		if keyed {
			key, list = cutWord(list)
		}
		value, quoted, rest, err := cutValue(list, ",\t%")
		if err != nil {
			return err
		}
		if !quoted && value == "?" {
			value = ""
		}
		if err := visit(key, value); err != nil {
			return err
		}
		list = strings.TrimPrefix(strings.TrimLeft(rest, " \t"), ",")
	}
	return nil
}

func declare(declaration string) (*attributeColumn, error) {
	name, declared := cutWord(declaration)
	c := &attributeColumn{name: name}
	kind, layout := cutWord(declared)
	switch strings.ToLower(kind) {
	case "numeric", "real", "integer":
	case "string":
		c.kind = frame.Text
	case "date":
		if c.kind, c.order = frame.Date, dayFirst; strings.HasPrefix(strings.Trim(layout, `"'`), "M") {
			c.order = monthFirst
		}
	default:
		end := strings.LastIndexByte(declared, '}')
		if !strings.HasPrefix(declared, "{") || end < 0 {
			return nil, fmt.Errorf("attribute %q is %s: only numeric, nominal, string and date attributes are read", name, quote(declared))
		}
		c.kind, c.index = frame.Category, map[string]int32{"": -1}
		return c, eachValue(declared[1:end], false, func(_, level string) error {
			if _, repeated := c.index[level]; !repeated {
				c.index[level] = int32(len(c.levels))
				c.levels = append(c.levels, level)
			}
			return nil
		})
	}
	return c, nil
}

func addInstance(columns []*attributeColumn, line string) error {
	var values []string
	var err error
	if inner, sparse := strings.CutPrefix(line, "{"); sparse {
		values = make([]string, len(columns))
		for j, c := range columns {
			if c.kind == frame.Number {
				values[j] = "0"
			} else if len(c.levels) > 0 {
				values[j] = c.levels[0]
			}
		}
		err = eachValue(strings.TrimSuffix(inner, "}"), true, func(key, value string) error {
			j, err := strconv.Atoi(key)
			if err != nil || j < 0 || j >= len(columns) {
				return fmt.Errorf("there is no attribute number %s", quote(key))
			}
			values[j] = value
			return nil
		})
	} else {
		err = eachValue(line, false, func(_, value string) error {
			values = append(values, value)
			return nil
		})
	}
	if err != nil {
		return err
	}
	if len(values) != len(columns) {
		return fmt.Errorf("there are %d attributes but this row has %d values (weights are not read)", len(columns), len(values))
	}
	for j, c := range columns {
		if !c.add(values[j]) {
			return fmt.Errorf("%s does not fit the declaration of attribute %q", quote(values[j]), c.name)
		}
	}
	return nil
}

func (c *attributeColumn) add(value string) (fits bool) {
	v := nan
	switch {
	case c.kind == frame.Text:
		c.texts = append(c.texts, value)
		return true
	case c.kind == frame.Category:
		code, declared := c.index[value]
		c.codes = append(c.codes, code)
		return declared
	case value == "":
	case c.kind == frame.Number:
		if parsed, err := strconv.ParseFloat(value, 64); err == nil {
			v = parsed
		}
	default:
		if date, ok := cells.ReadDate(value); ok && c.order == dayFirst {
			v = date.DayFirst
		} else if ok {
			v = date.MonthFirst
		}
	}
	c.floats = append(c.floats, v)
	return value == "" || !math.IsNaN(v) && !math.IsInf(v, 0)
}

func (c *attributeColumn) column() *frame.Column {
	switch c.kind {
	case frame.Text:
		return frame.Texts(c.name, c.texts)
	case frame.Category:
		return frame.Coded(c.name, c.codes, c.levels)
	case frame.Date:
		return frame.Days(c.name, c.floats)
	}
	return frame.Numbers(c.name, slices.Clip(c.floats))
}
