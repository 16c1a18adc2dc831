package rules

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"edmlab/pkg/frame"
)

// Miner holds the settings of a search. It tries the deciles of each input as
// thresholds (R's type 7), and never splits rows with equal values.
type Miner struct {
	// Top lists the consequences: the outcome is among this share of highest values.
	// nil means the top quartile.
	Top []float64
	// Support is the least share of rows that a rule must cover; 0 means 0.05.
	Support float64
	// Conditions is the most conditions in a rule, each on its own input; 0 means 1.
	Conditions int
	// OnlyAbove tries "x > t" alone, and not "x ≤ t".
	OnlyAbove bool
}

// mostRules bounds a search, and with it the time that pruning takes.
const mostRules = 100_000

// rowSet has a bit for each row.
type rowSet []uint64

func (c Condition) rows(d *frame.Frame) (rowSet, error) {
	values, err := d.Floats(c.Column)
	set := make(rowSet, (d.Len()+63)/64)
	for i, v := range values {
		if c.holds(v) {
			set[i/64] |= 1 << (i % 64)
		}
	}
	return set, err
}

func (s rowSet) and(other rowSet) rowSet {
	both := make(rowSet, len(s))
	for i := range s {
		both[i] = s[i] & other[i]
	}
	return both
}

func (s rowSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// candidate is a condition with the rows that meet it.
type candidate struct {
	Condition
	rows rowSet
}

// Mine returns the rules that have enough support and are not redundant, the one
// with the highest lower bound of lift first. Rows with no outcome do not count.
func (m Miner) Mine(d *frame.Frame, outcome string, inputs ...string) (Rules, error) {
	if m.Top == nil {
		m.Top = []float64{0.25}
	}
	if slices.ContainsFunc(m.Top, func(top float64) bool { return !(top > 0 && top < 1) }) || !(m.Support >= 0 && m.Support <= 1) {
		return nil, errors.New("the top share and the least support lie between 0 and 1")
	}
	d, _, err := d.Complete(outcome)
	if err != nil {
		return nil, err
	}
	candidates, err := m.candidates(d, inputs)
	if err != nil {
		return nil, err
	}
	least := max(1, int(math.Ceil(cmp.Or(m.Support, 0.05)*float64(d.Len())-1e-9)))
	var rules Rules
	for _, top := range m.Top {
		then, err := topShare(d, outcome, top)
		if err != nil {
			return nil, err
		}
		events, _ := then.rows(d) // topShare has read the column
		var extend func(premise []Condition, covered rowSet, inputs [][]candidate)
		extend = func(premise []Condition, covered rowSet, inputs [][]candidate) {
			for j, input := range inputs {
				for _, c := range input {
					rows := c.rows.and(covered)
					if rows.count() < least || len(rules) > mostRules {
						continue
					}
					longer := append(slices.Clip(premise), c.Condition)
					rules = append(rules, Rule{longer, then, top, Counts{d.Len(), rows.count(), events.count(), rows.and(events).count()}})
					if len(longer) < m.Conditions {
						extend(longer, rows, inputs[j+1:])
					}
				}
			}
		}
		if events.count() > 0 {
			extend(nil, slices.Repeat(rowSet{math.MaxUint64}, len(events)), candidates)
		}
	}
	if len(rules) > mostRules {
		return nil, fmt.Errorf("there are more than %d rules to weigh: ask for fewer inputs or conditions, or more support", mostRules)
	}
	rules = rules.Pruned()
	rules.sort()
	return rules, nil
}

// topShare returns the condition that a column lies above its quantile at 1-share.
func topShare(d *frame.Frame, column string, share float64) (Condition, error) {
	sorted, err := sortedValues(d, column)
	return Condition{column, true, frame.SortedQuantile(sorted, 1-share)}, err
}

// candidates returns each input's conditions.
func (m Miner) candidates(d *frame.Frame, inputs []string) ([][]candidate, error) {
	all := make([][]candidate, len(inputs))
	for j, name := range inputs {
		sorted, err := sortedValues(d, name)
		if err != nil {
			return nil, err
		}
		previous := 0
		for decile := 1; decile < 10; decile++ {
			above := Condition{name, true, frame.SortedQuantile(sorted, float64(decile)/10)}
			rows, _ := above.rows(d) // sortedValues has read the column
			if n := rows.count(); n == 0 || n == previous {
				continue
			}
			all[j], previous = append(all[j], candidate{above, rows}), rows.count()
			if below := (Condition{name, false, above.Threshold}); !m.OnlyAbove {
				rows, _ = below.rows(d)
				all[j] = append(all[j], candidate{below, rows})
			}
		}
	}
	return all, nil
}

// On returns the same rules with their counts on other rows.
func (rules Rules) On(d *frame.Frame) (Rules, error) {
	rules = slices.Clone(rules)
	for i, r := range rules {
		known, _, err := d.Complete(r.Then.Column)
		if err != nil {
			return nil, err
		}
		events, err := r.Then.rows(known)
		if err != nil {
			return nil, err
		}
		covered := slices.Repeat(rowSet{math.MaxUint64}, len(events))
		for _, c := range r.If {
			rows, err := c.rows(known)
			if err != nil {
				return nil, err
			}
			covered = covered.and(rows)
		}
		rules[i].Counts = Counts{known.Len(), covered.count(), events.count(), covered.and(events).count()}
	}
	return rules, nil
}
