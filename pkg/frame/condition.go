package frame

import (
	"fmt"
	"slices"
	"strings"
)

// verdict is ordered so that "and" is the least and "or" the greatest.
type verdict uint8

const (
	no verdict = iota
	undecided
	yes
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// Condition tests each row of a frame. As in R and SQL, a row whose value is
// missing meets neither a comparison nor its negation.
type Condition struct {
	text string
	uses []string
	eval func(*Frame) ([]verdict, error)
}

// Uses returns the names of the columns that the condition reads.
func (c Condition) Uses() []string { return slices.Clip(c.uses) }

func (c Condition) String() string { return c.text }

// Rows returns the rows of d that meet the condition, in order.
func (c Condition) Rows(d *Frame) ([]int, error) {
	verdicts, err := c.eval(d)
	if err != nil {
		return nil, err
	}
	rows := make([]int, len(verdicts))
	count := 0
	for i, v := range verdicts {
		rows[count] = i
		count += int(v / yes)
	}
	return rows[:count], nil
}

func (e Expr) compare(words string, holds func(float64) bool) Condition {
	return Condition{e.text + " " + words, e.uses, func(d *Frame) ([]verdict, error) {
		values, err := e.floats(d)
		if err != nil {
			return nil, err
		}
		verdicts := make([]verdict, len(values))
		for i, v := range values {
			if verdicts[i] = undecided; v == v {
				verdicts[i] = verdictOf(holds(v))
			}
		}
		return verdicts, nil
	}}
}

// Above holds where e > limit.
func (e Expr) Above(limit float64) Condition {
	return e.compare("> "+FormatNumber(limit), func(v float64) bool { return v > limit })
}

// Below holds where e < limit.
func (e Expr) Below(limit float64) Condition {
	return e.compare("< "+FormatNumber(limit), func(v float64) bool { return v < limit })
}

// AtLeast holds where e ≥ limit.
func (e Expr) AtLeast(limit float64) Condition {
	return e.compare("≥ "+FormatNumber(limit), func(v float64) bool { return v >= limit })
}

// AtMost holds where e ≤ limit.
func (e Expr) AtMost(limit float64) Condition {
	return e.compare("≤ "+FormatNumber(limit), func(v float64) bool { return v <= limit })
}

// Between holds where low ≤ e ≤ high.
func (e Expr) Between(low, high float64) Condition {
	words := fmt.Sprintf("from %s to %s", FormatNumber(low), FormatNumber(high))
	return e.compare(words, func(v float64) bool { return low <= v && v <= high })
}

// Equals holds where e is one of the numbers.
func (e Expr) Equals(numbers ...float64) Condition {
	words := "= " + strings.Join(Numbers("", numbers).Labels(), " or ")
	return e.compare(words, func(v float64) bool { return slices.Contains(numbers, v) })
}

// Is holds where e is one of the values, matched as in [Column.Level]. A value
// that the column lacks is an error, as it is usually a misspelling.
func (e Expr) Is(values ...string) Condition { return e.among(values, true) }

// In is [Expr.Is] for values that the column may lack.
func (e Expr) In(values ...string) Condition { return e.among(values, false) }

func (e Expr) among(values []string, required bool) Condition {
	return Condition{e.text + " is " + strings.Join(values, " or "), e.uses, func(d *Frame) ([]verdict, error) {
		c, err := e.eval(d)
		if err != nil {
			return nil, err
		}
		codes, levels := c.Factor()
		byCode := make([]verdict, len(levels)+1)
		byCode[0] = undecided
		for _, value := range values {
			if !required && len(c.fitting(levels, value)) == 0 {
				continue
			}
			code, err := c.levelAmong(levels, value)
			if err != nil {
				return nil, err
			}
			byCode[code+1] = yes
		}
		verdicts := make([]verdict, len(codes))
		for i, code := range codes {
			verdicts[i] = byCode[code+1]
		}
		return verdicts, nil
	}}
}

// Missing holds where e has no value.
func (e Expr) Missing() Condition { return e.presence(" is missing", true) }

// Present holds where e has a value.
func (e Expr) Present() Condition { return e.presence(" is present", false) }

func (e Expr) presence(words string, missing bool) Condition {
	return Condition{e.text + words, e.uses, func(d *Frame) ([]verdict, error) {
		c, err := e.eval(d)
		if err != nil {
			return nil, err
		}
		verdicts := make([]verdict, d.rows)
		for i := range verdicts {
			verdicts[i] = verdictOf(c.Missing(i) == missing)
		}
		return verdicts, nil
	}}
}

// Not holds where c fails.
func Not(c Condition) Condition {
	return Condition{"not (" + c.text + ")", c.uses, func(d *Frame) ([]verdict, error) {
		verdicts, err := c.eval(d)
		for i, v := range verdicts {
			verdicts[i] = yes - v
		}
		return verdicts, err
	}}
}

// All holds where every condition does.
func All(conditions ...Condition) Condition { return joined(conditions, " and ", yes) }

// Any holds where at least one condition does.
func Any(conditions ...Condition) Condition { return joined(conditions, " or ", no) }

func joined(conditions []Condition, word string, start verdict) Condition {
	var texts, uses []string
	for _, c := range conditions {
		texts, uses = append(texts, c.text), append(uses, c.uses...)
	}
	return Condition{strings.Join(texts, word), uses, func(d *Frame) ([]verdict, error) {
		result := slices.Repeat([]verdict{start}, d.rows)
		for _, c := range conditions {
			verdicts, err := c.eval(d)
			if err != nil {
				return nil, err
			}
			for i, v := range verdicts {
				if start == yes {
					result[i] = min(result[i], v)
				} else {
					result[i] = max(result[i], v)
				}
			}
		}
		return result, nil
	}}
}
