package regress

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/slice"
)

// Inflation has the columns term and vif: the factor by which overlap with the
// other terms multiplies a coefficient's variance, 1/(1-R²). Each dummy of a
// category has its own.
func (l *Linear) Inflation() *frame.Frame {
	bread, factors := l.solution.Bread(), []float64{}
	for j := l.intercepts(); j < len(l.Terms); j++ {
		factors = append(factors, bread.At(j, j)*l.spread(l.matrix.X[j]))
	}
	return frame.Table("Variance inflation", frame.Texts("term", l.Terms[l.intercepts():]), frame.Numbers("vif", factors)).
		Noted("Above about 10, a term cannot be told apart from the others.")
}

// Influence describes each row used. A row of leverage 1 has NaN for the rest.
type Influence struct {
	Leverage     []float64
	Standardised []float64 // residuals over their own standard errors, as R's rstandard
	Cook         []float64
}

// Influence returns how unusual each row is, and how far it pulls the fit.
func (l *Linear) Influence() Influence {
	in := Influence{Leverage: leverages(l.matrix.X, l.solution, l.scale)}
	for i, residual := range l.scaled(l.Residuals) {
		h, z := in.Leverage[i], math.NaN()
		if h < 1-1e-10 {
			z = residual / (l.Sigma * math.Sqrt(1-h))
		}
		in.Standardised, in.Cook = append(in.Standardised, z), append(in.Cook, z*z*h/(1-h)/float64(len(l.Beta)))
	}
	return in
}

// DiagnosticPlot draws the four usual checks of the residuals.
func (l *Linear) DiagnosticPlot() *chart.Figure {
	in := l.Influence()
	sorted := slice.Known(in.Standardised)
	slices.Sort(sorted)
	normal, spread := make([]float64, len(sorted)), make([]float64, l.N)
	for i := range normal {
		normal[i] = distuv.UnitNormal.Quantile((float64(i) + 0.5) / float64(len(sorted)))
	}
	for i, z := range in.Standardised {
		spread[i] = math.Sqrt(math.Abs(z))
	}
	return chart.Grid("Residuals of "+l.matrix.Formula().Response(), 2,
		chart.New("Is the fit curved?", "Fitted", "Residual", chart.Points{X: l.Fitted, Y: l.Residuals}, chart.HLine{}),
		chart.New("Are the errors normal?", "Normal quantile", "Standardised residual", chart.Points{X: normal, Y: sorted}, chart.Diagonal{}),
		chart.New("Is their spread even?", "Fitted", "√|standardised residual|", chart.Points{X: l.Fitted, Y: spread}),
		chart.New("Does one row decide?", "Leverage", "Standardised residual", chart.Points{X: in.Leverage, Y: in.Standardised}, chart.HLine{}))
}

// Plot draws each coefficient but the intercept with its 95% interval.
func (e *Estimates) Plot() *chart.Figure {
	var rows chart.Intervals
	support := e.support()
	for j, c := range e.Coefficients() {
		if c.Term != design.InterceptName {
			rows.Labels, rows.Values, rows.Counts = append(rows.Labels, c.Term), append(rows.Values, c.Estimate), append(rows.Counts, support[j])
			rows.Lower, rows.Upper = append(rows.Lower, c.Lower), append(rows.Upper, c.Upper)
		}
	}
	return chart.New(e.Title, "Estimate and 95% interval", "", rows, chart.VLine{})
}
