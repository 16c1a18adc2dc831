package warning

import (
	"fmt"
	"math"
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
	CalibrationNoise  float64 // what that gap would be, by chance, for perfect risks
	Brier             float64
	PlainAUC          float64 // of the best single column
}

func (t trial) performance(risks []float64) Performance {
	r := t.scored("", risks)
	_, inflation := repeats.Count(t.students)
	calibration := r.Calibration(0)
	p := Performance{HeldOut: t.name, CalibrationError: calibration.Error, Brier: calibration.Brier, PlainAUC: t.scored("", t.plain).AUC()}
	for bin, n := range calibration.N {
		risk := calibration.Predicted[bin]
		p.CalibrationNoise += math.Sqrt(2/math.Pi*risk*(1-risk)*float64(n)*inflation) / float64(len(risks))
	}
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

// Cautions returns what a reader must know before using the risks: columns that
// were left out unasked, and then [Model.Cautions].
func (s *Study) Cautions() (cautions []string) {
	if names := s.Without(eval.Giveaway); names != nil {
		cautions = append(cautions, "Left out for giving the outcome away: "+strings.Join(names, ", ")+". If a column is really known in time, name it under keep.")
	}
	if names := s.Without(Unavailable); names != nil {
		cautions = append(cautions, "Left out as absent, empty or changed in this year's records: "+strings.Join(names, ", ")+".")
	}
	return append(cautions, s.Model.cautions...)
}

// Cautions returns the doubts that the model's held-out scores raised.
func (m *Model) Cautions() []string { return m.cautions }

func (p Performance) cautions() (cautions []string) {
	const tooGood, poorlyCalibrated = 0.98, 0.05
	if p.Lower <= 0.5 {
		cautions = append(cautions, fmt.Sprintf("The model is not clearly better than chance (AUC %.2f, from %.2f to %.2f): do not act on its risks.", p.AUC, p.Lower, p.Upper))
	}
	if p.AUC >= tooGood {
		cautions = append(cautions, fmt.Sprintf("An AUC of %.3f is rarely real. Check that the inputs that matter most are known before the outcome, and name any that are not under ignore.", p.AUC))
	}
	if p.CalibrationError > max(poorlyCalibrated, 2*p.CalibrationNoise) {
		cautions = append(cautions, fmt.Sprintf("On held-out students (%s) the risks were off by %.0f points on average: trust their order more than their size.", p.HeldOut, 100*p.CalibrationError))
	}
	return cautions
}

// CalibrationPlot draws what happened against the risks of [Study.HeldOut].
func (s *Study) CalibrationPlot() *chart.Figure {
	t := s.lastTrial()
	return eval.CalibrationPlot(t.scored(modelName, t.risks)).Noted("Held out: " + t.name + ".")
}
