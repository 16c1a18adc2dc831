package survival_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"edmlab/data"
	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/survival"
	"edmlab/pkg/tabfile"
)

// numbers reads R's NA as NaN.
type numbers []float64

func (n *numbers) UnmarshalJSON(text []byte) error {
	var values []*float64
	err := json.Unmarshal(text, &values)
	for _, v := range values {
		if v == nil {
			v = new(math.NaN())
		}
		*n = append(*n, *v)
	}
	return err
}

type coxReference struct {
	Estimate, SE, Proportional           numbers
	LogLikelihood, Concordance, Survival float64
}

type reference struct {
	Survival, Lower, Upper, Median, Fifth, Restricted numbers
	LogRank, Stratified                               float64
	Efron, Breslow, Within                            coxReference
}

// fromR returns what testdata/reference.R wrote.
func fromR(t *testing.T) (r struct {
	Lung, OULAD     reference
	Holm, Incidence numbers
},
) {
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/reference.json")), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

const sevenDigits = 1e-7

func floatsOf(d *frame.Frame, names ...string) (values []float64) {
	for _, name := range names {
		values = append(values, testenv.Must(d.Floats(name))...)
	}
	return values
}

func (want reference) check(t *testing.T, d *frame.Frame, c survival.Columns, strata string, horizon float64, predictors ...string) {
	curves := testenv.Must(survival.KaplanMeier(d, c))
	agree(t, "curves", sevenDigits, floatsOf(curves.At(horizon), "survival", "lower", "upper"), slices.Concat(want.Survival, want.Lower, want.Upper)...)
	agree(t, "medians", sevenDigits, floatsOf(curves.Medians(), "median", "lower", "upper"), want.Median...)
	var fifth [3][]float64
	var means, errors []float64
	for _, curve := range curves.Groups {
		q := curve.Quantile(0.2)
		fifth = [3][]float64{append(fifth[0], q.Value), append(fifth[1], q.Lower), append(fifth[2], q.Upper)}
		mean, se := curve.RestrictedMean(horizon)
		means, errors = append(means, mean), append(errors, se)
	}
	agree(t, "quantile", sevenDigits, slices.Concat(fifth[:]...), want.Fifth...)
	agree(t, "restricted mean", sevenDigits, append(means, errors...), want.Restricted...)
	agree(t, "log-rank", sevenDigits, []float64{curves.LogRank().Chi2, testenv.Must(survival.LogRank(d, c.Within(strata))).Chi2}, want.LogRank, want.Stratified)

	for name, fit := range map[string]struct {
		ties   survival.Ties
		strata string
		want   coxReference
	}{"Efron": {survival.Efron, "", want.Efron}, "Breslow": {survival.Breslow, "", want.Breslow}, "stratified": {survival.Efron, strata, want.Within}} {
		model := testenv.Must(survival.Cox{Ties: fit.ties}.Fit(d, c.Within(fit.strata), predictors...))
		agree(t, name, sevenDigits, floatsOf(model.Table(), "estimate", "se"), append(fit.want.Estimate, fit.want.SE...)...)
		agree(t, name+" proportional hazards", 1e-6, floatsOf(testenv.Must(model.ProportionalHazards()), "chi2"), fit.want.Proportional...)
		complete, _, _ := d.Complete(predictors...)
		agree(t, name+" fit", sevenDigits,
			[]float64{model.LogLikelihood, testenv.Must(model.Score(d)).Concordance, testenv.Must(model.Survival(complete.Head(1), horizon))[0][0]},
			fit.want.LogLikelihood, fit.want.Concordance, fit.want.Survival)
	}
}

func TestLungAgreesWithR(t *testing.T) {
	lung, want := testenv.Must(tabfile.Read("testdata/lung.csv", tabfile.Options{})), fromR(t)
	want.Lung.check(t, lung, survival.Columns{Time: "time", Event: "died", Group: "sex"}, "ecog", 365, "age", "sex", "loss")

	curve := testenv.Must(survival.Incidence(lung, survival.Columns{Time: "time", Event: "exit", Dropout: []string{"main"}, Graduated: []string{"other"}})).Groups[0]
	a, b, c := curve.At(100), curve.At(365), curve.At(800)
	agree(t, "incidence", sevenDigits, []float64{a.Dropout, b.Dropout, c.Dropout, a.Graduation, b.Graduation, c.Graduation, a.SE, b.SE, c.SE}, want.Incidence...)
}

func TestOULADAgreesWithR(t *testing.T) {
	t.Setenv("EDMLAB_DATA", testenv.Data(t, "oulad", ".."))
	study, want := testenv.Must(data.Dropout{}.Load()), fromR(t)
	rows := study.Rows
	byModule := study.Columns.By("code_module")
	want.OULAD.check(t, rows, byModule, "gender", 100, "studied_credits", "num_of_prev_attempts", "disability", "age_band")

	holm := floatsOf(testenv.Must(survival.LogRank(rows, byModule)).Pairwise(), "p (Holm)")
	agree(t, "pairs", 1e-6, holm, want.Holm...)
	agree(t, "account", 0, floatsOf(study.Account, "n"), 1, 6973, 413, 22428, 7, 2678, 93)
}
