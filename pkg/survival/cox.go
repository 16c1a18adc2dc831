package survival

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
)

// Ties is a rule for dropouts at the same time. Time counted in terms is nearly
// all ties, so the rule matters.
type Ties int

// The rules.
const (
	Efron Ties = iota
	Breslow
)

func (t Ties) String() string { return [...]string{"Efron", "Breslow"}[t] }

// Cox is the settings of a proportional-hazards regression.
type Cox struct{ Ties Ties }

// Coefficient is one term's effect on the log of the dropout rate.
type Coefficient struct {
	Term     string
	Estimate float64
	SE       float64
	// Unbounded is set where the likelihood keeps rising with the estimate, as for
	// a category in which nobody left. Estimate is then only large.
	Unbounded bool
	support   int
}

// CoxModel is a fitted Cox regression. Graduates count as censored, so its
// effects are on the rate of dropout among those still enrolled.
type CoxModel struct {
	Coefficients []Coefficient
	// Aliased names the terms that others determine, which have no coefficient.
	Aliased   []string
	N, Events int
	// LogLikelihood is at the estimates, and Ratio tests them all against zero.
	LogLikelihood float64
	Ratio         Test
	Ties          Ties

	columns   Columns
	coder     *design.Coder
	centres   []float64
	rows      *frame.Frame
	baselines map[string]baseline // by stratum
	notes     []string
}

// baseline is the cumulative hazard of a student at the centres.
type baseline struct {
	times, hazards []float64
	end            float64
}

// mostTerms is far above a useful model, and stops an identifier early.
const mostTerms = 2000

// Fit estimates the predictors' effects. Categories are set against their first
// level, and each value of c.Strata has a baseline of its own.
func (settings Cox) Fit(d *frame.Frame, c Columns, predictors ...string) (*CoxModel, error) {
	if len(predictors) == 0 {
		return nil, errors.New("a Cox model needs at least one predictor")
	}
	c = c.By("")
	s, err := c.read(d, predictors...)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(s.exits, dropout) {
		return nil, fmt.Errorf("nobody in these %d rows dropped out, so there is no rate to model: check which values of %q mean dropout", len(s.exits), c.Event)
	}
	terms, err := design.Build(s.rows, design.Columns("", predictors...))
	if err != nil {
		return nil, err
	}
	if terms.DropIntercept(); len(terms.X) == 0 || len(terms.X) > mostTerms {
		return nil, fmt.Errorf("the predictors make %d terms, and a Cox model takes 1 to %d: leave out constants and identifiers", len(terms.X), mostTerms)
	}
	m := &CoxModel{N: len(s.exits), Ties: settings.Ties, columns: c, rows: s.rows, notes: append([]string{s.note}, terms.Notes...)}
	l := newLikelihood(s, terms.X, settings.Ties)
	fit, err := l.maximise()
	if err != nil {
		return nil, err
	}
	m.Aliased = terms.Keep(fit.kept)
	m.coder, m.centres = terms.Coder, slice.Pick(l.centres, fit.kept)
	support := terms.Support()
	for at, j := range fit.kept {
		m.Coefficients = append(m.Coefficients, Coefficient{terms.Names[at], fit.beta[j], math.Sqrt(fit.covariance.At(j, j)), fit.unbounded[j], support[at]})
	}
	m.LogLikelihood, m.Ratio = fit.logLikelihood, chiSquare(2*(fit.logLikelihood-fit.null), len(fit.kept))
	m.keepBaselines(s, l)
	return m, nil
}

func (m *CoxModel) keepBaselines(s *sample, l *partialLikelihood) {
	baselines := make([]baseline, len(s.strata.levels))
	for i, stratum := range s.strata.codes {
		if t := s.times[s.timeCodes[i]]; t > baselines[stratum].end {
			baselines[stratum].end = t
		}
	}
	for k, at := range l.moments {
		b := &baselines[at.stratum]
		b.times, b.hazards = append(b.times, s.times[at.time]), append(b.hazards, l.sums[k].d1)
		m.Events += int(at.lastEvent - at.start)
	}
	m.baselines = map[string]baseline{}
	for stratum, b := range baselines {
		floats.CumSum(b.hazards, b.hazards)
		m.baselines[s.strata.levels[stratum]] = b
	}
}

type maximum struct {
	beta                []float64
	covariance          *mat.Dense
	kept                []int
	unbounded           []bool
	logLikelihood, null float64
}

