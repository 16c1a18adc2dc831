package whatif

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/analogy"
)

type forecast struct {
	panel  *analogy.Panel
	target string
	method analogy.Method
}

// Forecast makes a [Model] of a method's mean forecast for a period, whose causes
// a scenario changes. An empty target means the last period.
func Forecast(panel *analogy.Panel, target string, method analogy.Method) Model {
	return forecast{panel, target, method}
}

func (m forecast) about() (subject, error) {
	rows, seen, err := m.panel.Target(m.target)
	return subject{
		name: m.method.Name(), kind: Prediction, measure: fmt.Sprintf("the mean forecast of %s", m.panel.Columns.Outcome),
		interval: "A change in a forecast has no interval; the backtest says how far the forecasts themselves miss.",
		rows:     rows, seen: seen, inputs: m.panel.Columns.Causes,
	}, err
}

func (m forecast) compare(w *world, _ care) (comparison, error) {
	before, _, err := m.panel.ForecastFrom(m.target, w.before, m.method)
	if err != nil {
		return nil, err
	}
	after, caution, err := m.panel.ForecastFrom(m.target, w.after, m.method)
	if err != nil {
		return nil, err
	}
	shifts := floats.SubTo(after, after, before)
	for i, shift := range shifts {
		before[i] += 0 * shift // so that both means are over the same units
	}
	if lacking := floats.Count(math.IsNaN, shifts); lacking == len(shifts) {
		return nil, refuse("the method has no forecast for any unit")
	} else if lacking > 0 {
		w.note("The means by %s leave out %s of the units, which have no forecast.", m.method.Name(), percent(lacking, len(shifts)))
	}
	if caution != "" {
		w.note("%s", caution)
	}
	return &paired{before: before, shifts: shifts}, nil
}
