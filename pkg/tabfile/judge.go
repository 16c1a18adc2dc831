package tabfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
)

// conventions is what a column, or a whole file, shows of how it was written.
type conventions struct {
	decimal        marks
	order          dateOrder
	commaSeparated bool
}

// spellings is a column as its distinct cells, from which its kind is judged.
type spellings struct {
	settings
	name      string
	role      role
	codes     []int32
	texts     []string // "" where the code is missing or unused
	counts    []int
	present   int
	at        func(row int) string
	keepOrder bool

	numbers []cells.Number // set by read if most cells are numbers
	dates   []cells.Date   // or if most are dates
	misfits []int32        // the codes of those that are not
	shown   conventions
	notes   []string
}

// newSpellings takes over codes and texts. A code of -1 is missing.
func newSpellings(name string, codes []int32, texts []string, s settings) *spellings {
	c := &spellings{settings: s, name: name, role: roleOf(name), codes: codes, texts: texts, counts: make([]int, len(texts))}
	for i, code := range codes {
		if code < 0 {
			if len(c.texts) == len(texts) {
				c.texts, c.counts = append(c.texts, ""), append(c.counts, 0)
			}
			code = int32(len(texts))
			codes[i] = code
		}
		c.counts[code]++
	}
	for code, text := range c.texts {
		if c.counts[code] == 0 || s.isMissing(text) {
			c.texts[code] = ""
		} else {
			c.present += c.counts[code]
		}
	}
	return c
}

func (c *spellings) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf("Column %q ", c.name)+fmt.Sprintf(format, args...))
}

// read tries the cells as numbers, and then as dates.
func (c *spellings) read() {
	if c.role != noRole && allDigits(c.texts) || c.role == personRole && mostlyLettered(c.texts) {
		return
	}
	if c.numbers = readMost(c, func(text string) (cells.Number, bool) {
		n := cells.ReadNumber(text)
		return n, n.Mark != cells.NotANumber
	}); c.numbers == nil {
		c.dates = readMost(c, cells.ReadDate)
	}
	for _, n := range c.numbers {
		switch n.Mark {
		case cells.Point:
			c.shown.decimal |= point
		case cells.Comma:
			c.shown.decimal |= comma
		}
	}
	for _, d := range c.dates {
		c.shown.order |= orderShown(d)
	}
	if len(c.misfits) > 0 {
		c.shown = conventions{}
	}
}

// mostlyLettered reports whether most texts are like S001.
func mostlyLettered(texts []string) bool {
	count := 0
	for _, text := range texts {
		if text != "" && unicode.IsLetter(rune(text[0])) && unicode.IsDigit(rune(text[len(text)-1])) {
			count++
		}
	}
	return 2*count > len(texts)
}

// readMost returns each text as read by readOne, or nil unless half of the cells
// that are not missing markers can be read.
func readMost[T any](c *spellings, readOne func(string) (T, bool)) []T {
	values := make([]T, len(c.texts))
	fitting, misfitting := 0, 0
	c.misfits = nil
	for code, text := range c.texts {
		if value, ok := readOne(text); ok {
			values[code], fitting = value, fitting+c.counts[code]
		} else if !cells.IsMissingMarker(text) {
			c.misfits = append(c.misfits, int32(code))
			if misfitting += c.counts[code]; 2*misfitting > c.present {
				break
			}
		}
	}
	if fitting < misfitting || fitting == 0 && slices.ContainsFunc(c.texts, isLabelToo) {
		c.misfits = nil
		return nil
	}
	return values
}

// isLabelToo reports whether a missing marker is also an ordinary answer.
func isLabelToo(text string) bool { return strings.EqualFold(text, "none") }

func orderShown(d cells.Date) dateOrder {
	switch {
	case math.IsNaN(d.MonthFirst):
		return dayFirst
	case math.IsNaN(d.DayFirst):
		return monthFirst
	}
	return 0
}

