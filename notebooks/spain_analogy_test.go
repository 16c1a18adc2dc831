package notebooks_test

import (
	"strings"
	"testing"

	"edmlab/data/simulate"
	"edmlab/internal/nbtest"
	"edmlab/pkg/frame"
)

func TestSpainAnalogyChecksEveryClaimAndRanksMethodsOnMichigan(t *testing.T) {
	r := nbtest.RunPublic(t, "michigan-schools", "spain-analogy")
	r.CheckClaims()
	if text := r.Text(); !strings.Contains(text, "The analogy did not beat the naive forecasts") || r.Table("backtest").Len() != 8 {
		t.Errorf("the backtest is\n%v", r.Table("backtest"))
	}
}

func TestSpainAnalogyForecastsAnOpenPeriodOfYourFile(t *testing.T) {
	schools := simulate.Schools(12, 6, 1)
	d, err := schools.Derive("pass rate", frame.If(frame.Col("year").Below(2016), frame.Col("pass rate"), frame.Col("pass rate").Over(frame.Num(0))))
	if err != nil {
		t.Fatal(err)
	}
	r := nbtest.Run(t, "spain-analogy", "file="+nbtest.CSV(t, d), "unit=School", "period=year", "outcome=pass rate", "change=poverty-5")
	r.Omits("School 1", "Ceuta")
	forecast, err := r.Table("forecast").Filter(frame.Col("unit").Is("School 1"), frame.Col("method").Is("last value"))
	if err != nil {
		t.Fatal(err)
	}
	got, _ := forecast.Floats("prediction")
	rates, _ := schools.Floats("pass rate")
	if len(got) != 1 || got[0] != rates[4] {
		t.Errorf("got %v, want the rate of 2015, %v", forecast, rates[4])
	}
	// Less poverty raises the simulated pass rate, and so the regression's forecast.
	if effects, _ := r.Table("what-if").Floats("effect"); len(effects) != 3 || !(effects[2] > 0) {
		t.Errorf("poverty-5 moves the forecasts by %v", effects)
	}
}
