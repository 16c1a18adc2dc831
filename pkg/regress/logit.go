package regress

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/stats"
)

// Logit holds the settings of a logistic regression. The zero value gives the
// maximum-likelihood fit with classical standard errors.
type Logit struct {
	// Event is the outcome's value whose probability is modelled. It may be left
	// empty if there are two values: it is then the later level, such as 1 or "yes".
	Event string
	// Firth penalises the likelihood by Jeffreys' prior, which lessens small-sample
	// bias and gives finite estimates under separation. Intervals are Wald's.
	Firth   bool
	Robust  Robust
	Cluster []string // one or two columns whose groups may share errors
}

// Logistic is a fitted logistic regression. Its coefficients are log-odds.
type Logistic struct {
	Estimates
	Event         string
	LogLikelihood float64 // without Firth's penalty
	PseudoR2      float64 // McFadden's
	AIC           float64
	Rows          []int // the rows used, counted from 0

	matrix *design.Matrix
}

// SeparationError reports that some terms predict the outcome perfectly in all
// or part of the data, so that the likelihood has no maximum.
type SeparationError struct{ Terms []string }

func (e *SeparationError) Error() string {
	return fmt.Sprintf("the outcome is separated by %s: some rows are predicted perfectly, so no finite estimate exists; set Firth, merge rare categories, or leave out a term that gives the outcome away", strings.Join(e.Terms, ", "))
}

// Fit regresses the log-odds of the event on the formula's terms. Complete or
// partial separation gives a *SeparationError.
func (o Logit) Fit(d *frame.Frame, formula string) (*Logistic, error) {
	m, err := build(d, formula, o.Cluster)
	if err != nil {
		return nil, err
	}
	y, event, err := o.events(m)
	if err != nil {
		return nil, err
	}
	// The climb starts where weights are moderate, so its first step finds the aliased columns.
	c := newClimb(m.X, y, o.Firth)
	aliased := m.Keep(c.step.Kept)
	if len(m.X) == 0 {
		return nil, errors.New("every term of the model is zero in every row")
	} else if len(aliased) > 0 {
		c = newClimb(m.X, y, o.Firth)
	}
	if end := c.run(settled); end != converged {
		return nil, diagnose(m, c, end)
	}
	n, events := float64(len(y)), floats.Sum(y)
	fit := &Logistic{Event: event, Rows: m.Rows, matrix: m, LogLikelihood: c.logLikelihood, AIC: 2*float64(len(m.X)) - 2*c.logLikelihood}
	fit.PseudoR2 = 1 - c.logLikelihood/(events*math.Log(events/n)+(n-events)*math.Log(1-events/n))
	fit.Estimates = Estimates{
		Title: fmt.Sprintf("Log-odds that %s is %s", m.Formula().Response(), event), Terms: m.Names, Beta: c.beta, Covariance: c.step.Bread(),
		DF: math.Inf(1), N: len(y), Support: m.Support(), Aliased: aliased, Errors: "classical", Notes: m.Notes,
		Measures: []Measure{{"log-likelihood", fit.LogLikelihood}, {"McFadden's R²", fit.PseudoR2}, {"AIC", fit.AIC}},
	}
	if o.Firth {
		fit.Notes = append(fit.Notes, "Firth's penalised likelihood, with Wald intervals.")
	}
	if o.Robust != "" || len(o.Cluster) > 0 {
		for i, eta := range c.eta {
			y[i] -= stats.Sigmoid(eta)
		}
		if err := fit.sandwich(m, c.step, y, c.scale, cmp.Or(o.Robust, HC0), o.Cluster); err != nil {
			return nil, err
		}
	}
	return fit, nil
}

// events codes the outcome as 1 for the event and 0 otherwise.
func (o Logit) events(m *design.Matrix) (y []float64, event string, err error) {
	outcome, err := m.Data.Col(m.Formula().Response())
	if err != nil {
		return nil, "", fmt.Errorf("the outcome of a logit is a column: %w", err)
	}
	codes, levels := outcome.Factor()
	present := make([]bool, len(levels))
	for _, code := range codes {
		present[code] = true
	}
	distinct, chosen := 0, -1
	for code := range levels {
		if present[code] {
			distinct, chosen = distinct+1, code
		}
	}
	if o.Event != "" {
		code, err := outcome.Level(o.Event)
		if err != nil {
			return nil, "", err
		}
		chosen = int(code)
	}
	switch {
	case distinct < 2 || !present[chosen]:
		return nil, "", fmt.Errorf("the event is present in every complete row of %s or in none; a logit needs rows of both kinds", outcome.Name())
	case distinct > 2 && o.Event == "":
		return nil, "", fmt.Errorf("%s has %d values; set Event to the one whose probability is wanted", outcome.Name(), distinct)
	}
	y = make([]float64, len(codes))
	for i, code := range codes {
		if int(code) == chosen {
			y[i] = 1
		}
	}
	return y, levels[chosen], nil
}

// diagnose names the terms behind a fit that did not converge: those that
// separate the outcome alone or, failing that, those whose coefficients run away.
func diagnose(m *design.Matrix, c *climb, end ending) error {
	runaway := c.beta
	if end == separated {
		runaway = c.step.Beta
	}
	var alone, together []string
	reach := make([]float64, len(m.X))
	for j, column := range m.X {
		reach[j] = math.Abs(runaway[j]) * (floats.Max(column) - floats.Min(column))
	}
	for j, column := range m.X {
		if separates(column, c.y) {
			alone = append(alone, m.Names[j])
		}
		if reach[j] > 1e-3*floats.Max(reach) {
			together = append(together, m.Terms[j])
		}
	}
	switch {
	case c.firth:
	case len(alone) > 0:
		return &SeparationError{alone}
	case end == separated || floats.Norm(c.eta, math.Inf(1)) > 15:
		return &SeparationError{slices.Compact(together)}
	}
	return errors.New("the logit did not converge: its terms are nearly dependent; centre large numbers such as years, or drop a term")
}

// separates reports whether a threshold on x has the events on one side and the
// rest on the other, allowing both on the threshold itself.
func separates(x, y []float64) bool {
	low, high := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for i, v := range x {
		class := int(y[i])
		low[class], high[class] = min(low[class], v), max(high[class], v)
	}
	return min(low[0], low[1]) < max(high[0], high[1]) && (high[0] <= low[1] || high[1] <= low[0])
}

// Predict returns the probability of the event for each row of d; NaN if an input is missing.
func (l *Logistic) Predict(d *frame.Frame) ([]float64, error) {
	x, err := l.matrix.Apply(d)
	if err != nil {
		return nil, err
	}
	return l.probabilities(x), nil
}

func (l *Logistic) probabilities(x [][]float64) []float64 {
	p := lsq.Combine(x, l.Beta, len(x[0]))
	for i, logOdds := range p {
		p[i] = stats.Sigmoid(logOdds)
	}
	return p
}

// OddsRatios has the columns term, odds ratio, lower, upper, p and n.
func (l *Logistic) OddsRatios() *frame.Frame {
	all := l.Coefficients()
	return l.table(fmt.Sprintf("Odds ratios that %s is %s", l.matrix.Formula().Response(), l.Event),
		numbers("odds ratio", all, func(c Coefficient) float64 { return math.Exp(c.Estimate) }),
		numbers("lower", all, func(c Coefficient) float64 { return math.Exp(c.Lower) }),
		numbers("upper", all, func(c Coefficient) float64 { return math.Exp(c.Upper) }),
		numbers("p", all, func(c Coefficient) float64 { return c.P }))
}
