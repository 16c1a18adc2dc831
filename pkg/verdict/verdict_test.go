package verdict_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn/stability"
	"edmlab/pkg/stats"
	"edmlab/pkg/verdict"
)

func ExampleCorrelated() {
	d := frame.Table("", frame.Numbers("mark", []float64{14, 9, 17, 11, 6, 12}), frame.Numbers("absences", []float64{2, 8, 0, 3, 12, 6}))
	matrix, _ := stats.Correlate(d, stats.Pearson)
	fmt.Println(verdict.Correlated("Marks fall as absences rise", matrix, []string{"mark"}, []string{"absences"}, verdict.Negative).Result)
	fmt.Println(verdict.Correlated("Marks rise with income", matrix, []string{"mark"}, nil, verdict.Positive).Result)
	// Output:
	// holds here
	// cannot be tested here
}

func TestEachCriterionCanGoEveryWay(t *testing.T) {
	random, rows := rand.New(rand.NewPCG(1, 0)), frame.Rows("x", "with", "against", "noise", "group")
	for i := range 300 {
		x := random.NormFloat64() * float64(1+3*(i%2))
		rows.Add(x, x+random.NormFloat64(), random.NormFloat64()-x, i/2%2, []string{"tight", "wide"}[i%2])
	}
	d := rows.Table("")
	matrix, together := testenv.Must(stats.Correlate(d, stats.Pearson)), testenv.Must(stats.PCA{}.Fit(d, "x", "with"))
	correlated := func(with string, expect verdict.Expectation) verdict.Verdict {
		return verdict.Correlated("", matrix, []string{"x"}, []string{with}, expect)
	}
	check := &stability.Result{Root: "x", Inputs: []stability.Input{{Name: "x"}}}
	for want, verdicts := range map[verdict.Result]verdict.List{
		verdict.Holds: {
			correlated("with", verdict.Positive), correlated("against", verdict.Present), correlated("noise", verdict.Weak),
			verdict.OneDirection("", together), verdict.MoreScattered("", together, d, "group", "wide"), verdict.RootIs("", check, []string{"x"}),
			verdict.Lead("", []string{"a", "b"}, []string{"b"}, []string{"a"}), verdict.Associated("", stats.Strengths{{Q: 0.01}}),
		},
		verdict.DoesNot: {
			correlated("with", verdict.Negative), correlated("noise", verdict.Present), correlated("against", verdict.Weak),
			verdict.OneDirection("", testenv.Must(stats.PCA{}.Fit(d, "x", "against"))), verdict.MoreScattered("", together, d, "group", "tight"),
			verdict.RootIs("", check, []string{"noise"}), verdict.Lead("", []string{"a", "b", "c", "d"}, []string{"d"}), verdict.Associated("", stats.Strengths{{Q: 0.2}}),
		},
		verdict.Untestable: {
			correlated("x", verdict.Positive), verdict.OneDirection("", nil), verdict.MoreScattered("", together, d, "group", "nobody"),
			verdict.RootIs("", &stability.Result{Root: "x", Inputs: []stability.Input{{Name: "x", Root: 0.8, RootByChance: 0.63}}}, []string{"x"}),
			verdict.RootIs("", nil, []string{"x"}), verdict.Lead("", []string{"a"}, nil), verdict.Lead("", nil, []string{"a"}), verdict.Associated("", nil),
		},
	} {
		if verdicts.Count(want) != len(verdicts) {
			t.Errorf("want all to be %q:\n%s", want, verdicts.Table())
		}
	}
}
