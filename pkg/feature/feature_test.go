package feature_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/feature"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/learntest"
)

type reference struct {
	CSV                        string
	Skrebate, Mixed, BestOverK []float64
	Determination              float64
	Measures                   map[string]float64
}

func TestReliefWeightsMatchTheReferences(t *testing.T) {
	want := fixture.Reference[reference](t)
	d := fixture.Parse(want.CSV)
	mixed := learntest.Must(d.Drop("two"))
	for _, c := range []struct {
		relief feature.ReliefF
		d      *frame.Frame
		target string
		want   []float64
	}{
		{feature.ReliefF{K: 7}, learntest.Must(d.Select("mark", "fee", "hours", "two")), "two", want.Skrebate},
		{feature.ReliefF{K: 5}, mixed, "three", want.Mixed},
		{feature.ReliefF{K: 30, BestOverK: true}, mixed, "three", want.BestOverK}, // more than the smallest class has
	} {
		if got := learntest.Must(c.relief.Select(c.d, c.target)).Weights; !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%+v: weights %v, want %v", c.relief, got, c.want)
		}
	}
}

func TestReliefKeepsByThresholdOrByNumber(t *testing.T) {
	d := learntest.Students(600, 3, 0.1, 1)
	for relief, want := range map[feature.ReliefF]int{{Threshold: -1}: 5, {Threshold: 1}: 1, {Keep: 3, Sample: 400}: 3, {Keep: 99}: 5} {
		s := learntest.Must(relief.Select(d, learntest.Target))
		if len(s.Kept) != want || want < 5 && slices.Contains(s.Kept, "noise") {
			t.Errorf("%+v kept %v, with weights %v", relief, s.Kept, s.Weights)
		}
	}
}

func TestMeasuresMatchTheReferences(t *testing.T) {
	want := fixture.Reference[reference](t)
	want.Measures["determination"] = want.Determination
	for _, measure := range feature.Measures() {
		d := learntest.Must(fixture.Parse(want.CSV).Drop("two"))
		if measure != feature.RSquared {
			d = learntest.Must(d.Select("course", "town", "three"))
		}
		got := learntest.Must(feature.Subset{Search: feature.BestK, Measure: measure}.Select(d, "three")).Score
		if !(math.Abs(got-want.Measures[measure.String()]) < 1e-12) {
			t.Errorf("%v is %v, want %v", measure, got, want.Measures[measure.String()])
		}
	}
}

// planted returns columns of 0 and 1, with a class that is the sum of c2 and c5.
func planted(columns int) *frame.Frame {
	random := rand.New(rand.NewPCG(1, 2))
	var made []*frame.Column
	for j := range columns {
		values := make([]float64, 400)
		for i := range values {
			values[i] = float64(random.IntN(2))
		}
		made = append(made, frame.Numbers(fmt.Sprint("c", j), values))
	}
	return learntest.Must(learntest.Frame(made...).Derive("class", frame.Col("c2").Plus(frame.Col("c5"))))
}

func TestEverySearchFindsThePlantedColumnsByEveryMeasure(t *testing.T) {
	d := planted(8)
	for _, search := range feature.Searches() {
		for _, measure := range feature.Measures() {
			// No column alone decides any row, so rough sets give these nothing to climb.
			if measure == feature.RoughSet && slices.Contains([]feature.Search{feature.BestK, feature.HillClimbing, feature.FloatingForward}, search) {
				continue
			}
			s := learntest.Must(feature.Subset{Search: search, Measure: measure, Keep: 2}.Select(d, "class"))
			if !slices.Equal(s.Kept, []string{"c2", "c5"}) || s.RanOut {
				t.Errorf("%s kept %v after %d subsets", s.Method, s.Kept, s.Evaluated)
			}
		}
	}
}

func TestSearchesKeepToTheirBudgetOnAnyCoreCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	d := planted(30)
	for _, search := range feature.Searches() {
		for _, budget := range []int{1, 17, 29} {
			var kept [2][]string
			for i, cores := range []int{1, 3} {
				runtime.GOMAXPROCS(cores)
				s := learntest.Must(feature.Subset{Search: search, Budget: budget}.Select(d, "class"))
				if kept[i] = s.Kept; s.Evaluated != budget || !s.RanOut || !strings.Contains(s.Table().String(), "budget") {
					t.Errorf("%v scored %d subsets of %d, with notes %q", search, s.Evaluated, budget, s.Notes)
				}
			}
			if !slices.Equal(kept[0], kept[1]) {
				t.Errorf("%v kept %v on one core and %v on three", search, kept[0], kept[1])
			}
		}
	}
}

func TestBackwardOutOfBudgetKeepsTheColumnsMissedMost(t *testing.T) {
	search := feature.Subset{Search: feature.Backward, Measure: feature.RSquared, Keep: 2, Budget: 70}
	if s := learntest.Must(search.Select(planted(30), "class")); !slices.Equal(s.Kept, []string{"c2", "c5"}) || !s.RanOut {
		t.Errorf("kept %v after %d subsets", s.Kept, s.Evaluated)
	}
}

func TestUncutNumbersReachTheCeiling(t *testing.T) {
	d := learntest.Must(learntest.Students(300, 3, 0, 1).Select("noise", learntest.Target))
	for _, raw := range []bool{false, true} {
		s := learntest.Must(feature.Subset{Measure: feature.RoughSet, Raw: raw}.Select(d, learntest.Target))
		if s.AtCeiling != raw || (s.Score == 1) != raw {
			t.Errorf("Raw %v: noise scores %v in %d groups", raw, s.Score, s.Groups)
		}
	}
}

func TestSelectionsWorkInAPipeline(t *testing.T) {
	train, test := learntest.Students(400, 3, 0.1, 1), learntest.Students(50, 3, 0.1, 2)
	for _, step := range []learn.Step{feature.ReliefF{Keep: 2}, feature.Subset{}} {
		model := learntest.Must(learn.Pipeline{Steps: []learn.Step{step}, Learner: bayes.Naive{}}.Fit(train, learntest.Target))
		if _, err := model.Predict(learntest.Must(test.Drop("noise", learntest.Target))); err != nil {
			t.Errorf("%T: %v", step, err)
		}
	}
}

func ExampleSubset() {
	chosen, _ := feature.Subset{Search: feature.Genetic, Measure: feature.DescriptionLength}.Select(planted(12), "class")
	fmt.Println(chosen.Kept)
	// Output: [c2 c5]
}
