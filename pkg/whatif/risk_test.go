package whatif_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"edmlab/data/simulate"
	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/warning"
	"edmlab/pkg/whatif"
)

// heldOutRisks scores a version of the study's rows without the package under test.
func heldOutRisks(d *frame.Frame) []float64 {
	risks := make([]float64, d.Len())
	for fold, model := range study().FoldModels {
		for row, risk := range testenv.Must(model.Risk(d)) {
			if study().Fold[row] == fold {
				risks[row] = risk
			}
		}
	}
	return risks
}

func trueShare(d *frame.Frame) float64 {
	return stat.Mean(testenv.Must(testenv.Must(simulate.StudentChances(d)).Probability("Dropout")), nil)
}

func TestPredictionsAreTheModelOnTheChangedRows(t *testing.T) {
	rows, col := study().Rows, frame.Col
	oneMore := frame.If(col(passed).Minus(col(enrolled)).Below(0), col(passed).Plus(frame.Num(1)), col(passed))
	for scenario, changed := range map[string]*frame.Frame{
		passed + "+1":                testenv.Must(rows.Derive(passed, oneMore)),
		fees + "=1 where debtor=1":   testenv.Must(rows.Derive(fees, frame.If(col("Debtor").Equals(1), frame.Num(1), col(fees)))),
		"debtor=no & " + fees + "=1": testenv.Must(testenv.Must(rows.Derive(fees, frame.Num(1))).Derive("Debtor", frame.Num(0))),
	} {
		answers := testenv.Must(whatif.Ask([]string{scenario}, risk()))
		a, want := answers[0], stat.Mean(heldOutRisks(changed), nil)-stat.Mean(study().Risks, nil)
		if !(math.Abs(a.Effect-want) < 1e-12) || a.Kind != whatif.Prediction {
			t.Errorf("%v: effect %v, want %v", a, a.Effect, want)
		}
		if truth := trueShare(changed) - trueShare(rows); !(a.Lower < truth && truth < a.Upper && a.Upper < 0) {
			t.Errorf("%v: the truth is %v", a, truth)
		}
		for _, column := range []string{"Gender", "Course", "Admission grade"} {
			by := testenv.Must(answers.By(column))
			if mean := stat.Mean(testenv.Must(by.Floats("effect")), testenv.Must(by.Floats("n"))); math.Abs(mean-want) > 1e-12 {
				t.Errorf("%s: the groups of %s average %v, want %v", scenario, column, mean, want)
			}
		}
	}
}

func TestScenariosOutsideTheDataGetNoNumber(t *testing.T) {
	for scenario, want := range map[string]string{
		"Admission grade+100": "outside the data's support", "Admission grade=500": "runs from about", passed + "-40": "outside the data's support",
		"Admission grade*1e308": "outside", "Debtor=0.5": "fewer than 10 rows", "Debtor+1": "only two values", "Gender=0": "kept out of the model (protected",
		"Debtor=0 where Admission grade>1000": "no row is in the subgroup", "Admission grade-1 where Admission grade>=165": "fewer than 5 students",
	} {
		wantRefusal(t, ask(risk(), scenario), want)
	}
	if a := ask(risk(), passed+"+0"); a.Effect != 0 || !strings.Contains(a.String(), "no row would change") {
		t.Error(a)
	}
}

func TestCombinationsNeverSeenGetNoNumber(t *testing.T) {
	rows, _ := school{steering: 1000}.rows(600, 1)
	model := whatif.Risk(testenv.Must(warning.Task{Outcome: "left", AtRisk: []string{"yes"}}.Fit(rows, nil)), 1)
	wantRefusal(t, ask(model, "tutored=1"), "unlike any real one")
	if page := testenv.Must(testenv.Must(whatif.Explore(model, []string{"tutored"})).Display(0))["text/html"]; strings.Contains(page, "goes from") {
		t.Error("the explorer gives a number that Ask refuses")
	}
}

// BenchmarkPredictionCoverage counts the intervals, of 100, that hold the truth when
// the model can be right: run it with -benchtime 1x.
func BenchmarkPredictionCoverage(b *testing.B) {
	s, covered := school{steering: 1.2}, 0.0
	truth := s.truth(tutorAll)
	for seed := range uint64(100) {
		rows, _ := s.rows(3000, seed)
		a := ask(whatif.Risk(testenv.Must(warning.Task{Outcome: "left", AtRisk: []string{"yes"}, Seed: seed}.Fit(rows, nil)), seed), "tutored=1")
		if a.Lower <= truth && truth <= a.Upper {
			covered++
		}
	}
	b.ReportMetric(covered, "covered")
}

