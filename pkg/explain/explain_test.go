package explain_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"edmlab/pkg/explain"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/linear"
)

func TestReasonsByHand(t *testing.T) {
	d := learntest.Frame(
		frame.Numbers("mark", []float64{10.0 / 3, 12, 13, 14, math.NaN()}), // quartiles 9.83, 12.5 and 13.25
		frame.Numbers("debt", []float64{1, 0, 0, 0, 0}),
		frame.Categories("course", []string{"law", "art", "law", "art", "music"}))
	shares := &learn.Contributions{Inputs: d.Names(), Values: []float64{
		1, 2, 0.5,
		0.3, -1, 0.09, // the last is under a tenth of the strongest
		0, 0, 0,
		-1, 0, -2,
		1, 0, 0,
	}}
	raising, lowering, err := explain.NewTypical(d).Reasons(shares, d, 2)
	if want := []string{"debt is 1 (typical 0); mark is low: 3.33 (typical 12.5)", "mark is 12 (typical 12.5)", "", "", "mark is empty"}; err != nil || !slices.Equal(raising, want) {
		t.Errorf("raising %q, %v", raising, err)
	}
	if want := []string{"", "debt is 0", "", "course is art; mark is high: 14 (typical 12.5)", ""}; !slices.Equal(lowering, want) {
		t.Errorf("lowering %q", lowering)
	}
	if got := explain.Importance(shares).Values; math.Abs(got[0]-3.3/5) > 1e-12 || math.Abs(got[1]-3.0/5) > 1e-12 {
		t.Errorf("importance %v", got)
	}
	if _, _, err := explain.NewTypical(d).Reasons(shares, d.Head(2), 2); err == nil {
		t.Error("values for five rows were taken for two")
	}
}

func Example() {
	past := learntest.Frame(
		frame.Ints("units passed", []int{0, 1, 5, 5, 6, 6}),
		frame.Categories("debtor", []string{"yes", "yes", "no", "no", "no", "no"}),
		frame.Categories("status", []string{"left", "left", "stayed", "stayed", "stayed", "stayed"}))
	model := learntest.Must(linear.Logistic{}.Fit(past, "status")).(learn.Explainer)
	raising, _, err := explain.NewTypical(past).Reasons(learntest.Must(model.Contributions(past, "left")), past, 3)
	fmt.Println(raising[0], err)
	// Output: units passed is low: 0 (typical 5); debtor is yes (typical no) <nil>
}
