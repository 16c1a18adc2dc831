package analogy_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"edmlab/data/simulate"
	"edmlab/internal/testenv"
	"edmlab/pkg/analogy"
	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn/forest"
	"edmlab/pkg/regress"
)

// table reads rows written between semicolons, with commas between cells.
func table(text string) *frame.Frame {
	var records [][]string
	for row := range strings.SplitSeq(text, ";") {
		records = append(records, strings.Split(row, ","))
	}
	return testenv.Must(frame.FromRecords(records))
}

var (
	roles   = analogy.Columns{Unit: "u", Period: "t", Outcome: "y"}
	schools = analogy.Columns{Unit: "school", Period: "year", Outcome: "pass rate"}
)

// In unit A, x scales to 0, 1, ½ and the target's ¾; z to 0, ½, 1 and ¼. The
// Manhattan distances are 1, ½ and 1. The rows are out of order, and year 3 is absent.
const worked = "u,t,y,x,z;A,5,,13,2;A,1,50,10,1;A,4,56,12,5;A,2,60,14,3;B,4,70,1,1;B,5,,9,8;C,5,,1,3.5"

func Example() {
	panel, _ := analogy.NewPanel(table(worked), analogy.Columns{Unit: "u", Period: "t", Outcome: "y"})
	accounts, _ := analogy.Analogy{}.Explain(panel, "5")
	for _, a := range accounts {
		fmt.Println(strings.TrimSpace(fmt.Sprintln(a.Unit, a.Forecast, a.Caution)))
	}
	// Output:
	// A 60
	// B 70 outside the past range: x, z
	// C NaN no forecast: no complete past period
}

func everyMethod() []analogy.Method {
	return []analogy.Method{
		analogy.Analogy{Specific: []string{"poverty=-3"}}, analogy.Analogy{Adapt: true, Neighbours: 2}, analogy.LastValue, analogy.Mean, analogy.Trend,
		analogy.Regression{}, analogy.Learned{Label: "forest", Learner: forest.Forest{Trees: 3}},
	}
}

func predictions(d *frame.Frame, roles analogy.Columns, target string, methods ...analogy.Method) []float64 {
	trial := testenv.Must(analogy.Backtest{Methods: methods, Target: target}.Run(testenv.Must(analogy.NewPanel(d, roles))))
	return testenv.Must(trial.Forecasts().Floats("prediction"))
}

func TestForecastsWorkedByHand(t *testing.T) {
	manhattan := analogy.Similarity{Distance: analogy.Manhattan}
	for _, c := range []struct {
		method analogy.Method
		want   float64
	}{
		{analogy.Analogy{Similarity: manhattan, Neighbours: 3}, (50 + 2*60 + 56) / 4.0},
		{analogy.Analogy{Similarity: manhattan, Neighbours: 2}, (2*60 + 56) / 3.0},      // of two equals, the later
		{analogy.Analogy{Similarity: analogy.Similarity{Weights: []float64{1, 0}}}, 56}, // likewise
		{analogy.Analogy{Specific: []string{"z=-12"}}, 60 - 12*(0+1+0.25)/3},            // z scales to 0, 1 and ¼ across units
		{analogy.LastValue, 56},
		{analogy.Mean, 166.0 / 3},
		{analogy.Trend, 166.0/3 + (5-7.0/3)*(20.0/3)/(14.0/3)}, // Sxy = 20/3 and Sxx = 14/3
	} {
		if got := predictions(table(worked), roles, "", c.method)[0]; !(math.Abs(got-c.want) < 1e-10) {
			t.Errorf("%+v: got %v, want %v", c.method, got, c.want)
		}
	}
}

