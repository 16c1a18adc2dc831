package design

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// Coder remembers how a formula was coded, so that new rows get the same columns.
type Coder struct {
	Names   []string // of the columns, such as "age" and "gender=M:age"
	Terms   []string // for each column, the term that it belongs to: "gender:age"
	formula Formula
	levels  [][]string // for each variable that is a category
	counts  [][]int    // of the rows fitted, by level
	recipes [][]part   // for each column, the parts that multiply to give it
}

// part is a variable's value or, if level is not negative, one of its dummies.
type part struct{ variable, level int }

func newCoder(d *frame.Frame, rows []int, f Formula) (*Coder, error) {
	c := &Coder{formula: f, levels: make([][]string, len(f.variables)), counts: make([][]int, len(f.variables))}
	for _, v := range f.used() {
		var err error
		if c.levels[v], c.counts[v], err = levelsOf(f.variables[v], d, rows); err != nil {
			return nil, err
		}
	}
	spanned := f.Intercept // whether the columns so far can make a constant
	if spanned {
		c.Names, c.Terms, c.recipes = []string{InterceptName}, []string{InterceptName}, [][]part{nil}
	}
	for number, t := range f.terms {
		recipes := [][]part{nil}
		for position, v := range t {
			margin := slices.Delete(slices.Clone(t), position, position+1)
			contrasted := len(margin) == 0 && spanned || len(margin) > 0 && slices.ContainsFunc(f.terms[:number], margin.within)
			spanned = spanned || len(margin) == 0 && c.levels[v] != nil
			if len(c.recipes)+len(recipes)*(len(c.levels[v])-1) > maxColumns {
				return nil, fmt.Errorf("%w: %s has %d levels; absorb it as a fixed effect, or leave it out", errTooWide, f.variables[v].text, len(c.levels[v]))
			}
			recipes = extend(recipes, v, len(c.levels[v]), contrasted)
		}
		for _, recipe := range recipes {
			c.add(recipe)
		}
	}
	if len(c.recipes) > maxColumns {
		return nil, errTooWide
	}
	return c, nil
}

func (t term) within(other term) bool {
	return !slices.ContainsFunc(t, func(v int) bool { return !slices.Contains(other, v) })
}

// extend multiplies each recipe by a variable. A lone level keeps its dummy, so
// that a constant category is later named as aliased and does not just vanish.
func extend(recipes [][]part, variable, levels int, contrasted bool) (longer [][]part) {
	first := 0
	if levels == 0 {
		first = -1
	} else if contrasted && levels > 1 {
		first = 1
	}
	for level := first; level < levels; level++ {
		for _, recipe := range recipes {
			longer = append(longer, append(slices.Clone(recipe), part{variable, level}))
		}
	}
	return longer
}

func (c *Coder) add(recipe []part) {
	var names, terms []string
	for _, p := range recipe {
		name := c.formula.variables[p.variable].subject()
		if terms = append(terms, name); p.level >= 0 {
			name += "=" + c.levels[p.variable][p.level]
		}
		names = append(names, name)
	}
	c.Names, c.Terms, c.recipes = append(c.Names, strings.Join(names, ":")), append(c.Terms, strings.Join(terms, ":")), append(c.recipes, recipe)
}

// subject is the variable's name without any factor( ) around it.
func (e *expr) subject() string {
	if e.op == opFactor {
		return e.args[0].text
	}
	return e.text
}

// levelsOf returns the levels that occur in rows and how often, or nil if e is a number.
func levelsOf(e *expr, d *frame.Frame, rows []int) (present []string, counts []int, err error) {
	if e.op != opColumn && e.op != opFactor {
		return nil, nil, nil
	}
	c, err := d.Col(e.subject())
	if err != nil || e.op == opColumn && numeric(c) {
		return nil, nil, err
	}
	codes, levels := c.Factor()
	all := make([]int, len(levels))
	for _, row := range rows {
		all[codes[row]]++
	}
	for code, level := range levels {
		if all[code] > 0 {
			present, counts = append(present, level), append(counts, all[code])
		}
	}
	if e.op == opColumn && mostlyNumbers(present) {
		return nil, nil, fmt.Errorf("%w; if it is a category, write factor(%s)", notNumbers(c), e.text)
	}
	return present, counts, nil
}

