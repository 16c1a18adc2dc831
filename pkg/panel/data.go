package panel

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/lsq"
)

// Data is a panel's rows with the roles of their columns. Its methods return new
// values, and say in the notes of Rows what they left out.
type Data struct {
	Rows                  *frame.Frame
	Unit, Period, Outcome string
	Predictors            []string
	// Group is a column that gathers units, such as their state, or "".
	Group string
}

// mostLevels is the most values that a predictor of labels may have.
const mostLevels = 50

// Settled returns p with its roles checked and spelt as Rows spells them. Unset,
// Predictors becomes every column with no other role, less dates, identifiers,
// columns that most rows with an outcome lack, and labels that never change within
// a unit.
func (p Data) Settled() (Data, error) {
	var taken []string
	for i, name := range []*string{&p.Unit, &p.Period, &p.Outcome, &p.Group} {
		role := []string{"unit", "period", "outcome", "group"}[i]
		if *name == "" && role == "group" {
			continue
		}
		if *name == "" {
			return p, fmt.Errorf("set %s to one of the columns: %s", role, strings.Join(p.Rows.Names(), ", "))
		}
		c, err := p.Rows.Col(*name)
		if err != nil {
			return p, fmt.Errorf("%s: %w", role, err)
		}
		if *name = c.Name(); slices.Contains(taken, *name) {
			return p, fmt.Errorf("%s: column %q already has another role", role, *name)
		}
		taken = append(taken, *name)
	}
	outcome, err := outcomeOf(p.Rows, p.Outcome)
	if err != nil {
		return p, fmt.Errorf("outcome: %w", err)
	}
	if c, _ := p.Rows.Col(p.Outcome); c.Kind() == frame.Category && len(c.Compact().Counts()) <= 2 {
		p.Rows = p.Rows.Noted(p.Outcome + " counts 1 for yes and 0 for no.")
	}
	p.Rows, _ = p.Rows.With(frame.Numbers(p.Outcome, outcome)) // it has the rows' length
	if p.Group != "" {
		p.Rows, _ = p.Rows.AsCategory(p.Group) // found above
	}
	if len(p.Predictors) == 0 {
		return p.withOtherColumns(taken)
	}
	columns, err := p.Rows.Cols(p.Predictors...)
	if err != nil {
		return p, fmt.Errorf("predictors: %w", err)
	}
	p.Predictors = nil
	for _, c := range columns {
		if slices.Contains(taken, c.Name()) {
			return p, fmt.Errorf("predictors: column %q already has a role", c.Name())
		}
		if flaw := flawOf(c); flaw != "" {
			return p, fmt.Errorf("predictors: column %q %s", c.Name(), flaw)
		}
		p.Predictors, taken = append(p.Predictors, c.Name()), append(taken, c.Name())
	}
	return p, nil
}

// outcomeOf reads numbers, or yes and no as 1 and 0.
func outcomeOf(d *frame.Frame, name string) ([]float64, error) {
	numbers, err := design.Numbers(d, name)
	if err == nil {
		return numbers, nil
	}
	c, _ := d.Col(name) // its role is settled
	_, levels := c.Compact().Factor()
	truths := map[string]float64{}
	for _, level := range levels {
		yes, known := frame.Truth(level)
		if !known {
			return nil, err
		}
		if truths[level] = 0; yes {
			truths[level] = 1
		}
	}
	c, _ = frame.Col(name).Lookup(truths).Eval(d)
	return c.Floats(), nil
}

func flawOf(c *frame.Column) string {
	switch {
	case c.MissingCount() == c.Len():
		return "is empty"
	case c.Kind() == frame.Date:
		return "holds dates"
	case c.Kind() == frame.Number:
		return ""
	}
	if levels := c.Distinct(); levels > mostLevels {
		return fmt.Sprintf("holds more than %d different labels", mostLevels)
	}
	return ""
}

func (p Data) withOtherColumns(taken []string) (Data, error) {
	var passed []string
	answered, _ := frame.Col(p.Outcome).Present().Rows(p.Rows) // its role is settled
	for _, c := range p.Rows.Columns() {
		if slices.Contains(taken, c.Name()) {
			continue
		}
		flaw := flawOf(c)
		if flaw == "" && c.Kind() == frame.Text {
			flaw = "holds identifiers"
		} else if flaw == "" && 2*c.Take(answered).MissingCount() > len(answered) {
			flaw = "is missing in most rows"
		} else if flaw == "" && c.Kind() == frame.Category && p.fixedInUnit(c.Name()) {
			flaw = "never changes within a unit"
		}
		if flaw == "" {
			p.Predictors = append(p.Predictors, c.Name())
		} else {
			passed = append(passed, c.Name()+" "+flaw)
		}
	}
	note := ""
	if passed != nil {
		note = "Not used as predictors: " + strings.Join(passed, "; ") + "."
	}
	if p.Rows = p.Rows.Noted(note); len(p.Predictors) == 0 {
		return p, errors.New("no column is left to be a predictor. " + note)
	}
	return p, nil
}

