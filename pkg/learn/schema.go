package learn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
)

// Input is a column as training saw it.
type Input struct {
	Name   string
	Kind   frame.Kind // Number, Date or Category
	Levels []string   // of a category: those that training rows had
}

// Schema is the columns that a model or transform was fitted on.
type Schema struct {
	Inputs  []Input
	Target  string
	Classes []string // nil for regression
}

// Training is a frame checked and split for fitting.
type Training struct {
	Schema Schema
	// Inputs follows Schema.Inputs. Text has become categories, and categories
	// have no unused level.
	Inputs []*frame.Column
	// Class indexes Schema.Classes for each row, and is nil for regression.
	Class []int32
	// Value is each row's target in regression, and nil otherwise.
	Value []float64
}

// Len returns the number of rows.
func (t *Training) Len() int { return len(t.Class) + len(t.Value) }

// PrepareTarget is [Prepare] for the target alone: the result has no inputs.
func PrepareTarget(d *frame.Frame, target string) (*Training, error) {
	y, err := d.Col(target)
	if err != nil {
		return nil, err
	}
	if d.Len() == 0 {
		return nil, errors.New("there are no rows to learn from")
	}
	for i := range d.Len() {
		if y.Missing(i) {
			return nil, fmt.Errorf("column %q, row %d: the outcome is missing (%d rows in all); fill it in, or leave those rows out with Complete", y.Name(), i+1, y.MissingCount())
		}
	}
	t := &Training{Schema: Schema{Target: y.Name()}, Value: y.Floats()}
	if t.Value == nil {
		t.Class, t.Schema.Classes = y.Compact().Factor()
		if len(t.Schema.Classes) < 2 {
			return nil, fmt.Errorf("column %q has only one class, %q: learning needs at least two", y.Name(), t.Schema.Classes[0])
		}
	}
	return t, checkFinite(y)
}

// Prepare checks that target can be learned from d's other columns. The
// classes are those that d's rows have.
func Prepare(d *frame.Frame, target string) (*Training, error) {
	t, err := PrepareTarget(d, target)
	if err != nil {
		return nil, err
	}
	for _, c := range d.Columns() {
		if c.Name() == t.Schema.Target {
			continue
		}
		if err := checkFinite(c); err != nil {
			return nil, err
		}
		var levels []string
		if c.Kind() == frame.Text || c.Kind() == frame.Category {
			c = c.AsCategory().Compact()
			_, levels = c.Factor()
		}
		t.Inputs = append(t.Inputs, c)
		t.Schema.Inputs = append(t.Schema.Inputs, Input{c.Name(), c.Kind(), levels})
	}
	if len(t.Inputs) == 0 {
		return nil, fmt.Errorf("there is no column to learn %q from", t.Schema.Target)
	}
	return t, nil
}

// PrepareClasses is [Prepare] for a method that only classifies. A target of a
// few whole numbers is taken as classes; a continuous one is an error.
func PrepareClasses(d *frame.Frame, target string) (*Training, error) {
	d, err := AsClasses(d, target)
	if err != nil {
		return nil, err
	}
	return Prepare(d, target)
}

// mostNumberedClasses is how many different numbers may be class codes.
const mostNumberedClasses = 20

// AsClasses returns d with target as a category, or an error if it is continuous.
func AsClasses(d *frame.Frame, target string) (*frame.Frame, error) {
	y, err := d.Col(target)
	if err != nil {
		return nil, err
	}
	if values := y.Floats(); values != nil {
		_, distinct := y.Ranks()
		if distinct > mostNumberedClasses || slices.ContainsFunc(values, func(v float64) bool { return v-math.Floor(v) > 0 }) {
			return nil, fmt.Errorf("column %q is continuous (%d different numbers) where classes are needed: cut it into classes, such as pass and fail", y.Name(), distinct)
		}
	}
	return d.AsCategory(target)
}

