package panel

import (
	"fmt"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/regress"
)

// Comparison is one regression under each estimator that the rows allow.
type Comparison struct {
	Models []regress.Named
	// Terms lists those that two-way effects can estimate, the clearest first.
	Terms []string
	Notes []string
}

// Compare fits every estimator, from pooled to two-way effects, and with a Group
// also effects for each group in each period. One that cannot be fitted is named
// in the notes.
func (p Data) Compare() (*Comparison, error) {
	twoWay, err := p.Fit()
	if err != nil {
		return nil, err
	}
	c := &Comparison{Terms: twoWay.Clearest()}
	add := func(name string, m Model, rows *frame.Frame) {
		if fit, err := m.FitColumns(rows, p.Outcome, p.Predictors...); err != nil {
			c.Notes = append(c.Notes, fmt.Sprintf("Not fitted, %s: %v.", name, err))
		} else {
			c.Models = append(c.Models, regress.Named{Name: name, Model: &fit.Estimates})
		}
	}
	for _, estimator := range []Estimator{Pooled, Between, RandomEffects, FirstDifference, Within} {
		add(estimator.String(), p.Model().Using(estimator), p.Rows)
	}
	c.Models = append(c.Models, regress.Named{Name: TwoWay.String(), Model: &twoWay.Estimates})
	if p.Group != "" {
		crossed, name, err := Cross(p.Rows, p.Group, p.Period)
		if err != nil {
			return nil, err
		}
		add("with "+name, Model{Unit: p.Unit, Period: p.Period, Effects: []string{name}}, crossed)
	}
	return c, nil
}

// Coefficient returns one estimator's estimate of a term.
func (c *Comparison) Coefficient(estimator Estimator, term string) (regress.Coefficient, error) {
	at := slices.IndexFunc(c.Models, func(m regress.Named) bool { return m.Name == estimator.String() })
	if at < 0 {
		return regress.Coefficient{}, fmt.Errorf("%s could not be fitted", estimator)
	}
	return c.Models[at].Model.Coefficient(term)
}

// Table sets the models side by side.
func (c *Comparison) Table() *frame.Frame {
	return regress.SideBySide("One regression under each estimator", c.Models...).Noted(c.Notes...)
}

// Plot draws each estimator's 95% interval for the six clearest terms.
func (c *Comparison) Plot() *chart.Figure {
	const mostPanels = 6
	var panels []*chart.Figure
	for _, term := range c.Terms[:min(mostPanels, len(c.Terms))] {
		var mark chart.Intervals
		for _, named := range c.Models {
			if j := slices.Index(named.Model.Terms, term); j >= 0 {
				estimate, support := named.Model.Coefficients()[j], named.Model.N
				if named.Model.Support != nil {
					support = named.Model.Support[j]
				}
				mark.Labels, mark.Values, mark.Counts = append(mark.Labels, named.Name), append(mark.Values, estimate.Estimate), append(mark.Counts, support)
				mark.Lower, mark.Upper = append(mark.Lower, estimate.Lower), append(mark.Upper, estimate.Upper)
			}
		}
		panels = append(panels, chart.New(term, "Estimate", "", chart.VLine{}, mark))
	}
	return chart.Grid("The same rows under each estimator, with 95% intervals", min(2, len(panels)), panels...)
}

// Parts shows the figure and the table.
func (c *Comparison) Parts() []any { return []any{c.Plot(), c.Table()} }
