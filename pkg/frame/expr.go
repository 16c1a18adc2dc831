package frame

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/internal/slice"
)

// Expr computes a column from a frame's columns, a row at a time. A missing
// input gives a missing result, and so does a result that is not finite.
type Expr struct {
	text string
	uses []string
	eval func(*Frame) (*Column, error)
	// fresh is set if eval makes its numbers anew, so that they may be overwritten.
	fresh bool
}

// Eval computes the expression on d.
func (e Expr) Eval(d *Frame) (*Column, error) { return e.eval(d) }

// Uses returns the names of the columns that the expression reads.
func (e Expr) Uses() []string { return slices.Clip(e.uses) }

func (e Expr) String() string { return e.text }

func (e Expr) floats(d *Frame) ([]float64, error) {
	c, err := e.eval(d)
	if err == nil && c.kind != Date {
		c, err = c.AsNumber()
	}
	if err != nil {
		return nil, err
	}
	return c.floats, nil
}

// Col is the named column.
func Col(name string) Expr {
	return Expr{text: name, uses: []string{name}, eval: func(d *Frame) (*Column, error) { return d.Col(name) }}
}

// Num is one number in every row. NaN is missing.
func Num(v float64) Expr {
	text := FormatNumber(v)
	return Expr{text: text, eval: func(d *Frame) (*Column, error) {
		return Numbers(text, slices.Repeat([]float64{v}, d.rows)), nil
	}}
}

// Word is one category in every row. "" is missing.
func Word(label string) Expr {
	return Expr{text: label, eval: func(d *Frame) (*Column, error) {
		return Categories(label, []string{label}).Take(make([]int, d.rows)), nil
	}}
}

// arithmetic lets fill compute each row from the inputs' numbers. out may be the
// first input's own, where nothing else holds them.
func arithmetic(text string, inputs []Expr, fill func(out []float64, in [][]float64)) Expr {
	var uses []string
	for _, input := range inputs {
		uses = append(uses, input.uses...)
	}
	return Expr{text: text, uses: uses, fresh: true, eval: func(d *Frame) (*Column, error) {
		in := make([][]float64, len(inputs))
		for k, input := range inputs {
			values, err := input.floats(d)
			if err != nil {
				return nil, err
			}
			in[k] = values
		}
		var out []float64
		if len(inputs) > 0 && inputs[0].fresh {
			out = in[0]
		} else {
			out = make([]float64, d.rows)
		}
		fill(out, in)
		return Numbers(text, out), nil
	}}
}

func dropInfinities(values []float64) {
	// A finite sum, which is quick to take, rules them out.
	if sum := floats.Sum(values); math.IsNaN(sum) || math.IsInf(sum, 0) {
		for i, v := range values {
			if math.Abs(v) > math.MaxFloat64 {
				values[i] = math.NaN()
			}
		}
	}
}

func (e Expr) combine(sign string, other Expr, op func(out, a, b []float64) []float64) Expr {
	return arithmetic(fmt.Sprintf("(%s %s %s)", e, sign, other), []Expr{e, other}, func(out []float64, in [][]float64) {
		eachRun(len(out), func(from, to int) { dropInfinities(op(out[from:to], in[0][from:to], in[1][from:to])) })
	})
}

// Plus is the sum of e and other.
func (e Expr) Plus(other Expr) Expr { return e.combine("+", other, floats.AddTo) }

// Minus is e less other. Two dates give the days between them.
func (e Expr) Minus(other Expr) Expr { return e.combine("-", other, floats.SubTo) }

// Times is the product of e and other.
func (e Expr) Times(other Expr) Expr { return e.combine("*", other, floats.MulTo) }

// Over is e divided by other.
func (e Expr) Over(other Expr) Expr { return e.combine("/", other, floats.DivTo) }

// Apply is f of each value that is present, as in Col("pay").Apply(math.Log).
func (e Expr) Apply(f func(float64) float64) Expr {
	return arithmetic(fmt.Sprintf("f(%s)", e), []Expr{e}, func(out []float64, in [][]float64) {
		for i, v := range in[0] {
			if out[i] = v; v == v {
				out[i] = f(v)
			}
		}
		dropInfinities(out)
	})
}

// RowMean is the mean of the named columns in each row.
func RowMean(names ...string) Expr {
	inputs := make([]Expr, len(names))
	for k, name := range names {
		inputs[k] = Col(name)
	}
	return arithmetic(fmt.Sprintf("mean%v", names), inputs, func(out []float64, in [][]float64) {
		for _, values := range in {
			floats.Add(out, values)
		}
		for i := range out {
			out[i] /= float64(len(in))
		}
		dropInfinities(out)
	})
}

// Lookup is the table's number for each label, or missing if it has none.
func (e Expr) Lookup(table map[string]float64) Expr {
	return e.byLevel(func(levels []string) *Column {
		numbers := slice.NaNs(len(levels))
		for i, level := range levels {
			if v, ok := table[level]; ok {
				numbers[i] = v
			}
		}
		return Numbers(e.text, numbers)
	})
}

// Recode is e as categories, with the table's labels replaced by its values.
func (e Expr) Recode(table map[string]string) Expr {
	return e.byLevel(func(levels []string) *Column {
		labels := slices.Clone(levels)
		for i, level := range levels {
			if label, ok := table[level]; ok {
				labels[i] = label
			}
		}
		return Categories(e.text, labels)
	})
}

func (e Expr) byLevel(translate func(levels []string) *Column) Expr {
	return Expr{text: e.text, uses: e.uses, eval: func(d *Frame) (*Column, error) {
		c, err := e.eval(d)
		if err != nil {
			return nil, err
		}
		codes, levels := c.Factor()
		rows := make([]int, len(codes))
		for i, code := range codes {
			rows[i] = int(code)
		}
		return translate(levels).Take(rows), nil
	}}
}

// Or is e, or fallback where e is missing.
func (e Expr) Or(fallback Expr) Expr { return If(e.Missing(), fallback, e) }

// If is then where the condition holds, otherwise where it fails, and missing
// where a missing value leaves it undecided.
func If(condition Condition, then, otherwise Expr) Expr {
	text := fmt.Sprintf("if %s then %s else %s", condition, then, otherwise)
	return Expr{text: text, uses: slices.Concat(condition.uses, then.uses, otherwise.uses), eval: func(d *Frame) (*Column, error) {
		verdicts, err := condition.eval(d)
		if err != nil {
			return nil, err
		}
		a, err := then.eval(d)
		if err != nil {
			return nil, err
		}
		b, err := otherwise.eval(d)
		if err != nil {
			return nil, err
		}
		rows := make([]int, d.rows)
		for i, v := range verdicts {
			rows[i] = [...]int{no: d.rows + i, undecided: -1, yes: i}[v]
		}
		return Stack(a, b).Take(rows).Named(text), nil
	}}
}
