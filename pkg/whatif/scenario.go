package whatif

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edmlab/pkg/frame"
)

// longestScenario keeps the search for a reading of a scenario short.
const longestScenario = 1000

type scenario struct {
	text    string
	changes []change
	where   []frame.Condition
}

type operation int

const (
	set operation = iota
	add
	addPercent
	multiply
	atLeast
	atMost
)

// A change is done to one column. A category's value is its code.
type change struct {
	column *frame.Column
	op     operation
	amount float64
}

func (c change) apply(v float64) float64 {
	switch c.op {
	case add:
		return tidy(v + c.amount)
	case addPercent:
		return tidy(v + math.Abs(v)*c.amount/100)
	case multiply:
		return tidy(v * c.amount)
	case atLeast:
		return max(v, c.amount)
	case atMost:
		return min(v, c.amount)
	}
	return c.amount
}

// tidy drops rounding noise, so that 0.7 + 0.1 is the 0.8 that others have.
func tidy(v float64) float64 {
	if v != math.Trunc(v) {
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 15, 64), 64)
	}
	return v
}

func (s scenario) columns() []string {
	names := make([]string, len(s.changes))
	for i, c := range s.changes {
		names[i] = c.column.Name()
	}
	return names
}

func parseAll(texts []string, d *frame.Frame) ([]scenario, error) {
	scenarios := make([]scenario, len(texts))
	for i, text := range texts {
		var err error
		if len(text) > longestScenario {
			return nil, fmt.Errorf("change %d is longer than %d characters", i+1, longestScenario)
		} else if scenarios[i], err = parse(strings.TrimSpace(text), d); err != nil {
			return nil, fmt.Errorf("change %q: %w", text, err)
		}
	}
	return scenarios, nil
}

var (
	whereWord = regexp.MustCompile(`(?i)\s+where\s+`)
	joiner    = regexp.MustCompile(`(?i)&+|;|\s+and\s+`)
)

// parse lets d's names settle the reading, since they may hold any sign or word.
func parse(text string, d *frame.Frame) (scenario, error) {
	var first error
	for _, cut := range append(whereWord.FindAllStringIndex(text, -1), nil) {
		s, changes, err := scenario{text: text}, text, error(nil)
		if cut != nil {
			changes = text[:cut[0]]
			s.where, err = parseList(text[cut[1]:], d, parseCondition)
		}
		if err == nil {
			s.changes, err = parseList(changes, d, parseChange)
		}
		if names := slices.Sorted(slices.Values(s.columns())); len(slices.Compact(names)) < len(s.changes) {
			return s, errors.New("it changes one column twice")
		} else if err == nil {
			return s, nil
		}
		first = cmp.Or(first, err)
	}
	return scenario{}, first
}

// parseList takes, each time, the shortest stretch up to a joiner that is an item.
func parseList[T any](text string, d *frame.Frame, item func(string, *frame.Frame) (T, error)) (items []T, failure error) {
	from := 0
	for _, cut := range append(joiner.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if parsed, err := item(text[from:cut[0]], d); err != nil {
			failure = cmp.Or(failure, err)
		} else {
			items, from, failure = append(items, parsed), cut[1], nil
		}
	}
	return items, failure
}

// split cuts text at the sign that follows the longest name of a column. Among
// signs, a longer one must come before one that starts it.
func split(text string, d *frame.Frame, form string, signs ...string) (column *frame.Column, sign, value string, err error) {
	guess, settled := "", false
	for at := range text {
		s := slices.IndexFunc(signs, func(sign string) bool { return strings.HasPrefix(text[at:], sign) })
		name := strings.TrimSpace(text[:at])
		if s < 0 || name == "" {
			continue
		}
		if len(frame.Match(d.Names(), name)) == 1 {
			column, _ = d.Col(name)
			sign, value = signs[s], strings.TrimSpace(text[at+len(signs[s]):])
		} else if !settled {
			guess, settled = name, strings.ContainsAny(signs[s], "=<>")
		}
	}
	switch {
	case column == nil && guess != "":
		_, err = d.Col(guess)
	case value == "":
		err = fmt.Errorf("cannot read %q: write %s", strings.TrimSpace(text), form)
	}
	return column, sign, value, err
}

func parseChange(text string, d *frame.Frame) (change, error) {
	const form = "column+1, column*1.1, column+10% or column=value, with a decimal point"
	column, sign, value, err := split(text, d, form, "+=", "-=", "*=", ">=", "<=", "==", "=", "+", "-", "−", "*", "×")
	if err != nil {
		return change{}, err
	}
	c := change{column: column, op: map[string]operation{
		"+": add, "+=": add, "-": add, "-=": add, "−": add, "*": multiply, "*=": multiply, "×": multiply, ">=": atLeast, "<=": atMost,
	}[sign]}
	switch {
	case column.Kind() == frame.Date:
		return c, fmt.Errorf("column %q holds dates, which cannot be changed: use a column of days or years", column.Name())
	case column.Kind() != frame.Number && c.op != set:
		return c, fmt.Errorf("column %q holds categories, so write %s=value", column.Name(), column.Name())
	case column.Kind() != frame.Number:
		code, err := column.Level(value)
		c.amount = float64(code)
		return c, err
	}
	if number, found := strings.CutSuffix(value, "%"); found && c.op == add {
		c.op, value = addPercent, number
	}
	if c.amount, err = parseNumber(column, value); strings.ContainsAny(sign, "-−") {
		c.amount = -c.amount
	}
	return c, err
}

// parseNumber also takes a yes or a no for a column of ones and zeros.
func parseNumber(column *frame.Column, text string) (float64, error) {
	v, err := strconv.ParseFloat(strings.TrimSpace(strings.ReplaceAll(text, "−", "-")), 64)
	if err == nil && !math.IsNaN(v) && !math.IsInf(v, 0) {
		return v, nil
	}
	if truth, ok := frame.Truth(text); ok && !slices.ContainsFunc(column.Floats(), func(v float64) bool { return v*(v-1) > 0 || v*(v-1) < 0 }) {
		return indicator(truth), nil
	}
	return 0, fmt.Errorf("column %q holds numbers, and %q is not one: write digits, with a decimal point if need be", column.Name(), text)
}

func parseCondition(text string, d *frame.Frame) (frame.Condition, error) {
	column, sign, value, err := split(text, d, "column=value, column=one|other, column!=value or column>=number", "!=", ">=", "<=", "==", "=", ">", "<")
	if err != nil {
		return frame.Condition{}, err
	}
	values := frame.Col(column.Name())
	if compare, ordered := map[string]func(float64) frame.Condition{">=": values.AtLeast, "<=": values.AtMost, ">": values.Above, "<": values.Below}[sign]; ordered {
		if column.Kind() != frame.Number {
			return frame.Condition{}, fmt.Errorf("column %q does not hold numbers, so write %s=value", column.Name(), column.Name())
		}
		limit, err := parseNumber(column, value)
		return compare(limit), err
	}
	condition := values.Is(strings.Split(value, "|")...)
	if _, err := column.Level(value); err == nil {
		condition = values.Is(value)
	}
	if sign == "!=" {
		condition = frame.Not(condition)
	}
	_, err = condition.Rows(d)
	return condition, err
}

func indicator(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}
