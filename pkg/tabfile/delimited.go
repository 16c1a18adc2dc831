package tabfile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
)

// readDelimited reads a file once, and a second time only for the columns that
// began as plain numbers and turned out to need judging.
func readDelimited(source cells.Source, dialect cells.Dialect, s settings) (*frame.Frame, error) {
	var names, notes []string
	var asText []bool
	g, err := pass(source, dialect, 0, func(h cells.Header) (columns []*rawColumn, err error) {
		names, notes = distinctNames(h.Names)
		if asText, err = s.textColumns(names); err != nil {
			return nil, err
		}
		return planColumns(h, names, asText), nil
	})
	if err != nil {
		return nil, err
	}
	rows, footNotes, err := g.rowsAboveFoot(s.KeepTotals)
	if err != nil {
		return nil, err
	}
	if rows == 0 {
		return nil, errors.New("it has column names but no rows: check the export and its filters")
	}
	if err := g.rereadUnsettled(dialect, rows); err != nil {
		return nil, err
	}
	columns, columnNotes, err := judgeColumns(g, names, asText, rows, s)
	if err != nil {
		return nil, err
	}
	columns, unnamedNotes := withoutEmptyUnnamed(columns, g.header.Names)
	if g.blank > 0 {
		footNotes = append(footNotes, fmt.Sprintf("Left out %s.", plural(g.blank, "empty row")))
	}
	d, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	return d.Noted(slices.Concat(g.header.Notes, footNotes, notes, unnamedNotes, columnNotes)...), nil
}

func pass(source cells.Source, dialect cells.Dialect, rows int, plan func(cells.Header) ([]*rawColumn, error)) (*gathering, error) {
	text, err := source.Open()
	if err != nil {
		return nil, err
	}
	defer text.Close()
	r, err := cells.NewReader(text, dialect)
	if err != nil {
		return nil, err
	}
	columns, err := plan(r.Header)
	if err != nil {
		return nil, err
	}
	return gather(r, source, columns, rows)
}

// distinctNames names the unnamed columns and numbers the repeated ones.
func distinctNames(written []string) (names, notes []string) {
	names = make([]string, len(written))
	taken := make(map[string]bool, len(written))
	for _, name := range written {
		taken[name] = true
	}
	times := make(map[string]int, len(written))
	var repeated []string
	for j, name := range written {
		times[name]++
		if names[j] = name; name != "" && times[name] == 1 {
			continue
		}
		if name == "" {
			name = fmt.Sprintf("column %d", j+1)
			names[j] = name
		} else if times[name] == 2 {
			repeated = append(repeated, name)
		}
		for n := max(2, times[name]); taken[names[j]]; n++ {
			names[j] = fmt.Sprintf("%s (%d)", name, n)
		}
		taken[names[j]] = true
	}
	if len(repeated) > 0 {
		notes = append(notes, fmt.Sprintf("Repeated column names were numbered: %s.", listed(repeated)))
	}
	return names, notes
}

// planColumns guesses from the first rows which columns are plain numbers. A
// wrong guess costs time only.
func planColumns(h cells.Header, names []string, asText []bool) []*rawColumn {
	columns := make([]*rawColumn, len(names))
	usual := byte('.')
	var undecided []*rawColumn
	for j := range columns {
		role := roleOf(names[j])
		columns[j] = &rawColumn{index: j, person: role == personRole}
		if asText[j] || role != noRole {
			continue
		}
		switch mark, plain := sampleMark(h.Sample, j); {
		case plain && mark == 0:
			undecided = append(undecided, columns[j])
		case plain:
			if columns[j].mark = mark; mark == ',' && h.Separator != ',' {
				usual = mark
			}
		}
	}
	for _, c := range undecided {
		c.mark = usual
	}
	return columns
}

func sampleMark(sample [][]string, column int) (mark byte, plain bool) {
	balance := 0
	for _, row := range sample {
		cell := row[column]
		if cell == "" || cell == "NA" {
			continue
		}
		if cellMark, isPlain := cells.PlainMark(cell); isPlain {
			mark, balance = max(mark, cellMark), balance+1
		} else {
			balance--
		}
	}
	return mark, balance > 0 || !slices.ContainsFunc(sample, func(row []string) bool { return row[column] != "" })
}