func checkFinite(c *frame.Column) error {
	if sum := floats.Sum(c.Floats()); sum-sum == 0 { // far quicker than looking at each
		return nil
	}
	for i, v := range c.Floats() {
		if math.Abs(v) > math.MaxFloat64 {
			return fmt.Errorf("column %q, row %d: the value is infinite; correct it or leave it empty", c.Name(), i+1)
		}
	}
	return nil
}

// Names returns the inputs' names.
func (s Schema) Names() []string {
	names := make([]string, len(s.Inputs))
	for j, input := range s.Inputs {
		names[j] = input.Name
	}
	return names
}

// Align returns d's columns in the order, kinds and category codes of training.
// Unseen categories become missing, and notes says which.
func (s Schema) Align(d *frame.Frame) (inputs []*frame.Column, notes []string, err error) {
	inputs, notes = make([]*frame.Column, len(s.Inputs)), make([]string, len(s.Inputs))
	errs := make([]error, len(s.Inputs))
	const valuesPerJob = 1 << 18 // fewer are checked before another core would wake
	parallel.Blocks(len(inputs), 1+valuesPerJob/(1+d.Len()), func(_, from, to int) {
		for j := from; j < to; j++ {
			if c, err := d.Col(s.Inputs[j].Name); err != nil {
				errs[j] = fmt.Errorf("the model needs a column that is absent: %w", err)
			} else {
				inputs[j], notes[j], errs[j] = s.Inputs[j].Align(c)
			}
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, nil, err
	}
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); len(notes) == 0 {
		notes = nil
	}
	return inputs, notes, nil
}

// Align is [Schema.Align] for one column.
func (input Input) Align(c *frame.Column) (aligned *frame.Column, note string, err error) {
	if c.Name() != input.Name {
		c = c.Named(input.Name)
	}
	switch {
	case input.Kind == frame.Category:
		aligned, note = input.recode(c)
		return aligned, note, nil
	case input.Kind == frame.Date && c.Kind() == frame.Date:
		return c, "", nil
	case input.Kind == frame.Date && c.MissingCount() < c.Len():
		return nil, "", fmt.Errorf("column %q held dates in training but now holds %s values", input.Name, c.Kind())
	}
	if c, err = c.AsNumber(); err != nil {
		return nil, "", err
	}
	return c, "", checkFinite(c)
}

func (input Input) recode(c *frame.Column) (aligned *frame.Column, note string) {
	c = c.AsCategory()
	codes, levels := c.Factor()
	if slices.Equal(levels, input.Levels) {
		return c, ""
	}
	// A level with no exact twin may still be one that training spelt differently.
	const ambiguous = -1
	exact, folded := map[string]int32{}, map[string]int32{}
	for code, level := range input.Levels {
		exact[level] = int32(code)
		key := frame.Fold(level)
		if _, taken := folded[key]; taken {
			code = ambiguous
		}
		folded[key] = int32(code)
	}
	recode := make([]int32, len(levels))
	var unseen []string
	unseenRows := 0
	for code, rows := range c.Counts() {
		to, known := exact[levels[code]]
		if !known {
			to, known = folded[frame.Fold(levels[code])]
		}
		if !known || to == ambiguous {
			if to = -1; rows > 0 {
				unseen, unseenRows = append(unseen, levels[code]), unseenRows+rows
			}
		}
		recode[code] = to
	}
	recoded := make([]int32, len(codes))
	for i, code := range codes {
		if recoded[i] = code; code >= 0 {
			recoded[i] = recode[code]
		}
	}
	const mostListed = 5
	if len(unseen) > mostListed {
		note = fmt.Sprintf("Column %q has %d values that training never saw, taken as missing (rows: %d).", input.Name, len(unseen), unseenRows)
	} else if unseen != nil {
		note = fmt.Sprintf("Column %q has values that training never saw, taken as missing: %q (rows: %d).", input.Name, unseen, unseenRows)
	}
	return frame.Coded(input.Name, recoded, input.Levels), note
}
