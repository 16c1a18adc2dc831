// Package analogy forecasts by analogy: it finds the past period whose causes
// were most like the target's, and adjusts that period's outcome. It also holds
// the rivals that such a forecast should beat, and a backtest that ranks them.
//
// [Cases] is retrieval on its own. A [Panel] holds units, such as regions or
// schools, over periods. Every [Method] is handed the panel cut off at the target
// period with that period's outcomes removed, so no forecast can see its answer.
// It does see the target period's causes, as the method requires.
//
// A unit may be a person, so anything that shows single units is hidden from
// reports about private data.
package analogy

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/slice"
)

// Columns names the roles of a table's columns.
type Columns struct {
	Unit    string // empty for a single series
	Period  string // numbers, dates, or labels such as 2019–20 and Fall 2020
	Outcome string
	Causes  []string // none means every number column that has no other role and can tell periods apart
	// Harmful lists the causes of which less should be better, and implies that
	// more of the others is. If empty, each cause's direction is read from the units.
	Harmful []string
	// Per names a column of pupils by which totals become rates: the outcome a
	// percentage, and each cause an amount per pupil.
	Per string
}

// Panel is the outcome and causes of units over periods. A unit may miss periods.
type Panel struct {
	Columns Columns // as the table spells them
	Units   []string
	Periods []string // in order of time
	Notes   []string // what was left out, and what looks wrong

	times        []float64 // of each period
	start        []int     // each period's first row, and then the number of rows
	unit, period []int32   // of each row; rows are sorted by period, then unit
	previous     []int     // the same unit's row before, or -1
	outcome      []float64
	causes       [][]float64
	source       *frame.Frame // in the same order, for specific causes
}

// NewPanel checks and arranges a table with one row for each unit and period.
func NewPanel(d *frame.Frame, roles Columns) (*Panel, error) {
	if roles.Period == "" || roles.Outcome == "" {
		return nil, fmt.Errorf("name the period and outcome columns, from %s", strings.Join(d.Names(), ", "))
	}
	p := &Panel{Columns: roles}
	if err := p.resolve(d); err != nil {
		return nil, err
	}
	rows, err := p.arrange(d)
	if err != nil {
		return nil, err
	}
	p.source = d.Take(rows)
	for j, name := range append([]string{p.Columns.Outcome}, p.Columns.Causes...) {
		values, err := p.rates(d, name)
		if err != nil && j > 0 && len(roles.Causes) == 0 {
			return nil, fmt.Errorf("%w; if it is no cause, name the causes", err)
		} else if err != nil {
			return nil, err
		}
		if values = slice.Pick(values, rows); j == 0 {
			p.outcome = values
		} else {
			p.causes = append(p.causes, values)
		}
	}
	for _, name := range roles.Harmful {
		if _, err := frame.Find("cause", p.Columns.Causes, name); err != nil {
			return nil, err
		}
	}
	if len(roles.Causes) == 0 {
		p.dropUselessCauses()
	}
	return p, p.review()
}

// resolve respells the roles as the table does, and fills in the causes.
func (p *Panel) resolve(d *frame.Frame) error {
	roles := &p.Columns
	roles.Causes = slices.Clone(roles.Causes)
	names := []*string{&roles.Unit, &roles.Period, &roles.Outcome, &roles.Per}
	for j := range roles.Causes {
		names = append(names, &roles.Causes[j])
	}
	var taken, skipped []string
	for _, name := range slices.DeleteFunc(names, func(name *string) bool { return *name == "" }) {
		c, err := d.Col(*name)
		if err != nil {
			return err
		} else if slices.Contains(taken, c.Name()) {
			return fmt.Errorf("%s is named twice; a column can have one role", c.Name())
		}
		*name, taken = c.Name(), append(taken, c.Name())
	}
	if len(roles.Causes) > 0 {
		return nil
	}
	for _, c := range d.Columns() {
		switch {
		case slices.Contains(taken, c.Name()):
		case c.MissingCount() < c.Len() && c.Kind() == frame.Number, c.Floats() == nil && mistyped(c):
			roles.Causes = append(roles.Causes, c.Name())
		default:
			skipped = append(skipped, c.Name())
		}
	}
	if len(skipped) > 0 {
		p.Notes = append(p.Notes, "Not used as causes, because they hold no amounts: "+strings.Join(skipped, ", ")+".")
	}
	if len(roles.Causes) == 0 {
		return errors.New("an analogy needs at least one column of numbers as a cause, beside the unit, period and outcome")
	}
	return nil
}

