package whatif_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/tabfile"
	"edmlab/pkg/warning"
	"edmlab/pkg/whatif"
)

// The expected values are from testdata/reference.py. Its models and folds are
// not ours, so the answers agree to a part of their sampling error.
func TestAnswersMatchScikitLearn(t *testing.T) {
	var reference map[string]struct{ Truth, Causal, SE, Prediction float64 }
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/reference.json")), &reference); err != nil || len(reference) == 0 {
		t.Fatal("no reference: ", err)
	}
	s := testenv.Must(warning.Task{Outcome: "left", AtRisk: []string{"yes"}}.Fit(testenv.Must(tabfile.Read("testdata/cohort.csv", tabfile.Options{})), nil))
	effects := testenv.Must(whatif.Causal(s, whatif.Adjustment{Columns: []string{"weakness", "evening", "tutored", "hours"}}))
	predictions := whatif.Risk(s, 1)
	for scenario, want := range reference {
		effect, prediction := ask(effects, scenario), ask(predictions, scenario)
		se := (effect.Upper - effect.Lower) / 2 / 1.96
		t.Logf("%s: %.4f with error %.4f, predicted %.4f; want %+v", scenario, effect.Effect, se, prediction.Effect, want)
		if !(math.Abs(effect.Effect-want.Causal) < want.SE/2 && math.Abs(se/want.SE-1) < 0.2 && math.Abs(prediction.Effect-want.Prediction) < want.SE/2) {
			t.Errorf("%s differs from the reference", scenario)
		}
		if !(effect.Lower < want.Truth && want.Truth < effect.Upper) {
			t.Errorf("%v misses the true effect", effect)
		}
	}
}