func TestPlansAreTheSmallestFeasibleByBruteForce(t *testing.T) {
	const threshold = 0.4
	rows := study().Rows
	units, most, debt := testenv.Must(rows.Floats(passed)), testenv.Must(rows.Floats(enrolled)), testenv.Must(rows.Floats("Debtor"))
	smallest := slices.Repeat([]float64{math.Inf(1)}, rows.Len())
	for _, c := range [][2]float64{{1, 0}, {2, 0}, {3, 0}, {0, 1}, {1, 1}, {2, 1}, {3, 1}} {
		changed := testenv.Must(testenv.Must(rows.Derive(passed, frame.Col(passed).Plus(frame.Num(c[0])))).Derive("Debtor", frame.Col("Debtor").Minus(frame.Num(c[1]))))
		for row, risk := range heldOutRisks(changed) {
			if risk < threshold && units[row]+c[0] <= most[row] && debt[row] >= c[1] {
				smallest[row] = min(smallest[row], c[0]/stat.StdDev(units, nil)+c[1]/stat.StdDev(debt, nil))
			}
		}
	}
	plans, found := testenv.Must(testenv.Must(risk().Recourse(threshold, passed+"+3", "debtor=0")).All()), 0
	for _, plan := range plans.Each {
		if want := smallest[plan.Row]; plan.Found == math.IsInf(want, 1) || plan.Found && math.Abs(plan.Size-want) > 1e-9 {
			t.Fatalf("%+v, want size %v", plan, want)
		} else if plan.Found {
			found++
		}
	}
	if found < 100 || found == plans.Over {
		t.Errorf("%d of %d found, which tests only one outcome", found, plans.Over)
	}
	if shown := testenv.Must(testenv.Must(plans.List()).Display(5))["text/plain"]; strings.Contains(shown, " from ") {
		t.Errorf("the list shows individuals:\n%s", shown)
	}
}

func TestPlansChangeOnlyWhatMayChange(t *testing.T) {
	for want, changeable := range map[string][]string{
		"protected": {"gender"}, "not among": {"Target"}, `no column "Debter"`: {"Debter"}, "twice": {"Debtor", "debtor=0"}, "1 to 8": nil, "has no value": {"Course=99"},
	} {
		_, err := risk().Recourse(0.5, changeable...)
		wantError(t, err, want)
	}
	_, err := risk().Recourse(50, "Debtor")
	wantError(t, err, "between 0 and 1")

	search := testenv.Must(risk().Recourse(0.3, "Course", "Admission grade", passed, enrolled))
	for row := range 40 {
		plan := testenv.Must(search.For(row))
		if plan.Found != (plan.NewRisk < 0.3) || plan.Risk < 0.3 && len(plan.Changes) > 0 || len(plan.Changes) > 3 {
			t.Errorf("%+v", plan)
		}
	}
}

func TestDependenceAndImportanceFindTheTrueCauses(t *testing.T) {
	importance := testenv.Must(risk().Importance(1))
	if !strings.Contains(importance.Inputs[0], passed) {
		t.Errorf("most important: %q", importance.Inputs)
	}
	curves := testenv.Must(risk().Dependence(passed, "course", "Admission grade"))
	units := curves[0]
	for v, value := range units.Values.Floats() {
		want := stat.Mean(heldOutRisks(testenv.Must(study().Rows.Derive(passed, frame.Num(value)))), nil)
		if math.Abs(units.Mean[v]-want) > 0.02 { // it uses a sample of the students
			t.Errorf("at %v: got %v, want %v", value, units.Mean[v], want)
		}
	}
	public, private := testenv.Must(curves.Plot().Display(0))["image/svg+xml"], testenv.Must(curves.Plot().Display(5))["image/svg+xml"]
	if gone := strings.Count(public, "<path") - strings.Count(private, "<path"); gone < 60 {
		t.Errorf("only %d of 60 students' curves are hidden", gone)
	}
}

func TestExplorerAgreesWithAsk(t *testing.T) {
	page := testenv.Must(testenv.Must(whatif.Explore(risk(), []string{passed + "+1 & Debtor=0", "Course"}, "Gender", "Course")).Display(5))["text/html"]
	a := ask(risk(), passed+"+2 & Debtor=0")
	if want := fmt.Sprintf("to %.1f%%, a change of %+.0f among 2000 students", 100*(a.Before+a.Effect), 2000*a.Effect); !strings.Contains(page, want) {
		t.Errorf("no view says %q", want)
	}
}

func TestGroupsInWhichFewChangeAreHidden(t *testing.T) {
	by := testenv.Must(testenv.Must(whatif.Ask([]string{"Debtor=0 where Gender=1"}, risk())).By("Course"))
	few := func(changed float64) bool { return changed > 0 && changed < 5 }
	if !slices.ContainsFunc(testenv.Must(by.Floats("changed")), few) || slices.ContainsFunc(testenv.Must(by.Shareable(5).Floats("changed")), few) {
		t.Errorf("%v\n%v", by, by.Shareable(5))
	}
}
