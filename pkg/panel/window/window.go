// Package window asks, in each of a panel's balanced windows, which inputs mark a
// unit's better periods. Variables are winsorised and scaled within each period,
// each unit's mean is taken out, and a logistic regression predicts whether the
// outcome is then in its top quartile.
//
// This is a published design, not a sound one: it has no period effects, it throws
// away most of the outcome, and its tests and folds take a unit's periods to be
// independent. So each window also has clustered errors, folds grouped by unit and
// the two-way estimate of package panel.
package window

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/panel"
	"edmlab/pkg/regress"
)

const (
	tail        = 0.025
	top         = 0.75
	folds       = 10
	mostWindows = 12
	fewestUnits = 2 * folds
)

// Window is the units seen in every period from Start to the last.
type Window struct {
	Start          string
	Periods, Units int
	Lost           int // units seen in only some of its periods
	// Problem says why the window has no models, or is "".
	Problem string
	// Logit has classical errors, and Clustered is the same fit with errors by unit.
	Logit, Clustered *regress.Estimates
	// TwoWay regresses the scaled outcome itself, with unit and period effects.
	TwoWay *regress.Estimates
	// Mixed has each fold's AUC when rows are dealt to folds after all preparation.
	// Grouped keeps a unit in one fold, and learns bounds and cut from training units.
	Mixed, Grouped []float64

	rows []int
}

// Study is a panel's windows, longest first.
type Study struct {
	// Data is the rows with an outcome, and the predictors that every period has, as
	// numbers. Scaled is the same after filling, winsorising and scaling.
	Data, Scaled panel.Data
	Windows      []Window
}

// Run makes a window from each period but the last, or from twelve evenly spread
// ones, and fits those with at least twenty units. seed deals the folds.
func Run(p panel.Data, seed uint64) (*Study, error) {
	s, err := prepare(p)
	if err != nil {
		return nil, err
	}
	labels, _, err := s.Data.Periods()
	if err != nil {
		return nil, err
	}
	count := min(mostWindows, len(labels)-1)
	for k := range count {
		first := k * (len(labels) - 2) / max(1, count-1)
		w := Window{Start: labels[first], Periods: len(labels) - first}
		kept, lost, err := s.Data.Window(w.Start)
		if err != nil {
			return nil, err
		}
		units, _ := s.Data.Rows.Col(p.Unit) // Window has found it
		w.Lost = units.Take(lost).Distinct()
		if w.rows, w.Units = kept, len(kept)/w.Periods; w.Units == 0 {
			w.Problem = fmt.Sprintf("no %s is seen in all its periods", p.Unit)
		} else if w.Units < fewestUnits {
			w.Problem = fmt.Sprintf("fewer than %d units are seen in all its periods", fewestUnits)
		}
		s.Windows = append(s.Windows, w)
	}
	s.eachUsable(func(w *Window) error { return w.fit(s.Scaled, seed) })
	return s, s.scoreByUnit(seed)
}

func prepare(p panel.Data) (s *Study, err error) {
	if p.Rows, _, err = p.Rows.Complete(p.Unit, p.Period, p.Outcome); err != nil {
		return nil, err
	}
	if p.Rows, err = p.Rows.AsCategory(p.Unit); err != nil {
		return nil, err
	}
	if p, err = p.Numeric(); err != nil {
		return nil, err
	}
	if p, err = p.Harmonised(); err != nil {
		return nil, err
	}
	if len(p.Predictors) == 0 {
		return nil, errors.New("no predictor has values in every period")
	}
	names := append([]string{p.Unit, p.Period}, p.Variables()...)
	bounds, err := p.Bounds(tail)
	if err != nil {
		return nil, err
	}
	s = &Study{Data: p}
	if p.Rows, err = p.Rows.Select(names...); err != nil {
		return nil, err
	}
	p.Group = ""
	s.Scaled, err = bounds.Scale(p)
	return s, err
}

// eachUsable runs job on the windows that have no problem yet. An error becomes one.
func (s *Study) eachUsable(job func(*Window) error) {
	parallel.For(len(s.Windows), func(k int) {
		if w := &s.Windows[k]; w.Problem == "" {
			if err := job(w); err != nil {
				w.Problem = err.Error()
			}
		}
	})
}

