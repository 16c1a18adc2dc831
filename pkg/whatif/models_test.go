package whatif_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"edmlab/data/simulate"
	"edmlab/internal/testenv"
	"edmlab/pkg/analogy"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/panel"
	"edmlab/pkg/survival"
	"edmlab/pkg/whatif"
)

func TestPanelScenariosFollowTheCoefficients(t *testing.T) {
	schools := testenv.Must(simulate.Schools(80, 6, 1).Derive("size", frame.Col("year")))
	fit := testenv.Must(panel.Model{Unit: "school", Period: "year"}.Fit(schools, "`pass rate` ~ log(spending) + poverty + log(size)"))
	slope, a := testenv.Must(fit.Coefficient("log(spending)")), ask(whatif.Panel(fit), "spending+10%")
	for _, pair := range [][2]float64{{a.Effect, slope.Estimate}, {a.Lower, slope.Lower}, {a.Upper, slope.Upper}} {
		if want := pair[1] * math.Log(1.1); !(math.Abs(pair[0]-want) < 1e-9) {
			t.Errorf("%v: got %v, want %v", a, pair[0], want)
		}
	}
	wantRefusal(t, ask(whatif.Panel(fit), "size>=2012"), "no coefficient for log(size)")
	wantRefusal(t, ask(whatif.Panel(fit), "spending*20"), "outside the data's support")
}

func TestForecastScenariosMoveTheNearestCase(t *testing.T) {
	// A's target is nearest its year 2 (60), and with the change its year 1 (50).
	// B has one case, and C none.
	rows := fixture.Parse("u,t,y,x,z\nA,1,50,10,1\nA,2,60,14,3\nA,4,56,12,5\nA,5,,13,2\nB,4,70,1,1\nB,5,,9,8\nC,5,,1,3.5")
	model := whatif.Forecast(testenv.Must(analogy.NewPanel(rows, analogy.Columns{Unit: "u", Period: "t", Outcome: "y"})), "", analogy.Analogy{})
	if a := ask(model, "x=10 & z=1"); a.Before != 65 || a.Effect != -5 || !math.IsNaN(a.Lower) {
		t.Errorf("%+v", a.Impact)
	}
	if a := ask(model, "x=10 & z=1 where u=B"); a.Effect != 0 || a.Changed != 1 {
		t.Error(a)
	}
	wantRefusal(t, ask(model, "x+100"), "outside the data's support")
}

func TestRetentionScenariosRaiseSurvivalToThePowerOfTheHazardRatio(t *testing.T) {
	roles := survival.Columns{Time: "time", Event: "status", Dropout: []string{"dropout"}}
	cox := testenv.Must(survival.Cox{}.Fit(simulate.Cohort(1500, 1), roles, "mathematics", "language"))
	answers := testenv.Must(whatif.Ask([]string{"mathematics+20", "language+1000"}, testenv.Must(whatif.Retention(cox, 3, 1))))
	shift := func(beta float64) float64 {
		var gaps []float64
		for _, staying := range testenv.Must(cox.Survival(cox.Rows(), 3))[0] {
			gaps = append(gaps, staying-math.Pow(staying, math.Exp(20*beta)))
		}
		return stat.Mean(gaps, nil)
	}
	a, c := answers[0], cox.Coefficients[0]
	if want := shift(c.Estimate); !(math.Abs(a.Effect/want-1) < 0.005) {
		t.Errorf("%v: got %v, want %v", a, a.Effect, want)
	}
	if ratio := (a.Upper - a.Lower) / (shift(c.Estimate+1.96*c.SE) - shift(c.Estimate-1.96*c.SE)); !(0.6 < ratio && ratio < 1.7) {
		t.Errorf("the interval is %v times as wide as the coefficient's", ratio)
	}
	if shown := testenv.Must(answers.CurvePlot().Display(5))["image/svg+xml"]; !strings.Contains(shown, "mathematics+20") || strings.Contains(shown, "language") {
		t.Error("the curves are not those of the answered scenarios")
	}
	model := testenv.Must(whatif.Retention(cox, 3, 1))
	if a := ask(model, testenv.Must(whatif.Nudge(model))[0]); !strings.HasPrefix(a.Scenario, "mathematics+") || a.Refusal != "" {
		t.Errorf("the made-up scenario gives %v", a)
	}
	_, err := whatif.Retention(cox, 99, 1)
	wantError(t, err, "cannot say who has left by 99")
}
