package prep_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/prep"
)

func fit(t *testing.T, step learn.Step, d *frame.Frame) (*frame.Frame, learn.Transform) {
	t.Helper()
	train, transform, err := step.Fit(d, "outcome")
	if err != nil {
		t.Fatalf("%T: %v", step, err)
	}
	return train, transform
}

// numbers returns a frame of x, with alternating outcomes.
func numbers(x ...float64) *frame.Frame {
	return learntest.Frame(frame.Numbers("x", x), frame.Categories("outcome", slices.Repeat([]string{"a", "b"}, len(x))[:len(x)]))
}

func labels(d *frame.Frame, name string) string {
	return strings.Join(learntest.Must(d.Col(name)).Labels(), ",")
}

func TestScaling(t *testing.T) {
	z := math.Sqrt(1.5)
	for _, c := range []struct {
		step             learn.Step
		x, want          []float64
		later, wantLater float64
	}{
		{prep.ZScore{}, []float64{0.1, 0.1, 0.1}, []float64{0, 0, 0}, 0.6, 0.5},
		{prep.MinMax{}, []float64{0.1, 0.1, 0.1}, []float64{0, 0, 0}, 0.6, 0.5},
		{prep.ZScore{}, []float64{0.3, math.Nextafter(0.3, 1)}, []float64{0, 0}, 0.8, 0.5},
		{prep.ZScore{}, []float64{1e-12, 2e-12, 3e-12}, []float64{-z, 0, z}, 4e-12, 2 * z},
		{prep.ZScore{}, []float64{1e200, 2e200, 3e200}, []float64{-z, 0, z}, 0, -2 * z},
		{prep.MinMax{}, []float64{2, 6, 3}, []float64{0, 1, 0.25}, 10, 2},
	} {
		train, transform := fit(t, c.step, numbers(c.x...))
		later := learntest.Must(transform.Apply(numbers(c.later)))
		got := slices.Concat(learntest.Must(train.Floats("x")), learntest.Must(later.Floats("x")))
		if want := append(c.want, c.wantLater); !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("%T of %v gives %v, want %v", c.step, c.x, got, want)
		}
	}
}

func TestDiscretise(t *testing.T) {
	for _, c := range []struct {
		step prep.Discretise
		x    []float64
		want string
	}{
		{prep.Discretise{Bands: 3}, []float64{1, 2, 3, 4, 5, 91, math.NaN()}, "up to 2,up to 2,2 to 4,2 to 4,over 4,over 4,"},
		{prep.Discretise{Bands: 2, EqualWidth: true}, []float64{1, 2, 3, 91}, "up to 46,up to 46,up to 46,over 46"},
		{prep.Discretise{Bands: 2}, []float64{1, 2, 9, 9, 9, 9}, "up to 2,up to 2,over 2,over 2,over 2,over 2"},
		{prep.Discretise{}, []float64{7, 7}, "any,any"},
	} {
		if train, _ := fit(t, c.step, numbers(c.x...)); labels(train, "x") != c.want {
			t.Errorf("%+v of %v gives %s", c.step, c.x, labels(train, "x"))
		}
	}
}

func TestOneHotGoesByLabel(t *testing.T) {
	_, transform := fit(t, prep.OneHot{}, fixture.Parse("course,outcome\nart,a\nlaw,b\nmath,a\n"))
	got := learntest.Must(transform.Apply(fixture.Parse("Course\nlaw\nmusic\n")))
	if fmt.Sprint(got.Records()) != "[[course=art course=law course=math] [0 1 0] [0 0 0]]" || !strings.Contains(fmt.Sprint(got.Notes()), "music") {
		t.Errorf("got %v with notes %q", got.Records(), got.Notes())
	}
}

func TestImputingByHand(t *testing.T) {
	d := fixture.Parse("x,mark,shift,outcome\n1,10,day,a\n2,14,day,b\n3,,,a\n20,1,night,b\n21,2,night,a\n22,3,night,b\n")
	// The row at 3 is nearest to those at 1 and 2.
	for step, want := range map[learn.Step]string{prep.MedianImpute{}: "[3 3 night a]", prep.NeighbourImpute{K: 2}: "[3 12 day a]"} {
		if train, _ := fit(t, step, d); fmt.Sprint(train.Records()[3]) != want {
			t.Errorf("%T gives %v, want %s", step, train.Records()[3], want)
		}
	}
}

// withGaps returns rows in which "twice" and "sign" follow from x, the outcome and
// "noise" follow from nothing, and the first quarter has only x and the outcome.
func withGaps() (d *frame.Frame, twice []float64) {
	const n = 400
	random := rand.New(rand.NewPCG(1, 2))
	rows := frame.Rows("x", "twice", "sign", "noise", "outcome")
	for i := range n {
		x, outcome := random.NormFloat64(), random.IntN(2)
		if i < n/4 {
			twice = append(twice, 2*x)
			rows.Add(x, nil, nil, nil, fmt.Sprint(outcome))
		} else {
			rows.Add(x, 2*x, fmt.Sprint(x > 0), random.NormFloat64(), fmt.Sprint(outcome))
		}
	}
	return learntest.Frame(rows.Columns()...), twice
}

