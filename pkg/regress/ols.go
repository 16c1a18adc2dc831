package regress

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/stats"
)

// OLS holds the settings of a least-squares fit. The zero value gives equal
// weights and classical standard errors.
type OLS struct {
	Weights string // a column of positive weights, inverse to each row's variance
	Robust  Robust
	Cluster []string // one or two columns whose groups may share errors
}

// Linear is a fitted least-squares regression.
type Linear struct {
	Estimates
	R2, AdjustedR2    float64 // about zero, not the mean, if there is no intercept
	Sigma             float64 // residual standard error
	Overall           Test    // of every term but the intercept; Wald's if errors are robust
	LogLikelihood     float64
	AIC, BIC          float64
	Rows              []int     // the rows used, counted from 0
	Fitted, Residuals []float64 // for those rows

	matrix     *design.Matrix
	solution   lsq.Solution
	scale      []float64 // roots of the weights, or nil
	weights    string
	residualDF float64
}

// Fit regresses the formula's outcome on its terms, by QR decomposition.
func (o OLS) Fit(d *frame.Frame, formula string) (*Linear, error) {
	also := o.Cluster
	if o.Weights != "" {
		also = append(slices.Clone(also), o.Weights)
	}
	m, err := build(d, formula, also)
	if err != nil {
		return nil, err
	}
	y, err := m.Y()
	if err != nil {
		return nil, err
	}
	fit := &Linear{matrix: m, Rows: m.Rows, weights: o.Weights}
	if fit.scale, err = weightRoots(m.Data, o.Weights, m.Rows); err != nil {
		return nil, err
	}
	fit.solution = lsq.Solve(m.X, y, fit.scale)
	k := len(fit.solution.Kept)
	if k == 0 {
		return nil, errors.New("every term of the model is zero in every row")
	} else if len(y) <= k {
		return nil, fmt.Errorf("the model has %d coefficients and only %d complete rows; it needs more rows than coefficients. %s", len(m.X), len(y), strings.Join(m.Notes, " "))
	}
	aliased := m.Keep(fit.solution.Kept)
	fit.residualDF = float64(len(y) - k)
	fit.Estimates = Estimates{
		Title: "Least squares: " + m.Formula().Response(), Terms: m.Names, Beta: fit.solution.Beta, Covariance: fit.solution.Bread(),
		DF: fit.residualDF, N: len(y), Support: m.Support(), Aliased: aliased, Errors: "classical", Notes: m.Notes,
	}
	fit.Fitted = lsq.Combine(m.X, fit.Beta, len(y))
	fit.Residuals = floats.SubTo(make([]float64, len(y)), y, fit.Fitted)
	fit.summarise(y)
	if o.Robust != "" || len(o.Cluster) > 0 {
		if err := fit.sandwich(m, fit.solution, fit.scaled(fit.scaled(fit.Residuals)), fit.scale, cmp.Or(o.Robust, HC1), o.Cluster); err != nil {
			return nil, err
		}
		if slopes := fit.Terms[fit.intercepts():]; len(slopes) > 0 {
			fit.Overall, err = fit.Wald(slopes...)
		}
	}
	fit.Measures = []Measure{{"R²", fit.R2}, {"adjusted R²", fit.AdjustedR2}, {"residual SE", fit.Sigma}, {"F", fit.Overall.F}, {"p of F", fit.Overall.P}}
	return fit, err
}

func weightRoots(d *frame.Frame, name string, rows []int) ([]float64, error) {
	if name == "" {
		return nil, nil
	}
	weights, err := design.Numbers(d, name)
	roots := make([]float64, len(weights))
	for i, w := range weights {
		if w <= 0 || math.IsInf(w, 0) {
			if rows != nil {
				i = rows[i]
			}
			return nil, fmt.Errorf("the weight %s is %v in row %d; weights must be positive, so filter out rows that should not count", name, w, i+1)
		}
		roots[i] = math.Sqrt(w)
	}
	return roots, err
}

