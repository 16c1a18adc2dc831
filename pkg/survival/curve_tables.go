package survival

import (
	"cmp"
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

// The words for what a curve cannot tell.
const (
	notReached  = "not reached"
	notFollowed = "not followed"
)

// Comparison is the curves by each of several columns. Its tables stack theirs.
type Comparison []*Curves

// Compare is [KaplanMeier] by each of the groups in turn, or for everyone if
// there are none.
func Compare(d *frame.Frame, c Columns, groups ...string) (Comparison, error) {
	if len(groups) == 0 {
		groups = []string{""}
	}
	comparison := make(Comparison, len(groups))
	for i, group := range groups {
		curves, err := KaplanMeier(d, c.By(group))
		if err != nil {
			return nil, err
		}
		comparison[i] = curves
	}
	return comparison, nil
}

// table has a row for each curve: who is in it, and then the named values.
func (c Comparison) table(title, blank string, names []string, values func(Curve) []any) *frame.Frame {
	who := []string{"variable", "level", "n", "events"}
	rows := frame.Rows(append(who, names...)...)
	var notes []string
	for _, curves := range c {
		notes = append(notes, curves.note)
		for _, curve := range curves.Groups {
			rows.Add(append([]any{cmp.Or(curves.Variable, everyone), curve.Level, curve.N, curve.Events}, values(curve)...)...)
		}
	}
	columns := rows.Columns()
	for j := len(who); j < len(columns); j++ {
		columns[j] = columns[j].BlankAs(blank)
	}
	return frame.Table(title, columns...).Counting("n").Noted(notes...)
}

func cellsOf(e stats.Estimate) []any { return []any{e.Value, e.Lower, e.Upper} }

// Medians returns each group's median time with its interval.
func (c Comparison) Medians() *frame.Frame {
	return c.table("Median time to dropout", notReached, []string{"median", "lower", "upper"}, func(curve Curve) []any {
		return cellsOf(curve.Quantile(0.5))
	}).Noted("Kaplan-Meier, with 95% limits from Greenwood's variance on the log scale. Where a curve rests exactly on one half, the median is the middle of that stretch.")
}

// Quantiles returns the times by which a tenth, a quarter, half and three
// quarters of each group had left.
func (c Comparison) Quantiles() *frame.Frame {
	return c.table("Time by which a share had left", notReached, []string{"10%", "25%", "50%", "75%"}, func(curve Curve) []any {
		return []any{curve.Quantile(0.1).Value, curve.Quantile(0.25).Value, curve.Quantile(0.5).Value, curve.Quantile(0.75).Value}
	})
}

// At returns the share of each group still there after time t, and the mean
// time stayed until then, with their intervals.
func (c Comparison) At(t float64) *frame.Frame {
	names := []string{"survival", "lower", "upper", "restricted mean", "mean lower", "mean upper"}
	return c.table(fmt.Sprintf("Survival at time %g", t), notFollowed, names, func(curve Curve) []any {
		mean, se := curve.RestrictedMean(t)
		at := curve.At(t)
		if at.Value == 0 {
			at = stats.Estimate{}
		}
		return append(cellsOf(at), mean, mean-stats.Z95*se, mean+stats.Z95*se)
	}).Noted("The restricted mean is the area under the curve up to that time. Intervals are 95%.")
}

// Medians is [Comparison.Medians] for these curves.
func (c *Curves) Medians() *frame.Frame { return Comparison{c}.Medians() }

// Quantiles is [Comparison.Quantiles] for these curves.
func (c *Curves) Quantiles() *frame.Frame { return Comparison{c}.Quantiles() }

// At is [Comparison.At] for these curves.
func (c *Curves) At(t float64) *frame.Frame { return Comparison{c}.At(t) }

// Table returns the life table: a row for each group and time.
func (c *Curves) Table() *frame.Frame {
	rows := frame.Rows("level", "time", "at risk", "events", "censored", "hazard", "survival", "se", "lower", "upper")
	for _, curve := range c.Groups {
		for _, p := range curve.Points {
			e := p.Estimate()
			rows.Add(curve.Level, p.Time, p.AtRisk, p.Events, p.Censored, float64(p.Events)/float64(p.AtRisk), p.Survival, p.SE, e.Lower, e.Upper)
		}
	}
	return rows.Table("Kaplan-Meier life table").Counting("at risk").Noted(c.note)
}

// Parts shows the curves as their plot and medians.
func (c *Curves) Parts() []any { return []any{c.Plot(), c.Medians()} }