func TestAdaptationRecoversAnExactLaw(t *testing.T) {
	rows := frame.Rows("u", "t", "y", "x")
	for u := range 4 {
		for year := range 5 {
			x := float64((u + 2) * year * year % 7)
			rows.Add(u, year, float64(10*u+3*year)-2*x, x)
		}
	}
	d := rows.Table("")
	want := testenv.Must(testenv.Must(d.Filter(frame.Col("t").Equals(4))).Floats("y"))
	if got := predictions(d, roles, "", analogy.Analogy{Adapt: true}); !floats.EqualApprox(got, want, 1e-10) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRegressionIsLeastSquaresOnTheLaggedTable(t *testing.T) {
	d := simulate.Schools(8, 5, 1)
	y := testenv.Must(d.Floats("pass rate"))
	last, mean := make([]float64, len(y)), make([]float64, len(y))
	for i := range y {
		if last[i], mean[i] = math.NaN(), math.NaN(); i%5 > 0 {
			last[i], mean[i] = y[i-1], floats.Sum(y[i-i%5:i])/float64(i%5)
		}
	}
	lagged := testenv.Must(d.With(frame.Numbers("last", last), frame.Numbers("mean", mean)))
	fit := testenv.Must(regress.OLS{}.Fit(testenv.Must(lagged.Filter(frame.Col("year").Below(2015))), "pass rate ~ last + mean + spending + poverty + enrolment"))
	want := testenv.Must(fit.Predict(testenv.Must(lagged.Filter(frame.Col("year").Equals(2015))))).Fit
	if got := predictions(d, schools, "", analogy.Regression{}); !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoForecastSeesItsOwnOutcomeOrALaterPeriod(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, target := rapid.Uint64().Draw(t, "seed"), float64(rapid.IntRange(2012, 2016).Draw(t, "target"))
		d := testenv.Must(simulate.Gaps(simulate.Schools(8, 6, seed), 0.05, seed, "school", "year"))
		spoilt := testenv.Must(d.Derive("pass rate", frame.If(frame.Col("year").AtLeast(target), frame.Num(-999), frame.Col("pass rate"))))
		spoilt = testenv.Must(spoilt.Derive("spending", frame.If(frame.Col("year").Above(target), frame.Num(1e6), frame.Col("spending"))))
		spoilt = testenv.Must(spoilt.Sort(frame.Desc("poverty")))
		var tables [2][]float64
		for i, d := range []*frame.Frame{d, spoilt} {
			forecasts := testenv.Must(analogy.Backtest{Methods: everyMethod(), Target: fmt.Sprint(target)}.Run(testenv.Must(analogy.NewPanel(d, schools)))).Forecasts()
			tables[i] = slices.Concat(testenv.Must(forecasts.Floats("prediction")), testenv.Must(forecasts.Floats("upper")))
		}
		if !floats.Same(tables[0], tables[1]) {
			t.Fatalf("the future changed a forecast or its interval:\n%v\n%v", tables[0], tables[1])
		}
	})
}

func TestBacktestScoresCommonRows(t *testing.T) {
	panel := testenv.Must(analogy.NewPanel(table("u,t,y,x;A,1,10,1;A,2,12,5;A,3,11,2;A,4,15,6"), roles))
	trial := testenv.Must(analogy.Backtest{Methods: []analogy.Method{analogy.Trend, analogy.LastValue, analogy.Analogy{}, analogy.Regression{}}}.Run(panel))
	// Years 3 and 4 are 11 and 15. Analogy says 10 and 12, last value 12 and 11, trend 14 and 12.
	if got := testenv.Must(trial.Table().Floats("mae")); !floats.EqualApprox(got, []float64{2, 2.5, 3}, 1e-12) || !strings.Contains(trial.Notes[0], "regression is not ranked") {
		t.Errorf("got %v", trial.Table())
	}
	if shown := testenv.Must(trial.Table().Display(5))["text/plain"]; strings.Contains(shown, "last value") {
		t.Errorf("a report shows the errors of one unit:\n%s", shown)
	}
	if got := trial.Verdict("analogy"); !strings.Contains(got, "analogy beat") || !strings.Contains(got, "1 of 2; units: 1 of 1") {
		t.Error(got)
	}
}

