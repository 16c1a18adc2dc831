package analogy

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
)

// Method is a way to forecast: [Analogy], [Naive], [Regression] or, for any
// learner, [Learned].
type Method interface {
	Name() string
	// forecast gives a value, or NaN, for each row of the last period.
	forecast(known *Panel) ([]float64, error)
}

// Naive is a Method that looks at nothing but the unit's own past outcomes.
type Naive string

// The naive methods.
const (
	LastValue Naive = "last value"
	Mean      Naive = "mean"
	Trend     Naive = "trend" // a straight line through at least two periods
)

// Name returns the constant's text.
func (n Naive) Name() string { return string(n) }

func (n Naive) forecast(known *Panel) ([]float64, error) {
	if n != LastValue && n != Mean && n != Trend {
		return nil, fmt.Errorf("%q is not a naive method", n)
	}
	rows := known.targets()
	forecasts := slice.NaNs(len(rows))
	for i, row := range rows {
		history := known.history(row)
		switch past := slice.Pick(known.outcome, history); {
		case len(past) == 0:
		case n == LastValue:
			forecasts[i] = past[len(past)-1]
		case n == Mean:
			forecasts[i] = stat.Mean(past, nil)
		case len(past) > 1:
			ago := make([]float64, len(past))
			for k, earlier := range history {
				ago[k] = known.times[known.period[earlier]] - known.times[known.period[row]]
			}
			forecasts[i], _ = stat.LinearRegression(ago, past, nil, false)
		}
	}
	return forecasts, nil
}

// lessons is what the fitted methods see. Each row's inputs are its causes, the
// unit's last outcome and how far that lay above the unit's earlier mean. They
// learn the step from the last outcome, so that trees can follow a rising series.
type lessons struct {
	inputs       [][]float64 // for every row of the panel
	last         []float64
	train, asked []int
	steps        []float64 // of the training rows
}

func newLessons(p *Panel) lessons {
	l, lead := lessons{last: slice.NaNs(len(p.unit))}, slice.NaNs(len(p.unit))
	means, first := make([]mean, len(p.Units)), p.start[len(p.Periods)-1]
	for row, unit := range p.unit {
		if before := p.before(row, p.outcome); before >= 0 && !p.lacksCause(row) {
			l.last[row], lead[row] = p.outcome[before], p.outcome[before]-means[unit].value()
			if row >= first {
				l.asked = append(l.asked, row)
			} else if !math.IsNaN(p.outcome[row]) {
				l.train, l.steps = append(l.train, row), append(l.steps, p.outcome[row]-l.last[row])
			}
		}
		means[unit].add(p.outcome[row])
	}
	l.inputs = append([][]float64{l.last, lead}, p.causes...)
	return l
}

func (l lessons) columns(rows []int) [][]float64 {
	columns := make([][]float64, len(l.inputs))
	for j, input := range l.inputs {
		columns[j] = slice.Pick(input, rows)
	}
	return columns
}

// fitted forecasts with the steps that predict gives for the rows asked about,
// provided that there are two training rows for each input.
func fitted(known *Panel, predict func(lessons) ([]float64, error)) ([]float64, error) {
	rows, l := known.targets(), newLessons(known)
	forecasts := slice.NaNs(len(rows))
	if len(l.train) < 2*len(l.inputs) || len(l.asked) == 0 {
		return forecasts, nil
	}
	steps, err := predict(l)
	for i, step := range steps {
		forecasts[l.asked[i]-rows[0]] = l.last[l.asked[i]] + step
	}
	return forecasts, err
}

// Regression is the Method of least squares over all units on the causes, the
// unit's last outcome and its past mean.
type Regression struct{}

// Name is "regression".
func (Regression) Name() string { return "regression" }

func (Regression) forecast(known *Panel) ([]float64, error) {
	return fitted(known, func(l lessons) ([]float64, error) {
		withOnes := func(rows []int) [][]float64 {
			return append([][]float64{slices.Repeat([]float64{1}, len(rows))}, l.columns(rows)...)
		}
		fit := lsq.Solve(withOnes(l.train), l.steps, nil)
		return lsq.Combine(slice.Pick(withOnes(l.asked), fit.Kept), fit.Beta, len(l.asked)), nil
	})
}

// Learned is the Method that gives a learner the same inputs as Regression.
type Learned struct {
	Label   string
	Learner learn.Learner
}

// Name is the Label, or else the learner's type.
func (m Learned) Name() string { return cmp.Or(m.Label, fmt.Sprintf("%T", m.Learner)) }

func (m Learned) forecast(known *Panel) ([]float64, error) {
	if m.Learner == nil {
		return nil, fmt.Errorf("the method %q has no learner", m.Label)
	}
	return fitted(known, func(l lessons) ([]float64, error) {
		table := func(rows []int, columns ...*frame.Column) *frame.Frame {
			for j, values := range l.columns(rows) {
				columns = append(columns, frame.Numbers(fmt.Sprint("input ", j+1), values))
			}
			return frame.Table("", columns...)
		}
		model, err := m.Learner.Fit(table(l.train, frame.Numbers("step", l.steps)), "step")
		if err != nil {
			return nil, err
		}
		prediction, err := model.Predict(table(l.asked))
		if err != nil {
			return nil, err
		} else if prediction.Classes != nil {
			return nil, fmt.Errorf("%T predicts classes, and a forecast needs numbers", m.Learner)
		}
		return prediction.Values, nil
	})
}
