package rules_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/rules"
)

func ExampleMiner_Mine() {
	schools, _ := frame.New(
		frame.Numbers("spending", []float64{1, 2, 3, 4, 5, 6, 7, 8}),
		frame.Numbers("marks", []float64{3, 1, 4, 2, 6, 5, 8, 7}))
	mined, _ := rules.Miner{}.Mine(schools, "marks", "spending")
	best := mined[0]
	fmt.Println(best)
	fmt.Println(best.Support(), best.Confidence(), best.Recall(), best.Lift())
	// Output:
	// spending > 6.6 ⇒ marks in the top 25%
	// 0.25 1 1 4
}

func TestMeasuresByHand(t *testing.T) {
	// Of 20 rows, 6 meet the condition, 5 the consequence and 4 both.
	c := rules.Counts{Rows: 20, Covered: 6, Events: 5, Hits: 4}
	// Fisher's p is (C(5,4)·C(15,2) + C(5,5)·C(15,1)) / C(20,6).
	got, want := []float64{c.Support(), c.Confidence(), c.Recall(), c.Lift(), c.P()}, []float64{0.3, 4.0 / 6, 0.8, 8.0 / 3, (5.0*105 + 15) / 38760}
	for i := range want {
		if math.Abs(got[i]-want[i]) > 1e-12 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestTrendsByHand(t *testing.T) {
	nan := math.NaN()
	d := testenv.Must(frame.New(
		frame.Categories("school", []string{"a", "a", "a", "b", "b", "c", "c", "c"}),
		frame.Ints("year", []int{2013, 2010, 2011, 2010, 2011, 2010, 2011, 2012}),
		frame.Numbers("x", []float64{8, 1, 3, 5, nan, 0.1, 0.1, 0.1}),
		frame.Categories("state", []string{"N", "N", "N", "S", "S", "S", "S", "S"})))
	// For a, years 0, 1, 3 and values 1, 3, 8 give Sxy = 11 and Sxx = 14/3.
	for coding, want := range map[rules.Coding]float64{rules.Slope: 33.0 / 14, rules.MeanChange: 4.5} {
		trends := testenv.Must(coding.Trends(d, "school", "year", "x", "state"))
		if x := testenv.Must(trends.Floats("x")); math.Abs(x[0]-want) > 1e-10 || !math.IsNaN(x[1]) || x[2] != 0 {
			t.Errorf("%s: %v", coding, x)
		}
		if x := testenv.Must(testenv.Must(rules.Rescale(trends, "x")).Floats("x")); x[0] != 1 || x[2] != 0 || !slices.Equal(testenv.Must(trends.Col("state")).Labels(), []string{"N", "S", "S"}) {
			t.Errorf("%s, rescaled: %v in\n%v", coding, x, trends)
		}
	}
	if _, err := rules.Slope.Trends(d.Take([]int{0, 1, 0}), "school", "year", "x"); err == nil || !strings.Contains(err.Error(), "two rows") {
		t.Errorf("a repeat: %v", err)
	}
}

func TestEqualTrendsTie(t *testing.T) {
	// A step up after k of 11 periods has the slope of one after 11-k.
	rows := frame.Rows("school", "year", "lab")
	for k := 1; k <= 10; k++ {
		for year := range 11 {
			rows.Add(k, 2009+year, 0.3*float64(min(1, max(0, year-k+1))))
		}
	}
	if slopes := testenv.Must(testenv.Must(rules.Slope.Trends(rows.Table(""), "school", "year", "lab")).Col("lab")); len(slopes.Counts()) != 5 {
		t.Errorf("slopes %v", slopes.Floats())
	}
}

func TestMinedRulesHoldWhatTheySay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 80).Draw(t, "rows")
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 2, 3, 5, math.NaN()}), n, n)
		d := testenv.Must(frame.New(frame.Numbers("a", values.Draw(t, "a")), frame.Numbers("b", values.Draw(t, "b")), frame.Numbers("y", values.Draw(t, "y"))))
		known, _, _ := d.Complete("y")
		covered := func(conditions ...rules.Condition) []int {
			var all []frame.Condition
			for _, c := range conditions {
				all = append(all, map[bool]func(float64) frame.Condition{true: frame.Col(c.Column).Above, false: frame.Col(c.Column).AtMost}[c.Above](c.Threshold))
			}
			return testenv.Must(frame.All(all...).Rows(known))
		}
		found := testenv.Must(rules.Miner{Conditions: 2, Support: 0.1}.Mine(d, "y", "a", "b"))
		for i, r := range testenv.Must(found.On(d)) {
			want := rules.Counts{Rows: known.Len(), Covered: len(covered(r.If...)), Events: len(covered(r.Then)), Hits: len(covered(append(slices.Clip(r.If), r.Then)...))}
			if r.Counts != want || found[i].Counts != want || r.Support() < 0.1-1e-9 {
				t.Fatalf("%v: %+v, want %+v", r, r.Counts, want)
			}
			for _, c := range r.If {
				if len(r.If) == 2 && len(covered(c, r.Then))*r.Covered >= r.Hits*len(covered(c)) {
					t.Fatalf("%v is no better than %v alone", r, c)
				}
			}
		}
	})
}

// schools has an outcome that falls with "real", ten columns of noise, and a state in
// which "real" is higher.
func schools(seed uint64) *frame.Frame {
	random := rand.New(rand.NewPCG(seed, 0))
	rows := frame.Rows(append([]string{"school", "state", "y", "real"}, strings.Fields("a b c d e f g h i j")...)...)
	for school := range 400 {
		value := random.NormFloat64() + 4*float64(school%5/4)
		cells := []any{school, fmt.Sprint("S", school%5), random.NormFloat64() - value, value}
		for range 10 {
			cells = append(cells, random.NormFloat64())
		}
		rows.Add(cells...)
	}
	return rows.Table("")
}

func TestHeldOutRowsConfirmOnlyTheRealRule(t *testing.T) {
	missed, fooled := 0, 0
	for seed := range uint64(40) {
		d := schools(seed)
		confirmed := testenv.Must(rules.Miner{}.HeldOut(d, seed, "y", d.Names()[3:]...)).Confirmed()
		noise := slices.DeleteFunc(slices.Clone(confirmed), func(r rules.Rule) bool { return r.If[0].Column == "real" && !r.If[0].Above })
		missed, fooled = missed+1-(len(confirmed)-len(noise)), fooled+min(1, len(noise))
	}
	if missed > 2 || fooled > 5 {
		t.Errorf("in 40 runs, %d missed the rule and %d confirmed noise", missed, fooled)
	}
}

func TestLeadersAreFoundByTheirState(t *testing.T) {
	d := testenv.Must(schools(1).Drop("y"))
	if l := testenv.Must(rules.FindLeaders(d, "school", "real", 1)); l.Tree.Root() != "state" || !l.ByTree || len(l.Units) != 80 {
		t.Errorf("%d leaders from\n%v", len(l.Units), l.Tree.Rules())
	}
	if l := testenv.Must(rules.FindLeaders(d, "school", "a", 1)); l.ByTree || len(l.Units) != 100 {
		t.Errorf("%d leaders in noise, from\n%v", len(l.Units), l.Tree.Rules())
	}
}
