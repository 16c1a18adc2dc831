// Package fairness asks whether a model's risks serve every group alike: whether
// they rank as well, mean the same, and miss or wrongly flag as often.
//
// Give it held-out risks. Every interval is 95%. A difference is a reason to look
// closer, not proof of unfair treatment: where groups differ in how often the
// event happens, no imperfect model can be both calibrated and equal in its errors.
package fairness

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/repeats"
	"edmlab/pkg/stats"
)

const (
	// fewest is how many people with the event, and without, a group needs to be
	// measured. Below it a rate would say little, except about those people.
	fewest     = frame.SmallestGroup
	mostLevels = 500
	noValue    = "(no value)"
)

// Audit holds the settings of an audit.
type Audit struct {
	// Share is the part of all rows, those with the highest risks, that raise an
	// alarm. Rows that tie with the last are included.
	Share float64
	// Persons says whose each row is; nil means that no two rows are one person's.
	// Repeats widen the intervals.
	Persons []int32
	Seed    uint64
}

var unmeasured = stats.Estimate{Value: math.NaN(), Lower: math.NaN(), Upper: math.NaN()}

// Group is the rows with one value of a protected column.
type Group struct {
	Variable, Level string
	N, People       int
	Reference       bool // the variable's largest measured group

	AUC         stats.Estimate // with DeLong's interval
	Predicted   float64        // the mean risk
	Observed    float64        // the share with the event
	Gap         stats.Estimate // Observed less Predicted
	Missed      stats.Estimate // of those with the event, the share with no alarm; Wilson's interval
	FalseAlarms stats.Estimate // of those without it, the share with an alarm
	// ABROCA is the area between the group's ROC curve and the reference's.
	ABROCA stats.Estimate

	rows      []int
	inflation float64
}

// Measured reports whether the group had enough people of both outcomes.
func (g Group) Measured() bool { return !math.IsNaN(g.AUC.Value) }

// Report is the result of an [Audit].
type Report struct {
	Groups    []Group
	Threshold float64 // the least risk that raises an alarm

	share float64
}

// Run audits risks by each column. A number with more than ten values is cut
// into quarters, and rows with no value form a group of their own. Groups too
// small to measure are joined, if that makes one large enough.
func (a Audit) Run(risks *eval.Risks, by ...*frame.Column) (*Report, error) {
	n := len(risks.Scores)
	if !(a.Share > 0 && a.Share <= 1) {
		return nil, fmt.Errorf("the share of rows that raise an alarm is %g, and must be above 0 and at most 1", a.Share)
	}
	if a.Persons == nil {
		for row := range n {
			a.Persons = append(a.Persons, int32(row))
		}
	}
	if n == 0 || len(a.Persons) != n || slices.ContainsFunc(by, func(c *frame.Column) bool { return c.Len() != n }) {
		return nil, errors.New("an audit needs one or more risks, and a person and a group for each")
	}
	sorted := slices.Sorted(slices.Values(risks.Scores))
	report := &Report{Threshold: sorted[n-max(1, int(math.Round(a.Share*float64(n))))], share: a.Share}
	for _, c := range by {
		groups, err := divide(c)
		if err != nil {
			return nil, err
		}
		parallel.For(len(groups), func(i int) { groups[i].measure(risks, a.Persons, report.Threshold) })
		groups = a.pool(groups, risks, report.Threshold)
		a.compare(groups, risks)
		report.Groups = append(report.Groups, groups...)
	}
	return report, nil
}

func divide(c *frame.Column) ([]Group, error) {
	const mostUncut = 10
	if _, distinct := c.Ranks(); c.Floats() != nil && distinct > mostUncut {
		c = quarters(c)
	}
	codes, levels := c.Factor()
	groups := make([]Group, len(levels)+1)
	for code, level := range append(slices.Clip(levels), noValue) {
		groups[code] = Group{Variable: c.Name(), Level: level}
	}
	for row, code := range codes {
		if code < 0 {
			code = int32(len(levels))
		}
		groups[code].rows = append(groups[code].rows, row)
	}
	if groups = slices.DeleteFunc(groups, func(g Group) bool { return g.rows == nil }); len(groups) > mostLevels {
		return nil, fmt.Errorf("protected column %q has %d different values and the limit is %d: merge them into groups", c.Name(), len(groups), mostLevels)
	}
	return groups, nil
}