func TestImputersUseTheOtherColumns(t *testing.T) {
	d, want := withGaps()
	for _, step := range []learn.Step{prep.NeighbourImpute{}, prep.ForestImpute{}} {
		train, _ := fit(t, step, d)
		if r := stat.Correlation(learntest.Must(train.Floats("twice"))[:len(want)], want, nil); !(r > 0.8) {
			t.Errorf("%T: the filled values correlate %.2f with the true ones", step, r)
		}
	}
}

func TestOnlyProximityImputeSeesTheOutcome(t *testing.T) {
	d := learntest.Students(300, 2, 0.2, 1)
	other := learntest.Must(d.With(learntest.Must(learntest.Students(300, 2, 0, 2).Col("outcome"))))
	for step, sees := range map[learn.Step]bool{
		prep.MedianImpute{}: false, prep.NeighbourImpute{}: false, prep.ForestImpute{}: false, prep.ProximityImpute{Trees: 50}: true,
	} {
		a, _ := fit(t, step, d)
		b, _ := fit(t, step, other)
		if (labels(a, "mark") != labels(b, "mark")) != sees {
			t.Errorf("%T: seeing the outcome should be %v", step, sees)
		}
		if _, note, _ := a.Complete(); note != "" {
			t.Errorf("%T left gaps: %s", step, note)
		}
	}
}

func TestStepsTreatARowAloneAsInABatchAndSurviveSaving(t *testing.T) {
	empty := []*frame.Column{frame.Numbers("empty", slices.Repeat([]float64{math.NaN()}, 200)), frame.Texts("blank", make([]string, 200))}
	train := learntest.Must(learntest.Students(200, 3, 0.2, 1).With(empty...))
	test := learntest.Must(learntest.Must(learntest.Students(200, 3, 0.3, 2).With(empty...)).Drop("outcome"))
	for _, step := range []learn.Step{
		prep.MedianImpute{}, prep.NeighbourImpute{}, prep.ForestImpute{Trees: 5}, prep.ProximityImpute{Trees: 5},
		prep.ZScore{}, prep.MinMax{}, prep.OneHot{}, prep.Discretise{}, prep.NoiseFilter{}, prep.EditedNeighbours{},
	} {
		model := learntest.Must(learn.Pipeline{Steps: []learn.Step{step}, Learner: bayes.Naive{}}.Fit(train, "outcome"))
		var file bytes.Buffer
		if err := learn.Encode(&file, model); err != nil {
			t.Fatal(err)
		}
		loaded, batch := learntest.Must(learn.Decode(&file)), learntest.Must(model.Predict(test))
		learntest.Must(model.Predict(test.Head(0)))
		for row := range 30 {
			if alone := learntest.Must(loaded.Predict(test.Take([]int{row}).Compact())); !slices.Equal(alone.Values, batch.Row(row)) {
				t.Errorf("%T: row %d scores %v alone and %v in a batch", step, row+1, alone.Values, batch.Row(row))
			}
		}
	}
}

func TestNoiseFiltersDropMislabelledRows(t *testing.T) {
	rows := frame.Rows("x", "outcome")
	for x := range 40 {
		flipped := x == 7 || x == 31
		rows.Add(x+x/20*100, fmt.Sprint(x < 20 != flipped))
	}
	d := learntest.Frame(rows.Columns()...)
	for _, step := range []learn.Step{prep.NoiseFilter{}, prep.EditedNeighbours{}} {
		train, _ := fit(t, step, d)
		if x := learntest.Must(train.Floats("x")); len(x) != 38 || slices.Contains(x, 7) || slices.Contains(x, 131) {
			t.Errorf("%T kept %v", step, x)
		}
	}
}

func TestNoiseFiltersNeverEmptyAClass(t *testing.T) {
	d := fixture.Parse("x,outcome\n1,a\n2,a\n3,rare\n4,a\n5,a\n6,a\n")
	for _, step := range []learn.Step{prep.NoiseFilter{Share: 0.5}, prep.EditedNeighbours{}} {
		if train, _ := fit(t, step, d); !strings.Contains(labels(train, "outcome"), "rare") {
			t.Errorf("%T kept only %s", step, labels(train, "outcome"))
		}
	}
}

func ExampleMedianImpute() {
	students, _ := frame.New(
		frame.Numbers("mark", []float64{8, 12, math.NaN(), 19}),
		frame.Categories("result", []string{"left", "stayed", "left", "stayed"}))
	filled, _, _ := prep.MedianImpute{}.Fit(students, "result")
	marks, _ := filled.Floats("mark")
	fmt.Println(marks)
	// Output: [8 12 12 19]
}
