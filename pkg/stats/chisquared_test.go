package stats_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

func ExampleIndependence() {
	counts := [][]float64{{12, 5}, {6, 11}}
	plain, _ := stats.Independence{}.Test(counts)
	corrected, _ := stats.Independence{Yates: true}.Test(counts)
	fmt.Printf("%.6f %.6f %s\n", plain.Statistic, plain.P, plain.Notes[0])
	fmt.Printf("%.6f %.6f %s\n", corrected.Statistic, corrected.P, corrected.Notes[0])
	// Output:
	// 4.250000 0.039250 No continuity correction.
	// 2.951389 0.085804 With Yates' continuity correction.
}

func ExampleForecastErrors() {
	e, _ := stats.ForecastErrors([]float64{10, 20}, []float64{11, 13})
	fmt.Printf("%+v\n", e) // the misses are +1 and -7
	// Output: {N:2 MAE:4 RMSE:5 Bias:-3 MAPE:22.5}
}

func TestCountsMatchR(t *testing.T) {
	var reference struct {
		Tables []struct {
			Counts           [][]float64
			Plain, Corrected []float64
			Residuals        []float64
			Fisher           float64
		}
		Fit []float64
	}
	text, err := os.ReadFile("testdata/counts.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &reference); err != nil || len(reference.Tables) == 0 {
		t.Fatal("no reference tables", err)
	}
	sampled := false
	for _, want := range reference.Tables {
		plain, _ := stats.Independence{}.Test(want.Counts)
		corrected, _ := stats.Independence{Yates: true}.Test(want.Counts)
		if !floats.EqualApprox([]float64{plain.Statistic, plain.P, plain.CramersV}, want.Plain, 1e-10) ||
			!floats.EqualApprox([]float64{corrected.Statistic, corrected.P}, want.Corrected, 1e-10) || !floats.EqualApprox(plain.Residuals, want.Residuals, 1e-10) {
			t.Errorf("got %+v and %+v, want %+v", plain, corrected, want)
		}
		fisher, _ := stats.FisherExact(want.Counts, 1)
		allowed := 1e-10
		if fisher.Draws > 0 {
			sampled, allowed = true, 4*math.Sqrt(want.Fisher*(1-want.Fisher)/float64(fisher.Draws))
		}
		if math.Abs(fisher.P-want.Fisher) > allowed || math.IsNaN(plain.FisherP) != (floats.Min(plain.Expected) >= 5) {
			t.Errorf("%v: got %v and %v, want %v", want.Counts, fisher, plain.FisherP, want.Fisher)
		}
	}
	if !sampled {
		t.Error("no table was large enough to be sampled")
	}
	fit, _ := stats.GoodnessOfFit{}.Test(nil, []float64{89, 37, 30, 28, 2}, []float64{40, 20, 20, 15, 5})
	if got := append([]float64{fit.Statistic, fit.P, stats.Critical(0.05, fit.DF)}, fit.Residuals...); !floats.EqualApprox(got, reference.Fit, 1e-9) {
		t.Errorf("goodness of fit gives %v, want %v", got, reference.Fit)
	}
}

func TestWhatIsNotATableOfCountsIsRefused(t *testing.T) {
	for _, counts := range [][][]float64{nil, {{1, 2}}, {{1, 2}, {3}}, {{1, 2}, {0, 0}}, {{1.5, 2}, {3, 4}}, {{-1, 2}, {3, math.NaN()}}} {
		if _, err := (stats.Independence{}).Test(counts); err == nil {
			t.Errorf("%v was accepted", counts)
		}
	}
	if _, err := (stats.GoodnessOfFit{}).Test(nil, []float64{59.5, 62.4}, []float64{61, 65}); err == nil {
		t.Error("percentages were accepted")
	}
}

func TestColumnsCountsPairsAndReportsGaps(t *testing.T) {
	d := frame.Table("", frame.Categories("a", strings.Split("x,x,y,y,y,z", ",")), frame.Categories("b", strings.Split("u,v,u,u,v,", ",")))
	got, err := stats.Independence{}.Columns(d, "a", "b")
	if err != nil || !floats.Equal(got.Observed, []float64{1, 1, 2, 1}) || got.Notes[len(got.Notes)-1] == "" {
		t.Errorf("got %+v, %v", got, err)
	}
}
