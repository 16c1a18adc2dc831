package warning

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/stats"
)

type reference struct {
	LightGBM map[string]float64
	Platt    struct {
		Odds             []float64
		Events           []bool
		Intercept, Slope float64
	}
}

func TestCalibrationMatchesScikitLearn(t *testing.T) {
	want := fixture.Reference[reference](t).Platt
	if got, _ := calibrate(want.Odds, want.Events); math.Abs(got.intercept-want.Intercept) > 1e-5 || math.Abs(got.slope-want.Slope) > 1e-5 {
		t.Errorf("got %v, want %v and %v", got, want.Intercept, want.Slope)
	}
	for name, odds := range map[string][]float64{"upside down": {2, 1, -1, -2}, "constant": {3, 3, 3, 3}} {
		if got, _ := calibrate(odds, []bool{false, false, true, true}); got.slope < leastSlope || math.Abs(stats.Sigmoid(got.at(odds[0]))-0.5) > 0.01 {
			t.Errorf("%s odds give %v", name, got)
		}
	}
}

func TestUCI697MatchesLightGBMOnTheSameFolds(t *testing.T) {
	s := learntest.Must(Task{Outcome: "Target", AtRisk: []string{"Dropout"}, Seed: 1}.Fit(fixture.Dropout(t), nil))
	pooled := &eval.Risks{}
	for f := range 5 {
		all := slice.UpTo(s.Rows.Len())
		fold := eval.Fold{Test: slices.DeleteFunc(slices.Clone(all), func(i int) bool { return i%5 != f }), Train: slices.DeleteFunc(all, func(i int) bool { return i%5 == f })}
		pooled.Scores, pooled.Events = append(pooled.Scores, learntest.Must(s.all.holdOut(fold)).risks...), append(pooled.Events, slice.Pick(s.Events, fold.Test)...)
	}
	peers, miss := fixture.Reference[reference](t).LightGBM, pooled.Calibration(0).Error
	t.Logf("AUC %.4f and calibration error %.4f; LightGBM %v", pooled.AUC(), miss, peers)
	if pooled.AUC() < max(peers["default"], peers["tuned"])-0.005 || miss >= 0.03 || len(s.LeftOut) > 0 {
		t.Errorf("too far behind, or columns were left out: %v", s.LeftOut)
	}
}

func TestRisksRecoverTheTruth(t *testing.T) {
	d, truth := students(2000, 3)
	if miss := floats.Distance(learntest.Must(fitted().Model.Risk(d)), truth, 1) / 2000; miss > 0.05 {
		t.Errorf("the risks are off by %.3f on average", miss)
	}
}

func TestManyRowsAreCalibratedOnOneHoldOut(t *testing.T) {
	d, _ := students(manyRows+1000, 4)
	s := &Study{Rows: d, Events: learntest.Must(task.readRecords(d)).events, records: records{outcome: "status"}}
	if err := s.gather([]string{"mark", "debt"}, 1); err != nil {
		t.Fatal(err)
	}
	others, truth := students(2000, 3)
	if miss := floats.Distance(learntest.Must(learntest.Must(s.all.fit()).Risk(others)), truth, 1) / 2000; miss > 0.02 {
		t.Errorf("the risks are off by %.3f on average", miss)
	}
}

func TestShapleyValuesAddUpToTheRisk(t *testing.T) {
	s := *fitted()
	odd := with(with(thisYear, "mark", "mark", func(row int, _ string) any { return when(row%3 == 0, nil, row-50) }), "course", "course", func(row int, v string) any { return when(row%4 == 0, "new", v) })
	for _, c := range candidates {
		chosen := *fitted().Model
		chosen.Name, s.Model = c.name, &chosen
		m := learntest.Must(s.Refit(slice.UpTo(600)))
		p := learntest.Must(m.Predict(odd))
		for k, class := range classes {
			shares := learntest.Must(m.Contributions(odd, class))
			for row := range odd.Len() {
				if sum := stats.Sigmoid(shares.Base + floats.Sum(shares.Row(row))); len(m.parts) != len(c.learners) || !(math.Abs(sum-p.Row(row)[k]) < 1e-9) {
					t.Fatalf("%s, row %d: the values give %v and the model %v", c.name, row, sum, p.Row(row)[k])
				}
			}
		}
	}
}

