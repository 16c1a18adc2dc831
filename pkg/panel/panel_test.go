package panel_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/panel"
	"edmlab/pkg/regress"
	"edmlab/pkg/tabfile"
)

func agree(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-6, 0)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func numbers(fit *panel.Fit) []float64 {
	return slices.Concat(testenv.Must(fit.Table().Floats("estimate")), testenv.Must(fit.Table().Floats("se")))
}

// unbalanced has a z that is a student's part plus a term's part.
func unbalanced() *frame.Frame {
	return testenv.Must(frame.New(
		frame.Categories("student", strings.Split("aaabbccdd", "")), frame.Ints("term", []int{1, 2, 3, 1, 2, 2, 3, 1, 3}),
		frame.Ints("x", []int{1, 2, 4, 2, 5, 3, 3, 0, 6}), frame.Ints("y", []int{3, 4, 9, 5, 9, 4, 7, 2, 12}),
		frame.Numbers("z", []float64{0.3, 0.6, 1.2, 0.9, 1.2, 0.8, 1.4, 1.1, 2.0}),
	))
}

func ExampleModel_Fit() {
	fit, _ := panel.Model{Unit: "student", Period: "term", Classical: true}.Fit(unbalanced(), "y ~ x + z")
	x, _ := fit.Coefficient("x")
	fmt.Printf("%.6f ± %.6f on %d degrees of freedom; absorbed: %s\n", x.Estimate, x.SE, fit.ResidualDF, fit.Absorbed)
	// Output: 1.232558 ± 0.139535 on 2 degrees of freedom; absorbed: [z]
}

func TestOrderOfEffectsDoesNotMatter(t *testing.T) {
	fit := testenv.Must(panel.Model{Unit: "term", Period: "student"}.Fit(unbalanced(), "y ~ z + x"))
	agree(t, "slope", fit.Beta, 1.232558)
	if text := fit.String(); !strings.Contains(text, "absorbed by the effects: z") || !strings.Contains(text, "only 3 clusters") {
		t.Errorf("got %s", text)
	}
	raised := testenv.Must(fit.Rows.Derive("x", frame.Col("x").Plus(frame.Num(2))))
	change := testenv.Must(fit.Change(fit.Rows, raised))
	agree(t, "two more of x", []float64{change.Estimate, change.SE}, 2*1.232558, 2*fit.Coefficients()[0].SE)
}

