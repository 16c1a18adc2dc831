package survival

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

// HeldOut is a Cox model's performance on rows that it was not fitted on.
type HeldOut struct {
	N           int
	Concordance float64
	// Observed holds the curves of the thirds of the rows by predicted risk.
	Observed  *Curves
	predicted []chart.Line
	note      string
}

// Score checks the model on other rows. Those with a missing predictor, or a
// category that the model has not seen, are left out and counted in a note.
func (m *CoxModel) Score(d *frame.Frame) (*HeldOut, error) {
	d, err := m.withKnownLevels(d)
	if err != nil {
		return nil, err
	}
	s, err := m.columns.read(d, m.Predictors()...)
	if err != nil {
		return nil, err
	}
	risk, err := m.Risk(s.rows)
	if err != nil {
		return nil, err
	}
	score := &HeldOut{N: len(risk), note: s.note}
	if score.Concordance, err = Concordance(s.rows, m.columns, risk); err != nil {
		return nil, err
	}
	sorted := frame.Numbers("", risk).Sorted()
	codes := make([]int32, len(risk))
	for _, cut := range []float64{frame.SortedQuantile(sorted, 1.0/3), frame.SortedQuantile(sorted, 2.0/3)} {
		for i, r := range risk {
			if r > cut {
				codes[i]++
			}
		}
	}
	third := frame.Coded(unused(s.rows, "predicted risk"), codes, classNames)
	rows, err := s.rows.With(third)
	if err != nil {
		return nil, err
	}
	if score.Observed, err = KaplanMeier(rows, m.columns.By(third.Name())); err != nil {
		return nil, err
	}
	groups, err := rows.GroupBy(third.Name())
	if err != nil {
		return nil, err
	}
	for g, curve := range score.Observed.Groups {
		times, survival, err := m.MeanSurvival(rows.Take(groups.Rows(g)))
		if err != nil {
			return nil, err
		}
		score.predicted = append(score.predicted, chart.Line{X: times, Y: survival, Step: true, Dashed: true, Colour: chart.Palette(g), Count: curve.N})
	}
	return score, nil
}

func (m *CoxModel) withKnownLevels(d *frame.Frame) (*frame.Frame, error) {
	for _, name := range m.Predictors() {
		c, err := d.Col(name)
		if levels := m.coder.Levels(name); err == nil && levels != nil {
			d, err = d.With(c.WithLevels(levels...))
		}
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

// MeanSurvival returns the retention curve that the model expects of d's rows as
// a whole, from time 0 to [CoxModel.End]. The rows must be complete.
func (m *CoxModel) MeanSurvival(d *frame.Frame) (times, survival []float64, err error) {
	const mostTimes = 60
	var moments []float64
	for _, b := range m.baselines {
		moments = append(moments, b.times...)
	}
	moments = frame.Numbers("", append(moments, 0, m.End())).Sorted()
	for i := range mostTimes + 1 {
		t := min(m.End(), moments[i*(len(moments)-1)/mostTimes])
		if len(times) == 0 || t > times[len(times)-1] {
			times = append(times, t)
		}
	}
	each, err := m.Survival(d, times...)
	if err != nil {
		return nil, nil, err
	}
	for _, chances := range each {
		survival = append(survival, stat.Mean(chances, nil))
	}
	if math.IsNaN(survival[0]) {
		return nil, nil, fmt.Errorf("a retention curve needs rows, each with a value of %q", m.Predictors())
	}
	return times, survival, nil
}

// Plot draws what happened to each third by predicted risk, beside what the model
// expected of it.
func (h *HeldOut) Plot() *chart.Figure {
	figure := h.Observed.Plot().Titled("Held-out students by predicted risk").Noted("Dashed: the Cox model's prediction.").Noted(h.note)
	for _, line := range h.predicted {
		figure = figure.With(line)
	}
	return figure
}

// Parts shows the score as its plot.
func (h *HeldOut) Parts() []any { return []any{h.Plot()} }
