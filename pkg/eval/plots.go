package eval

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/internal/slice"
)

// shownInputs is how many inputs an importance plot has room for.
const shownInputs = 20

// unitSquare draws a line for each of risks on axes from 0 to 1.
func unitSquare(title, xLabel, yLabel string, risks []*Risks, line func(*Risks) chart.Line) *chart.Figure {
	if len(risks) == 0 {
		return chart.Failed(errors.New(title + ": this figure needs an outcome with classes"))
	}
	f := chart.New(title, xLabel, yLabel, slice.Map(risks, func(r *Risks) chart.Mark { return line(r) })...)
	f.X.Max, f.Y.Max = 1, 1
	return f
}

// curveLine stands for as many people as the rarer of r's two outcomes.
func curveLine(r *Risks, curve Curve, area string) chart.Line {
	events := 0
	for _, event := range r.Events {
		if event {
			events++
		}
	}
	name := fmt.Sprintf("%s (%s %.3f)", r.Name, area, curve.Area)
	if math.IsNaN(curve.Area) {
		name = fmt.Sprintf("%s (%s undefined)", r.Name, area)
	}
	return chart.Line{Name: name, X: curve.X, Y: curve.Y, Count: min(events, len(r.Events)-events)}
}

// ROCPlot draws the ROC curve of each of risks, which may be classes, models or groups.
func ROCPlot(risks ...*Risks) *chart.Figure {
	return unitSquare("ROC curves", "False alarms (1 − specificity)", "Cases found (sensitivity)", risks, func(r *Risks) chart.Line {
		return curveLine(r, r.ROC(), "AUC")
	}).With(chart.Diagonal{Label: "Chance"})
}

// PrecisionRecallPlot draws the precision-recall curve of each of risks.
func PrecisionRecallPlot(risks ...*Risks) *chart.Figure {
	return unitSquare("Precision and recall", "Cases found (recall)", "Alarms that are right (precision)", risks, func(r *Risks) chart.Line {
		return curveLine(r, r.PrecisionRecall(), "AP")
	})
}

// CalibrationPlot draws what happened against what was predicted, in ten bins.
func CalibrationPlot(risks ...*Risks) *chart.Figure {
	return unitSquare("Calibration", "Predicted probability", "Observed share", risks, func(r *Risks) chart.Line {
		c := r.Calibration(0)
		return chart.Line{Name: fmt.Sprintf("%s (error %.3f)", c.Name, c.Error), X: c.Predicted, Y: c.Observed, Dots: true, Counts: c.N}
	}).With(chart.Diagonal{Label: "Perfect"})
}

// ROCPlot draws each class against the rest.
func (s *Scored) ROCPlot() *chart.Figure { return ROCPlot(s.oneAgainstRest()...) }

// PrecisionRecallPlot draws each class against the rest.
func (s *Scored) PrecisionRecallPlot() *chart.Figure {
	return PrecisionRecallPlot(s.oneAgainstRest()...)
}

// CalibrationPlot draws each class against the rest.
func (s *Scored) CalibrationPlot() *chart.Figure { return CalibrationPlot(s.oneAgainstRest()...) }

// Plot is a heat map of the counts, with a row for each actual class.
func (c *Confusion) Plot() *chart.Figure {
	counts := slice.Map(c.Counts, func(row []int) []float64 { return slice.Map(row, func(n int) float64 { return float64(n) }) })
	return chart.New("Confusion matrix", "Predicted", "Actual",
		chart.Heat{Rows: c.Classes, Columns: c.Classes, Values: counts, People: true, Shading: chart.Shading{Label: "Rows"}})
}

// Plot draws the twenty most important inputs.
func (m *Importance) Plot() *chart.Figure {
	n := min(len(m.Inputs), shownInputs)
	labels, notes := slices.Clone(m.Inputs[:n]), []string{}
	for i, set := range m.Columns[:n] {
		if len(set) > 1 { // their joined names would not fit
			labels[i] = fmt.Sprintf("%s and %d more", set[0], len(set)-1)
			notes = append(notes, "Shuffled together: "+strings.Join(set, "; ")+".")
		}
	}
	if n < len(m.Inputs) {
		notes = append(notes, fmt.Sprintf("The first %d of %d.", n, len(m.Inputs)))
	}
	bars := chart.Bar(labels, m.Loss[:n])
	bars.Horizontal = true
	return chart.New("Permutation importance", fmt.Sprintf("Loss in held-out %s when shuffled", m.By), "Input", bars).Noted(strings.Join(notes, " "))
}
