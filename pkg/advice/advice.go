// Package advice turns a school's records into advice for pupils, teachers,
// families and managers. Declared [Rules] map findings to advice, so an item
// exists only while its finding does, and carries that finding's size,
// uncertainty and figure. A finding says what goes with failing, never what
// causes it.
package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/school"
	"edmlab/pkg/stats"
)

// Adviser holds the settings.
type Adviser struct {
	Rules            Rules   // nil means [DefaultRules]
	FalseDiscoveries float64 // the rate to hold findings to; 0 means 0.05
	SmallestGap      float64 // in fail rate, below which a gap is passed over; 0 means 0.03
}

// The titles of the figures that items cite.
const (
	gapsFigure  = "Gaps in fail rate"
	marksFigure = "Each mark against the same pupils' other marks"
	pairsFigure = "Correlations between marks"
)

// Item is one piece of advice with its evidence.
type Item struct {
	For              Audience
	Advice, Evidence string
	Figure           string // the title of the one in [Report.Parts] that shows it
	Gap              *Gap   // nil unless the finding is about who fails
	People           int    // in the smallest group that Evidence describes
}

// Report is the findings and the advice that follows from them.
type Report struct {
	Items []Item
	Gaps  []Gap // the clearest of each column, whether or not it is a finding

	settings       Adviser
	tests, pupils  int
	rule, repeated string
	subjects       chart.Intervals
	pairs          *stats.Correlations
}

// Advise finds what goes with failing, and how the marks relate, and applies
// the rules.
func (a Adviser) Advise(records *school.Records) (*Report, error) {
	if a.Rules == nil {
		a.Rules = DefaultRules()
	}
	a.FalseDiscoveries, a.SmallestGap = cmp.Or(a.FalseDiscoveries, 0.05), cmp.Or(a.SmallestGap, 0.03)
	if !(min(a.FalseDiscoveries, a.SmallestGap) > 0 && max(a.FalseDiscoveries, a.SmallestGap) < 1) {
		return nil, fmt.Errorf("FalseDiscoveries (%v) and SmallestGap (%v) must lie between 0 and 1", a.FalseDiscoveries, a.SmallestGap)
	}
	if err := a.Rules.check(); err != nil {
		return nil, err
	}
	c, err := newCohort(records)
	if err != nil {
		return nil, err
	}
	r := &Report{settings: a, pupils: len(c.rows), rule: records.Rule, repeated: records.Repeats}
	if r.Gaps, r.tests, err = c.gaps(); err != nil {
		return nil, err
	}
	for _, g := range r.Gaps {
		if !r.stands(g) {
			continue
		}
		rules := a.Rules.matching(g.Topic, g.Side)
		if !slices.ContainsFunc(rules, func(rule Rule) bool { return rule.For == Managers }) {
			rules = append(rules, a.Rules.matching(AnyGap, g.Side)...)
		}
		r.add(rules, Item{Evidence: g.evidence(), Figure: gapsFigure, Gap: &g, People: min(g.N, g.Others)})
	}
	if len(records.Subjects) < 2 {
		return r, nil
	}
	marks, err := records.Pupils.Select(records.Subjects...)
	if err != nil {
		return nil, err
	}
	marks = marks.Take(c.rows)
	r.findWeakSubject(marks, records.Language())
	return r, r.findMarksTogether(marks)
}

func (r *Report) stands(g Gap) bool {
	return g.Q < r.settings.FalseDiscoveries && g.Size >= r.settings.SmallestGap && g.Lower > 0
}

func (r *Report) add(rules Rules, item Item) {
	for _, rule := range rules {
		item.For, item.Advice = rule.For, rule.Advice
		r.Items = append(r.Items, item)
	}
}

func (r *Report) findMarksTogether(marks *frame.Frame) (err error) {
	if r.pairs, err = stats.Correlate(marks, stats.Pearson); err != nil {
		return err
	}
	positive, _ := r.pairs.Clear(r.settings.FalseDiscoveries)
	if middle, ok := r.pairs.Middle(); ok && 2*positive > len(r.pairs.Pairs) && middle.R >= 0.3 && middle.N >= smallestSide {
		r.add(r.settings.Rules.matching(MarksTogether, Either), Item{Figure: pairsFigure, People: middle.N, Evidence: fmt.Sprintf(
			"A low mark goes with other low marks: %d of %d pairs correlate. The middle pair has r = %.2f (95%% interval %.2f to %.2f).",
			positive, len(r.pairs.Pairs), middle.R, middle.Lower, middle.Upper)})
	}
	return nil
}