// mostlyNumbers reports whether a category's levels look like numbers with a
// stray word among them. Bands such as 0, 1, 2, 3+ are too few to count.
func mostlyNumbers(levels []string) bool {
	numbers := 0
	for _, level := range levels {
		if ReadsAsNumber(level) {
			numbers++
		}
	}
	return numbers > 5 && numbers < len(levels) && 4*numbers >= 3*len(levels)
}

// Levels returns the levels of a column that is coded as a category, the
// reference first, or nil.
func (c *Coder) Levels(name string) []string {
	for v, e := range c.formula.variables {
		if c.levels[v] != nil && e.subject() == name {
			return c.levels[v]
		}
	}
	return nil
}

// Formula returns the formula that was coded.
func (c *Coder) Formula() Formula { return c.formula }

// Apply codes every row of d. A missing value gives NaN in the columns that use
// it; a category that the model has not seen is an error. Never write to the result.
func (c *Coder) Apply(d *frame.Frame) ([][]float64, error) { return c.code(d, nil) }

func (c *Coder) code(d *frame.Frame, rows []int) ([][]float64, error) {
	columns := make([][][]float64, len(c.levels)) // by variable: its values, or its dummies
	used := c.formula.used()
	err := parallel.Try(len(used), func(i int) error {
		v, e := used[i], c.formula.variables[used[i]]
		if c.levels[v] == nil {
			values, err := finite(e, d, rows)
			columns[v] = [][]float64{values}
			return err
		}
		codes, err := recode(d, e.subject(), c.levels[v])
		columns[v] = dummies(codes, len(c.levels[v]))
		return err
	})
	if err != nil {
		return nil, err
	}
	x := make([][]float64, len(c.recipes))
	parallel.For(len(x), func(j int) {
		for _, p := range c.recipes[j] {
			values := columns[p.variable][max(p.level, 0)]
			if x[j] != nil {
				values = floats.MulTo(make([]float64, len(values)), x[j], values)
			}
			x[j] = values
		}
		if len(c.recipes[j]) == 0 {
			x[j] = slices.Repeat([]float64{1}, d.Len())
		}
	})
	return x, nil
}

func dummies(codes []int32, levels int) [][]float64 {
	columns := make([][]float64, levels)
	for level := range columns {
		columns[level] = make([]float64, len(codes))
	}
	for i, code := range codes {
		if code >= 0 {
			columns[code][i] = 1
			continue
		}
		for _, column := range columns {
			column[i] = math.NaN()
		}
	}
	return columns
}

// recode numbers a column's values by their place in known.
func recode(d *frame.Frame, name string, known []string) ([]int32, error) {
	c, err := d.Col(name)
	if err != nil {
		return nil, err
	}
	codes, levels := c.Factor()
	if slices.Equal(levels, known) {
		return codes, nil
	}
	places := make([]int32, len(levels)) // from 1; 0 until the level is met
	recoded := make([]int32, len(codes))
	for i, code := range codes {
		if recoded[i] = -1; code < 0 {
			continue
		}
		if places[code] == 0 {
			matches := frame.Match(known, levels[code])
			if len(matches) != 1 {
				return nil, fmt.Errorf("%s is %q in row %d, a level that the model was not fitted on; leave out the row or refit with it", name, levels[code], i+1)
			}
			places[code] = int32(matches[0] + 1)
		}
		recoded[i] = places[code] - 1
	}
	return recoded, nil
}

func numeric(c *frame.Column) bool { return c.Kind() == frame.Number || c.Kind() == frame.Date }

// Numbers returns a column of numbers or dates, or an error that points at the
// text in it. Never write to the result.
func Numbers(d *frame.Frame, name string) ([]float64, error) {
	c, err := d.Col(name)
	if err != nil {
		return nil, err
	}
	if numeric(c) {
		return c.Floats(), nil
	}
	if _, levels := c.Factor(); len(levels) == 0 {
		return slice.NaNs(d.Len()), nil
	}
	return nil, notNumbers(c)
}

// ReadsAsNumber reports whether a label is a number, with either decimal mark.
func ReadsAsNumber(label string) bool {
	_, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(label), ",", ".", 1), 64)
	return err == nil
}

func notNumbers(c *frame.Column) error {
	codes, levels := c.Factor()
	for i, code := range codes {
		if code >= 0 && !ReadsAsNumber(levels[code]) {
			return fmt.Errorf("%s should hold numbers, but row %d holds %q; correct it, or declare it a missing-value marker", c.Name(), i+1, levels[code])
		}
	}
	return fmt.Errorf("%s is a category, but numbers are needed here", c.Name())
}