// rereadUnsettled gathers again, as spellings, each plain column that met
// something else or whose marks may all be thousands separators.
func (g *gathering) rereadUnsettled(dialect cells.Dialect, rows int) error {
	var unsettled []*rawColumn
	for _, c := range g.columns {
		if c.mark != 0 && (c.firstOdd < rows || c.decimals.Doubtful() && !slices.ContainsFunc(c.floats[:rows], provesDecimal)) {
			*c = rawColumn{index: c.index}
			unsettled = append(unsettled, c)
		}
	}
	if len(unsettled) == 0 {
		return nil
	}
	errChanged := errors.New("the file changed while it was being read: try again")
	again, err := pass(g.source, dialect, g.rows, func(h cells.Header) ([]*rawColumn, error) {
		if !slices.Equal(h.Names, g.header.Names) {
			return nil, errChanged
		}
		return unsettled, nil
	})
	if err == nil && again.rows != g.rows {
		return errChanged
	}
	return err
}

// provesDecimal reports whether v is like 0.125 or 1234.567, in which the mark
// cannot separate thousands.
func provesDecimal(v float64) bool {
	size := math.Abs(v)
	return (size < 1 || size >= 1000) && v != math.Trunc(v)
}

// judgeColumns gives each column its kind. Columns that leave the decimal mark
// or the order of dates open take it from the others.
func judgeColumns(g *gathering, names []string, asText []bool, rows int, s settings) ([]*frame.Column, []string, error) {
	judged := make([]*spellings, len(names))
	parallel.For(len(names), func(j int) {
		if c := g.columns[j]; c.mark == 0 {
			judged[j] = newSpellings(names[j], c.codes[:rows], c.texts, s)
			if judged[j].at = g.at; !asText[j] {
				judged[j].read()
			}
		}
	})
	file := conventions{commaSeparated: g.header.Separator == ',' && !g.header.Sheet}
	for j, c := range g.columns {
		switch {
		case judged[j] != nil:
			file.decimal |= judged[j].shown.decimal
			file.order |= judged[j].shown.order
		case g.header.Sheet || !c.decimals.Marked():
			// A sheet's stored numbers say nothing of how its text was typed.
		case c.mark == '.':
			file.decimal |= point
		default:
			file.decimal |= comma
		}
	}
	if g.header.Sheet {
		file.decimal &= comma
	}
	columns := make([]*frame.Column, len(names))
	notes := make([][]string, len(names))
	err := parallel.Try(len(names), func(j int) (err error) {
		if judged[j] == nil {
			columns[j] = frame.Numbers(names[j], cells.WithoutCodes(g.columns[j].floats[:rows:rows], s.Missing))
		} else if columns[j], err = judged[j].column(file); err != nil {
			return fmt.Errorf("column %q: %w", names[j], err)
		} else {
			notes[j] = judged[j].notes
		}
		var note string
		columns[j], note = unmasked(columns[j])
		notes[j] = append(notes[j], note)
		return nil
	})
	return columns, slices.Concat(notes...), err
}

// withoutEmptyUnnamed drops the columns that stray separators make.
func withoutEmptyUnnamed(columns []*frame.Column, written []string) (kept []*frame.Column, notes []string) {
	var unnamed []string
	for j, c := range columns {
		if written[j] == "" {
			if c.MissingCount() == c.Len() {
				continue
			}
			unnamed = append(unnamed, c.Name())
		}
		kept = append(kept, c)
	}
	if dropped := len(columns) - len(kept); dropped > 0 {
		notes = append(notes, fmt.Sprintf("Left out %s with no name and no values.", plural(dropped, "column")))
	}
	if len(unnamed) > 0 {
		notes = append(notes, fmt.Sprintf("Columns with no name are called %s.", listed(unnamed)))
	}
	return kept, notes
}
