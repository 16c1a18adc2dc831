package whatif

import (
	"errors"
	"fmt"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/survival"
)

type retention struct {
	predictor
	cox *survival.CoxModel
}

// Retention makes a [Model] of the share who have left by a time, for the students
// that cox was fitted on. See also [Answers.CurvePlot].
func Retention(cox *survival.CoxModel, by float64, seed uint64) (Model, error) {
	if !(by > 0 && by <= cox.End()) {
		return nil, fmt.Errorf("the model covers times above 0 and up to %g, so it cannot say who has left by %g", cox.End(), by)
	}
	rows, left := cox.Rows(), leftBy{cox, by}
	before, err := left.score(rows, nil)
	if err != nil {
		return nil, err
	}
	m := &retention{cox: cox, predictor: predictor{
		subject: subject{
			name: "Cox regression", kind: Prediction, measure: fmt.Sprintf("the share who have left by time %g", by), interval: replicaInterval,
			rows: rows, seen: rows, inputs: cox.Predictors(), students: true,
		},
		units: unitsOf(rows, ""),
		main:  replica{left, slice.UpTo(rows.Len()), before},
	}}
	m.replicate(seed, func(some []int) (scorer, error) {
		refitted, err := cox.Refit(some)
		return leftBy{refitted, by}, err
	})
	return m, nil
}

type leftBy struct {
	cox  *survival.CoxModel
	time float64
}

func (l leftBy) score(d *frame.Frame, _ []int) ([]float64, error) {
	staying, err := l.cox.Survival(d, l.time)
	if err != nil {
		return nil, err
	}
	for i, chance := range staying[0] {
		staying[0][i] = 1 - chance
	}
	return staying[0], nil
}

// CurvePlot draws the retention that a [Retention] model expects of the students as
// they are, and under each scenario that has a number.
func (answers Answers) CurvePlot() *chart.Figure {
	figure := chart.New("Retention under each scenario", "Time", "Still enrolled").Noted("Predictions of the Cox model, not effects.")
	figure.Y.Percent = true
	for _, a := range answers {
		m, ok := a.model.(*retention)
		if !ok {
			continue
		}
		names, versions := []string{"as they are", a.Scenario}, []*frame.Frame{a.subject.rows, a.after}
		for i := min(1, len(figure.Marks)); i < 1+count(a.Refusal == ""); i++ {
			times, staying, err := m.cox.MeanSurvival(versions[i])
			if err != nil {
				return chart.Failed(err)
			}
			figure = figure.With(chart.Line{Name: names[i], X: times, Y: staying, Step: true, Dashed: i > 0, Count: a.Rows})
		}
	}
	if len(figure.Marks) == 0 {
		return chart.Failed(errors.New("retention curves need answers from a Retention model"))
	}
	return figure
}
