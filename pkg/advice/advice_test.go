package advice_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/data/simulate"
	"edmlab/internal/testenv"
	"edmlab/pkg/advice"
	"edmlab/pkg/frame"
	"edmlab/pkg/school"
)

func advise(d *frame.Frame) *advice.Report {
	return testenv.Must(advice.Adviser{}.Advise(testenv.Must(school.Roles{}.Read(d))))
}

// A group is some pupils who share their values, of whom some fail.
type group struct {
	pupils, fail int
	values       []any
}

func table(names []string, groups ...group) *frame.Frame {
	rows := frame.Rows(append(names, "status")...)
	for _, g := range groups {
		for i := range g.pupils {
			rows.Add(append(slices.Clone(g.values), map[bool]string{true: "failed", false: "passed"}[i < g.fail])...)
		}
	}
	return rows.Table("")
}

func aboutOutcomes(r *advice.Report) []advice.Item {
	return slices.DeleteFunc(slices.Clone(r.Items), func(item advice.Item) bool { return item.Gap == nil })
}

func ExampleAdviser() {
	d := table([]string{"absences"}, group{80, 8, []any{2}}, group{40, 20, []any{15}})
	records, _ := school.Roles{}.Read(d)
	report, _ := advice.Adviser{}.Advise(records)
	item := report.For(advice.Families)[0]
	fmt.Println(item.Advice)
	fmt.Println(item.Evidence)
	// Output:
	// Keep track of absences, and tell the school what is behind them.
	// Failing goes with “Mean absences” above 2: 50% of these 40 pupils fail, against 10% of the other 80. The gap is 40 points (95% interval 23 to 57).
}

func TestShuffledOutcomesGiveNoAdviceAboutOutcomes(t *testing.T) {
	d, random, empty := simulate.School(560, 1), rand.New(rand.NewPCG(7, 0)), 0
	for range 100 {
		if len(aboutOutcomes(advise(testenv.Must(d.With(testenv.Must(d.Col("Status")).Take(random.Perm(d.Len()))))))) == 0 {
			empty++
		}
	}
	if t.Logf("%d of 100 are empty", empty); empty < 90 {
		t.Errorf("only %d of 100 shuffles gave no advice", empty)
	}
}

func TestAPlantedEffectGivesItsAdvice(t *testing.T) {
	d, random, found := simulate.School(560, 1), rand.New(rand.NewPCG(8, 0)), 0
	for range 100 {
		hours, status := make([]int, d.Len()), make([]string, d.Len())
		for i := range hours {
			hours[i], status[i] = random.IntN(8), "passed"
			if random.Float64() < map[bool]float64{true: 0.4, false: 0.2}[hours[i] < 4] {
				status[i] = "failed"
			}
		}
		report := advise(testenv.Must(d.With(frame.Ints("study hours", hours), frame.Categories("Status", status))))
		if slices.ContainsFunc(report.For(advice.Pupils), func(item advice.Item) bool { return strings.Contains(item.Advice, "time to study") }) {
			found++
		}
	}
	if t.Logf("found in %d of 100", found); found < 90 {
		t.Errorf("a gap of 20 points was found in %d of 100 schools", found)
	}
}

func TestGapWithinYearsByHand(t *testing.T) {
	// Year 1: 12 of 20 against 6 of 30; year 2: 10 of 40 against 1 of 10. The weights are
	// 20·30/50 = 12 and 8, so the gap is (12·0.4 + 8·0.15)/20 = 0.3. Sato's P sums to
	// (400·6 − 900·12 + 3000 + 1600·1 − 100·10 − 6000)/2500 = −4.32 and Q to
	// (12·24 + 6·8 + 10·9 + 1·30)/100 = 4.56, so the variance is (0.3·−4.32 + 4.56)/400.
	// The p-value is R's: mantelhaen.test(array(c(12, 6, 8, 24, 10, 1, 30, 9), c(2, 2, 2))).
	report := advise(table([]string{"year", "internet"},
		group{20, 12, []any{1, "no"}}, group{30, 6, []any{1, "yes"}}, group{40, 10, []any{2, "no"}}, group{10, 1, []any{2, "yes"}}))
	g, reach := report.Gaps[0], 1.959963985*math.Sqrt(3.264/400)
	if got, want := []float64{g.Size, g.Lower, g.Upper, g.P}, []float64{0.3, 0.3 - reach, 0.3 + reach, 0.0074348746}; !floats.EqualApprox(got, want, 1e-8) {
		t.Errorf("got %v, want %v", got, want)
	}
	if g.Group != "“internet” = no" || g.Side != advice.Low || g.N != 60 {
		t.Errorf("%+v", g)
	}
}