// An additive model's Shapley value for an input is what its output loses, on
// average, when that input is taken from each training row in turn.
func TestLinearReasonsMatchBruteForce(t *testing.T) {
	s, chosen := *fitted(), *fitted().Model
	chosen.Name, s.Model = candidates[0].name, &chosen
	m := learntest.Must(s.Refit(slice.UpTo(600)))
	copies := thisYear.Take(make([]int, 600))
	own, shares := learntest.Must(logOdds(m, copies))[0], learntest.Must(m.Contributions(copies.Head(1), AtRisk))
	for j, name := range shares.Inputs {
		swapped := learntest.Must(copies.With(learntest.Must(past.Col(name))))
		if want := own - stat.Mean(learntest.Must(logOdds(m, swapped)), nil); math.Abs(shares.Values[j]-want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, shares.Values[j], want)
		}
	}
}

func TestNoRowHelpsToScoreItself(t *testing.T) {
	s := fitted()
	fold := eval.Fold{Train: slice.Span(100, 600), Test: slice.UpTo(100)}
	flipped := s.all
	flipped.events = slices.Clone(s.Events)
	for _, row := range fold.Test {
		flipped.events[row] = !flipped.events[row]
	}
	flipped.table = learntest.Must(flipped.table.With(classColumn("status", flipped.events)))
	if a, b := learntest.Must(s.all.holdOut(fold)), learntest.Must(flipped.holdOut(fold)); !slices.Equal(a.risks, b.risks) || !slices.Equal(a.plain, b.plain) {
		t.Error("held-out outcomes changed their own risks")
	}
	for row, f := range s.Fold[:20] {
		if risk := learntest.Must(s.FoldModels[f].Risk(past.Take([]int{row})))[0]; risk != s.Risks[row] {
			t.Errorf("row %d: risk %v, and %v by its fold's model", row, s.Risks[row], risk)
		}
	}
}

// Outcomes are coin tosses, so only a student seen on both sides can be predicted.
func TestRepeatedStudentsCannotBeMemorised(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rows := frame.Rows("k", "a", "b", "c", "d", "status")
	for range 100 {
		row := []any{random.IntN(1e6), random.Float64(), random.Float64(), random.Float64(), random.Float64(), when(random.IntN(2) == 0, "left", "stayed")}
		for range 4 {
			rows.Add(row...)
		}
	}
	d := learntest.Frame(rows.Columns()...)
	d = with(d, "k", "k", func(_ int, k string) any { return "x" + k })
	numbered := with(d, "k", "k", func(_ int, k string) any { return first(number(k[1:])) })
	for name, run := range map[string]struct {
		id string
		d  *frame.Frame
	}{"named": {"k", d}, "unnamed": {"", d}, "unnamed number": {"", numbered}, "copies": {"", learntest.Must(d.Drop("k"))}} {
		s := learntest.Must(Task{Outcome: "status", AtRisk: []string{"left"}, ID: run.id}.Fit(run.d, nil))
		for row, fold := range s.Fold {
			if fold != s.Fold[row/4*4] {
				t.Fatalf("%s: a student is in two folds", name)
			}
		}
		if slices.Contains(s.Model.Inputs(), "k") || !strings.Contains(strings.Join(s.Cautions(), " "), "not clearly better than chance") {
			t.Errorf("%s: inputs %q, held out %+v", name, s.Model.Inputs(), s.HeldOut())
		}
	}
}

