package whatif

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// Answers come scenario by scenario, and within each in the order of the models.
type Answers []Answer

// String states the answer in a sentence.
func (a Answer) String() string {
	opening := fmt.Sprintf("%s (%s): ", a.Scenario, a.Kind)
	switch {
	case a.Refusal != "":
		return opening + "no number, because " + a.Refusal + "."
	case a.Changed == 0:
		return opening + "no row would change."
	}
	return opening + a.result() + "."
}

func (a Answer) result() string {
	about, n := a.subject, float64(a.Rows)
	text := fmt.Sprintf("%s moves by %+.3g", about.measure, a.Effect)
	interval := fmt.Sprintf("%+.3g to %+.3g", a.Lower, a.Upper)
	if about.students {
		text = fmt.Sprintf("%s goes from %s to %s, a change of %+.0f among %d students", about.measure, about.show(a.Before), about.show(a.Before+a.Effect), whole(n*a.Effect), a.Rows)
		interval = fmt.Sprintf("%+.0f to %+.0f", whole(n*a.Lower), whole(n*a.Upper))
	}
	if math.IsNaN(a.Lower) {
		return text
	}
	return text + " (95% interval " + interval + ")"
}

// whole rounds, and never to minus zero.
func whole(v float64) float64 { return math.Round(v) + 0 }

func (about subject) show(v float64) string {
	if about.students {
		return fmt.Sprintf("%.1f%%", 100*v)
	}
	return fmt.Sprintf("%.4g", v)
}

// Findings has a sentence for each scenario: its first answer, or the first two if
// that has no number.
func (answers Answers) Findings() (sentences []string) {
	for i, a := range answers {
		if i > 0 && answers[i-1].Scenario == a.Scenario {
			continue
		}
		sentence := a.String()
		if next := answers[min(i+1, len(answers)-1)]; a.Refusal != "" && next.Scenario == a.Scenario && next.Refusal == "" {
			sentence += " " + next.String()
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// Table has the columns scenario, kind, effect, lower, upper, before, after,
// changed (rows), model and reason (why there is no number).
func (answers Answers) Table() *frame.Frame {
	rows := frame.Rows("scenario", "kind", "effect", "lower", "upper", "before", "after", "changed", "model", "reason")
	var measures, notes, said []string
	for _, a := range answers {
		changed := float64(a.Changed)
		if a.Refusal != "" {
			changed = math.NaN()
		}
		rows.Add(a.Scenario, string(a.Kind), a.Effect, a.Lower, a.Upper, a.Before, a.Before+a.Effect, changed, a.Model, a.Refusal)
		measures = append(measures, a.subject.measure)
		for _, note := range a.Notes {
			if !slices.Contains(said, note) {
				notes, said = append(notes, a.Scenario+": "+note), append(said, note)
			}
		}
	}
	for _, a := range answers {
		notes = append(notes, a.subject.interval)
	}
	return rows.Table("Change in " + strings.Join(distinct(measures), " and ")).Counting("changed").Noted(notes...)
}

// Counts turns the answers about students into numbers of them.
func (answers Answers) Counts() *frame.Frame {
	rows := frame.Rows("scenario", "kind", "change", "lower", "upper", "before", "after", "students")
	for _, a := range answers {
		if n := float64(a.Rows); a.subject.students && a.Refusal == "" {
			rows.Add(a.Scenario, string(a.Kind), whole(n*a.Effect), whole(n*a.Lower), whole(n*a.Upper), whole(n*a.Before), whole(n*a.Before)+whole(n*a.Effect), a.Rows)
		}
	}
	return rows.Table("Change in the number of students").Counting("students")
}

// Answered reports whether any answer has a number.
func (answers Answers) Answered() bool {
	return slices.ContainsFunc(answers, func(a Answer) bool { return a.Refusal == "" })
}

// Plot draws each effect with its interval.
func (answers Answers) Plot() *chart.Figure {
	var effects []effectRow
	for _, a := range answers {
		if a.Refusal == "" {
			effects = append(effects, effectRow{a, a.Scenario, a.Impact, cmp.Or(a.Changed, a.Rows)})
		}
	}
	return answers.forest("What each scenario would change", effects)
}

// An effectRow is an answer, or a group's part of one.
type effectRow struct {
	answer Answer
	label  string
	Impact
	people int
}

// forest has a series for each kind of answer, or for each model if some share a kind.
func (answers Answers) forest(title string, effects []effectRow) *chart.Figure {
	name := func(a Answer) string { return string(a.Kind) }
	if model := func(a Answer) string { return a.Model }; len(distinct(slice.Map(answers, model))) > len(distinct(slice.Map(answers, name))) {
		name = model
	}
	figure := chart.New(title, "", "", chart.VLine{})
	for i, series := range distinct(slice.Map(answers, name)) {
		s := chart.Intervals{Name: series, Colour: chart.Palette(i)}
		for _, e := range effects {
			if name(e.answer) == series {
				s.Labels, s.Counts = append(s.Labels, e.label), append(s.Counts, e.people)
				s.Values, s.Lower, s.Upper = append(s.Values, e.Effect), append(s.Lower, e.Lower), append(s.Upper, e.Upper)
				figure.X = chart.Axis{Label: "Change in " + e.answer.subject.measure, Percent: e.answer.subject.students}
			}
		}
		if len(s.Labels) > 0 {
			figure = figure.With(s)
		}
	}
	return figure
}

// Parts shows the table and, if there is a number to draw, the plot.
func (answers Answers) Parts() []any {
	if !answers.Answered() {
		return []any{answers.Table()}
	}
	return []any{answers.Table(), answers.Plot()}
}

// distinct keeps the first of equal values.
func distinct[T comparable](values []T) (kept []T) {
	for _, v := range values {
		if !slices.Contains(kept, v) {
			kept = append(kept, v)
		}
	}
	return kept
}
