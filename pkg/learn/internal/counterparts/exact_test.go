package counterparts_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/boost"
	"edmlab/pkg/learn/c45"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/tree"
	"edmlab/pkg/tabfile"
)

func invented(columns ...string) *frame.Frame {
	return learntest.Must(learntest.Must(tabfile.Read("testdata/exact/invented.csv", tabfile.Options{})).Select(columns...))
}

func decode[T any](t *testing.T, file string) (reference T) {
	if err := json.Unmarshal(learntest.Must(os.ReadFile(file)), &reference); err != nil {
		t.Fatal(err)
	}
	return reference
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("%s: got %v, want %v", what, got, want)
		return
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*max(1, math.Abs(want[i]))) {
			t.Errorf("%s: value %d is %v, want %v", what, i+1, got[i], want[i])
			return
		}
	}
}

func sameImportance(t *testing.T, what string, got learn.Importance, want map[string]float64, tolerance float64) {
	t.Helper()
	var values []float64
	for _, name := range got.Inputs {
		values = append(values, want[name])
	}
	near(t, what+" importance", got.Values, values, tolerance)
}

type exactReference struct {
	CART map[string]struct {
		CP, Splits, Error, Predictions []float64
		Importance                     map[string]float64
	}
	C45 []struct {
		Columns     []string
		Leaves      int
		Predictions []float64
	}
}

func TestCARTIsRpart(t *testing.T) {
	for target, want := range decode[exactReference](t, "testdata/exact/reference.json").CART {
		d := invented("mark", "absences", "age", "course", target)
		m := learntest.Must(tree.CART{Prune: tree.Unpruned}.Grow(d, target))
		table := m.ComplexityTable()
		near(t, target+" cp", learntest.Must(table.Floats("cp")), want.CP, 1e-9)
		near(t, target+" splits", learntest.Must(table.Floats("splits")), want.Splits, 0)
		near(t, target+" error", learntest.Must(table.Floats("training error")), want.Error, 1e-9)
		near(t, target+" predictions", learntest.Must(m.Predict(d)).Values, want.Predictions, 1e-8)
		sameImportance(t, target, m.Importance(), want.Importance, 1e-9)
	}
}

func TestC45IsJ48(t *testing.T) {
	for _, want := range decode[exactReference](t, "testdata/exact/reference.json").C45 {
		d, target := invented(want.Columns...), want.Columns[4]
		m := learntest.Must(c45.Tree{}.Grow(d, target))
		if m.Leaves() != want.Leaves {
			t.Errorf("%s: %d leaves, want %d", target, m.Leaves(), want.Leaves)
		}
		near(t, target, learntest.Must(m.Predict(d)).Values, want.Predictions, 6e-4) // Weka prints three places
	}
}

func TestBoostingIsXGBoostAndScikitLearn(t *testing.T) {
	lastOutputs := func(m learn.Model, d *frame.Frame) (values []float64) {
		p := learntest.Must(m.Predict(d.Head(100)))
		for i := range p.Len() {
			values = append(values, p.Row(i)[len(p.Row(i))-1])
		}
		return values
	}
	for target, want := range decode[map[string]struct {
		XGBoost, GBM []float64
		Gain         map[string]float64
		SHAP         [][]float64
	}](t, "testdata/exact/boost.json") {
		d := invented("mark", "absences", "age", target)
		near(t, target+" by GBM", lastOutputs(learntest.Must(boost.GBM{Rounds: 5, Rate: 0.3}.Fit(d, target)), d), want.GBM, 1e-5)

		d = invented("patchyMark", "absences", "age", target)
		m := learntest.Must(boost.XGBoost{Rounds: 5, Depth: 3, Rate: 0.3, L2: 2, L1: 0.5, MinWeight: 3, MinGain: 1}.Grow(d, target))
		near(t, target+" by XGBoost", lastOutputs(m, d), want.XGBoost, 1e-5)
		sameImportance(t, target, m.Importance(), want.Gain, 1e-4)
		for row, shap := range want.SHAP {
			c := learntest.Must(m.Contributions(d.Take([]int{row}), ""))
			near(t, "SHAP", append(slices.Clone(c.Values), c.Base), shap, 1e-5)
		}
	}
}
