package regress_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/regress"
)

func xy(x, y []float64) *frame.Frame {
	return frame.Table("", frame.Numbers("x", x), frame.Numbers("y", y))
}

func ExampleOLS() {
	d := xy([]float64{1, 2, 3, 4}, []float64{2, 3, 5, 6})
	fit, _ := regress.OLS{}.Fit(d, "y ~ x + I(2*x)")
	slope, _ := fit.Coefficient("x")
	fmt.Printf("slope %.1f, R² %.2f, aliased %v\n", slope.Estimate, fit.R2, fit.Aliased)
	// Output: slope 1.4, R² 0.98, aliased [I(2*x)]
}

// With one 0/1 predictor, Firth's fit adds a half to each cell: 3.5/0.5 ÷ 2.5/3.5 = 9.8.
func ExampleLogit() {
	d := xy([]float64{0, 0, 0, 0, 0, 1, 1, 1}, []float64{0, 1, 0, 1, 0, 1, 1, 1})
	var separation *regress.SeparationError
	if _, err := (regress.Logit{}).Fit(d, "y ~ x"); errors.As(err, &separation) {
		fmt.Println("separated by", separation.Terms)
	}
	fit, _ := regress.Logit{Firth: true}.Fit(d, "y ~ x")
	fmt.Printf("odds ratio %.4f\n", math.Exp(fit.Beta[1]))
	// Output:
	// separated by [x]
	// odds ratio 9.8000
}

// With one predictor, an estimate exists exactly when the two classes overlap.
func TestSeparationIsReportedExactlyWhenClassesDoNotOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{-1e4, 0, 1, 2, 3, 4, 5, 6, 1e6}), 1, 8)
		no, yes := values.Draw(t, "no"), values.Draw(t, "yes")
		x := slices.Concat(no, yes)
		y := slices.Concat(make([]float64, len(no)), slices.Repeat([]float64{1}, len(yes)))
		exists := floats.Max(no) > floats.Min(yes) && floats.Max(yes) > floats.Min(no) || floats.Min(x) == floats.Max(x)
		var separation *regress.SeparationError
		if _, err := (regress.Logit{}).Fit(xy(x, y), "y ~ x"); exists && err != nil || !exists && !errors.As(err, &separation) {
			t.Fatalf("an estimate exists: %v; got %v", exists, err)
		}
		if _, err := (regress.Logit{Firth: true}).Fit(xy(x, y), "y ~ x"); err != nil {
			t.Fatalf("Firth: %v", err)
		}
	})
}

func cohort(n int) *frame.Frame {
	random, rows := rand.New(rand.NewPCG(1, 2)), frame.Rows("a", "b", "year", "g", "pass", "sum")
	for i := range n {
		a, b, year := random.NormFloat64(), random.NormFloat64(), 2010+random.IntN(10)
		g, pass := "common", random.Float64() < 1/(1+math.Exp(-a-0.1*float64(year-2015)))
		if i%2 == 1 {
			g = "usual"
		} else if i < 4 {
			g, pass = "rare", true
		}
		rows.Add(a, b, year, g, fmt.Sprint(pass), fmt.Sprint(a+b > 0))
	}
	return rows.Table("")
}

func TestSeparationNamesTermsThatActTogether(t *testing.T) {
	d := cohort(40_000)
	for formula, want := range map[string]string{"pass ~ a + g": "by g:", "sum ~ a + b": "by a, b:"} {
		if _, err := (regress.Logit{Event: "true"}).Fit(d, formula); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", formula, err, want)
		}
	}
}

func TestLargeFitsDependOnNeitherCoresNorCentring(t *testing.T) {
	d := cohort(40_000)
	fit := func(formula string) *regress.Logistic { return testenv.Must(regress.Logit{}.Fit(d, formula)) }
	raw, centred := fit("pass ~ a + year + I(year^2)"), fit("pass ~ a + year + I((year - 2015)^2)")
	near(t, "the square", []float64{raw.Beta[3], raw.Covariance.At(3, 3)}, []float64{centred.Beta[3], centred.Covariance.At(3, 3)}, 1e-6)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	near(t, "one core", fit("pass ~ a + year + I((year - 2015)^2)").Beta, centred.Beta, 0)
}

func TestFormulaQuotesAnyName(t *testing.T) {
	name := "a `b` ~ (c)\\"
	d := testenv.Must(xy([]float64{1, 2, 3, 4}, []float64{2, 3, 5, 6}).Rename("x", name))
	near(t, "slope", []float64{testenv.Must(testenv.Must(regress.OLS{}.Fit(d, regress.Formula("y", name))).Coefficient(name)).Estimate}, []float64{1.4}, 1e-12)
}

func TestBadModelsAreExplained(t *testing.T) {
	_, d := load(t)
	for want, fit := range map[string]func() (any, error){
		"more rows than": func() (any, error) { return regress.OLS{}.Fit(d.Head(3), "y ~ x + z") },
		"positive":       func() (any, error) { return regress.OLS{Weights: "x"}.Fit(d, "y ~ z") },
		"should hold":    func() (any, error) { return regress.OLS{}.Fit(d, "g ~ z") },
		"no terms":       func() (any, error) { return regress.OLS{}.Fit(d, "y ~ 0") },
		"HC0 or HC1":     func() (any, error) { return regress.OLS{Robust: regress.HC3, Cluster: []string{"g"}}.Fit(d, "y ~ z") },
		"set Event":      func() (any, error) { return regress.Logit{}.Fit(d, "g ~ z") },
		"both kinds":     func() (any, error) { return regress.Logit{}.Fit(d.Head(1), "pass ~ z") },
		"logarithm":      func() (any, error) { return regress.Power.Fit([]float64{0, 1}, []float64{1, 2}) },
		"different":      func() (any, error) { return regress.Straight.Fit([]float64{0.1, 0.1, 0.1}, []float64{1, 2, 3}) },
	} {
		if _, err := fit(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTablesCarryCautionsAndHideSmallGroups(t *testing.T) {
	d := testenv.Must(cohort(200).Sort(frame.Asc("a")))
	d = testenv.Must(d.With(testenv.Must(d.Col("g")).WithLevels("common", "rare", "usual")))
	fit := testenv.Must(regress.OLS{Cluster: []string{"year"}}.Fit(d, "a ~ g + b + I(-b)"))
	both := regress.SideBySide("Two", regress.Named{"full", &fit.Estimates}, regress.Named{"short", &testenv.Must(regress.OLS{}.Fit(d, "a ~ b")).Estimates})
	rare := testenv.Must(fit.Coefficient("g=rare")).Estimate
	for _, table := range []*frame.Frame{fit.Table(), both} {
		text, private := table.String(), testenv.Must(table.Display(5))["text/plain"]
		if digits := fmt.Sprintf("%.6f", math.Abs(rare))[:4]; !strings.Contains(text, "only 10 clusters") || !strings.Contains(text, "I(-b)") || !strings.Contains(text, digits) || strings.Contains(private, digits) {
			t.Errorf("in full:\n%s\nfor a report:\n%s", text, private)
		}
	}
	testenv.Must(fit.DiagnosticPlot().Display(5))
	testenv.Must(fit.Plot().Display(0))
}