// mistyped reports whether most of a text column's values are numbers, but not
// all, as those of a column of codes are. Passing over such a column would lose a
// cause to one slip, so it is taken and refused.
func mistyped(c *frame.Column) bool {
	_, levels := c.Factor()
	numbers, words := 0, 0
	for code, count := range c.Counts() {
		if design.ReadsAsNumber(levels[code]) {
			numbers += count
		} else {
			words += count
		}
	}
	return numbers > words && words > 0
}

// dropUselessCauses thins causes that nobody chose, unless none would be left. A
// case needs every cause, so one that is mostly empty would stop most forecasts.
func (p *Panel) dropUselessCauses() {
	known := slices.DeleteFunc(slice.UpTo(len(p.unit)), func(row int) bool { return math.IsNaN(p.outcome[row]) })
	mostlyEmpty := func(values []float64) bool { return 2*frame.Numbers("", values).MissingCount() > len(values) }
	var kept []int
	var dropped []string
	for j, values := range p.causes {
		name, sorted := p.Columns.Causes[j], frame.Numbers("", values).Sorted()
		switch {
		case mostlyEmpty(slice.Pick(values, known)):
			dropped = append(dropped, name+" (mostly empty)")
		case mostlyEmpty(slice.Pick(values, p.targets())):
			dropped = append(dropped, name+" (mostly empty in the last period)")
		case sorted[0] == sorted[len(sorted)-1]:
			dropped = append(dropped, name+" (constant)")
		default:
			kept = append(kept, j)
		}
	}
	if len(kept) > 0 && len(dropped) > 0 {
		p.causes, p.Columns.Causes = slice.Pick(p.causes, kept), slice.Pick(p.Columns.Causes, kept)
		p.Notes = append(p.Notes, "Not used as causes, unless you name them: "+strings.Join(dropped, ", ")+".")
	}
}

// arrange finds each row's unit and period, and returns the rows of d in order.
func (p *Panel) arrange(d *frame.Frame) ([]int, error) {
	periods, _ := d.Col(p.Columns.Period) // resolve has found both
	units := frame.Coded("unit", make([]int32, d.Len()), []string{"all"})
	if p.Columns.Unit != "" {
		units, _ = d.Col(p.Columns.Unit)
	}
	rows, note := frame.CompleteRows(units, periods)
	if len(rows) == 0 {
		return nil, errors.New("no row has both a unit and a period")
	} else if note != "" {
		p.Notes = append(p.Notes, note)
	}
	var unit, period []int32
	var err error
	unit, p.Units = units.Take(rows).Compact().Factor()
	if period, p.Periods, p.times, err = chronology(periods.Take(rows).Compact()); err != nil {
		return nil, err
	}
	order := slice.UpTo(len(rows))
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(int(period[a]-period[b]), int(unit[a]-unit[b]), a-b) })
	p.unit, p.period, rows = slice.Pick(unit, order), slice.Pick(period, order), slice.Pick(rows, order)
	latest := slices.Repeat([]int{-1}, len(p.Units))
	for row, u := range p.unit {
		if before := latest[u]; before >= 0 && p.period[before] == p.period[row] {
			return nil, fmt.Errorf("rows %d and %d have the same %s in %s %s; keep one row for each unit and period, or average them first",
				rows[before]+1, rows[row]+1, units.Name(), periods.Name(), p.Periods[p.period[row]])
		}
		if row == 0 || p.period[row] != p.period[row-1] {
			p.start = append(p.start, row)
		}
		p.previous, latest[u] = append(p.previous, latest[u]), row
	}
	p.start = append(p.start, len(rows))
	return rows, nil
}

