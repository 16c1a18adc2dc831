package stats_test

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
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

type comparisonReference struct {
	Scores                                                        [][]float64
	Friedman, MeanRanks, Nemenyi, Exact, Holm, Normal, CorrectedT []float64
	Critical                                                      float64
	DeLong                                                        struct {
		Actual             []int32
		A, B, Interval     []float64
		Z, P, Lower, Upper float64
	}
}

func readComparison(t *testing.T) (want comparisonReference) {
	t.Helper()
	text, err := os.ReadFile("testdata/comparison.json")
	if err == nil {
		err = json.Unmarshal(text, &want)
	}
	if err != nil {
		t.Fatal(err)
	}
	return want
}

func agree(t *testing.T, what string, want []float64, got ...float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-8, 0), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func methodTable(scores ...[]float64) *frame.Frame {
	var columns []*frame.Column
	for m, column := range scores {
		columns = append(columns, frame.Numbers(string(rune('A'+m)), column))
	}
	return frame.Table("", columns...)
}

func TestFriedmanAndPairsMatchSciPy(t *testing.T) {
	want := readComparison(t)
	c, err := stats.Friedman(methodTable(want.Scores...))
	if err != nil {
		t.Fatal(err)
	}
	agree(t, "Friedman", want.Friedman, c.Chi2, c.P, c.F, c.FP)
	agree(t, "mean ranks", want.MeanRanks, c.MeanRanks...)
	agree(t, "critical difference", []float64{want.Critical}, c.CriticalDifference(0.05))
	exact, _ := c.Pairs(stats.Wilcoxon{})
	normal, _ := c.Pairs(stats.Wilcoxon{Normal: true})
	for i := range want.Exact {
		agree(t, exact[i].A+exact[i].B, []float64{want.Exact[i], want.Holm[i], want.Nemenyi[i], want.Normal[i]}, exact[i].P, exact[i].Holm, exact[i].Nemenyi, normal[i].P)
	}
	// The ranks are 1.54, 2.33, 2.42, 4.08 and 4.62, and the critical difference 1.76.
	bars := c.Plot().Marks[0].(chart.Intervals)
	if got := fmt.Sprintf("%s %.2f", bars.Labels, bars.Upper); got != "[E D C B A] [2.42 4.08 2.42 4.62 4.62]" {
		t.Errorf("the bars should run from E to C, D to B and B to A, and end at %s", got)
	}
}

func TestFriedmanAtItsLimits(t *testing.T) {
	same, _ := stats.Friedman(methodTable([]float64{1, 2}, []float64{1, 2}))
	agree(t, "all tied", []float64{0, 1, 0, 1}, same.Chi2, same.P, same.F, same.FP)
	unanimous, _ := stats.Friedman(methodTable([]float64{1, 2, 3}, []float64{2, 3, 4}))
	agree(t, "unanimous", []float64{3, math.Inf(1), 0}, unanimous.Chi2, unanimous.F, unanimous.FP)
	if _, err := stats.Friedman(methodTable([]float64{1, 2}, []float64{1, math.NaN()})); err == nil || !strings.Contains(err.Error(), `"B", row 2`) {
		t.Errorf("missing score: %v", err)
	}
}

// The differences are 0.1, −0.1, 0.1, 0.2, 0, 0.2, 0.3, with ranks 2, 2, 2, 4.5, 4.5
// and 6. Four of the 64 sets of signs give a sum of 2 or less, so p is 8/64.
func TestWilcoxonFindsTiesThroughRoundingNoise(t *testing.T) {
	a := []float64{0.30, 0.70, 0.90, 0.64, 0.55, 0.78, 0.90}
	b := []float64{0.20, 0.80, 0.80, 0.44, 0.55, 0.58, 0.60}
	for test, p := range map[stats.Wilcoxon]float64{{}: 0.125, {Normal: true}: 0.070750, {Normal: true, Continuity: true}: 0.088984} {
		got, err := test.Test(a, b)
		if err != nil || got.N != 6 || got.Plus != 19 || got.Minus != 2 || math.Abs(got.P-p) > 5e-7 {
			t.Errorf("%+v: got %+v, %v; want p %g", test, got, err, p)
		}
	}
	if got, err := (stats.Wilcoxon{}).Test(a, a); err != nil || got.P != 1 {
		t.Errorf("equal samples: %+v, %v", got, err)
	}
	if _, err := (stats.Wilcoxon{}).Test(a, b[1:]); err == nil {
		t.Error("samples of different lengths were paired")
	}
}

func TestWilcoxonIgnoresUnitsAndOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 25).Draw(t, "n")
		marks := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 9), func(i int) float64 { return float64(i) }), n, n)
		a, b := marks.Draw(t, "a"), marks.Draw(t, "b")
		whole, _ := stats.Wilcoxon{}.Test(a, b)
		floats.Scale(1e-7, a)
		floats.Scale(1e-7, b)
		swapped, _ := stats.Wilcoxon{}.Test(b, a)
		if whole.P != swapped.P || whole.Plus != swapped.Minus || whole.P > 1 {
			t.Fatalf("%+v, and swapped and scaled %+v", whole, swapped)
		}
	})
}

func TestCorrectedT(t *testing.T) {
	want := readComparison(t)
	got, err := stats.CorrectedT(want.Scores[4], want.Scores[2], 0.25)
	if err != nil {
		t.Fatal(err)
	}
	agree(t, "t and p", want.CorrectedT, got.Statistic, got.P)
}

func bothClasses(scores []float64) [][]float64 {
	return [][]float64{floats.ScaleTo(slices.Clone(scores), -1, scores), scores}
}

func TestDeLongMatchesPROC(t *testing.T) {
	want := readComparison(t).DeLong
	got, err := stats.DeLong(want.Actual, bothClasses(want.A), bothClasses(want.B))
	if err != nil {
		t.Fatal(err)
	}
	agree(t, "test", []float64{want.Z, want.P, want.Lower, want.Upper}, got.Statistic, got.P, got.Lower, got.Upper)
	auc, lower, upper, _ := stats.DeLongInterval(want.Actual, bothClasses(want.A))
	agree(t, "interval", want.Interval, lower, auc, upper)
	if same, _ := stats.DeLong(want.Actual, bothClasses(want.A), bothClasses(want.A)); same.P != 1 {
		t.Errorf("a model against itself: %+v", same)
	}
	if _, _, _, err := stats.DeLongInterval([]int32{1, 1, 1}, bothClasses([]float64{1, 2, 3})); err == nil {
		t.Error("one class gave an AUC")
	}
}

// No reference has DeLong's test for three classes, so its standard error is
// set beside the spread of the differences over many samples.
func TestDeLongErrorWithThreeClasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	actual := slices.Repeat([]int32{0, 0, 0, 1, 2, 2}, 20)
	scores := func(skill float64) [][]float64 {
		byClass := make([][]float64, 3)
		for _, class := range actual {
			row := []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
			row[class] += skill
			for k := range byClass {
				byClass[k] = append(byClass[k], row[k]-floats.LogSumExp(row))
			}
		}
		return byClass
	}
	var differences, errors []float64
	for range 600 {
		got, _ := stats.DeLong(actual, scores(1), scores(0.5))
		differences, errors = append(differences, got.Difference), append(errors, got.SE)
	}
	if ratio := stat.Mean(errors, nil) / stat.StdDev(differences, nil); math.Abs(ratio-1) > 0.08 {
		t.Errorf("the standard error is %.3f times the real spread", ratio)
	}
}

func ExampleHolm() {
	fmt.Printf("%.2f\n", stats.Holm([]float64{0.04, 0.01, math.NaN(), 0.03}))
	// Output: [0.06 0.03 NaN 0.06]
}
