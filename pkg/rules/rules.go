// Package rules finds plain statements such as "where spending rose by more than t,
// the rise in marks is in the top quartile", and measures how far they hold.
//
// [Coding.Trends] gives each unit of a panel one row of trends. A [Miner] searches
// those rows, or any others, for rules. Of a rule "if A then B":
//
//	support     P(A), the share of rows that it speaks of (arules' coverage)
//	confidence  P(B | A)
//	recall      P(A | B)
//	lift        P(B | A) / P(B), which is 1 if A says nothing of B
//
// A threshold chosen for its confidence flatters itself: [Miner.HeldOut] counts
// each rule on rows that had no part in choosing it.
package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

// Condition compares a column with a threshold. A missing value never meets it.
type Condition struct {
	Column    string
	Above     bool // otherwise, at most
	Threshold float64
}

func (c Condition) String() string {
	return fmt.Sprintf("%s %s %.3g", c.Column, map[bool]string{true: ">", false: "≤"}[c.Above], c.Threshold)
}

func (c Condition) holds(v float64) bool {
	if c.Above {
		return v > c.Threshold
	}
	return v <= c.Threshold
}

// implies reports whether every row that meets c must meet other.
func (c Condition) implies(other Condition) bool {
	return c.Column == other.Column && c.Above == other.Above && (c.Threshold == other.Threshold || other.holds(c.Threshold))
}

// Counts is a rule's record on some rows.
type Counts struct {
	Rows    int
	Covered int // rows that meet the conditions
	Events  int // rows that meet the consequence
	Hits    int // rows that meet both
}

// Support is the share of rows that meet the conditions.
func (c Counts) Support() float64 { return float64(c.Covered) / float64(c.Rows) }

// Confidence is the share of the covered rows that meet the consequence.
func (c Counts) Confidence() float64 { return float64(c.Hits) / float64(c.Covered) }

// Recall is the share of the rows with the consequence that are covered.
func (c Counts) Recall() float64 { return float64(c.Hits) / float64(c.Events) }

// BaseRate is the share of all rows that meet the consequence.
func (c Counts) BaseRate() float64 { return float64(c.Events) / float64(c.Rows) }

// Lift is the confidence over the base rate.
func (c Counts) Lift() float64 { return c.Confidence() / c.BaseRate() }

// LiftInterval is Wilson's 95% interval for the confidence, over the base rate.
func (c Counts) LiftInterval() (lower, upper float64) {
	lower, upper = stats.Wilson(c.Confidence(), float64(c.Covered))
	return lower / c.BaseRate(), upper / c.BaseRate()
}

// P is Fisher's one-sided exact test: the chance of this many hits or more if the
// conditions said nothing of the consequence.
func (c Counts) P() (p float64) {
	ways := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	for hits := c.Hits; hits <= min(c.Covered, c.Events); hits++ {
		p += math.Exp(ways(c.Events, hits) + ways(c.Rows-c.Events, c.Covered-hits) - ways(c.Rows, c.Covered))
	}
	return min(1, p)
}

// Rule says that rows which meet all of If tend to meet Then.
type Rule struct {
	If   []Condition
	Then Condition
	Top  float64 // the share of rows that Then was cut to hold
	Counts
}

// Premise writes the conditions.
func (r Rule) Premise() string {
	parts := make([]string, len(r.If))
	for i, c := range r.If {
		parts[i] = c.String()
	}
	return strings.Join(parts, " and ")
}

func (r Rule) consequence() string { return fmt.Sprintf("top %.3g%%", 100*r.Top) }

func (r Rule) String() string {
	return fmt.Sprintf("%s ⇒ %s in the %s", r.Premise(), r.Then.Column, r.consequence())
}

// Rules is a list of rules.
type Rules []Rule

// Pruned returns the rules without the redundant: those for which a more general
// one, with fewer or looser conditions and the same consequence, is as confident.
func (rules Rules) Pruned() Rules {
	// A more general rule has no other columns, so only those of one first column are compared.
	byColumn := map[string]Rules{}
	for _, r := range rules {
		byColumn[r.If[0].Column] = append(byColumn[r.If[0].Column], r)
	}
	return slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool {
		return slices.ContainsFunc(r.If, func(c Condition) bool {
			return slices.ContainsFunc(byColumn[c.Column], func(other Rule) bool {
				return other.Hits*r.Covered >= r.Hits*other.Covered && other.Then == r.Then && r.within(other) && !other.within(r)
			})
		})
	})
}

func (r Rule) within(other Rule) bool {
	return !slices.ContainsFunc(other.If, func(loose Condition) bool {
		return !slices.ContainsFunc(r.If, func(c Condition) bool { return c.implies(loose) })
	})
}

// Best keeps the first rule on each set of columns: after [Miner.Mine], the strongest.
func (rules Rules) Best() Rules {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool {
		key := ""
		for _, c := range r.If {
			key += c.Column + "\x00"
		}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// sort puts the highest lower bound of lift first, so that a rule on a handful of
// rows does not win by luck.
func (rules Rules) sort() {
	slices.SortStableFunc(rules, func(a, b Rule) int {
		lowerA, _ := a.LiftInterval()
		lowerB, _ := b.LiftInterval()
		return cmp.Compare(lowerB, lowerA)
	})
}

// Table has a row for each rule, with its measures and the 95% interval of its lift.
func (rules Rules) Table() *frame.Frame {
	rows := frame.Rows("if", "then", "n", "support", "confidence", "recall", "base rate", "lift", "lower", "upper")
	for _, r := range rules {
		lower, upper := r.LiftInterval()
		rows.Add(r.Premise(), r.consequence(), r.Covered, r.Support(), r.Confidence(), r.Recall(), r.BaseRate(), r.Lift(), lower, upper)
	}
	return rows.Table("Rules").Counting("n")
}

// Parts shows the rules as their table.
func (rules Rules) Parts() []any { return []any{rules.Table()} }

func (rules Rules) lifts(name string) chart.Intervals {
	mark := chart.Intervals{Name: name}
	for _, r := range rules {
		lower, upper := r.LiftInterval()
		mark.Labels, mark.Values, mark.Counts = append(mark.Labels, r.Premise()+" ⇒ "+r.consequence()), append(mark.Values, r.Lift()), append(mark.Counts, r.Covered)
		mark.Lower, mark.Upper = append(mark.Lower, lower), append(mark.Upper, upper)
	}
	return mark
}
