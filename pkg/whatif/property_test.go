package whatif_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/warning"
	"edmlab/pkg/whatif"
)

// untidy has gaps, rare values, dates, tiny and huge numbers, and repeated students.
func untidy(n int, random *rand.Rand) *frame.Frame {
	rows, days := frame.Rows("student", "event", "count", "tiny", "huge", "flag", "course", "rare", "empty", "left"), make([]float64, n)
	gap := func(v any) any { return []any{v, v, v, v, v, nil}[random.IntN(6)] }
	for i := range n {
		days[i] = float64(19000 + random.IntN(300))
		rows.Add(fmt.Sprint("s", i/2), gap(random.NormFloat64()), gap(random.IntN(5)), 1e-12*random.Float64(), 1e15*random.Float64(), gap(random.IntN(2)),
			gap(string(rune('a'+random.IntN(3)))), fmt.Sprint("r", min(i, 3)), nil, []string{"yes", "no"}[(i/2+random.IntN(5)/4)%2])
	}
	return testenv.Must(frame.New(append(rows.Columns(), frame.Days("entered", days))...))
}

func TestUntidyFilesGetANumberOrAReason(t *testing.T) {
	scenarios := []string{"event+0.2", "event=0", "event>=0", "count-1", "count*1.5", "count=2", "tiny*1.01", "huge-1%", "flag=1", "course=a",
		"rare=r0", "rare=r3", "student=s1", "flag=0 & count+1 where course!=b", "count+1 where count<2"}
	for seed, n := range []int{44, 90, 300} {
		s := testenv.Must(warning.Task{Outcome: "left", AtRisk: []string{"yes"}, ID: "student", Keep: []string{"entered"}}.Fit(untidy(n, rand.New(rand.NewPCG(uint64(seed), 2))), nil))
		model := whatif.Risk(s, 1)
		answers := testenv.Must(whatif.Ask(scenarios, testenv.Must(whatif.Causal(s, whatif.Adjustment{Columns: []string{"course", "entered", "empty", "event"}})), model))
		for _, a := range answers {
			if refused := a.Refusal != ""; refused != math.IsNaN(a.Effect) || !refused && !(-a.Before <= a.Lower && a.Lower <= a.Effect && a.Effect <= a.Upper) {
				t.Errorf("%d rows: %v: %+v", n, a, a.Impact)
			}
		}
		leading, groups := model.Leading(nil, testenv.Must(model.Importance(1)), 9), []string{"course", "event", "entered", "empty", "rare"}
		for _, result := range []interface {
			Display(int) (map[string]string, error)
		}{
			answers.Table(), answers.Plot(), answers.Checks(), testenv.Must(answers.By(groups...)), answers.GroupPlot(groups...), testenv.Must(model.Dependence(leading...)).Plot(),
			testenv.Must(whatif.Explore(model, leading, groups...)), testenv.Must(testenv.Must(model.Recourse(0.4, leading[:3]...)).All()).Summary(),
		} {
			if _, err := result.Display(5); err != nil {
				t.Errorf("%d rows: %T: %v", n, result, err)
			}
		}
		_, err := model.Recourse(0.4, "entered")
		wantError(t, err, "holds dates")
	}
}
