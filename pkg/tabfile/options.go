package tabfile

import (
	"fmt"

	"edmlab/pkg/frame"
)

// Options settles what a file leaves open. The zero value suits most files.
type Options struct {
	// Sheet names a workbook's sheet, or a file in a ZIP archive.
	Sheet string
	// Dates is "day-first" or "month-first", for dates like 03/04/2021.
	Dates string
	// Decimal is "point" or "comma", for numbers like 1.234.
	Decimal string
	// Missing lists more cells that mean "no value", in any column.
	Missing []string
	// Text lists columns to keep as written, though they look like numbers or dates.
	Text []string
	// Header is the line or row, from 1, with the column names. 0 finds it.
	Header int
	// KeepTotals keeps rows of totals at the foot, as a table of results needs.
	KeepTotals bool
}

type dateOrder uint8

const (
	dayFirst dateOrder = 1 << iota
	monthFirst
)

// marks is a set of decimal marks.
type marks uint8

const (
	point marks = 1 << iota
	comma
)

// settings is [Options], checked.
type settings struct {
	Options
	order   dateOrder
	decimal marks
	missing map[string]bool // folded
}

func (o Options) checked() (settings, error) {
	s := settings{Options: o, missing: map[string]bool{}}
	switch frame.Fold(o.Dates) {
	case "":
	case "day-first", "dayfirst", "dmy":
		s.order = dayFirst
	case "month-first", "monthfirst", "mdy":
		s.order = monthFirst
	default:
		return s, fmt.Errorf("dates is %q: it must be day-first or month-first", o.Dates)
	}
	switch frame.Fold(o.Decimal) {
	case "":
	case "point", "dot", ".":
		s.decimal = point
	case "comma", ",":
		s.decimal = comma
	default:
		return s, fmt.Errorf("decimal is %q: it must be point or comma", o.Decimal)
	}
	for _, marker := range o.Missing {
		s.missing[frame.Fold(marker)] = true
	}
	return s, nil
}

// isMissing reports whether a cell is empty or one of the user's own markers.
func (s settings) isMissing(text string) bool {
	return text == "" || len(s.missing) > 0 && s.missing[frame.Fold(text)]
}

// textColumns returns which of the names the Text option lists.
func (s settings) textColumns(names []string) ([]bool, error) {
	listed := make([]bool, len(names))
	for _, name := range s.Text {
		at, err := frame.Find("column", names, name)
		if err != nil {
			return nil, fmt.Errorf("text: %w", err)
		}
		listed[at] = true
	}
	return listed, nil
}
