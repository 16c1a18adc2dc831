package warning

import (
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/repeats"
)

// trial is the risks of rows that were held out in one way.
type trial struct {
	name         string
	students     []int32
	events       []bool
	risks, plain []float64 // by the model, and by the best single column
	plainInputs  []string  // that column, in each fold
	baseRate     float64   // among the training rows
}

const modelName, plainName = "the model", "best single column"

func (t trial) scored(name string, risks []float64) *eval.Risks {
	return &eval.Risks{Name: name, Scores: risks, Events: t.events}
}

// Performance is how well risks foretold the outcomes of held-out rows.
type Performance struct {
	HeldOut           string // such as "5 folds" or "year 2023"
	AUC, Lower, Upper float64
	CalibrationError  float64 // the mean gap between risk and outcome, over ten bins
	Brier             float64
	PlainAUC          float64 // of the best single column
}

func (t trial) performance(risks []float64) Performance {
	r := t.scored("", risks)
	_, inflation := repeats.Count(t.students)
	calibration := r.Calibration(0)
	p := Performance{HeldOut: t.name, CalibrationError: calibration.Error, Brier: calibration.Brier, PlainAUC: t.scored("", t.plain).AUC()}
	p.AUC, p.Lower, p.Upper = repeats.AUC(r, inflation)
	return p
}

func (s *Study) lastTrial() trial { return s.trials[len(s.trials)-1] }

// HeldOut scores the model on the latest cohort if that was held out, and
// otherwise on the folds.
func (s *Study) HeldOut() Performance { return s.lastTrial().performance(s.lastTrial().risks) }

// Performance sets the model beside two baselines, for each way of holding out.
func (s *Study) Performance() *frame.Frame {
	rows := frame.Rows("model", "held out", "n", "auc", "lower", "upper", "brier", "calibration error")
	var plainInputs []string
	for _, t := range slices.Backward(s.trials) {
		plainInputs = append(plainInputs, t.plainInputs...)
		for _, r := range []*eval.Risks{t.scored(modelName, t.risks), t.scored(plainName, t.plain), t.scored("same risk for all", slices.Repeat([]float64{t.baseRate}, len(t.events)))} {
			p := t.performance(r.Scores)
			rows.Add(r.Name, t.name, len(t.events), p.AUC, p.Lower, p.Upper, p.Brier, p.CalibrationError)
		}
	}
	slices.Sort(plainInputs)
	return rows.Table("On students that the model had not seen").Noted(
		"The model was chosen, fitted and calibrated afresh without the rows that score it. The intervals are DeLong's, at 95%.",
		"The best single column was "+strings.Join(slices.Compact(plainInputs), " or ")+".").Noted(s.notes...)
}

// CalibrationPlot draws what happened against the risks of [Study.HeldOut].
func (s *Study) CalibrationPlot() *chart.Figure {
	t := s.lastTrial()
	return eval.CalibrationPlot(t.scored(modelName, t.risks)).Noted("Held out: " + t.name + ".")
}