// rates reads a column of numbers, dividing it by Per if that is set.
func (p *Panel) rates(d *frame.Frame, name string) ([]float64, error) {
	values, err := design.Numbers(d, name)
	if err != nil {
		return nil, err
	}
	if p.Columns.Per != "" {
		pupils, err := design.Numbers(d, p.Columns.Per)
		if err != nil {
			return nil, err
		}
		values = slices.Clone(values)
		for i, n := range pupils {
			if n <= 0 {
				return nil, fmt.Errorf("%s is %v in row %d, so no rate can be worked out; correct it or leave it empty", p.Columns.Per, n, i+1)
			}
			if values[i] /= n; name == p.Columns.Outcome {
				values[i] *= 100
			}
		}
	}
	if i := slices.IndexFunc(values, func(v float64) bool { return math.Abs(v) > 1e100 }); i >= 0 {
		return nil, fmt.Errorf("%s is %v in row %d; correct it or leave it empty", name, values[i], i+1)
	}
	return values, nil
}

// review notes gaps and causes that can tell no periods apart.
func (p *Panel) review() error {
	if absent := len(p.Units)*len(p.Periods) - len(p.unit); absent > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("%d of %d unit-periods have no row; each unit is forecast from the periods that it has.", absent, len(p.Units)*len(p.Periods)))
	}
	for j, values := range append([][]float64{p.outcome}, p.causes...) {
		name, gaps, moves := append([]string{p.Columns.Outcome}, p.Columns.Causes...)[j], 0, false
		for row, v := range values {
			if math.IsNaN(v) {
				gaps++
			} else if before := p.before(row, values); before >= 0 && values[before] != v {
				moves = true
			}
		}
		if gaps == len(values) {
			return fmt.Errorf("%s has no values", name)
		} else if gaps > 0 {
			p.Notes = append(p.Notes, fmt.Sprintf("%s is missing in %d of %d rows, which cannot serve as past cases.", name, gaps, len(values)))
		}
		if !moves && j > 0 {
			p.Notes = append(p.Notes, name+" is constant within every unit, so it cannot tell one period from another.")
		}
	}
	return nil
}

// before returns the unit's latest earlier row that has one of values, or -1.
func (p *Panel) before(row int, values []float64) int {
	for row = p.previous[row]; row >= 0 && math.IsNaN(values[row]); {
		row = p.previous[row]
	}
	return row
}

// history returns the unit's earlier rows that have an outcome, oldest first.
func (p *Panel) history(row int) (rows []int) {
	for row = p.before(row, p.outcome); row >= 0; row = p.before(row, p.outcome) {
		rows = append(rows, row)
	}
	slices.Reverse(rows)
	return rows
}

func (p *Panel) causesOf(row int) []float64 {
	values := make([]float64, len(p.causes))
	for j, cause := range p.causes {
		values[j] = cause[row]
	}
	return values
}

func (p *Panel) lacksCause(row int) bool {
	return slices.ContainsFunc(p.causes, func(cause []float64) bool { return math.IsNaN(cause[row]) })
}

// find returns the number of a period as typed; "" means the last.
func (p *Panel) find(period string) (int, error) {
	if period == "" {
		return len(p.Periods) - 1, nil
	}
	dashes := strings.NewReplacer("–", "-", "—", "-", "/", "-")
	if t := slices.IndexFunc(p.Periods, func(label string) bool { return dashes.Replace(label) == dashes.Replace(period) }); t >= 0 {
		return t, nil
	}
	t, err := frame.Find("period", p.Periods, period)
	if err != nil {
		return 0, fmt.Errorf("%w; to forecast a new period, add its rows with the causes filled in and the outcome empty", err)
	}
	return t, nil
}

// knownAt returns what a forecaster of period t may know: nothing later, and of
// t itself only the causes.
func (p *Panel) knownAt(t int) *Panel {
	known, end := *p, p.start[t+1]
	known.Periods, known.times, known.start = p.Periods[:t+1], p.times[:t+1], p.start[:t+2]
	known.unit, known.period, known.previous, known.causes = p.unit[:end], p.period[:end], p.previous[:end], nil
	known.outcome = slices.Concat(p.outcome[:p.start[t]], slice.NaNs(end-p.start[t]))
	for _, cause := range p.causes {
		known.causes = append(known.causes, cause[:end])
	}
	return &known
}

// targets returns the rows of the last period.
func (p *Panel) targets() []int { return slice.Span(p.start[len(p.Periods)-1], len(p.unit)) }

// singles marks each row of a table as standing for one unit.
func singles(table *frame.Frame) *frame.Frame {
	return table.Behind(slices.Repeat([]float64{1}, table.Len()))
}
