package fairness

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

// table has a row for each group: its name and size, and then what cells gives.
func (r *Report) table(title string, names []string, cells func(Group) []any) *frame.Frame {
	rows := frame.Rows(append([]string{"variable", "level", "n"}, names...)...)
	people := make([]float64, len(r.Groups))
	for i, g := range r.Groups {
		rows.Add(append([]any{g.Variable, g.Level, g.N}, cells(g)...)...)
		people[i] = float64(g.People)
	}
	table := rows.Table(title).Behind(people)
	if r.Measured() < len(r.Groups) {
		return table.Noted(fmt.Sprintf("A group is measured only if it has %d people of each outcome.", fewest))
	}
	return table
}

// Table says how well the risks rank each group: variable, level, n, auc and abroca.
func (r *Report) Table() *frame.Frame {
	return r.table("Are all groups ranked as well?", []string{"auc", "auc lower", "auc upper", "abroca", "abroca lower", "abroca upper"}, func(g Group) []any {
		return []any{g.AUC.Value, g.AUC.Lower, g.AUC.Upper, g.ABROCA.Value, g.ABROCA.Lower, g.ABROCA.Upper}
	}).Noted("abroca is the area between a group's ROC curve and that of the largest group. An interval that starts at 0 may be chance.")
}

// leavesFew reports whether a variable's measured groups hold all but a few
// people, whose outcomes the groups' exact shares would give away by subtraction.
func (r *Report) leavesFew(variable string) bool {
	rest := 0
	for _, g := range r.Groups {
		if g.Variable == variable && !g.Measured() {
			rest += g.People
		}
	}
	return rest > 0 && rest < fewest
}

// Calibration sets each group's mean risk beside what happened.
func (r *Report) Calibration() *frame.Frame {
	withheld := ""
	if slices.ContainsFunc(r.Groups, func(g Group) bool { return r.leavesFew(g.Variable) }) {
		withheld = "Where a variable leaves only a few people unmeasured, its shares are withheld and its gaps rounded, to protect them."
	}
	return r.table("Does a risk mean the same in every group?", []string{"predicted", "observed", "gap", "gap lower", "gap upper"}, func(g Group) []any {
		if round := func(v float64) float64 { return math.Round(100*v) / 100 }; r.leavesFew(g.Variable) {
			return []any{nil, nil, round(g.Gap.Value), round(g.Gap.Lower), round(g.Gap.Upper)}
		}
		return []any{g.Predicted, g.Observed, g.Gap.Value, g.Gap.Lower, g.Gap.Upper}
	}).Noted("A gap above 0 means that the group's risks are too low.", withheld)
}

// Errors gives each group's missed cases and false alarms.
func (r *Report) Errors() *frame.Frame {
	return r.table("Who is missed, and who is flagged in vain?", []string{"missed", "missed lower", "missed upper", "false alarms", "alarms lower", "alarms upper"}, func(g Group) []any {
		return []any{g.Missed.Value, g.Missed.Lower, g.Missed.Upper, g.FalseAlarms.Value, g.FalseAlarms.Lower, g.FalseAlarms.Upper}
	}).Noted(r.alarmNote(), "missed is a share of those with the outcome, and false alarms of those without it.")
}

func (r *Report) alarmNote() string {
	return fmt.Sprintf("An alarm is a risk among the highest %.3g%%.", 100*r.share)
}

// Plot draws four measures for each of the largest measured groups.
func (r *Report) Plot() *chart.Figure {
	const mostShown = 24
	groups := r.measured()
	note := r.alarmNote()
	if len(groups) > mostShown {
		bySize := slices.SortedFunc(slices.Values(groups), func(a, b Group) int { return b.N - a.N })
		groups = slices.DeleteFunc(groups, func(g Group) bool { return g.N < bySize[mostShown-1].N })
		note += " Only the largest groups are drawn."
	}
	panel := func(title string, percent bool, of func(Group) stats.Estimate) *chart.Figure {
		var marks chart.Intervals
		for _, g := range groups {
			e := of(g)
			marks.Labels, marks.Counts = append(marks.Labels, g.Variable+": "+g.Level), append(marks.Counts, g.People)
			marks.Values, marks.Lower, marks.Upper = append(marks.Values, e.Value), append(marks.Lower, e.Lower), append(marks.Upper, e.Upper)
		}
		f := chart.New(title, "", "", marks)
		f.X.Percent = percent
		return f
	}
	return chart.Grid("Fairness by group, with 95% intervals", 2,
		panel("AUC", false, func(g Group) stats.Estimate { return g.AUC }),
		panel("Observed less predicted", true, func(g Group) stats.Estimate { return g.Gap }).With(chart.VLine{}),
		panel("Missed", true, func(g Group) stats.Estimate { return g.Missed }),
		panel("False alarms", true, func(g Group) stats.Estimate { return g.FalseAlarms })).Noted(note)
}

// Measured counts the groups that were large enough to measure.
func (r *Report) Measured() int { return len(r.measured()) }

func (r *Report) measured() []Group {
	return slices.DeleteFunc(slices.Clone(r.Groups), func(g Group) bool { return !g.Measured() })
}

// Concerns words the clear differences, a sentence for each group that has one:
// a gap in calibration of two points whose interval excludes 0, or an AUC or a
// rate of error whose interval lies wholly on the worse side of another group's.
// Among many groups, a few arise by chance.
func (r *Report) Concerns() (sentences []string) {
	const leastGap = 0.02
	for _, g := range r.Groups {
		var clauses []string
		if other, ok := r.betterThan(g, func(o Group) bool { return o.AUC.Lower > g.AUC.Upper }); ok {
			clauses = append(clauses, fmt.Sprintf("AUC is %.2f, against %.2f for %q", g.AUC.Value, other.AUC.Value, other.Level))
		}
		if g.Gap.Lower*g.Gap.Upper > 0 && math.Abs(g.Gap.Value) >= leastGap {
			clauses = append(clauses, fmt.Sprintf("the share with the outcome is %+.0f points from the mean risk", 100*g.Gap.Value))
		}
		if other, ok := r.betterThan(g, func(o Group) bool { return o.Missed.Upper < g.Missed.Lower }); ok {
			clauses = append(clauses, fmt.Sprintf("%.0f%% of cases are missed, against %.0f%% for %q", 100*g.Missed.Value, 100*other.Missed.Value, other.Level))
		}
		if other, ok := r.betterThan(g, func(o Group) bool { return o.FalseAlarms.Upper < g.FalseAlarms.Lower }); ok {
			clauses = append(clauses, fmt.Sprintf("false alarms are %.1f%%, against %.1f%% for %q", 100*g.FalseAlarms.Value, 100*other.FalseAlarms.Value, other.Level))
		}
		if clauses != nil {
			sentences = append(sentences, fmt.Sprintf("Where %s is %q, %s.", g.Variable, g.Level, strings.Join(clauses, "; ")))
		}
	}
	return sentences
}

// betterThan returns the largest group of g's variable that passes a test. The
// intervals of small groups are too rough for them to set the standard.
func (r *Report) betterThan(g Group, better func(Group) bool) (largest Group, ok bool) {
	const fewestToCompare = 100
	for _, other := range r.Groups {
		if other.Variable == g.Variable && other.N > largest.N && (other.Reference || other.People >= fewestToCompare) && better(other) {
			largest, ok = other, true
		}
	}
	return largest, ok
}