func TestColumnsThatAModelMustNotSee(t *testing.T) {
	d, now := past, thisYear
	want := map[string]eval.Flaw{"student": eval.Identifier, "sex": Protected, "noise": eval.Ignored}
	add := func(name string, flaw eval.Flaw, cell func(row int, status string) any, current func(row int) any) {
		if d, want[name] = with(d, name, "status", cell), flaw; current != nil {
			now = with(now, name, "student", func(row int, _ string) any { return current(row) })
		}
	}
	cycle := func(row int, _ string) any { return row % 11 }
	add("copy", eval.Giveaway, func(_ int, s string) any { return s + "!" }, nil)
	add("reason", eval.Giveaway, func(row int, s string) any { return when(s == "left" && row%5 == 0, "work", nil) }, nil)
	add("last mark", eval.Giveaway, func(row int, s string) any { return when(s == "left" && row%4 == 0, nil, row%7) }, nil)
	add("refund", eval.Giveaway, func(row int, s string) any { return when(s == "left" && row%4 == 0, 1, 0) }, nil)
	add("honours", eval.Giveaway, func(row int, s string) any { return when(s == "stayed" && row%3 == 0, row%7, nil) }, nil)
	add("year", Calendar, func(row int, _ string) any { return 2019 + row%3 }, nil)
	add("absent", Unavailable, cycle, nil)
	add("empty", Unavailable, cycle, func(int) any { return nil })
	add("mostly empty", Unavailable, cycle, func(row int) any { return when(row%10 == 0, 3, nil) })
	add("zeros", Unavailable, cycle, func(int) any { return 0 })
	add("rescaled", Unavailable, cycle, func(row int) any { return row % 11 * 10 })
	d, want["title"] = with(d, "title", "sex", func(_ int, sex string) any { return when(sex == "F", "Ms", "Mr") }), Protected
	ignoring := task
	ignoring.Ignore = []string{"Noise"}
	s := learntest.Must(ignoring.Fit(d, now))
	for name, flaw := range want {
		if !slices.Contains(s.Without(flaw), name) {
			t.Errorf("%s is not left out as %q:\n%v", name, flaw, s.Columns())
		}
	}
	if inputs := s.Model.Inputs(); !slices.Equal(inputs, []string{"mark", "debt", "course"}) {
		t.Errorf("inputs %q", inputs)
	}
	if large := learntest.Must(learntest.Must(s.Rank(now, 0)).Drift()).Large(); len(large) != 4 || !slices.Contains(large, "rescaled") {
		t.Errorf("large drift in %q", large)
	}
	ignoring.Keep = []string{"sex", "refund"}
	if inputs := learntest.Must(ignoring.Fit(d, nil)).Model.Inputs(); !slices.Contains(inputs, "sex") || !slices.Contains(inputs, "refund") {
		t.Errorf("with keep, inputs %q", inputs)
	}
}

func TestCohorts(t *testing.T) {
	// By name "Spring" follows "Fall". The last cohort has only its early leavers' outcomes.
	terms := []string{"Spring 2021", "Fall 2021", "Fall 2022"}
	d := with(past, "entry", "status", func(row int, _ string) any { return terms[row/200] })
	d = with(d, "status", "status", func(row int, s string) any { return when(row < 400 || s == "left" && row%3 == 0, s, "enrolled") })
	for _, cohort := range []string{"entry", ""} {
		dated := task
		dated.Cohort, dated.Pending = cohort, []string{"Enrolled"}
		s := learntest.Must(dated.Fit(d, nil))
		if want := when(cohort == "", "5 folds", "entry Fall 2021"); s.Rows.Len() != 400 || s.HeldOut().HeldOut != want {
			t.Errorf("cohort %q: learned from %d rows, held out %s", cohort, s.Rows.Len(), s.HeldOut().HeldOut)
		}
		if total := floats.Sum(learntest.Must(s.Records().Floats("n"))); total != 600 {
			t.Errorf("the records account for %v rows", total)
		}
		list := learntest.Must(s.Rank(nil, 30)).Table()
		called := learntest.Must(list.Filter(frame.Col("call").Is("yes"), frame.Col("outcome").Is("enrolled")))
		if list.Len() != 600 || called.Len() != 30 {
			t.Errorf("%d listed, %d called", list.Len(), called.Len())
		}
	}
}