func (w *Window) fit(scaled panel.Data, seed uint64) error {
	d, err := w.labelled(scaled, nil)
	if err != nil {
		return err
	}
	classical, err := logit(regress.Logit{}, d)
	if err != nil {
		return err
	}
	clustered, err := logit(regress.Logit{Cluster: []string{d.Unit}}, d)
	if err != nil {
		return err
	}
	scaled.Rows = scaled.Rows.Take(w.rows)
	twoWay, err := scaled.Fit()
	if err != nil {
		return err
	}
	w.Logit, w.Clustered, w.TwoWay = &classical.Estimates, &clustered.Estimates, &twoWay.Estimates
	classes, _ := d.Rows.AsCategory(d.Outcome) // labelled made the column
	plan, err := eval.Stratified{Folds: folds, Seed: seed}.Split(classes, d.Outcome)
	if err != nil {
		return err
	}
	for _, fold := range plan.Folds {
		if w.Mixed, err = appendAUC(w.Mixed, d, fold); err != nil {
			return err
		}
	}
	return nil
}

// scoreByUnit deals the units to folds once, so that each fold's bounds serve every window.
func (s *Study) scoreByUnit(seed uint64) error {
	column, _ := s.Data.Rows.Col(s.Data.Unit) // prepare has found it
	units, count := column.Compact().Ranks()
	dealt := rand.New(rand.NewPCG(seed, 0)).Perm(count)
	raw := s.Scaled
	raw.Rows, _ = s.Data.Rows.Select(s.Scaled.Rows.Names()...)
	for k := range folds {
		split := func(rows []int) (fold eval.Fold) {
			for i, row := range rows {
				if dealt[units[row]]%folds == k {
					fold.Test = append(fold.Test, i)
				} else {
					fold.Train = append(fold.Train, i)
				}
			}
			return fold
		}
		all := slice.UpTo(len(units))
		training := raw
		training.Rows = raw.Rows.Take(split(all).Train)
		bounds, err := training.Bounds(tail)
		if err != nil {
			return err
		}
		scaled, err := bounds.Scale(raw)
		if err != nil {
			return err
		}
		s.eachUsable(func(w *Window) error {
			fold := split(w.rows)
			if len(fold.Test) == 0 {
				return nil
			}
			d, err := w.labelled(scaled, fold.Train)
			if err == nil {
				w.Grouped, err = appendAUC(w.Grouped, d, fold)
			}
			return err
		})
	}
	return nil
}

// labelled returns the window's rows less their units' means, with the outcome 1
// above the top quartile of the training rows, or of all if there are none.
func (w *Window) labelled(p panel.Data, training []int) (_ panel.Data, err error) {
	if p.Rows, err = panel.Demean(p.Rows.Take(w.rows), p.Variables(), p.Unit); err != nil {
		return p, err
	}
	outcome, _ := p.Rows.Col(p.Outcome) // Demean has found it
	if training != nil {
		outcome = outcome.Take(training)
	}
	above := frame.Col(p.Outcome).Above(frame.SortedQuantile(outcome.Sorted(), top))
	p.Rows, err = p.Rows.Derive(p.Outcome, frame.If(above, frame.Num(1), frame.Num(0)))
	return p, err
}

// logit turns to Firth's fit where the plain one has no finite estimates.
func logit(settings regress.Logit, p panel.Data) (*regress.Logistic, error) {
	formula := regress.Formula(p.Outcome, p.Predictors...)
	fit, err := settings.Fit(p.Rows, formula)
	if separation, separated := errors.AsType[*regress.SeparationError](err); separated {
		settings.Firth = true
		if fit, err = settings.Fit(p.Rows, formula); err == nil {
			fit.Notes = append(fit.Notes, fmt.Sprintf("Firth's fit, since %q separate the outcome.", separation.Terms))
		}
	}
	return fit, err
}

// appendAUC adds the fold's AUC, unless its test rows are all of one class.
func appendAUC(aucs []float64, p panel.Data, fold eval.Fold) ([]float64, error) {
	test := p.Rows.Take(fold.Test)
	p.Rows = p.Rows.Take(fold.Train)
	fit, err := logit(regress.Logit{}, p)
	if err != nil {
		return nil, err
	}
	scores, predictErr := fit.Predict(test)
	labels, labelErr := test.Floats(p.Outcome)
	if err := cmp.Or(predictErr, labelErr); err != nil {
		return nil, err
	}
	events := make([]bool, len(labels))
	for i, label := range labels {
		events[i] = label == 1
	}
	if !slices.Contains(events, true) || !slices.Contains(events, false) {
		return aucs, nil
	}
	auc, err := eval.AUC(scores, events)
	return append(aucs, auc), err
}
