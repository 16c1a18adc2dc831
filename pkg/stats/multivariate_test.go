package stats_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
	"edmlab/pkg/tabfile"
)

// multivariateReference is what testdata/multivariate.R found for one table.
type multivariateReference struct {
	Columns []string
	Pairs   map[string][]struct {
		N, R, P, Q float64
		Interval   []float64
	}
	PCA map[string]struct {
		SD, FirstScores []float64
		Loadings        [][]float64
	}
	Associations []struct {
		Column      string
		Strength, P float64
	}
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func matchR(t *testing.T, name string, d *frame.Frame) {
	var references map[string]multivariateReference
	if err := json.Unmarshal(sure(os.ReadFile("testdata/multivariate.json")), &references); err != nil {
		t.Fatal(err)
	}
	want := references[name]
	for _, method := range []stats.Method{stats.Pearson, stats.Spearman, stats.Kendall} {
		for k, got := range sure(stats.Correlate(d, method, want.Columns...)).Pairs {
			r, what := want.Pairs[strings.ToLower(method.String())][k], fmt.Sprint(name, method, got.A, got.B)
			agree(t, what, []float64{r.N, r.R, r.P, r.Q}, float64(got.N), got.R, got.P, got.Q)
			if method == stats.Pearson {
				agree(t, what, r.Interval, got.Lower, got.Upper)
			}
		}
	}
	for kind, settings := range map[string]stats.PCA{"scaled": {}, "unscaled": {Unscaled: true}} {
		got := sure(settings.Fit(d, want.Columns...))
		agree(t, kind+" SD", want.PCA[kind].SD, got.SD...)
		agree(t, kind+" loadings", slices.Concat(want.PCA[kind].Loadings...), slices.Concat(got.Loadings...)...)
		for k, scores := range sure(got.Scores(d, len(got.SD))).Columns() {
			agree(t, kind+" score", want.PCA[kind].FirstScores[k:k+1], scores.Floats()[0])
		}
	}
	for _, r := range want.Associations {
		got := sure(stats.Associate(d, []string{"Mjob"}, []string{r.Column}))[0]
		agree(t, r.Column+" strength", []float64{r.Strength}, got.Value)
		if r.Column != "Fjob" { // its small counts call for Fisher's test, which is checked elsewhere
			agree(t, r.Column+" p", []float64{r.P}, got.P)
		}
	}
}

func TestCorrelationsAndPCAMatchR(t *testing.T) {
	matchR(t, "small", frame.Table("", frame.Numbers("a", []float64{3, 1, 4, 15, 9, 2, 6, 5, 35, 8}),
		frame.Numbers("b", []float64{2, 7, 1, 18, 28, 4, 5, 9, 45, 0}), frame.Numbers("c", []float64{1, 1, math.NaN(), 2, 3, 3, 2, 1, 3, 2})))
}

func TestCorrelationsAndPCAMatchROnUCI320(t *testing.T) {
	for _, name := range []string{"student-mat.csv", "student-por.csv"} {
		matchR(t, name, sure(tabfile.Read(testenv.Data(t, "uci-320-student-performance", name), tabfile.Options{})))
	}
}

func TestConstantColumnsAndFewRows(t *testing.T) {
	d := methodTable([]float64{1, 2, 4}, []float64{0.1, 0.1, 0.1}, []float64{9, 5, 6}, []float64{2, 8, 3}, []float64{1, 0, 7})
	for _, method := range []stats.Method{stats.Pearson, stats.Spearman, stats.Kendall} {
		matrix := sure(stats.Correlate(d, method))
		if notes := strings.Join(matrix.Table().Notes(), " "); !math.IsNaN(matrix.Pairs[0].R) || !strings.Contains(notes, "None at all for: B.") || !strings.Contains(notes, "for 6 tests") {
			t.Errorf("%v: r = %v; %s", method, matrix.Pairs[0].R, notes)
		}
		sure(matrix.Plot().SVG())
	}
	components := sure(stats.PCA{}.Fit(d))
	if notes := strings.Join(components.Notes, " "); len(components.SD) != 2 || !strings.Contains(notes, "constant: B.") || !strings.Contains(notes, "at most 2") {
		t.Errorf("%d components; %s", len(components.SD), notes)
	}
	sure(components.Biplot(d, "").SVG())
	if _, err := (stats.PCA{}).Fit(d, "B"); err == nil || !strings.Contains(err.Error(), "every column is constant") {
		t.Error(err)
	}
}

func TestKendallCountsEveryPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{1, 2, 3, 5, 8, math.NaN()}), 30, 30)
		x, y := values.Draw(t, "x"), values.Draw(t, "y")
		sign := func(v float64) float64 { return min(1, max(-1, v)) }
		var both, inX, inY, n float64
		for i := range x {
			if !math.IsNaN(x[i] + y[i]) {
				n++
			}
			for j := range i {
				if a, b := sign(x[i]-x[j]), sign(y[i]-y[j]); !math.IsNaN(a + b) {
					both, inX, inY = both+a*b, inX+a*a, inY+b*b
				}
			}
		}
		want, got := both/math.Sqrt(inX*inY), sure(stats.Correlate(methodTable(x, y), stats.Kendall)).Pairs[0].R
		if n >= 3 && (math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-12) {
			t.Fatalf("tau-b is %v, and by definition %v", got, want)
		}
	})
}

func ExampleCorrelate() {
	d := frame.Table("", frame.Numbers("mark", []float64{14, 9, 17, 11, 6, 12}), frame.Numbers("absences", []float64{2, 8, 0, 3, 12, 6}))
	matrix, _ := stats.Correlate(d, stats.Spearman)
	fmt.Printf("%.3f\n", matrix.Pairs[0].R)
	// Output: -0.943
}