// column returns the typed column.
func (c *spellings) column(file conventions) (*frame.Column, error) {
	some := func(test func(n cells.Number) bool) bool { return slices.ContainsFunc(c.numbers, test) }
	coded := some(func(n cells.Number) bool { return n.Code }) && !some(func(n cells.Number) bool { return n.Value != math.Trunc(n.Value) })
	measured := some(func(n cells.Number) bool {
		return n.Unit != "" || n.Mark == cells.Comma && n.Value != math.Trunc(n.Value)
	})
	switch {
	case c.numbers != nil && !measured && (coded || c.role != noRole):
		return c.identifiers()
	case len(c.misfits) > 0 && c.role == noRole:
		if err := c.refuseMisfits(); err != nil {
			return nil, err
		}
		return c.labels(false), nil
	case len(c.misfits) > 0:
		return c.labels(false), nil
	case c.numbers != nil:
		return c.numberColumn(file)
	case c.dates != nil:
		return c.dateColumn(file)
	}
	return c.labels(false), nil
}

// identifiers keeps numbers as text. If all are whole, they lose what a
// spreadsheet added: 12.0 is 12, and 1,234 is 1234.
func (c *spellings) identifiers() (*frame.Column, error) {
	whole := !slices.ContainsFunc(c.numbers, func(n cells.Number) bool { return n.Grouped != math.Trunc(n.Grouped) })
	for code, n := range c.numbers {
		text := c.texts[code]
		switch {
		case n.Mark == cells.NotANumber && len(c.misfits) == 0:
			c.texts[code] = ""
		case n.Mark == cells.NotANumber || !whole || n.Code || n.Mark == cells.NoMark && strings.ContainsAny(text, "eE+"):
		case strings.ContainsAny(text, "eE") && n.Value >= 1e11:
			return nil, fmt.Errorf("%s is an identifier that a spreadsheet has rounded: export the column again as text", c.cellsLike(int32(code)))
		case n.Grouped < 1e15 && (text[0] != '0' || n.Value == 0):
			c.texts[code] = frame.FormatNumber(n.Grouped)
		}
	}
	return c.labels(true), nil
}

// refuseMisfits tells a column of numbers or dates with a few slips, which is
// an error, from labels of which some look like numbers.
func (c *spellings) refuseMisfits() error {
	kind := "numbers"
	if c.dates != nil {
		kind = "dates"
	}
	misfitting, banded := 0, true
	for _, code := range c.misfits {
		misfitting += c.counts[code]
		banded = banded && isBand(c.texts[code])
	}
	fitting := len(c.distinct()) - len(c.misfits)
	few := 10*misfitting <= c.present || misfitting == 1 || len(c.misfits) <= 3 && fitting >= 5 || c.dates != nil
	if !few || banded && fitting <= 12 {
		c.note("mixes %s and words, so it was read as labels.", kind)
		return nil
	}
	return fmt.Errorf("it holds %s, but not at %s. Correct such cells, list them in missing if they mean \"no value\", or list the column in text",
		kind, c.cellsLike(c.misfits...))
}

// isBand reports whether text is the open end of a scale, such as "4+" or "5 or more".
func isBand(text string) bool {
	rest := frame.Fold(strings.TrimLeft(text, "0123456789"))
	return text[0] <= '9' && text[0] >= '0' && slices.Contains([]string{"+", "ormore", "omas", "oumais"}, rest)
}

// cellsLike names the first cell with each of the codes, for the first few.
func (c *spellings) cellsLike(codes ...int32) string {
	const most = 5
	wanted := make(map[int32]bool, len(codes))
	total := 0
	for _, code := range codes {
		wanted[code], total = true, total+c.counts[code]
	}
	var places []string
	for row, code := range c.codes {
		if len(places) < most && wanted[code] {
			delete(wanted, code)
			places = append(places, fmt.Sprintf("%s (%s)", c.at(row), quote(c.texts[code])))
		}
	}
	if len(codes) > 1 && total > len(places) {
		places = append(places, fmt.Sprintf("and %d more", total-len(places)))
	}
	return strings.Join(places, ", ")
}

// firstWhere returns the code of the first row whose code passes the test, or -1.
func (c *spellings) firstWhere(test func(code int32) bool) int32 {
	if row := slices.IndexFunc(c.codes, test); row >= 0 {
		return c.codes[row]
	}
	return -1
}

