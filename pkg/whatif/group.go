package whatif

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// mostLevels of a column are shown apart.
const mostLevels = 12

type group struct {
	column, level string
	rows          []int
}

// groupsOf divides rows by a column, and a number with many values into thirds.
func groupsOf(about subject, name string, rows []int) ([]group, error) {
	column, err := about.rows.Col(name)
	if err != nil {
		return nil, fmt.Errorf("groups: %w", err)
	}
	column = column.Take(rows).Compact()
	if _, distinct := column.Ranks(); distinct > mostLevels/2 && column.Kind() == frame.Number {
		column = thirds(column)
	}
	codes, levels := column.Factor()
	groups := slice.Map(append(slices.Clone(levels), "(missing)"), func(level string) group { return group{column: column.Name(), level: level} })
	for i, code := range codes {
		g := &groups[(int(code)+len(groups))%len(groups)]
		g.rows = append(g.rows, rows[i])
	}
	// Below about thirty students an interval says little, but a small file has no larger groups.
	fewest := max(fewestAlike, min(30, len(rows)/20)) * count(about.students)
	return pooled(slices.DeleteFunc(groups, func(g group) bool { return len(g.rows) == 0 }), fewest), nil
}

// pooled gathers the groups smaller than fewest, and those past the largest
// mostLevels, into one. It adds more until that one is not small itself, since a
// single hidden group could be worked out from the total.
func pooled(groups []group, fewest int) []group {
	order := slice.UpTo(len(groups))
	slices.SortStableFunc(order, func(a, b int) int { return len(groups[a].rows) - len(groups[b].rows) })
	others := group{column: groups[0].column, level: "(others)"}
	for i, g := range order {
		if len(groups[g].rows) >= fewest && (i == 0 || len(others.rows) >= fewest) && len(groups)-i+min(i, 1) <= mostLevels {
			break
		}
		others.rows, groups[g].rows = append(others.rows, groups[g].rows...), nil
	}
	return slices.DeleteFunc(append(groups, others), func(g group) bool { return len(g.rows) == 0 })
}

func thirds(c *frame.Column) *frame.Column {
	sorted := c.Sorted()
	low, high := sorted[len(sorted)/3], sorted[2*len(sorted)/3]
	low, high = rounded(low, high-low), rounded(high, high-low)
	codes := slice.Map(c.Floats(), func(v float64) int32 { return int32(count(v > low) + count(v > high) - count(math.IsNaN(v))) })
	from, to := frame.FormatNumber(low), frame.FormatNumber(high)
	return frame.Coded(c.Name(), codes, []string{"up to " + from, "over " + from + ", up to " + to, "over " + to})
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

// split visits each answer within each level of the columns, and notes any that it cannot.
func (answers Answers) split(columns []string, visit func(g group, e effectRow, changed int)) (note string, err error) {
	for _, a := range answers {
		for _, name := range columns {
			groups, err := groupsOf(a.subject, name, slice.UpTo(a.Rows))
			if err != nil {
				return "", err
			} else if a.Refusal != "" || len(groups) < 2 {
				continue
			} else if !a.splitsBy(groups[0].column) {
				note = "Causal answers are split only by the columns that they adjust for."
				continue
			}
			for _, g := range groups {
				e, err := a.comparison.over(g.rows)
				if err != nil {
					return "", err
				}
				changed, people := g.people(a.moved)
				visit(g, effectRow{a, g.String(), e, people}, changed)
			}
		}
	}
	return note, nil
}

func (g group) String() string { return g.column + ": " + g.level }

// By gives each answer within each level of some columns. A causal answer is split
// only by the columns that it adjusts for, since within other groups its two
// models need not hold.
func (answers Answers) By(columns ...string) (*frame.Frame, error) {
	rows := frame.Rows("scenario", "kind", "variable", "level", "effect", "lower", "upper", "before", "n", "changed", "change in number", "model")
	var behind []float64
	note, err := answers.split(columns, func(g group, e effectRow, changed int) {
		a, number := e.answer, math.NaN()
		if a.subject.students {
			number = whole(e.Effect * float64(len(g.rows)))
		}
		rows.Add(a.Scenario, string(a.Kind), g.column, g.level, e.Effect, e.Lower, e.Upper, e.Before, len(g.rows), changed, number, a.Model)
		behind = append(behind, float64(e.people))
	})
	return rows.Table("Change within groups").Behind(behind).Noted(note), err
}

// GroupPlot draws [Answers.By], with a panel for each of the first six scenarios.
func (answers Answers) GroupPlot(columns ...string) *chart.Figure {
	var scenarios []string
	effects := map[string][]effectRow{}
	note, err := answers.split(columns, func(_ group, e effectRow, _ int) {
		scenarios, effects[e.answer.Scenario] = append(scenarios, e.answer.Scenario), append(effects[e.answer.Scenario], e)
	})
	if err != nil {
		return chart.Failed(err)
	}
	scenarios = distinct(scenarios)
	grid := chart.Grid("Change within groups", 1, slice.Map(scenarios[:min(6, len(scenarios))], func(scenario string) *chart.Figure {
		return answers.forest(scenario, effects[scenario])
	})...)
	grid.SameX = true
	return grid.Noted(note)
}

func (a Answer) splitsBy(column string) bool {
	c, causal := a.comparison.(*influence)
	return !causal || slices.Contains(c.adjusted, column)
}
