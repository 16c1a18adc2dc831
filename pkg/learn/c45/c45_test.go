package c45_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/c45"
	"edmlab/pkg/learn/learntest"
)

func TestContract(t *testing.T) { learntest.Run(t, c45.Tree{}) }

// Five rows in the day all stay and three at night all leave. A ninth, who stays,
// has no shift, so ⅝ of it joins the day and ⅜ the night.
func nine() *frame.Frame {
	return learntest.Frame(
		frame.Categories("shift", strings.Split("day,day,day,day,day,night,night,night,", ",")),
		frame.Categories("result", strings.Split("stay,stay,stay,stay,stay,leave,leave,leave,stay", ",")))
}

func TestMissingValueGoesDownEveryBranchInPart(t *testing.T) {
	got := learntest.Must(learntest.Must(c45.Tree{}.Fit(nine(), "result")).Predict(nine().Take([]int{0, 5, 8}))).Values
	night := 3 / 3.375
	if want := []float64{0, 1, night, 1 - night, 1.0 / 3, 2.0 / 3}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLowerConfidencePrunesMore(t *testing.T) {
	d, before := learntest.Students(1000, 3, 0.1, 1), 0
	for _, settings := range []c45.Tree{{Confidence: 0.001}, {}, {Unpruned: true}} {
		m := learntest.Must(settings.Grow(d, learntest.Target))
		if m.Leaves() <= before {
			t.Errorf("%+v has %d leaves, after %d", settings, m.Leaves(), before)
		}
		if top := m.Importance().Ranked().Inputs[:3]; slices.Contains(top, "noise") || slices.Contains(top, "shift") {
			t.Errorf("the top inputs are %v", top)
		}
		learntest.Must(m.Plot().SVG())
		before = m.Leaves()
	}
	if _, err := (c45.Tree{Confidence: 25}).Fit(d, learntest.Target); err == nil {
		t.Error("a confidence of 25 was accepted")
	}
}

func ExampleTree() {
	model, err := c45.Tree{}.Grow(nine(), "result")
	if err != nil {
		log.Fatal(err)
	}
	rules := model.Rules().Columns()
	for i := range model.Leaves() {
		fmt.Printf("if %s then %s (%s rows)\n", rules[1].Label(i), rules[2].Label(i), rules[3].Label(i))
	}
	// Output:
	// if shift is day then stay (5.625 rows)
	// if shift is night then leave (3.375 rows)
}
