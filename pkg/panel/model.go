package panel

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/regress"
)

// Estimator is a way to use a panel's variation.
type Estimator int

// The estimators. Only TwoWay has period effects of its own; for the others, put
// factor(period) in the formula.
const (
	TwoWay          Estimator = iota // unit and period effects
	Within                           // unit effects
	Pooled                           // least squares on all rows, with no effects
	Between                          // least squares on the units' means
	FirstDifference                  // changes from one period to the next, with an intercept
	RandomEffects                    // Swamy and Arora's, in Baltagi and Chang's unbalanced form
)

func (e Estimator) String() string {
	return [...]string{"two-way effects", "unit effects", "pooled", "between", "first differences", "random effects"}[e]
}

// Model holds the settings of a panel regression.
type Model struct {
	Unit, Period string
	Estimator    Estimator
	// Effects lists more columns to absorb under TwoWay or Within; see [Cross].
	Effects []string
	// Cluster is one or two columns; nil means Unit. Between has a row for each
	// unit, and its errors are classical.
	Cluster []string
	// Classical gives errors that take every row to be independent.
	Classical bool
}

// Using returns m with another estimator.
func (m Model) Using(estimator Estimator) Model {
	m.Estimator = estimator
	return m
}

// Fit is a fitted panel regression.
type Fit struct {
	regress.Estimates
	Units, Periods int
	// Absorbed names the terms that the effects explain whole, as they do anything
	// that never changes within a unit. They have no coefficient.
	Absorbed []string
	// Singletons names the units seen once, from which unit effects learn nothing.
	Singletons []string
	ResidualDF int
	SSR        float64 // sum of squared residuals
	R2         float64 // of the transformed outcome: "within" under fixed effects

	// Rows is the complete rows that the model used.
	Rows  *frame.Frame
	coder *design.Coder
}

// sample is a formula on the complete rows of a checked panel.
type sample struct {
	*design.Matrix
	y              []float64
	units, periods lsq.Groups
}

// Fit estimates a formula such as "score ~ log(spending) + poverty".
func (m Model) Fit(d *frame.Frame, formula string) (*Fit, error) {
	others := slices.DeleteFunc(d.Names(), func(name string) bool {
		return len(frame.Match(append([]string{m.Unit, m.Period}, m.Effects...), name)) > 0
	})
	f, err := design.Parse(formula, others)
	if err != nil {
		return nil, err
	}
	return m.fit(d, f)
}

// FitColumns is [Model.Fit] for columns as they stand, whatever their names.
func (m Model) FitColumns(d *frame.Frame, outcome string, predictors ...string) (*Fit, error) {
	return m.fit(d, design.Columns(outcome, predictors...))
}

func (m Model) fit(d *frame.Frame, f design.Formula) (*Fit, error) {
	s, err := m.read(d, f)
	if err != nil {
		return nil, err
	}
	p, err := m.transform(s)
	if err != nil {
		return nil, err
	}
	return m.estimate(s, p)
}

func (m Model) read(d *frame.Frame, f design.Formula) (*sample, error) {
	if m.Unit == "" || m.Period == "" {
		return nil, errors.New("name the columns that hold the unit and the period")
	}
	if len(m.Effects) > 0 && m.Estimator > Within {
		return nil, fmt.Errorf("more effects can be absorbed only beside unit effects; for %s, put them in the formula", m.Estimator)
	}
	// Coding identifiers once spares each later use from sorting them again.
	if unit, err := d.Col(m.Unit); err == nil && unit.Kind() == frame.Text {
		d, _ = d.With(unit.AsCategory()) // it has d's length
	}
	f.Intercept = f.Intercept || m.Estimator <= Within || m.Estimator == FirstDifference
	matrix, err := design.Build(d, f, slices.Concat([]string{m.Unit, m.Period}, m.Effects, m.Cluster)...)
	if err != nil {
		return nil, err
	}
	s := &sample{Matrix: matrix}
	if s.y, err = matrix.Y(); err != nil {
		return nil, err
	}
	groups, err := groupsOf(matrix.Data, m.Unit, m.Period)
	if err != nil {
		return nil, err
	}
	if s.units, s.periods = groups[0], groups[1]; s.periods.Count < 2 {
		return nil, fmt.Errorf("the complete rows have only one value of %s, and a panel needs at least two periods. %s", m.Period, strings.Join(matrix.Notes, " "))
	}
	if err := checkRepeats(s.units, s.periods, m.Unit, m.Period, matrix.Rows); err != nil {
		return nil, err
	}
	if s.units.Count < 2 {
		return nil, fmt.Errorf("the complete rows have only one value of %s, and a panel needs at least two units. %s", m.Unit, strings.Join(matrix.Notes, " "))
	}
	return s, nil
}
