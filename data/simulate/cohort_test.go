package simulate_test

import (
	"math"
	"testing"

	"edmlab/data/simulate"
	"edmlab/pkg/survival"
)

func TestCoxRecoversTheCohortsEffects(t *testing.T) {
	columns := survival.Columns{Time: "time", Event: "status", Dropout: []string{"dropout"}, Strata: "programme"}
	model, err := survival.Cox{}.Fit(simulate.Cohort(40_000, 1), columns, "sex", "school marks", "language", "mathematics", "test average")
	if err != nil {
		t.Fatal(err)
	}
	truth := simulate.CohortEffects()
	if len(model.Coefficients) != len(truth) || len(model.Aliased) != 1 || model.Aliased[0] != "test average" {
		t.Fatalf("%d coefficients, aliased %q", len(model.Coefficients), model.Aliased)
	}
	for _, c := range model.Coefficients {
		if want := truth[c.Term]; math.Abs(c.Estimate-want) > 3*c.SE || 6*c.SE > math.Abs(want) {
			t.Errorf("%s: %g ± %g, truth %g", c.Term, c.Estimate, c.SE, want)
		}
	}
}