// maximise runs Newton's method from zero, halving any step that overshoots.
func (l *partialLikelihood) maximise() (maximum, error) {
	const mostSteps, mostHalvings = 60, 30
	p := len(l.x)
	fit := maximum{beta: make([]float64, p), unbounded: make([]bool, p)}
	fit.null = l.evaluate(fit.beta)
	fit.logLikelihood = fit.null
	step, trial, firstErrors := make([]float64, p), make([]float64, p), make([]float64, p)
	for iteration := range mostSteps {
		score, information := l.derivatives(unweighted)
		var estimable []bool
		fit.covariance, estimable, _ = invert(information)
		for j, ok := range estimable {
			if iteration == 0 && ok {
				fit.kept, firstErrors[j] = append(fit.kept, j), math.Sqrt(fit.covariance.At(j, j))
			}
		}
		if len(fit.kept) == 0 {
			return fit, errors.New("no predictor differs among the students at risk, so there is nothing to estimate")
		}
		mat.NewVecDense(p, step).MulVec(fit.covariance, mat.NewVecDense(p, score))
		// This is the square of the step's length in standard errors. From so near,
		// the step lands within rounding of the maximum.
		if floats.Dot(step, score) < 1e-10 {
			floats.Add(fit.beta, step)
			for _, j := range fit.kept {
				fit.unbounded[j] = !estimable[j] || math.Abs(step[j]) > 1e-3*firstErrors[j]
			}
			return fit, nil
		}
		for halvings := 0; ; halvings++ {
			floats.AddTo(trial, fit.beta, step)
			reached := l.evaluate(trial)
			if reached >= fit.logLikelihood-1e-11*math.Abs(fit.logLikelihood) && reached <= 0 {
				fit.logLikelihood = reached
				break
			}
			if halvings == mostHalvings {
				return fit, errNoMaximum
			}
			floats.Scale(0.5, step)
		}
		copy(fit.beta, trial)
	}
	return fit, errNoMaximum
}

var errNoMaximum = errors.New("the Cox model has no finite estimates: some predictor tells the order of leaving exactly; use only what was known at entry, or fewer predictors")

func (m *CoxModel) estimates() []float64 {
	beta := make([]float64, len(m.Coefficients))
	for j, c := range m.Coefficients {
		beta[j] = c.Estimate
	}
	return beta
}

// Risk returns the log of each row's dropout rate relative to a student with the
// mean of every term. It is NaN for a row with a missing predictor.
func (m *CoxModel) Risk(d *frame.Frame) ([]float64, error) {
	x, err := m.coder.Apply(d)
	if err != nil {
		return nil, err
	}
	beta := m.estimates()
	risk := lsq.Combine(x, beta, d.Len())
	floats.AddConst(-floats.Dot(beta, m.centres), risk)
	return risk, nil
}

// Survival returns, for each of the times, each row's chance of not having
// dropped out by then. It is NaN for a row with a missing predictor, and past the
// end of the follow-up that the model was fitted on.
func (m *CoxModel) Survival(d *frame.Frame, times ...float64) ([][]float64, error) {
	risk, err := m.Risk(d)
	if err != nil {
		return nil, err
	}
	for i, r := range risk {
		risk[i] = math.Exp(r)
	}
	strata, err := factorOf(d, m.columns.Strata)
	if err != nil {
		return nil, err
	}
	survival := make([][]float64, len(times))
	for k, t := range times {
		hazards := slice.NaNs(len(strata.levels) + 1)
		for stratum, level := range strata.levels {
			b, known := m.baselines[level]
			if !known {
				return nil, fmt.Errorf("column %q: the model has no baseline for %q", strata.name, level)
			}
			hazards[stratum+1] = b.at(t)
		}
		survival[k] = make([]float64, len(risk))
		for i, r := range risk {
			survival[k][i] = math.Exp(-hazards[strata.codes[i]+1] * r)
		}
	}
	return survival, nil
}

func (b baseline) at(t float64) float64 {
	after, _ := slices.BinarySearch(b.times, math.Nextafter(t*(1+tolerance), math.Inf(1)))
	switch {
	case t > b.end*(1+tolerance):
		return math.NaN()
	case after == 0:
		return 0
	default:
		return b.hazards[after-1]
	}
}

// End returns the last time at which every stratum was still followed.
func (m *CoxModel) End() float64 {
	end := math.Inf(1)
	for _, b := range m.baselines {
		end = min(end, b.end)
	}
	return end
}

// Predictors returns the columns that the model reads.
func (m *CoxModel) Predictors() []string { return m.coder.Formula().Predictors() }