// findWeakSubject takes each mark less the mean of the same pupil's others. The
// lowest is a finding if a t-test, times the number of marks, says so and it
// lies a fifth of its standard deviation below.
func (r *Report) findWeakSubject(marks *frame.Frame, language []string) {
	sums, counts := make([]float64, marks.Len()), make([]float64, marks.Len())
	for _, c := range marks.Columns() {
		for i, v := range c.Floats() {
			if !math.IsNaN(v) {
				sums[i], counts[i] = sums[i]+v, counts[i]+1
			}
		}
	}
	m, weakest, stands := &r.subjects, -1, false
	for _, c := range marks.Columns() {
		var leads []float64
		for i, v := range c.Floats() {
			if !math.IsNaN(v) && counts[i] > 1 {
				leads = append(leads, v-(sums[i]-v)/(counts[i]-1))
			}
		}
		if len(leads) < smallestSide {
			continue
		}
		mean, sd := stat.MeanStdDev(leads, nil)
		se, t := sd/math.Sqrt(float64(len(leads))), distuv.StudentsT{Sigma: 1, Nu: float64(len(leads) - 1)}
		if weakest < 0 || mean < m.Values[weakest] {
			weakest = len(m.Values)
			stands = mean < -0.2*sd-1e-9 && 2*t.CDF(mean/se)*float64(len(marks.Columns())) < r.settings.FalseDiscoveries
		}
		m.Labels, m.Values, m.Counts = append(m.Labels, c.Name()), append(m.Values, mean), append(m.Counts, len(leads))
		m.Lower, m.Upper = append(m.Lower, mean-t.Quantile(0.975)*se), append(m.Upper, mean+t.Quantile(0.975)*se)
	}
	if !stands {
		return
	}
	rules := r.settings.Rules.matching(WeakSubject, Either)
	if slices.Contains(language, m.Labels[weakest]) {
		rules = append(rules, r.settings.Rules.matching(WeakLanguage, Either)...)
	}
	r.add(rules, Item{Figure: marksFigure, People: m.Counts[weakest], Evidence: fmt.Sprintf(
		"The lowest marks are in %s: %.2f below the same pupils' other marks (95%% interval %.2f to %.2f). It may be harder, or marked more strictly.",
		m.Labels[weakest], -m.Values[weakest], -m.Upper[weakest], -m.Lower[weakest])})
}

// Findings returns the gaps that stand out from chance and are large enough.
func (r *Report) Findings() []Gap {
	return slices.DeleteFunc(slices.Clone(r.Gaps), func(g Gap) bool { return !r.stands(g) })
}

func (r *Report) caution() string {
	return fmt.Sprintf("Of %d comparisons, a finding is a gap of at least %.3g points that is unlikely to be chance (false discoveries are held to %.3g%%). "+
		"What goes with failing need not cause it, and says nothing about any one pupil.", r.tests, 100*r.settings.SmallestGap, 100*r.settings.FalseDiscoveries)
}

// Table lists the advice by audience.
func (r *Report) Table() *frame.Frame {
	rows := frame.Rows("for", "about", "advice", "evidence", "figure")
	var people []float64
	for _, audience := range Audiences() {
		for _, item := range r.For(audience) {
			rows.Add(string(item.For), map[bool]string{true: "outcome", false: "marks"}[item.Gap != nil], item.Advice, item.Evidence, item.Figure)
			people = append(people, float64(item.People))
		}
	}
	return rows.Table("Advice").Behind(people).Noted(r.rule, r.caution(), r.repeated)
}

// For returns one audience's items, those about who fails first.
func (r *Report) For(audience Audience) []Item {
	return slices.DeleteFunc(slices.Clone(r.Items), func(item Item) bool { return item.For != audience })
}

// GapsTable lists the clearest gap on each column, finding or not.
func (r *Report) GapsTable() *frame.Frame {
	rows := frame.Rows("group", "n", "fail rate", "of the rest", "gap", "lower", "upper", "p", "q", "finding")
	var people []float64
	for _, g := range r.Gaps {
		rows.Add(g.Group, g.N, g.Rate, g.OtherRate, g.Size, g.Lower, g.Upper, g.P, g.Q, map[bool]string{true: "yes", false: "no"}[r.stands(g)])
		people = append(people, float64(min(g.N, g.Others)))
	}
	return rows.Table(gapsFigure).Behind(people).Noted(r.caution(), r.repeated)
}

// GapsPlot draws every finding, and the next clearest gaps up to fifteen in all.
func (r *Report) GapsPlot() *chart.Figure {
	m := chart.Bars{Horizontal: true, Series: []chart.Series{{}}}
	s := &m.Series[0]
	for i, g := range r.Gaps {
		if i >= 15 && !r.stands(g) {
			continue
		}
		m.Labels, s.Counts = append(m.Labels, g.Group), append(s.Counts, min(g.N, g.Others))
		s.Values, s.Lower, s.Upper = append(s.Values, 100*g.Size), append(s.Lower, 100*g.Lower), append(s.Upper, 100*g.Upper)
		s.Colours = append(s.Colours, map[bool]chart.Colour{true: chart.Sky, false: chart.Grey.Tint(0.4)}[r.stands(g)])
	}
	return chart.New(gapsFigure, "Points above the other pupils, with 95% interval", "", m).
		Noted("Blue gaps are findings; grey ones are small, or could be chance given the number of comparisons.")
}

// Parts shows the figures that items can cite.
func (r *Report) Parts() []any {
	figures := []any{r.GapsPlot()}
	if r.pairs != nil {
		figures = append(figures, chart.New(marksFigure, "Difference in marks, with 95% interval", "", r.subjects, chart.VLine{}), r.pairs.Plot().Titled(pairsFigure))
	}
	return figures
}