func TestIntervalsHoldAboutNineInTen(t *testing.T) {
	trial := testenv.Must(analogy.Backtest{Methods: everyMethod()[:4]}.Run(testenv.Must(analogy.NewPanel(simulate.Schools(300, 15, 1), schools))))
	for _, s := range trial.Scores {
		if !(math.Abs(s.Coverage-90) < 5) {
			t.Errorf("%s covers %.1f%%", s.Method, s.Coverage)
		}
	}
}

func TestChangedCausesMoveTheForecast(t *testing.T) {
	panel := testenv.Must(analogy.NewPanel(table(worked), roles))
	rows, known, err := panel.Target("")
	if err != nil || rows.Len() != 3 || known.Len() != 7 {
		t.Fatal(rows, known, err)
	}
	for causes, want := range map[[2]float64]float64{{10, 1}: 50, {12, 5}: 56, {13, 2}: 60} {
		changed := testenv.Must(rows.With(frame.Numbers("x", []float64{causes[0], 9, 1}), frame.Numbers("z", []float64{causes[1], 8, 3.5})))
		if got, _, err := panel.ForecastFrom("", changed, analogy.Analogy{}); err != nil || got[0] != want {
			t.Errorf("%v: got %v and %v, want %v", causes, got, err, want)
		}
	}
}

func TestPeriodsAreInOrderOfTime(t *testing.T) {
	for _, periods := range []string{"9,10,11", "0.5,0.75,1", "2019.2,2020.1,2020.2", "Fall 2019,Spring 2020,Fall 2020", "1999-00,2000-01,2001-02"} {
		p := strings.Split(periods, ",")
		d := table(fmt.Sprintf("u,t,y,x;A,%s,3,1;A,%s,1,1;A,%s,2,1", p[2], p[0], p[1]))
		if got := predictions(d, roles, p[2], analogy.LastValue, analogy.Trend); !floats.EqualApprox(got, []float64{2, 3}, 1e-9) {
			t.Errorf("%s: got %v", periods, got)
		}
	}
}

func TestTotalsBecomeRates(t *testing.T) {
	panel := testenv.Must(analogy.NewPanel(table("t,y,x,pupils;1,30,400,40;2,10,300,20"), analogy.Columns{Period: "t", Outcome: "y", Per: "pupils"}))
	if got := panel.ByPeriod().Records(); fmt.Sprint(got) != "[[t y x n] [1 75 10 1] [2 50 15 1]]" {
		t.Error(got)
	}
}

func TestBadPanelsAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"u,t,y,x;A,1,1,1;B,1,1,1;A,1,2,2":    "rows 1 and 3 have the same u in t 1",
		"u,t,y,x;A,1,1,1;A,2,n/a,2":          `row 2 holds "n/a"`,
		"u,t,y,x;A,1,1,1;A,2,2,?;A,3,2,4":    `row 2 holds "?"`,
		"u,t,y,x;A,1,1,1;B,1,1,1":            "at least two periods",
		"u,t,y,x;A,May,1,1;A,June,1,1":       "cannot be placed",
		"u,t,y,x;A,1,1,north;A,2,1,south":    "at least one column of numbers",
		"u,t,y,x;A,1,,1;A,2,,1":              "y has no values",
		"u,t,y,x;A,1,1,5;A,2,2,5;B,2,2,7":    "x is constant",
		"u,t,y,x;A,1,1,5;A,3,2,6;B,2,2,7":    "3 of 6 unit-periods have no row",
		"u,t,y,x;A,1,1,5;A,2,2,;A,3,2,7":     "x is missing in 1 of 3",
		"u,t,y,x,k;A,1,1,5,one;A,2,2,6,more": "hold no amounts: k",
	} {
		panel, err := analogy.NewPanel(table(text), roles)
		if err == nil {
			_, err = analogy.Backtest{Methods: []analogy.Method{analogy.Analogy{}}}.Run(panel)
		}
		if said := fmt.Sprint(err); !strings.Contains(said, want) && (err != nil || !strings.Contains(fmt.Sprint(panel.Notes), want)) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
	if _, err := (analogy.Analogy{Specific: []string{"Y=1"}}).Explain(testenv.Must(analogy.NewPanel(table(worked), roles)), ""); err == nil {
		t.Error("the outcome adjusted its own forecast")
	}
}