func (p Data) fixedInUnit(name string) bool {
	pair, _ := p.Rows.Select(p.Unit, name) // both are settled
	pair, _, _ = pair.Complete()
	groups, _ := groupsOf(pair, p.Unit, name)
	return nested(groups[0], groups[1])
}

// Variables returns the outcome and then the predictors.
func (p Data) Variables() []string { return append([]string{p.Outcome}, p.Predictors...) }

// Descriptors returns the predictors and then the group, if there is one.
func (p Data) Descriptors() []string {
	if p.Group == "" {
		return p.Predictors
	}
	return append(slices.Clip(p.Predictors), p.Group)
}

// Model returns two-way effects for p, with errors clustered by unit.
func (p Data) Model() Model { return Model{Unit: p.Unit, Period: p.Period} }

// Fit estimates [Data.Model] on p's rows as they stand.
func (p Data) Fit() (*Fit, error) { return p.Model().FitColumns(p.Rows, p.Outcome, p.Predictors...) }

// Numeric returns p with each predictor of labels replaced by a column of 0 and 1
// for every level but its first, named like "sector=rural". A level of fewer than
// five rows gets none, so that no later result names it.
func (p Data) Numeric() (Data, error) {
	columns, err := p.Rows.Cols(p.Predictors...)
	if err != nil {
		return p, err
	}
	p.Predictors = nil
	var dummies []*frame.Column
	for _, c := range columns {
		if c.Kind() == frame.Number {
			p.Predictors = append(p.Predictors, c.Name())
			continue
		}
		codes, levels := c.Compact().Factor()
		rows := make([]int, len(codes))
		for i, code := range codes {
			rows[i] = int(code)
		}
		counts := c.Compact().Counts()
		for level := 1; level < len(levels); level++ {
			if counts[level] < frame.SmallestGroup {
				p.Rows = p.Rows.Noted("The levels of " + c.Name() + " that have fewer than five rows count as its first.")
				continue
			}
			name, byLevel := c.Name()+"="+levels[level], make([]float64, len(levels))
			byLevel[level] = 1
			dummies, p.Predictors = append(dummies, frame.Numbers(name, byLevel).Take(rows)), append(p.Predictors, name)
		}
	}
	p.Rows, err = p.Rows.With(dummies...)
	return p, err
}

// Harmonised returns p without the predictors that have no value in some period.
func (p Data) Harmonised() (Data, error) {
	periods, err := p.Rows.GroupBy(p.Period)
	if err != nil {
		return p, err
	}
	columns, err := p.Rows.Cols(p.Predictors...)
	if err != nil {
		return p, err
	}
	p.Predictors = nil
	var lacking []string
	for _, c := range columns {
		seen := make([]bool, periods.Len())
		for i, period := range periods.IDs() {
			seen[period] = seen[period] || !c.Missing(i)
		}
		if slices.Contains(seen, false) {
			lacking = append(lacking, c.Name())
		} else {
			p.Predictors = append(p.Predictors, c.Name())
		}
	}
	if lacking != nil {
		p.Rows = p.Rows.Noted("Left out for having no value in some period: " + strings.Join(lacking, ", ") + ".")
	}
	return p, nil
}

// checkRepeats refuses two rows for one unit and period. rows gives each row's
// place in the user's table.
func checkRepeats(units, periods lsq.Groups, unit, period string, rows []int) error {
	cells := units.Cross(periods)
	if cells.Count == len(rows) {
		return nil
	}
	first := slices.Repeat([]int{-1}, cells.Count)
	for i, cell := range cells.Codes {
		if first[cell] >= 0 {
			return fmt.Errorf("rows %d and %d have the same %s and %s, where one row is expected (%d repeats in all): remove the repeats, or aggregate them", first[cell]+1, rows[i]+1, unit, period, len(rows)-cells.Count)
		}
		first[cell] = rows[i]
	}
	return nil
}
