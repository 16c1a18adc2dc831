package simulate_test

import (
	"math"
	"testing"

	"edmlab/data/simulate"
	"edmlab/pkg/regress"
)

func TestSchoolEffectsAreFoundOnlyWithinSchools(t *testing.T) {
	d := simulate.Schools(150, 12, 1)
	truth := map[string]float64{"log(spending)": simulate.SchoolLogSpendingEffect, "poverty": simulate.SchoolPovertyEffect, "enrolment": 0}
	for effects, unbiased := range map[string]bool{" + school": true, "": false} {
		fit, err := regress.OLS{}.Fit(d, "pass rate ~ log(spending) + poverty + enrolment + factor(year)"+effects)
		if err != nil {
			t.Fatal(err)
		}
		found := true
		for _, c := range fit.Coefficients()[1:4] {
			found = found && math.Abs(c.Estimate-truth[c.Term]) < 3*c.SE
		}
		if found != unbiased {
			t.Errorf("with %q: %+v", effects, fit.Coefficients()[1:4])
		}
	}
}