// quarters cuts numbers or dates into up to four bands of about equal size.
func quarters(c *frame.Column) *frame.Column {
	sorted := c.Sorted()
	cuts := slices.Compact([]float64{sorted[(len(sorted)-1)/4], sorted[(len(sorted)-1)/2], sorted[(len(sorted)-1)*3/4]})
	name := func(cut float64) string { return c.Label(slices.Index(c.Floats(), cut)) }
	levels := []string{"up to " + name(cuts[0])}
	for i := range cuts {
		if levels = append(levels, "over "+name(cuts[i])); i+1 < len(cuts) {
			levels[i+1] += ", up to " + name(cuts[i+1])
		}
	}
	codes := make([]int32, c.Len())
	for row, v := range c.Floats() {
		band, _ := slices.BinarySearch(cuts, v)
		if codes[row] = int32(band); math.IsNaN(v) {
			codes[row] = -1
		}
	}
	return frame.Coded(c.Name(), codes, levels)
}

func (g *Group) measure(all *eval.Risks, persons []int32, threshold float64) {
	var with, without []int32
	var missed, falseAlarms int
	var sum, variance float64
	for _, row := range g.rows {
		risk := all.Scores[row]
		sum, variance = sum+risk, variance+risk*(1-risk)
		if !all.Events[row] {
			if without = append(without, persons[row]); risk >= threshold {
				falseAlarms++
			}
		} else if with = append(with, persons[row]); risk < threshold {
			missed++
		}
	}
	n := float64(len(g.rows))
	g.N = len(g.rows)
	g.People, g.inflation = repeats.Count(slices.Concat(with, without))
	g.Predicted, g.Observed = sum/n, math.NaN()
	g.AUC, g.Gap, g.Missed, g.FalseAlarms, g.ABROCA = unmeasured, unmeasured, unmeasured, unmeasured, unmeasured
	peopleWith, inflationWith := repeats.Count(with)
	peopleWithout, inflationWithout := repeats.Count(without)
	if min(peopleWith, peopleWithout) < fewest {
		return
	}
	g.AUC.Value, g.AUC.Lower, g.AUC.Upper = repeats.AUC(all.Take(g.rows), g.inflation)
	g.Observed = float64(len(with)) / n
	// The variance is that of the outcomes if the risks are right.
	gap, reach := g.Observed-g.Predicted, stats.Z95*math.Sqrt(variance*g.inflation)/n
	g.Gap = stats.Estimate{Value: gap, Lower: gap - reach, Upper: gap + reach}
	g.Missed, g.FalseAlarms = wilson(missed, len(with), inflationWith), wilson(falseAlarms, len(without), inflationWithout)
}

// pool joins the groups that are too small to measure, if together they are not:
// many small minorities would otherwise go unaudited.
func (a Audit) pool(groups []Group, risks *eval.Risks, threshold float64) []Group {
	small := slices.DeleteFunc(slices.Clone(groups), Group.Measured)
	pooled := Group{Variable: groups[0].Variable, Level: fmt.Sprintf("(%d smaller groups)", len(small))}
	for _, g := range small {
		pooled.rows = append(pooled.rows, g.rows...)
	}
	if pooled.measure(risks, a.Persons, threshold); !pooled.Measured() {
		return groups
	}
	return append(slices.DeleteFunc(groups, func(g Group) bool { return !g.Measured() }), pooled)
}

func wilson(hits, rows int, inflation float64) stats.Estimate {
	share := float64(hits) / float64(rows)
	lower, upper := stats.Wilson(share, float64(rows)/inflation)
	return stats.Estimate{Value: share, Lower: lower, Upper: upper}
}

// compare sets each measured group beside the largest.
func (a Audit) compare(groups []Group, risks *eval.Risks) {
	var measured []*Group
	for i := range groups {
		if groups[i].Measured() {
			measured = append(measured, &groups[i])
		}
	}
	if len(measured) == 0 {
		return
	}
	slices.SortStableFunc(measured, func(a, b *Group) int { return cmp.Compare(b.N, a.N) })
	measured[0].Reference = true
	reference := resample(risks.Take(measured[0].rows), measured[0].inflation, a.Seed, 0)
	parallel.For(len(measured)-1, func(i int) {
		g := measured[i+1]
		g.ABROCA = abroca(resample(risks.Take(g.rows), g.inflation, a.Seed, uint64(i+1)), reference)
	})
}