func TestAGapThatIsOnlyTheYearIsNoFinding(t *testing.T) {
	report := advise(table([]string{"year", "going out"},
		group{100, 10, []any{1, 1}}, group{20, 2, []any{1, 5}}, group{20, 12, []any{2, 1}}, group{100, 60, []any{2, 5}}))
	if found := report.Findings(); len(found) != 1 || found[0].Column != "year" {
		t.Errorf("%+v", found)
	}
}

func TestAdviceFollowsTheDirectionOfItsFinding(t *testing.T) {
	report := advise(table([]string{"study time"}, group{60, 6, []any{2}}, group{60, 36, []any{9}}))
	if len(report.Findings()) != 1 || len(report.For(advice.Pupils)) > 0 {
		t.Errorf("those who study more fail more, yet: %+v", report.Items)
	}
}

func TestNobodyIsAdvisedToChangeWhatIsGiven(t *testing.T) {
	report := advise(table([]string{"sex", "age", "income"}, group{60, 36, []any{"M", 12, 500}}, group{60, 6, []any{"F", 11, 900}}))
	if len(report.Items) != 3 || len(report.For(advice.Managers)) != 3 {
		t.Errorf("%+v", report.Items)
	}
	records := testenv.Must(school.Roles{}.Read(simulate.School(30, 1)))
	_, err := advice.Adviser{Rules: advice.Rules{{When: school.Income, For: advice.Families, Advice: "Earn more."}}}.Advise(records)
	if err == nil || !strings.Contains(err.Error(), "unable to change") {
		t.Error(err)
	}
}

func TestAPupilWithManyRowsCountsOnce(t *testing.T) {
	var groups []group
	for pupil := range 30 { // 8 of 15 against 5 of 15 is no finding, however often it is written
		groups = append(groups, group{20, map[bool]int{true: 20}[pupil < 13], []any{fmt.Sprint("P", pupil), map[bool]int{true: 9, false: 1}[pupil < 8 || pupil > 22]}})
	}
	report := testenv.Must(advice.Adviser{}.Advise(testenv.Must(school.Roles{ID: "pupil"}.Read(table([]string{"pupil", "absences"}, groups...)))))
	if g := report.Gaps[0]; g.N != 15 || len(report.Items) > 0 {
		t.Errorf("%+v", g)
	}
}

func TestBriefKeepsEachPieceOfAdviceAndEscapesText(t *testing.T) {
	names, high, low := []string{"absences"}, []any{9}, []any{1}
	for i := range 8 {
		names, high, low = append(names, fmt.Sprint("<script>", i)), append(high, "<b>"), append(low, "plain")
	}
	// Ten pupils who pass blur the gap on absences, which thus comes last.
	report := advise(table(names, group{60, 40, high}, group{60, 6, low}, group{10, 0, append([]any{9}, low[1:]...)}))
	shown := testenv.Must(report.Brief(advice.Managers).Display(5))
	if page := shown["text/html"]; strings.Contains(page, "<script") || strings.Contains(page, "<b>") || strings.Count(page, "Failing goes with") != 6 {
		t.Error(page)
	}
	if text := shown["text/plain"]; !strings.Contains(text, "Follow up repeated absences") || !strings.Contains(text, "has 3 more") {
		t.Error(text)
	}
	if text := testenv.Must(report.Brief(advice.Managers).Display(100))["text/plain"]; strings.Contains(text, "Failing goes with") {
		t.Error("groups under the minimum are shown: ", text)
	}
}

func TestAdviceAboutMarks(t *testing.T) {
	var evidence []string
	for _, item := range advise(simulate.School(560, 2)).Items {
		if item.Gap == nil {
			evidence = append(evidence, item.Evidence)
		}
	}
	// The simulator makes mathematics harder, and gives all marks a shared ability.
	if text := strings.Join(evidence, "\n"); !strings.Contains(text, "lowest marks are in NMA") || !strings.Contains(text, "55 of 55 pairs") {
		t.Error(text)
	}
}
