package fairness_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/eval"
	"edmlab/pkg/fairness"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/stats"
)

type reference struct {
	Groups   []string
	Risks    []float64
	Events   []bool
	Expected []struct {
		N                             int
		AUC, Gap, Missed, FalseAlarms []float64
		ABROCA                        float64
	}
}

func (r reference) risks() *eval.Risks { return &eval.Risks{Scores: r.Risks, Events: r.Events} }

func TestAuditMatchesPython(t *testing.T) {
	r := fixture.Reference[reference](t)
	report := learntest.Must(fairness.Audit{Share: 0.25}.Run(r.risks(), frame.Categories("group", r.Groups)))
	for i, want := range r.Expected {
		g := report.Groups[i]
		var got []float64
		for _, e := range []stats.Estimate{g.AUC, g.Gap, g.Missed, g.FalseAlarms} {
			got = append(got, e.Value, e.Lower, e.Upper)
		}
		if all := slices.Concat(want.AUC, want.Gap, want.Missed, want.FalseAlarms); g.N != want.N || !floats.EqualApprox(got, all, 1e-9) {
			t.Errorf("group %s of %d: got %v, want %v", g.Level, g.N, got, all)
		}
		if g.Reference != (i == 0) || i > 0 && !(math.Abs(g.ABROCA.Value-want.ABROCA) < 2.5e-4) {
			t.Errorf("group %s: ABROCA %v, want %v", g.Level, g.ABROCA, want.ABROCA)
		}
	}
}

func TestCopiesOfAPersonAddNoCertainty(t *testing.T) {
	r := fixture.Reference[reference](t)
	var rows []int
	var persons []int32
	for i := range 3 * len(r.Risks) {
		rows, persons = append(rows, i/3), append(persons, int32(i/3))
	}
	by := frame.Categories("group", r.Groups)
	once := learntest.Must(fairness.Audit{Share: 0.25}.Run(r.risks(), by)).Groups[1]
	thrice := learntest.Must(fairness.Audit{Share: 0.25, Persons: persons}.Run(r.risks().Take(rows), by.Take(rows))).Groups[1]
	uppers := func(g fairness.Group) []float64 {
		return []float64{g.AUC.Upper, g.Gap.Upper, g.Missed.Upper, g.FalseAlarms.Upper}
	}
	if thrice.People != once.N || !floats.EqualApprox(uppers(once), uppers(thrice), 0.003) || math.Abs(once.ABROCA.Upper-thrice.ABROCA.Upper) > 0.03 {
		t.Errorf("once %+v\nthrice %+v", once, thrice)
	}
}

// twoGroups has calibrated risks, but for a share of the second group's outcomes, which ignore them.
func twoGroups(n int, ignored float64, seed uint64) (*eval.Risks, *frame.Column) {
	random, r, labels := rand.New(rand.NewPCG(seed, 0)), &eval.Risks{}, make([]string, n)
	for i := range labels {
		risk := random.Float64()
		chance := risk
		if labels[i] = []string{"most", "most", "few"}[i%3]; i%3 == 2 && random.Float64() < ignored {
			chance = 0.8
		}
		r.Scores, r.Events = append(r.Scores, risk), append(r.Events, random.Float64() < chance)
	}
	return r, frame.Categories("group", labels)
}

func TestABROCAIntervalHoldsZeroOnlyForEqualGroups(t *testing.T) {
	const runs = 40
	falseAlarms := 0
	for seed := range uint64(runs) {
		if learntest.Must(fairness.Audit{Share: 0.3, Seed: seed}.Run(twoGroups(450, 0, seed))).Groups[0].ABROCA.Lower > 0 {
			falseAlarms++
		}
	}
	if falseAlarms > runs/8 {
		t.Errorf("equal groups differed in %d of %d runs", falseAlarms, runs)
	}
	// With every outcome ignoring the risk the curve is the diagonal, and the others' AUC is 5/6.
	report := learntest.Must(fairness.Audit{Share: 0.3}.Run(twoGroups(3000, 1, 1)))
	if e := report.Groups[0].ABROCA; !(0.2 < e.Lower && e.Lower < 1.0/3 && 1.0/3 < e.Upper) {
		t.Errorf("ABROCA %v, want about 1/3", e)
	}
	if concerns := report.Concerns(); !strings.Contains(concerns[0], `group is "few", AUC is 0.`) || !strings.Contains(concerns[0], "cases are missed") {
		t.Errorf("concerns %q", concerns)
	}
}

func TestSmallGroupsAreHiddenOrJoined(t *testing.T) {
	r, by := twoGroups(300, 0, 1)
	rare, scattered, ages := by.Labels(), by.Labels(), make([]float64, 300)
	copy(rare, []string{"secret", "secret", "secret", "secret"})
	for i := range 60 {
		scattered[i] = fmt.Sprint("secret ", i/3)
	}
	for i := range ages {
		if ages[i] = float64(18 + i%20); i%10 == 9 {
			ages[i] = math.NaN()
		}
	}
	report := learntest.Must(fairness.Audit{Share: 0.3}.Run(r, frame.Categories("rare", rare), frame.Categories("scattered", scattered), frame.Numbers("age", ages)))
	want := []string{"few", "most", "secret", "few", "most", "(20 smaller groups)", "up to 22", "over 22, up to 26", "over 26, up to 32", "over 32", "(no value)"}
	if got := learntest.Must(report.Table().Col("level")).Labels(); !slices.Equal(got, want) {
		t.Errorf("levels %q", got)
	}
	if observed := learntest.Must(report.Calibration().Col("observed")); !observed.Missing(0) || !observed.Missing(1) || observed.Missing(3) {
		t.Errorf("the outcomes of four people follow from %q", observed.Labels())
	}
	shown := fmt.Sprint(report.Concerns(), learntest.Must(report.Plot().Display(5)))
	for _, table := range []*frame.Frame{report.Table(), report.Calibration(), report.Errors()} {
		shown += fmt.Sprint(learntest.Must(table.Display(5)))
	}
	if strings.Contains(shown, "secret") {
		t.Error("a group of four is named")
	}
}

func TestBadAudits(t *testing.T) {
	r, by := twoGroups(600, 0, 1)
	for want, run := range map[string]func() (*fairness.Report, error){
		"above 0":          func() (*fairness.Report, error) { return fairness.Audit{}.Run(r, by) },
		"a group for each": func() (*fairness.Report, error) { return fairness.Audit{Share: 1}.Run(r, by.Take([]int{0})) },
		"merge them": func() (*fairness.Report, error) {
			return fairness.Audit{Share: 1}.Run(r, frame.Numbers("name", r.Scores).AsText())
		},
	} {
		if _, err := run(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func Example() {
	// The same ten risks in each group: right for the first, upside down for the second.
	risks := &eval.Risks{}
	var groups []string
	for i := range 20 {
		risks.Scores, risks.Events = append(risks.Scores, float64(i%10)/10), append(risks.Events, i >= 5 && i < 15)
		groups = append(groups, []string{"day", "evening"}[i/10])
	}
	report, err := fairness.Audit{Share: 0.5}.Run(risks, frame.Categories("shift", groups))
	if err != nil {
		panic(err)
	}
	for _, g := range report.Groups {
		fmt.Printf("%s: AUC %.0f, missed %.0f%%\n", g.Level, g.AUC.Value, 100*g.Missed.Value)
	}
	// Output:
	// day: AUC 1, missed 0%
	// evening: AUC 0, missed 100%
}
