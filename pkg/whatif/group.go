package whatif

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/frame"
)

// mostLevels of a column are shown apart.
const mostLevels = 12

type group struct {
	column, level string
	rows          []int
}

// groupsOf divides rows by a column: a number with many values into thirds, and a
// category with many into its commonest levels and the rest.
func groupsOf(d *frame.Frame, name string, rows []int) ([]group, error) {
	column, err := d.Col(name)
	if err != nil {
		return nil, fmt.Errorf("groups: %w", err)
	}
	column = column.Take(rows).Compact()
	if _, distinct := column.Ranks(); distinct > mostLevels && column.Kind() == frame.Number {
		column = thirds(column)
	} else if distinct > mostLevels {
		column = commonest(column)
	}
	codes, levels := column.Factor()
	groups := each(append(slices.Clone(levels), "(missing)"), func(level string) group { return group{column: column.Name(), level: level} })
	for i, code := range codes {
		g := &groups[(int(code)+len(groups))%len(groups)]
		g.rows = append(g.rows, rows[i])
	}
	return slices.DeleteFunc(groups, func(g group) bool { return len(g.rows) == 0 }), nil
}

func thirds(c *frame.Column) *frame.Column {
	sorted := c.Sorted()
	low, high := sorted[len(sorted)/3], sorted[2*len(sorted)/3]
	low, high = rounded(low, high-low), rounded(high, high-low)
	codes := each(c.Floats(), func(v float64) int32 { return int32(count(v > low) + count(v > high) - count(math.IsNaN(v))) })
	from, to := frame.FormatNumber(low), frame.FormatNumber(high)
	return frame.Coded(c.Name(), codes, []string{"up to " + from, "over " + from + ", up to " + to, "over " + to})
}

func commonest(c *frame.Column) *frame.Column {
	codes, levels := c.Factor()
	counts, order := c.Counts(), upTo(len(levels))
	slices.SortStableFunc(order, func(a, b int) int { return counts[b] - counts[a] })
	kept := slices.Sorted(slices.Values(order[:mostLevels-1]))
	return frame.Categories(c.Name(), each(codes, func(code int32) string {
		if code < 0 {
			return ""
		} else if has(kept, int(code)) {
			return levels[code]
		}
		return "(others)"
	}))
}

// Groups suggests columns to split answers by: the protected ones, or else the
// first three that have a few categories or are a yes-or-no.
func (m *RiskModel) Groups() []string {
	if len(m.study.Protected) > 0 {
		return m.study.Protected
	}
	names := slices.DeleteFunc(slices.Clone(m.subject.inputs), func(name string) bool {
		c := columnOf(m.subject.rows, name)
		_, levels := c.Ranks()
		return levels > mostLevels || levels > 2 && c.Kind() == frame.Number
	})
	return names[:min(3, len(names))]
}

// people is the fewest people that a result for the group tells of: if only two of
// its rows change, its effect is theirs.
func (g group) people(moved []int) (changed, people int) {
	for _, row := range g.rows {
		changed += count(has(moved, row))
	}
	return changed, cmp.Or(changed, len(g.rows))
}

// By gives each answer within each level of some columns. A causal answer is split
// only by the columns that it adjusts for, since within other groups its two
// models need not hold.
func (answers Answers) By(columns ...string) (*frame.Frame, error) {
	rows := frame.Rows("scenario", "kind", "variable", "level", "effect", "lower", "upper", "before", "n", "changed", "change in number")
	var behind []float64
	var notes []string
	for _, a := range answers {
		for _, name := range columns {
			groups, err := groupsOf(a.subject.rows, name, upTo(a.Rows))
			if err != nil {
				return nil, err
			} else if a.Refusal != "" {
				continue
			} else if !a.splitsBy(groups[0].column) {
				notes = append(notes, "Causal answers are split only by the columns that they adjust for.")
				continue
			}
			for _, g := range groups {
				e, err := a.comparison.over(g.rows)
				if err != nil {
					return nil, err
				}
				changed, people := g.people(a.moved)
				number := math.NaN()
				if a.subject.students {
					number = whole(e.Effect * float64(len(g.rows)))
				}
				rows.Add(a.Scenario, string(a.Kind), g.column, g.level, e.Effect, e.Lower, e.Upper, e.Before, len(g.rows), changed, number)
				behind = append(behind, float64(people))
			}
		}
	}
	return rows.Table("Change within groups").Behind(behind).Noted(notes...), nil
}

func (a Answer) splitsBy(column string) bool {
	c, causal := a.comparison.(*influence)
	return !causal || slices.Contains(c.adjusted, column)
}
