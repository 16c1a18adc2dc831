package window

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/regress"
	"edmlab/pkg/stats"
)

const (
	level   = 0.05
	leading = 7
)

// Fitted returns the windows that have models.
func (s *Study) Fitted() []Window {
	return slices.DeleteFunc(slices.Clone(s.Windows), func(w Window) bool { return w.Problem != "" })
}

// Choose returns the window from start or, given "", the one with the highest mean
// of Mixed. A window with no models is an error.
func (s *Study) Choose(start string) (Window, error) {
	if start == "" {
		if fitted := s.Fitted(); len(fitted) > 0 {
			return slices.MaxFunc(fitted, func(a, b Window) int { return cmp.Compare(stat.Mean(a.Mixed, nil), stat.Mean(b.Mixed, nil)) }), nil
		}
		return Window{}, errors.New("no window can be fitted")
	}
	var starts []string
	for _, w := range s.Windows {
		starts = append(starts, w.Start)
	}
	k, err := frame.Find("window", starts, start)
	if err != nil {
		return Window{}, err
	}
	if w := s.Windows[k]; w.Problem != "" {
		return w, fmt.Errorf("the window from %s cannot be used, as %s: start it later", w.Start, w.Problem)
	}
	return s.Windows[k], nil
}

// AUC returns the means of Mixed and Grouped.
func (w Window) AUC() (mixed, grouped float64) {
	return stat.Mean(w.Mixed, nil), stat.Mean(w.Grouped, nil)
}

// Table has a row for each window: its size, and its mean AUC under both kinds of fold.
func (s *Study) Table() *frame.Frame {
	rows := frame.Rows("start", "periods", "units", "units lost", "auc, mixed folds", "auc, grouped folds")
	notes := s.Data.Rows.Notes()
	for _, w := range s.Windows {
		if mixed, grouped := w.AUC(); w.Problem == "" {
			rows.Add(w.Start, w.Periods, w.Units, w.Lost, mixed, grouped)
		} else {
			rows.Add(w.Start, w.Periods, w.Units, w.Lost)
			notes = append(notes, fmt.Sprintf("No model from %s: %s.", w.Start, w.Problem))
		}
	}
	columns, _ := s.Data.Rows.Cols(s.Data.Predictors...) // they were scaled
	gaps := 0
	for _, c := range columns {
		gaps += c.MissingCount()
	}
	if gaps > 0 {
		notes = append(notes, fmt.Sprintf("Gaps in the predictors, filled with the period's mean or commoner value: %d.", gaps))
	}
	return rows.Table("Balanced windows").Counting("units").Noted(notes...)
}

// Significant returns a model's coefficients with p below 0.05, largest first,
// without the intercept.
func (s *Study) Significant(model *regress.Estimates) []regress.Coefficient {
	found := slices.DeleteFunc(model.Coefficients(), func(c regress.Coefficient) bool {
		return !(c.P < level) || !slices.Contains(s.Data.Predictors, c.Term)
	})
	slices.SortStableFunc(found, func(a, b regress.Coefficient) int { return cmp.Compare(math.Abs(b.Estimate), math.Abs(a.Estimate)) })
	return found
}

// CoefficientPlot draws the significant coefficients, in three bands of windows.
func (s *Study) CoefficientPlot() *chart.Figure {
	fitted := s.Fitted()
	var panels []*chart.Figure
	for bands, k := min(3, len(fitted)), 0; k < bands; k++ {
		band := fitted[k*len(fitted)/bands : (k+1)*len(fitted)/bands]
		var starts []string
		marks := []chart.Mark{chart.VLine{}}
		for _, w := range band {
			mark := chart.Intervals{Name: "from " + w.Start}
			for _, c := range s.Significant(w.Logit) {
				mark.Labels, mark.Values = append(mark.Labels, c.Term), append(mark.Values, c.Estimate)
				mark.Lower, mark.Upper = append(mark.Lower, c.Lower), append(mark.Upper, c.Upper)
			}
			if starts = append(starts, w.Start); mark.Labels != nil {
				marks = append(marks, mark)
			}
		}
		if len(marks) > 1 {
			panels = append(panels, chart.New("From "+strings.Join(starts, ", "), "Log-odds", "", marks...))
		}
	}
	if panels == nil {
		return nil
	}
	figure := chart.Grid("Coefficients significant at 0.05, with 95% intervals", min(2, len(panels)), panels...)
	figure.SameX = true
	return figure
}

// AUCPlot draws each window's mean AUC under both kinds of fold.
func (s *Study) AUCPlot() *chart.Figure {
	marks := []chart.Intervals{{Name: "Folds that mix a unit's periods", Upright: true}, {Name: "Folds grouped by unit", Upright: true}}
	for _, w := range s.Fitted() {
		for k, aucs := range [][]float64{w.Mixed, w.Grouped} {
			mean, sd := stat.MeanStdDev(aucs, nil)
			n := float64(len(aucs))
			reach := stats.T95(max(1, n-1)) * sd / math.Sqrt(n)
			m := &marks[k]
			m.Labels, m.Values, m.Lower, m.Upper = append(m.Labels, w.Start), append(m.Values, mean), append(m.Lower, max(0, mean-reach)), append(m.Upper, min(1, mean+reach))
		}
	}
	return chart.New("Ten-fold AUC by window", "First period of the window", "AUC", marks[0], marks[1]).
		Noted("95% t intervals over the folds. Folds share training rows, so these are on the narrow side.")
}

// Leading lists w's seven largest significant coefficients, with their record over
// all the windows and what sounder models say of them.
func (s *Study) Leading(w Window) *frame.Frame {
	rows := frame.Rows("term", "coefficient", "p", "mean over windows", "windows in top seven", "windows of other sign", "p, clustered", "two-way estimate", "p, two-way")
	topSeven := func(w Window) []regress.Coefficient {
		found := s.Significant(w.Logit)
		return found[:min(leading, len(found))]
	}
	for _, c := range topSeven(w) {
		var estimates []float64
		led, flipped := 0, 0
		for _, other := range s.Fitted() {
			there := find(other.Logit, c.Term)
			if !math.IsNaN(there.Estimate) {
				estimates = append(estimates, there.Estimate)
			}
			if there.Estimate*c.Estimate < 0 {
				flipped++
			}
			if slices.Contains(topSeven(other), there) {
				led++
			}
		}
		twoWay := find(w.TwoWay, c.Term)
		rows.Add(c.Term, c.Estimate, c.P, stat.Mean(estimates, nil), led, flipped, find(w.Clustered, c.Term).P, twoWay.Estimate, twoWay.P)
	}
	table := rows.Table("The largest significant coefficients in the window from " + w.Start).Noted(w.Logit.Notes...)
	if table.Len() == 0 {
		return table.Noted("None is significant at 0.05.")
	}
	return table
}

// find gives NaN for a term that the model could not estimate.
func find(model *regress.Estimates, term string) regress.Coefficient {
	if j := slices.Index(model.Terms, term); j >= 0 {
		return model.Coefficients()[j]
	}
	return regress.Coefficient{Estimate: math.NaN(), P: math.NaN()}
}
