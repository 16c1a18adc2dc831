// Package design turns a formula or a list of columns into the named columns of
// numbers that a model is fitted on, and codes new rows in the same way.
//
// Formulas follow R: a + b, a:b, a*b, (a + b + c)^2, - a, - 1 or + 0, "." for
// every other column, factor(x), I(arithmetic), and log, log2, log10, log1p,
// sqrt, exp and abs. A name with punctuation goes between backquotes. A category
// is coded against its first level that occurs, in columns named "gender=M".
package design

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const maxColumns = 2000

// Formula lists the terms of a model.
type Formula struct {
	Intercept bool
	response  *expr
	variables []*expr
	terms     []term
}

// term is a product of variables, as their rising numbers in the Formula.
type term []int

// Columns returns the formula of an intercept and these columns as they stand.
// response may be empty.
func Columns(response string, predictors ...string) Formula {
	f := Formula{Intercept: true}
	if response != "" {
		f.response = column(response)
	}
	for _, name := range predictors {
		f.terms = union(f.terms, f.variable(column(name)))
	}
	return f
}

// Parse reads a formula such as "y ~ a + b*c + log(d)". The left side may be
// empty. others are the columns that "." stands for, apart from the response.
func Parse(text string, others []string) (Formula, error) {
	p := parser{Formula: Formula{Intercept: true}, rest: text, others: others}
	if !strings.Contains(text, "~") {
		return Formula{}, fmt.Errorf(`formula %q has no "~": write it as "outcome ~ a + b"`, text)
	}
	if !p.accept("~") {
		p.response = p.arithmetic()
		p.expect("~")
	}
	p.terms = p.sum()
	if rest := strings.TrimSpace(p.rest); rest != "" {
		p.fail("cannot read %q; arithmetic goes inside I( ), and a name with punctuation between backquotes", rest)
	}
	if p.err != nil {
		return Formula{}, fmt.Errorf("formula %q: %w", text, p.err)
	}
	slices.SortStableFunc(p.terms, func(a, b term) int { return len(a) - len(b) })
	return p.Formula, nil
}

// Response returns the left side as written, or "".
func (f Formula) Response() string {
	if f.response == nil {
		return ""
	}
	return f.response.text
}

// Predictors returns the columns that the right side reads.
func (f Formula) Predictors() []string {
	var names []string
	for _, v := range f.used() {
		names = f.variables[v].columns(names)
	}
	return names
}

func (f Formula) used() []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.terms...))))
}

func (f *Formula) variable(e *expr) []term {
	number := slices.IndexFunc(f.variables, e.same)
	if number < 0 {
		number, f.variables = len(f.variables), append(f.variables, e)
	}
	return []term{{number}}
}

func contains(terms []term, t term) bool {
	return slices.ContainsFunc(terms, func(u term) bool { return slices.Equal(t, u) })
}

func union(a, b []term) []term {
	for _, t := range b {
		if !contains(a, t) {
			a = append(a, t)
		}
	}
	return a
}

// parser reads by recursive descent. After its first error it reads nothing more.
type parser struct {
	Formula
	rest    string
	others  []string
	negated bool
	err     error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = ""
}

func (p *parser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), token)
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("expected %q before %q; a name with punctuation goes between backquotes", token, p.rest)
	}
}

func (p *parser) sum() []term {
	var terms []term
	for first := true; ; first = false {
		switch {
		case p.accept("-"):
			p.negated = !p.negated
			dropped := p.crossed()
			p.negated = !p.negated
			for _, t := range dropped {
				if !contains(terms, t) {
					p.fail("%s is taken away but is not a term; put a name that holds a hyphen between backquotes, and a difference inside I( )", p.variables[t[0]].text)
				}
			}
			terms = slices.DeleteFunc(terms, func(t term) bool { return contains(dropped, t) })
		case p.accept("+") || first:
			terms = union(terms, p.crossed())
		default:
			return terms
		}
	}
}

func (p *parser) crossed() []term {
	terms := p.interaction()
	for p.accept("*") {
		right := p.interaction()
		products := p.products(terms, right)
		terms = union(union(terms, right), products)
	}
	return terms
}

func (p *parser) interaction() []term {
	terms := p.raised()
	for p.accept(":") {
		terms = p.products(terms, p.raised())
	}
	return terms
}

func (p *parser) raised() []term {
	base := p.group()
	if !p.accept("^") {
		return base
	}
	order, err := strconv.Atoi(p.word())
	if err != nil || order < 1 || len(base) < 2 {
		p.fail("^ crosses several terms, as in (a + b)^2; for a square write I(a^2)")
	}
	terms := base
	for range min(order, len(base)) - 1 {
		terms = p.products(terms, base)
	}
	return terms
}

var errTooWide = errors.New("the model has more than " + strconv.Itoa(maxColumns) + " columns")

func (p *parser) products(left, right []term) (terms []term) {
	for _, a := range left {
		for _, b := range right {
			terms = union(terms, []term{slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))})
			if len(terms) > maxColumns {
				p.fail("%w", errTooWide)
				return nil
			}
		}
	}
	return terms
}

func (p *parser) group() (terms []term) {
	if p.accept("(") {
		terms = p.sum()
		p.expect(")")
		return terms
	}
	switch e := p.operand(); {
	case e.op == opNumber && (e.value == 0 || e.value == 1):
		p.Intercept = (e.value == 1) != p.negated
	case e.op == opNumber:
		p.fail("%s is not a term; put a name that is a number between backquotes", e.text)
	case e.op == opColumn && e.text == ".":
		for _, name := range p.others {
			if p.response == nil || !slices.Contains(p.response.columns(nil), name) {
				terms = append(terms, p.variable(column(name))...)
			}
		}
	default:
		return p.variable(e)
	}
	return terms
}