func TestGroupingFindsAtypicalUnitsAndRules(t *testing.T) {
	d := table("u,t,y,x;A,1,9,9;B,1,8,8;C,1,7,1;D,1,1,7;E,1,2,2;F,1,3,1")
	g := testenv.Must(analogy.NewPanel(d, roles)).Grouping()
	if good, bad, _ := g.Atypical("x"); fmt.Sprint(good, bad, g.Rules().Leaves[0]) != "[C] [D] {[x above] y above [A B]}" {
		t.Error(good, bad, g.Rules().Leaves)
	}
	harmful := roles
	harmful.Harmful = []string{"x"}
	if good, bad, _ := testenv.Must(analogy.NewPanel(d, harmful)).Grouping().Atypical("x"); fmt.Sprint(good, bad) != "[A B] [E F]" {
		t.Error(good, bad)
	}
}

func TestEveryResultShowsAndReportsNameNoUnit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := simulate.Schools(rapid.IntRange(1, 7).Draw(t, "units"), rapid.IntRange(2, 4).Draw(t, "periods"), 1)
		panel, err := analogy.NewPanel(testenv.Must(simulate.Gaps(d, 0.1, rapid.Uint64().Draw(t, "seed"), "school", "year")), schools)
		if err != nil {
			t.Skip(err)
		}
		trial, accounts, g := testenv.Must(analogy.Backtest{Methods: everyMethod()}.Run(panel)), testenv.Must(analogy.Analogy{}.Explain(panel, "")), panel.Grouping()
		tables := []*frame.Frame{panel.ByPeriod(), trial.Table(), trial.ByUnit(), trial.Forecasts(), trial.Overall(), accounts.Table(), g.Table(), g.Rules().Table(), g.Rules().Members()}
		figures := []*chart.Figure{panel.TrendPlot(), panel.Dashboard(), trial.Plot(), g.Rules().Plot()}
		if one, err := accounts.Of(""); err == nil {
			tables, figures = append(tables, one.Ranking.Table()), append(figures, one.Plot(), one.Ranking.Plot())
		}
		var report string
		for _, table := range tables {
			report += fmt.Sprint(testenv.Must(table.Display(5)))
		}
		for _, figure := range figures {
			testenv.Must(figure.Display(0))
			report += fmt.Sprint(testenv.Must(figure.Display(5)))
		}
		if at := strings.Index(report, "School "); at >= 0 {
			t.Fatalf("a report names a unit: %s", report[max(0, at-100):at+20])
		}
	})
}

func TestUnnamedCausesLeaveOutCodesConstantsAndMostlyEmptyColumns(t *testing.T) {
	d := table("u,t,y,x,same,old,late;A,1,5,1,7,3,1;A,2,6,2,7,,2;A,3,7,4,7,,3;A,4,,3,7,,")
	d = testenv.Must(d.With(frame.Categories("code", []string{"101", "101", "102", "102"})))
	panel := testenv.Must(analogy.NewPanel(d, roles))
	notes := strings.Join(panel.Notes, " ")
	if !slices.Equal(panel.Columns.Causes, []string{"x"}) || !strings.Contains(notes, "amounts: code.") ||
		!strings.Contains(notes, "same (constant), old (mostly empty), late (mostly empty in the last period)") {
		t.Errorf("causes %v: %s", panel.Columns.Causes, notes)
	}
	named := analogy.Columns{Unit: "u", Period: "t", Outcome: "y", Causes: []string{"x", "old"}}
	if got := testenv.Must(analogy.NewPanel(d, named)).Columns.Causes; !slices.Equal(got, named.Causes) {
		t.Errorf("named causes became %v", got)
	}
}
