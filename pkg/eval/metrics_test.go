package eval

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
)

func same(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 1e-14), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func TestMetricsMatchScikitLearn(t *testing.T) {
	var want struct {
		Actual                   []int32
		Prob                     [][]float64
		Confusion                [][]int
		Metrics, Regression      map[Metric]float64
		HandTill                 float64
		ROC, PrecisionRecall     Curve
		Calibration              Calibration
		Untied, Observed, Fitted []float64
	}
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/reference.json")), &want); err != nil {
		t.Fatal(err)
	}
	s := &Scored{Rows: slice.UpTo(len(want.Actual)), Classes: []string{"a", "b", "c"}, Actual: want.Actual, Prob: want.Prob}
	for _, by := range metricsFor(s.Classes) {
		same(t, string(by), want.Metrics[by], by.Of(s.Metrics()))
	}
	same(t, "confusion", want.Confusion, s.Confusion().Counts)
	same(t, "Hand and Till", want.HandTill, s.HandTill())
	risks := testenv.Must(s.Against("A"))
	risks.Name = ""
	same(t, "ROC", want.ROC, risks.ROC())
	same(t, "precision and recall", want.PrecisionRecall, risks.PrecisionRecall())
	same(t, "calibration", &want.Calibration, testenv.Must(NewRisks("", want.Untied, risks.Events)).Calibration(5))
	numbers := testenv.Must(NewScored(&learn.Prediction{Values: want.Fitted}, frame.Numbers("y", want.Observed)))
	for _, by := range metricsFor(nil) {
		same(t, string(by), want.Regression[by], by.Of(numbers.Metrics()))
	}
	for _, f := range []*chart.Figure{s.ROCPlot(), s.PrecisionRecallPlot(), s.CalibrationPlot(), s.Confusion().Plot()} {
		if shown, err := f.Display(5); err != nil || !strings.Contains(shown["image/svg+xml"], f.Title) {
			t.Errorf("%s: %v", f.Title, err)
		}
	}
}

func TestAUCCountsPairsWhateverTheOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.IntRange(0, 9), 0, 30).Draw(t, "rows")
		scores := slice.Map(rows, func(r int) float64 { return float64(r / 2) })
		events := slice.Map(rows, func(r int) bool { return r%2 == 1 })
		var won, pairs float64
		for i := range rows {
			for j := range rows {
				if events[i] && !events[j] {
					won, pairs = won+(1+max(-1, min(1, scores[i]-scores[j])))/2, pairs+1
				}
			}
		}
		got, err := AUC(scores, events)
		if pairs == 0 && !errors.Is(err, ErrUndefined) || pairs > 0 && got != won/pairs {
			t.Fatalf("got %v, %v; want %v of %v pairs", got, err, won, pairs)
		}
	})
}

func TestAUCOfEqualAndMissingScores(t *testing.T) {
	same(t, "equal scores", 0.5, testenv.Must(AUC([]float64{3, 3, 3}, []bool{true, false, false})))
	_, err := AUC([]float64{1, math.NaN()}, []bool{true, false})
	refused(t, err, "row 2")
}

func TestCalibrationKeepsEqualScoresInOneBin(t *testing.T) {
	c := testenv.Must(NewRisks("", []float64{0.2, 0.2, 0.2, 0.2, 0.9}, []bool{true, false, false, false, true})).Calibration(0)
	same(t, "sizes", []int{4, 1}, c.N)
	same(t, "error", (4*0.05+0.1)/5, c.Error)
}

func TestClassThatTheModelNeverSaw(t *testing.T) {
	prediction := &learn.Prediction{Classes: []string{"left", "stayed"}, Values: []float64{0.9, 0.1, 0.2, 0.8, 0.6, 0.4}}
	s := testenv.Must(NewScored(prediction, frame.Categories("y", []string{"Left", "stayed", "moved"})))
	same(t, "classes", []string{"left", "stayed", "moved"}, s.Classes)
	same(t, "confusion", [][]int{{1, 0, 0}, {0, 1, 0}, {1, 0, 0}}, s.Confusion().Counts)
	same(t, "precision", (0.5+1+0)/3, s.Metrics().Precision)
	_, err := NewScored(prediction, frame.Categories("y", []string{"left", "", "left"}))
	refused(t, err, "row 2")
}
