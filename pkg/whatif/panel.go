package whatif

import (
	"math"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/panel"
)

type panelModel struct{ fit *panel.Fit }

// Panel makes a [Model] of the mean outcome of a panel regression's rows, with its
// effects held as they are.
func Panel(fit *panel.Fit) Model { return panelModel{fit} }

func (m panelModel) about() (subject, error) {
	return subject{
		name: "panel regression", kind: Prediction, measure: "the mean of " + m.fit.Outcome(),
		interval: "Intervals come from the regression's standard errors: " + m.fit.Errors + ".",
		rows:     m.fit.Rows, seen: m.fit.Rows, inputs: m.fit.Predictors(),
	}, nil
}

func (m panelModel) compare(w *world, _ care) (comparison, error) {
	for _, term := range slices.Concat(m.fit.Absorbed, m.fit.Aliased) {
		if c := slices.IndexFunc(w.columns(), func(name string) bool { return reads(term, name) }); c >= 0 {
			return nil, refuse("the model has no coefficient for %s, which it cannot tell from its effects or other terms", term)
		}
	}
	return panelChange{m.fit, w.after}, nil
}

// reads reports whether a term, such as "log(a):b=north", is made from a column.
func reads(term, column string) bool {
	for _, piece := range strings.Split(strings.ReplaceAll(term, column, "\x00"), ":") {
		piece, _, _ = strings.Cut(piece, "=")
		if slices.Contains(strings.FieldsFunc(piece, func(r rune) bool { return strings.ContainsRune("()`^*/+- ", r) }), "\x00") {
			return true
		}
	}
	return false
}

type panelChange struct {
	fit   *panel.Fit
	after *frame.Frame
}

func (c panelChange) over(rows []int) (Impact, error) {
	change, err := c.fit.Change(c.fit.Rows.Take(rows), c.after.Take(rows))
	if err != nil || math.IsInf(change.Estimate, 0) {
		return unknown(), refuse("the model's formula has no value for some of the changed rows")
	}
	before := math.NaN() // where the outcome is an expression
	if outcome, err := c.fit.Rows.Floats(c.fit.Outcome()); err == nil {
		before = meanOver(outcome, rows)
	}
	return Impact{before, change.Estimate, change.Lower, change.Upper}, nil
}
