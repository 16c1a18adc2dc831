package whatif_test

import (
	"math"
	"slices"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/causal"
	"edmlab/pkg/frame"
	"edmlab/pkg/warning"
	"edmlab/pkg/whatif"
)

type coverage struct{ causal, naive, refused, bias, width float64 }

// cover counts, in 100 runs, the intervals that hold the truth. The naive interval
// has the same width around the unadjusted estimate.
func (s school) cover(n int, scenario string, change func(student) student) (c coverage) {
	truth := s.truth(change)
	for seed := range uint64(100) {
		a := ask(s.causal(n, seed), scenario)
		check, ok := a.Check()
		if !ok {
			c.refused++
			continue
		}
		if a.Lower <= truth && truth <= a.Upper {
			c.causal++
		}
		if math.Abs(check.Naive-truth) <= (a.Upper-a.Lower)/2 {
			c.naive++
		}
		c.bias, c.width = c.bias+a.Effect-truth, c.width+a.Upper-a.Lower
	}
	c.bias, c.width = c.bias/(100-c.refused), c.width/(100-c.refused)
	return c
}

func TestCausalIntervalsCoverTheTruthAndNaiveOnesMissIt(t *testing.T) {
	if c := (school{steering: 1.2}).cover(800, "tutored=1", tutorAll); c.causal < 90 || c.naive > 20 {
		t.Errorf("%+v", c)
	}
}

// BenchmarkCoverage is the long form of the test above: run it with -benchtime 1x.
func BenchmarkCoverage(b *testing.B) {
	for _, setting := range []struct {
		name string
		n    int
		school
	}{{"straight", 3000, school{steering: 1.2}}, {"bent", 3000, school{steering: 1, bent: true}}, {"small and rare", 500, school{steering: 1.2, calm: 1.5}}} {
		s := setting.school
		for _, c := range []struct {
			scenario string
			change   func(student) student
		}{
			{"tutored=1", tutorAll},
			{"hours+1", addHour},
			{"tutored=1 & hours+1 where evening=1", func(p student) student { return []student{p, tutorAll(addHour(p))}[int(p.evening)] }},
		} {
			b.Run(setting.name+"/"+c.scenario, func(b *testing.B) {
				got := s.cover(setting.n, c.scenario, c.change)
				for unit, v := range map[string]float64{"covered": got.causal, "naive": got.naive, "refused": got.refused, "bias": got.bias, "width": got.width, "truth": s.truth(c.change)} {
					b.ReportMetric(v, unit)
				}
			})
		}
	}
}

// Of 1,000 strong students 200 are tutored, and of 1,000 weak ones 600. They leave
// at 20% and 10% (strong, untutored and tutored), and at 60% and 40% (weak).
func strata(copies int) *warning.Study {
	rows, s := frame.Rows("weak", "tutored", "student"), &warning.Study{Student: "student"}
	for cell, c := range [][4]int{{0, 0, 800, 160}, {0, 1, 200, 20}, {1, 0, 400, 240}, {1, 1, 600, 240}} {
		for i := range c[2] * copies {
			rows.Add(c[0], c[1], 1000*cell+i/copies)
			s.Events = append(s.Events, i/copies < c[3])
		}
	}
	s.Rows = testenv.Must(frame.New(rows.Columns()...))
	return s
}