func TestDatesOfEntryMakeOneCohort(t *testing.T) {
	days := make([]float64, past.Len())
	for row := range days {
		days[row] = float64(18_000 + row/200*365 + row%30)
	}
	dated := task
	dated.Cohort = "entered"
	s := learntest.Must(dated.Fit(learntest.Must(past.With(frame.Days("entered", days))), nil))
	if !slices.Equal(s.lastTrial().events, s.Events[400:]) {
		t.Errorf("held out %d rows: %s", len(s.lastTrial().events), s.lastTrial().name)
	}
}

func TestOutcomesAsUsersWriteThem(t *testing.T) {
	marks := frame.Table("", frame.Numbers("mark", []float64{9.5, 10, 10.5, math.NaN()}), frame.Categories("Abandonó", []string{"Sí", "No", "Sí", ""}))
	for typed, want := range map[string][]bool{"<10": {true, false, false}, "<= 10": {true, true, false}, ">9,5": {false, true, true}, "10": {false, true, false}} {
		if r, err := (Task{Outcome: "mark", AtRisk: []string{typed}}).readRecords(marks); err != nil || !slices.Equal(r.events, want) {
			t.Errorf("%s gives %v, %v", typed, r.events, err)
		}
	}
	if r, err := (Task{Outcome: "Abandonó"}).readRecords(marks); err != nil || !slices.Equal(r.events, []bool{true, false, true}) {
		t.Errorf("a yes-or-no column of leaving gives %v, %v", r.events, err)
	}
}

func TestBadTasks(t *testing.T) {
	passed := with(past, "passed", "status", func(_ int, s string) any { return when(s == "left", "no", "yes") })
	blank := with(past, "status", "status", func(_ int, s string) any { return when(s == "left", s, nil) })
	left := []string{"left"}
	for want, run := range map[string]struct {
		task Task
		d    *frame.Frame
	}{
		"set outcome":           {Task{}, past},
		"set atRisk":            {Task{Outcome: "passed"}, passed},
		`no value "gone"`:       {Task{Outcome: "status", AtRisk: []string{"gone"}}, past},
		"both atRisk and":       {Task{Outcome: "status", AtRisk: left, Pending: left}, past},
		"protected: no column":  {Task{Outcome: "status", Protected: []string{"gender"}}, past},
		"both outcome and keep": {Task{Outcome: "status", Keep: []string{"Status"}}, past},
		"Delete them":           {task, past.Take(append(slice.UpTo(600), slices.Repeat([]int{-1}, 50)...))},
		"too few cases":         {task, past.Head(15)},
		"it takes 10 of each":   {task, past.Take(slices.Repeat(slice.UpTo(18), 3))},
		"the student stayed":    {task, blank},
		"no column is left":     {task, learntest.Must(past.Select("student", "sex", "status"))},
	} {
		_, err := run.task.Fit(run.d, nil)
		wantError(t, err, want)
	}
}

func TestTheSameOnAnyNumberOfCores(t *testing.T) {
	want := fitted()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	got := learntest.Must(task.Fit(past, nil))
	var a, b strings.Builder
	if learn.Encode(&a, want.Model) != nil || got.Model.Encode(&b) != nil || a.String() != b.String() || !slices.Equal(got.Risks, want.Risks) {
		t.Error("the fits differ")
	}
}

func TestOneWildValueDoesNotFlattenTheRisks(t *testing.T) {
	d := past.Head(300)
	marks := learntest.Must(d.Floats("mark"))
	noise := slices.Clone(learntest.Must(d.Floats("noise")))
	for _, wild := range []float64{-1e4, 1e4} {
		noise[slices.Index(marks, slices.Max(marks))] = wild
		spoilt := learntest.Must(task.Fit(learntest.Must(d.With(frame.Numbers("noise", noise))), nil))
		if linear := spoilt.Model.scores[0]; linear.logLoss > 0.55 {
			t.Errorf("with %g, %s has AUC %.3f but log loss %.3f", wild, linear.name, linear.auc, linear.logLoss)
		}
	}
}
