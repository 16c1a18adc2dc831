package design

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"edmlab/pkg/frame"
)

const (
	opColumn = "column"
	opNumber = "number"
	opFactor = "factor"
)

// expr is a column, a number, or an operator or function with its arguments.
type expr struct {
	op    string
	text  string // a column's name; otherwise as written
	value float64
	args  []*expr
}

func column(name string) *expr { return &expr{op: opColumn, text: name} }

func (e *expr) same(other *expr) bool {
	return e.op == other.op && e.value == other.value && (e.op != opColumn || e.text == other.text) &&
		slices.EqualFunc(e.args, other.args, (*expr).same)
}

// columns adds the columns that e reads to names.
func (e *expr) columns(names []string) []string {
	if e.op == opColumn && !slices.Contains(names, e.text) {
		return append(names, e.text)
	}
	for _, arg := range e.args {
		names = arg.columns(names)
	}
	return names
}

func function(name string) func(float64) float64 {
	return map[string]func(float64) float64{
		"log": math.Log, "log2": math.Log2, "log10": math.Log10, "log1p": math.Log1p,
		"sqrt": math.Sqrt, "exp": math.Exp, "abs": math.Abs, "I": func(v float64) float64 { return v },
	}[name]
}

func operate(op string, a, b float64) float64 {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	}
	return math.Pow(a, b)
}

// numbers evaluates e on every row. The result may be the frame's own memory.
func (e *expr) numbers(d *frame.Frame) ([]float64, error) {
	switch e.op {
	case opColumn:
		return Numbers(d, e.text)
	case opNumber:
		return slices.Repeat([]float64{e.value}, d.Len()), nil
	case opFactor:
		return nil, fmt.Errorf("%s is a category, so no arithmetic can be done on it", e.text)
	}
	left, err := e.args[0].numbers(d)
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(left))
	if apply := function(e.op); apply != nil {
		for i, v := range left {
			values[i] = apply(v)
		}
		return values, nil
	}
	right, err := e.args[1].numbers(d)
	for i, v := range right {
		values[i] = operate(e.op, left[i], v)
	}
	return values, err
}

func (p *parser) word() string {
	p.rest = strings.TrimSpace(p.rest)
	end := strings.IndexAny(p.rest+"~", "~+-*/:^(),|`")
	word := strings.TrimSpace(p.rest[:end])
	p.rest = p.rest[end:]
	return word
}

func (p *parser) arithmetic() *expr {
	return p.chain("+-", func() *expr { return p.chain("*/", p.signed) })
}

func (p *parser) chain(operators string, next func() *expr) *expr {
	start, left := p.rest, next()
	for {
		p.rest = strings.TrimSpace(p.rest)
		if p.rest == "" || !strings.Contains(operators, p.rest[:1]) {
			return left
		}
		op := p.rest[:1]
		p.accept(op)
		left = p.node(start, op, left, next())
	}
}

func (p *parser) node(start, op string, args ...*expr) *expr {
	start = strings.TrimSpace(start)
	return &expr{op: op, args: args, text: strings.TrimSpace(strings.TrimSuffix(start, strings.TrimSpace(p.rest)))}
}

func (p *parser) signed() *expr {
	start := p.rest
	if p.accept("-") {
		return p.node(start, "-", &expr{op: opNumber}, p.signed())
	}
	base := p.operand()
	if p.accept("^") {
		return p.node(start, "^", base, p.signed())
	}
	return base
}

func (p *parser) operand() *expr {
	start := p.rest
	if p.accept("`") {
		return column(p.spelling(p.quoted()))
	}
	word := p.word()
	if p.accept("(") {
		inner := p.arithmetic()
		switch {
		case word == "":
			word = "I"
		case word == opFactor && inner.op != opColumn:
			p.fail("factor( ) takes one column")
		case word != opFactor && function(word) == nil:
			p.fail("%s( ) is not a function: use log, log2, log10, log1p, sqrt, exp, abs, factor or I, or put a name with brackets between backquotes", word)
		}
		p.expect(")")
		return p.node(start, word, inner)
	}
	if word == "" {
		p.fail("a name is missing before %q", p.rest)
	} else if value, err := strconv.ParseFloat(word, 64); err == nil && word[0] <= '9' {
		return &expr{op: opNumber, text: word, value: value}
	}
	return column(p.spelling(word))
}

// quoted reads up to the closing backquote. A backslash before a backquote or
// another backslash stands for that character.
func (p *parser) quoted() string {
	var name []byte
	for i := 0; i < len(p.rest); i++ {
		if p.rest[i] == '`' {
			p.rest = p.rest[i+1:]
			return string(name)
		} else if strings.HasPrefix(p.rest[i:], "\\`") || strings.HasPrefix(p.rest[i:], `\\`) {
			i++
		}
		name = append(name, p.rest[i])
	}
	p.fail("a backquote is not closed")
	return ""
}

// spelling returns the known column that name matches, so that one column
// typed in two ways is one variable.
func (p *parser) spelling(name string) string {
	if matches := frame.Match(p.others, name); len(matches) == 1 {
		return p.others[matches[0]]
	}
	return name
}
