package simulate_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"edmlab/data/simulate"
	"edmlab/pkg/recommend"
)

func TestAbsencesCostWhatTheSchoolSays(t *testing.T) {
	d := simulate.School(5000, 1)
	absences, _ := d.Floats("FLP")
	marks, _ := d.Floats("NLP")
	if _, slope := stat.LinearRegression(absences, marks, nil, false); math.Abs(slope-simulate.SchoolEffects()["absence in the subject"]) > 0.1 {
		t.Errorf("an absence goes with %.2f marks", slope)
	}
}

func TestTheChainRecoversTheLogsChances(t *testing.T) {
	chain, err := recommend.Log{}.Fit(simulate.ActivityLog(5000, 1))
	if err != nil || len(chain.Transitions) != 11 {
		t.Fatal(chain, err)
	}
	for _, move := range chain.Transitions {
		if want := simulate.ActivityChances()[move.From][move.To]; math.Abs(move.Probability-want) > 0.025 {
			t.Errorf("%+v, want %v", move, want)
		}
	}
}
