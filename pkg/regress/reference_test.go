package regress_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/regress"
)

// reference is what testdata/reference.R found.
type reference struct {
	Data    [][]string
	Longley [][]float64
	Models  map[string]map[string]struct{ Beta, SE []float64 }
	Values  map[string][]float64
}

func load(t *testing.T) (reference, *frame.Frame) {
	var r reference
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/reference.json")), &r); err != nil {
		t.Fatal(err)
	}
	return r, testenv.Must(frame.FromRecords(r.Data))
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance*math.Abs(b) }) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func standardErrors(e *regress.Estimates) []float64 { return testenv.Must(e.Table().Floats("se")) }

func TestLongleyHasTheCertifiedDigits(t *testing.T) {
	r, _ := load(t)
	rows := frame.Rows(strings.Fields("y a b c d e f")...)
	for _, v := range r.Longley {
		rows.Add(v[0], v[1], v[2], v[3], v[4], v[5], v[6])
	}
	fit := testenv.Must(regress.OLS{}.Fit(rows.Table(""), "y ~ ."))
	// NIST's Statistical Reference Datasets certify these.
	near(t, "estimates", fit.Beta, []float64{-3482258.63459582, 15.0618722713733, -0.358191792925910e-01, -2.02022980381683, -1.03322686717359, -0.511041056535807e-01, 1829.15146461355}, 1e-10)
	near(t, "errors", standardErrors(&fit.Estimates), []float64{890420.383607373, 84.9149257747669, 0.334910077722432e-01, 0.488399681651699, 0.214274163161675, 0.226073200069370, 455.478499142212}, 1e-10)
}

// checkErrors compares every kind of standard error of one model with R's.
func checkErrors(t *testing.T, r reference, model string, clusters []string, fit func(regress.Robust, []string) regress.Estimates) {
	for kind, e := range map[string]regress.Estimates{
		"classical": fit("", nil), "one": fit("", clusters[:1]), "two": fit("", clusters),
		"HC0": fit(regress.HC0, nil), "HC1": fit(regress.HC1, nil), "HC2": fit(regress.HC2, nil), "HC3": fit(regress.HC3, nil),
	} {
		near(t, model+" estimates", e.Beta, r.Models[model][kind].Beta, 1e-9)
		near(t, model+" errors, "+kind, standardErrors(&e), r.Models[model][kind].SE, 1e-7)
	}
}

func linear(d *frame.Frame, formula, weights string) func(regress.Robust, []string) regress.Estimates {
	return func(robust regress.Robust, cluster []string) regress.Estimates {
		return testenv.Must(regress.OLS{Weights: weights, Robust: robust, Cluster: cluster}.Fit(d, formula)).Estimates
	}
}

func logit(d *frame.Frame, formula string) func(regress.Robust, []string) regress.Estimates {
	return func(robust regress.Robust, cluster []string) regress.Estimates {
		return testenv.Must(regress.Logit{Robust: robust, Cluster: cluster}.Fit(d, formula)).Estimates
	}
}

func TestErrorsMatchSandwich(t *testing.T) {
	r, d := load(t)
	checkErrors(t, r, "linear", []string{"school", "year"}, linear(d, "y ~ x*g + log(z)", "w"))
	checkErrors(t, r, "logit", []string{"school", "year"}, logit(d, "pass ~ x*g + log(z)"))
}

func TestErrorsMatchSandwichOnMichiganSchools(t *testing.T) {
	r, _ := load(t)
	text := testenv.Must(os.ReadFile(testenv.Data(t, "michigan-schools", "school93_98.csv")))
	d := testenv.Must(frame.FromRecords(testenv.Must(csv.NewReader(strings.NewReader(string(text))).ReadAll())))
	d, _, _ = d.Complete("enrol")
	checkErrors(t, r, "michigan", []string{"distid", "enrol"}, linear(d, "math4 ~ log(rexpp) + lunch + log(enrol) + factor(year)", ""))
	checkErrors(t, r, "michiganLogit", []string{"distid", "enrol"}, logit(d, "y98 ~ math4 + log(rexpp) + lunch"))
}

func TestLinearSummariesMatchR(t *testing.T) {
	r, d := load(t)
	fit, origin := testenv.Must(regress.OLS{Weights: "w"}.Fit(d, "y ~ x*g + log(z)")), testenv.Must(regress.OLS{}.Fit(d, "y ~ 0 + x + z"))
	c, p, in := testenv.Must(fit.Coefficient("g=b")), testenv.Must(fit.Predict(d.Head(3))), fit.Influence()
	wald := testenv.Must(testenv.Must(regress.OLS{Weights: "w", Robust: regress.HC3}.Fit(d, "y ~ x*g + log(z)")).Wald("x:g=b", "x:g=c"))
	for name, got := range map[string][]float64{
		"summary":   {fit.R2, fit.AdjustedR2, fit.Sigma, fit.Overall.F, fit.LogLikelihood, fit.AIC, fit.BIC},
		"overallP":  {fit.Overall.P * 1e15, fit.Overall.P},
		"tests":     {c.Statistic, c.P, c.Lower, c.Upper},
		"origin":    {origin.R2, origin.AdjustedR2, origin.Overall.F},
		"wald":      {wald.F, wald.P},
		"intervals": slices.Concat(p.Fit, p.MeanLower, p.MeanUpper, p.Lower, p.Upper),
		"influence": slices.Concat(in.Leverage[:3], in.Standardised[:3], in.Cook[:3]),
		"inflation": testenv.Must(fit.Inflation().Floats("vif")),
	} {
		near(t, name, got, r.Values[name], 1e-9)
	}
}

func TestLogitSummariesMatchR(t *testing.T) {
	r, d := load(t)
	fit := testenv.Must(regress.Logit{}.Fit(d, "pass ~ x*g + log(z)"))
	odds, effects := fit.OddsRatios(), testenv.Must(fit.MarginalEffects())
	near(t, "summary", slices.Concat([]float64{fit.LogLikelihood, fit.AIC, fit.PseudoR2}, testenv.Must(fit.Predict(d.Head(3))),
		testenv.Must(odds.Floats("lower"))[1:2], testenv.Must(odds.Floats("upper"))[1:2]), r.Values["logit"], 1e-7)
	near(t, "marginal effects", slices.Concat(effects.Beta, standardErrors(effects)), r.Values["effects"], 1e-7)
	firth := testenv.Must(regress.Logit{Firth: true}.Fit(d, "top ~ x + z"))
	near(t, "Firth", slices.Concat(firth.Beta, standardErrors(&firth.Estimates)), r.Values["firth"], 1e-5)
}

func TestTrendsMatchR(t *testing.T) {
	r, _ := load(t)
	years := floats.Span(make([]float64, 10), 2012, 2021)
	for _, trend := range []regress.Trend{regress.Straight, regress.Logarithmic, regress.Quadratic, regress.Exponential, regress.Power} {
		curve := testenv.Must(trend.Fit(years, r.Values["series"]))
		near(t, trend.String(), append(curve.Coefficients, curve.R2), r.Values[trend.String()], 1e-7)
	}
	cubic := testenv.Must(regress.Trend{Degree: 3}.Fit(years, r.Values["series"]))
	near(t, "cubic", []float64{cubic.At(2022), cubic.At(2023)}, r.Values["cubic"], 1e-10)
}