// scaled returns values times the roots of the weights.
func (l *Linear) scaled(values []float64) []float64 {
	if l.scale == nil {
		return values
	}
	return floats.MulTo(make([]float64, len(values)), values, l.scale)
}

func (l *Linear) intercepts() int {
	if l.matrix.Formula().Intercept {
		return 1
	}
	return 0
}

// spread returns the weighted sum of squares about the mean, or about zero if
// the model has no intercept.
func (l *Linear) spread(values []float64) float64 {
	deviations := slices.Clone(values)
	if l.intercepts() == 1 {
		floats.AddConst(-values[0], deviations) // makes a constant exactly zero
		floats.AddConst(-stat.Mean(deviations, l.scaled(l.scale)), deviations)
	}
	deviations = l.scaled(deviations)
	return floats.Dot(deviations, deviations)
}

func (l *Linear) summarise(y []float64) {
	residuals := l.scaled(l.Residuals)
	unexplained, total := floats.Dot(residuals, residuals), l.spread(y)
	n, k, slopes := float64(l.N), float64(len(l.Beta)), float64(len(l.Beta)-l.intercepts())
	variance := unexplained / l.residualDF
	l.Sigma, l.R2 = math.Sqrt(variance), max(0, 1-unexplained/total)
	if total == 0 {
		l.R2, l.Notes = math.NaN(), append(l.Notes, "The outcome is constant, so the tests mean nothing.")
	} else if unexplained < 1e-24*total {
		l.Notes = append(l.Notes, "The fit is exact, so the tests mean nothing.")
	}
	l.AdjustedR2 = 1 - (1-l.R2)*(slopes+l.residualDF)/l.residualDF
	l.Covariance.ScaleSym(variance, l.Covariance)
	l.Overall = FTest(l.R2*total/slopes/variance, slopes, l.residualDF)
	l.LogLikelihood = -n / 2 * (math.Log(2*math.Pi*unexplained/n) + 1)
	for _, root := range l.scale {
		l.LogLikelihood += math.Log(root)
	}
	l.AIC, l.BIC = 2*(k+1)-2*l.LogLikelihood, math.Log(n)*(k+1)-2*l.LogLikelihood
}

// Prediction holds one value for each row asked about; NaN if an input is missing.
type Prediction struct {
	Fit                  []float64
	MeanLower, MeanUpper []float64 // 95% confidence interval of the mean outcome
	Lower, Upper         []float64 // 95% prediction interval of one new outcome
}

// Table has the columns prediction, mean lower, mean upper, lower and upper.
func (p *Prediction) Table() *frame.Frame {
	return frame.Table("Predictions", frame.Numbers("prediction", p.Fit), frame.Numbers("mean lower", p.MeanLower),
		frame.Numbers("mean upper", p.MeanUpper), frame.Numbers("lower", p.Lower), frame.Numbers("upper", p.Upper)).
		Noted("95% intervals: the first for the mean outcome, the second for one new outcome.")
}

// Predict gives the outcome, on the scale of the formula's left side, for each
// row of d. A weighted model needs its column of weights there too.
func (l *Linear) Predict(d *frame.Frame) (*Prediction, error) {
	x, err := l.matrix.Apply(d)
	if err != nil {
		return nil, err
	}
	scale, err := weightRoots(d, l.weights, nil)
	if err != nil {
		return nil, err
	}
	p, margin := &Prediction{Fit: lsq.Combine(x, l.Beta, d.Len())}, stats.T95(l.DF)
	row := mat.NewVecDense(len(x), nil)
	for i, fit := range p.Fit {
		for j := range x {
			row.SetVec(j, x[j][i])
		}
		variance, noise := max(0, mat.Inner(row, l.Covariance, row)), l.Sigma*l.Sigma
		if scale != nil {
			noise /= scale[i] * scale[i]
		}
		mean, single := margin*math.Sqrt(variance), margin*math.Sqrt(variance+noise)
		p.MeanLower, p.MeanUpper = append(p.MeanLower, fit-mean), append(p.MeanUpper, fit+mean)
		p.Lower, p.Upper = append(p.Lower, fit-single), append(p.Upper, fit+single)
	}
	return p, nil
}