func (c *spellings) numberColumn(file conventions) (*frame.Column, error) {
	if err := c.checkUnits(); err != nil {
		return nil, err
	}
	decimal := cmp.Or(c.decimal, c.shown.decimal, file.decimal)
	values := make([]float64, len(c.texts))
	for code, n := range c.numbers {
		values[code] = n.Value
		switch n.Mark {
		case cells.NotANumber:
			values[code] = nan
		case cells.PointOrThousands, cells.CommaOrThousands:
			switch {
			case decimal == 0 && file.commaSeparated && n.Mark == cells.PointOrThousands:
			case decimal != point && decimal != comma:
				first := c.firstWhere(func(code int32) bool { return c.numbers[code].Mark == n.Mark })
				return nil, fmt.Errorf("%s may mean %s or %s: set decimal to point or comma, whichever marks the fractions", c.cellsLike(first),
					frame.FormatNumber(c.numbers[first].Value), frame.FormatNumber(c.numbers[first].Grouped))
			case (decimal == point) != (n.Mark == cells.PointOrThousands):
				values[code] = n.Grouped
			}
		}
	}
	return frame.Numbers(c.name, c.spread(cells.WithoutCodes(values, c.Missing))), nil
}

// checkUnits refuses a column whose numbers are in different units.
func (c *spellings) checkUnits() error {
	first := c.firstWhere(func(code int32) bool { return c.numbers[code].Unit != "" })
	if first < 0 {
		return nil
	}
	unit := c.numbers[first].Unit
	if other := c.firstWhere(func(code int32) bool {
		n := c.numbers[code]
		return n.Unit != "" && !strings.EqualFold(n.Unit, unit) || n.Unit == "" && unit == "%" && n.Value > 0 && n.Value < 1
	}); other >= 0 {
		return fmt.Errorf("%s are in different units: use one throughout, or list the column in text", c.cellsLike(first, other))
	}
	c.note("is in %s: the numbers are as written, without the unit.", unit)
	return nil
}

func (c *spellings) dateColumn(file conventions) (*frame.Column, error) {
	order := cmp.Or(c.order, c.shown.order, file.order)
	if wrong := c.shown.order &^ order; wrong != 0 || c.shown.order == dayFirst|monthFirst {
		showing := func(order dateOrder) int32 {
			return c.firstWhere(func(code int32) bool { return orderShown(c.dates[code]) == order })
		}
		if c.shown.order == wrong {
			return nil, fmt.Errorf("%s is not a date if dates is %s", c.cellsLike(showing(wrong)), c.Dates)
		}
		return nil, fmt.Errorf("%s put the day and the month in different orders: correct one", c.cellsLike(showing(dayFirst), showing(monthFirst)))
	}
	values := make([]float64, len(c.texts))
	for code, d := range c.dates {
		switch {
		case cells.IsMissingMarker(c.texts[code]):
			values[code] = nan
		case order == monthFirst:
			values[code] = d.MonthFirst
		case order == dayFirst || d.DayFirst == d.MonthFirst:
			values[code] = d.DayFirst
		default:
			first := c.firstWhere(func(code int32) bool { return c.dates[code].DayFirst != c.dates[code].MonthFirst })
			return nil, fmt.Errorf("%s may have the day or the month first, and no date in the file tells which: set dates to day-first or month-first", c.cellsLike(first))
		}
	}
	return frame.Days(c.name, c.spread(values)), nil
}

// spread returns each row's value, and notes the markers that became missing.
func (c *spellings) spread(values []float64) []float64 {
	var markers []string
	marked := 0
	for code, text := range c.texts {
		if text != "" && text != "NA" && cells.IsMissingMarker(text) {
			markers, marked = append(markers, text), marked+c.counts[code]
		}
	}
	if slices.Sort(markers); marked > 0 {
		c.note("has %s marked %s, read as missing.", plural(marked, "cell"), listed(slices.Compact(markers)))
	}
	out := make([]float64, len(c.codes))
	for i, code := range c.codes {
		out[i] = values[code]
	}
	return out
}