func TestCausalAnswerMatchesStandardisationByHand(t *testing.T) {
	// Tutoring all saves 800 × 0.1 + 400 × 0.2 = 160 of 2,000. Unadjusted, the
	// tutored leave at 260/800 and the 1,200 others at 400/1200. Those others would
	// go from 400 leavers to 240: a ratio of 0.6, whose E-value is 5/3 + √(10/9).
	// With weights 4 and ⅔, the peers are worth 1200² / (200 × 16 + 600 × 4/9).
	// The terms' variance is (800×.16 + 400×.24 + 200×16×.09 + 600×4/9×.24 + 8 + 16)/2000 − .08².
	wantSE := math.Sqrt((600.0/2000 - 0.08*0.08) / 2000)
	for _, copies := range []int{1, 3} { // a student's repeated rows tell nothing new
		answers := testenv.Must(whatif.Ask([]string{"tutored=yes"}, testenv.Must(whatif.Causal(strata(copies), whatif.Adjustment{Columns: []string{"weak"}}))))
		a := answers[0]
		check, _ := a.Check()
		byWeakness := testenv.Must(testenv.Must(answers.By("weak", "tutored")).Floats("effect"))
		for name, pair := range map[string][2]float64{
			"effect": {a.Effect, -0.08}, "before": {a.Before, 0.33}, "se": {(a.Upper - a.Lower) / 2 / 1.96, wantSE},
			"naive": {check.Naive, 0.6 * (260.0/800 - 400.0/1200)}, "E-value": {check.EValue, 5.0/3 + math.Sqrt(10.0/9)},
			"peers": {check.Peers / float64(copies), 1200 * 1200 / (3200 + 800.0/3)},
			"weak":  {byWeakness[1], -0.08}, "groups": {float64(len(byWeakness)), 2},
		} {
			if !(math.Abs(pair[0]/pair[1]-1) < 0.03) {
				t.Errorf("%d copies: %s is %v, want %v", copies, name, pair[0], pair[1])
			}
		}
		if !(1 < check.EValueBound && check.EValueBound < check.EValue) || a.Kind != whatif.Effect {
			t.Errorf("%+v, %v", check, a)
		}
	}
}

func TestNoOverlapGetsNoNumber(t *testing.T) {
	wantRefusal(t, ask(school{steering: 1000}.causal(1500, 1), "tutored=1"), "overlap")
	wantRefusal(t, ask(school{steering: 1000}.causal(300, 1), "tutored=0"), "overlap")
	model := school{steering: 1}.causal(1500, 1)
	wantRefusal(t, ask(model, "hours+4.5"), "support")
	wantRefusal(t, ask(model, "hours=6"), "nobody to compare with")
}

func TestGraphsGiveAndCheckTheAdjustmentSet(t *testing.T) {
	rows, _ := school{steering: 1}.rows(600, 1)
	s := testenv.Must(warning.Task{Outcome: "left", AtRisk: []string{"yes"}}.Fit(rows, nil))
	with := func(graph, scenario string, columns ...string) whatif.Answer {
		return ask(testenv.Must(whatif.Causal(s, whatif.Adjustment{Graph: testenv.Must(causal.Parse(graph)), Columns: columns})), scenario)
	}
	const graph = "Weakness -> tutored, hours, left; evening -> tutored, left; tutored -> left; hours -> left"
	for scenario, want := range map[string][]string{"tutored=1": {"evening", "weakness"}, "hours+1": {"weakness"}, "hours+1 where evening=0": {"evening", "weakness"}} {
		if check, _ := with(graph, scenario).Check(); !slices.Equal(check.Adjusted, want) {
			t.Errorf("%s adjusts for %q, want %q", scenario, check.Adjusted, want)
		}
	}
	if a := with("tutored -> left", "tutored=1"); a.Refusal != "" {
		t.Errorf("a randomised change needs no adjustment: %v", a)
	}
	wantRefusal(t, with(graph, "tutored=1", "evening"), "the graph rules it out")
	wantRefusal(t, with(graph+"; tutored -> hours", "tutored=1 where hours>5"), "the graph rules it out")
	if check, _ := with(graph+"; tutored -> hours", "tutored=1 & hours+1").Check(); !slices.Equal(check.Adjusted, []string{"evening", "weakness"}) {
		t.Errorf("a joint change adjusts for %q", check.Adjusted)
	}
	// Here weakness both follows from one change and confounds the other.
	wantRefusal(t, with("tutored -> weakness -> hours, left; hours -> left", "tutored=1 & hours+1"), "the graph rules it out")
	wantRefusal(t, with(graph+"; family -> tutored, left", "tutored=1"), "no column family")
	wantRefusal(t, with("tutored -> left", "hours+1"), "not in the graph")
	wantRefusal(t, with(graph, "tutored=1 where left=yes"), "chosen by its outcome")
	wantRefusal(t, with(graph, "left=no"), "not among the columns")

	for want, adjustment := range map[string]whatif.Adjustment{
		"needs columns": {}, "is the outcome": {Columns: []string{"Left"}}, `no column "weekness"`: {Columns: []string{"weekness"}},
		"must hold the outcome": {Graph: testenv.Must(causal.Parse("a -> b"))},
	} {
		_, err := whatif.Causal(s, adjustment)
		wantError(t, err, want)
	}
}
