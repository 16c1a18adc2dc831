package warning

import (
	"fmt"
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

// Cautions returns what a reader must know before using the risks.
func (s *Study) Cautions() (cautions []string) {
	const tooGood, leastCalibrated = 0.98, 0.1
	add := func(applies bool, format string, args ...any) {
		if applies {
			cautions = append(cautions, fmt.Sprintf(format, args...))
		}
	}
	giveaways, unavailable, held := s.Without(eval.Giveaway), s.Without(Unavailable), s.HeldOut()
	add(giveaways != nil, "Left out for giving the outcome away: %s. If a column is really known in time, name it under keep.", strings.Join(giveaways, ", "))
	add(unavailable != nil, "Left out as absent, empty or changed in this year's records: %s.", strings.Join(unavailable, ", "))
	add(held.Lower <= 0.5, "The model is not clearly better than chance (AUC %.2f, from %.2f to %.2f): do not act on this list.", held.AUC, held.Lower, held.Upper)
	add(held.AUC >= tooGood, "An AUC of %.3f is rarely real. Check that the inputs that matter most are known before the outcome, and name any that are not under ignore.", held.AUC)
	add(len(s.trials) > 1 && held.CalibrationError > leastCalibrated && len(s.lastTrial().events) >= 200,
		"On the latest cohort the risks were off by %.0f points on average: trust their order more than their size.", 100*held.CalibrationError)
	return cautions
}

// CalibrationPlot draws what happened against the risks of [Study.HeldOut].
func (s *Study) CalibrationPlot() *chart.Figure {
	t := s.lastTrial()
	return eval.CalibrationPlot(t.scored(modelName, t.risks)).Noted("Held out: " + t.name + ".")
}