func TestBadPanelsAreExplained(t *testing.T) {
	d, model := unbalanced(), panel.Model{Unit: "student", Period: "term"}
	for want, test := range map[string]struct {
		rows    *frame.Frame
		formula string
	}{
		"rows 2 and 4 have the same student and term": {d.Take([]int{0, 1, 2, 1}), "y ~ x"},
		"only one value of term":                      {d.Take([]int{0, 3, 7}), "y ~ x"},
		"explain every predictor whole (z)":           {d, "y ~ z"},
		"too few":                                     {d.Take([]int{0, 1, 3, 4}), "y ~ x"},
	} {
		if _, err := model.Fit(test.rows, test.formula); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSingletonsAreNamed(t *testing.T) {
	if fit := testenv.Must(panel.Model{Unit: "student", Period: "term"}.Fit(unbalanced().Head(8), "y ~ x")); !slices.Equal(fit.Singletons, []string{"d"}) {
		t.Errorf("got %q", fit.Singletons)
	}
}

func TestVariationByHand(t *testing.T) {
	// Means 1 and 5 about 3: 16 between, and 4 within.
	d := testenv.Must(frame.New(frame.Ints("unit", []int{1, 1, 2, 2}), frame.Ints("x", []int{0, 2, 4, 6})))
	agree(t, "share within", testenv.Must(testenv.Must(panel.Variation(d, "unit", "x")).Floats("share within")), 0.2)
}

func TestDemeanEqualsRegressionOnDummies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(25, 60).Draw(t, "n")
		effects := []string{"a", "b", "c"}[:rapid.IntRange(1, 3).Draw(t, "ways")]
		offset := rapid.SampledFrom([]float64{0, 1e6}).Draw(t, "offset")
		columns := []*frame.Column{frame.Numbers("y", rapid.SliceOfN(rapid.Float64Range(offset-5, offset+5), n, n).Draw(t, "y"))}
		for _, name := range effects {
			levels := rapid.SliceOfN(rapid.IntRange(0, rapid.IntRange(1, 6).Draw(t, "levels")), n, n).Draw(t, name)
			levels[0], levels[1] = 0, 1
			columns = append(columns, frame.Ints(name, levels).AsCategory())
		}
		d := testenv.Must(frame.New(columns...))
		want := testenv.Must(regress.OLS{}.Fit(d, "y ~ .")).Residuals
		if diff := cmp.Diff(want, testenv.Must(testenv.Must(panel.Demean(d, []string{"y"}, effects...)).Floats("y")), cmpopts.EquateApprox(0, 1e-7)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestHiddenTraitBiasesPoolingButNotFixedEffects(t *testing.T) {
	const runs, schools, years, truth = 500, 60, 6, 0.5
	random := rand.New(rand.NewPCG(1, 1))
	var covered, pooledMean, withinMean float64
	for range runs {
		rows := frame.Rows("school", "year", "x", "y")
		for school := range schools {
			trait, x, noise := random.NormFloat64(), 0.0, 0.0
			for year := range years {
				// Both carry over from year to year, which classical errors would miss.
				x, noise = 0.6*x+random.NormFloat64(), 0.6*noise+random.NormFloat64()
				if input := x + trait + 0.2*float64(year); random.Float64() < 0.8 {
					rows.Add(school, year, input, truth*input+2*trait+0.3*float64(year)+noise)
				}
			}
		}
		d, model := rows.Table(""), panel.Model{Unit: "school", Period: "year"}
		within := testenv.Must(testenv.Must(model.Fit(d, "y ~ x")).Coefficient("x"))
		withinMean += within.Estimate / runs
		pooledMean += testenv.Must(testenv.Must(model.Using(panel.Pooled).Fit(d, "y ~ x")).Coefficient("x")).Estimate / runs
		if within.Lower <= truth && truth <= within.Upper {
			covered++
		}
	}
	t.Logf("covered %g of %d; within %.4f, pooled %.4f", covered, runs, withinMean, pooledMean)
	if math.Abs(covered/runs-0.95) > 0.03 || math.Abs(withinMean-truth) > 0.015 || pooledMean < truth+0.5 {
		t.Fail()
	}
}

func TestMichiganAgreesWithR(t *testing.T) {
	var reference map[string]map[string][]float64
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/reference.json")), &reference); err != nil {
		t.Fatal(err)
	}
	predictors := []string{"lrexpp", "lunch", "lenrol"}
	all, _, _ := testenv.Must(tabfile.Read(testenv.Data(t, "michigan-schools", "school93_98.csv"), tabfile.Options{})).Complete(append(predictors, "math4")...)
	all = testenv.Must(all.Derive("poor", frame.If(frame.Col("lunch").Above(30), frame.Num(1), frame.Num(0))))
	all, districtYear, _ := panel.Cross(all, "distid", "year")
	balanced := testenv.Must(testenv.Must(all.InnerJoin(testenv.Must(all.Aggregate([]string{"schid"})), "schid")).Filter(frame.Col("n").Equals(6)))
	thinned := testenv.Must(balanced.Filter(frame.Col("rownames").Apply(func(row float64) float64 { return float64(int(row*row) % 1009 % 3) }).Above(0)))
	for name, d := range map[string]*frame.Frame{"all": all, "balanced": balanced, "thinned": thinned} {
		for estimate, model := range map[string]panel.Model{
			"twoWay": {}, "classical": {Classical: true}, "within": {Estimator: panel.Within},
			"district": {Cluster: []string{"distid"}}, "bothWays": {Cluster: []string{"schid", "year"}},
			"districtYear": {Effects: []string{districtYear}}, "threeWay": {Effects: []string{"poor"}},
			"pooled": {Estimator: panel.Pooled}, "between": {Estimator: panel.Between},
			"random": {Estimator: panel.RandomEffects, Classical: true}, "differences": {Estimator: panel.FirstDifference},
		} {
			model.Unit, model.Period = "schid", "year"
			agree(t, name+" "+estimate, numbers(testenv.Must(model.FitColumns(d, "math4", predictors...))), reference[name][estimate]...)
		}
		tests := testenv.Must(panel.Model{Unit: "schid", Period: "year"}.Tests(d, "math4", predictors...))
		agree(t, name+" tests", []float64{tests.UnitEffects.F, tests.PeriodEffects.F, tests.Mundlak.F}, reference[name]["tests"]...)
		agree(t, name+" Hausman", []float64{tests.Hausman.F * tests.Hausman.DF1}, reference[name]["hausman"]...)
	}
}
