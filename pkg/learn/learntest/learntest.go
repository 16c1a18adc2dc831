// Package learntest is the battery of checks that every learner must pass.
//
//	func TestContract(t *testing.T) { learntest.Run(t, tree.CART{}, learntest.Regression) }
package learntest

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// Trait is a way in which a learner differs from the usual: one that classifies
// two or more classes and copes with missing inputs.
type Trait int

const (
	// Regression marks a learner that also predicts numbers. Any other must refuse
	// a continuous outcome.
	Regression Trait = iota
)

// Run puts a learner through every check, on a few hundred rows. It changes
// GOMAXPROCS for a moment, so the calling test must not be parallel.
func Run(t *testing.T, l learn.Learner, traits ...Trait) {
	t.Run("bad training data", func(t *testing.T) { badTraining(t, l, slices.Contains(traits, Regression)) })
	kinds := []int{2, 3, 0}
	if !slices.Contains(traits, Regression) {
		kinds = kinds[:2]
	}
	for _, classes := range kinds {
		t.Run([]string{0: "regression", 2: "two classes", 3: "three classes"}[classes], func(t *testing.T) {
			b := battery{learner: l, classes: classes, train: Students(300, classes, 0, 1), test: Students(200, classes, 0, 2)}
			before := Must(b.train.MarshalBinary())
			b.model = fit(t, l, b.train)
			b.want = predict(t, b.model, b.test)
			if !bytes.Equal(before, Must(b.train.MarshalBinary())) {
				t.Error("fitting changed the training frame")
			}
			t.Run("learns", func(t *testing.T) { learns(t, b.want, b.test, 0.4) })
			t.Run("same seed on any core count", b.repeats)
			t.Run("a row alone", b.rowAlone)
			t.Run("columns by name", b.columnsByName)
			t.Run("categories by label", b.categoriesByLabel)
			t.Run("missing values", b.gaps)
			t.Run("awkward training data", b.awkward)
			t.Run("saved and loaded", b.saves)
			if m, explains := b.model.(learn.Explainer); explains {
				t.Run("contributions add up", func(t *testing.T) { b.contributions(t, m) })
			}
		})
	}
}

type battery struct {
	learner     learn.Learner
	classes     int
	train, test *frame.Frame
	model       learn.Model
	want        *learn.Prediction // the model's, for test
}

func fit(t *testing.T, l learn.Learner, d *frame.Frame) learn.Model {
	t.Helper()
	m, err := l.Fit(d, Target)
	if err != nil {
		t.Fatalf("Fit: %v", err)
	}
	return m
}

// predict also checks that there is a number, or a distribution, for each row.
func predict(t *testing.T, m learn.Model, d *frame.Frame) *learn.Prediction {
	t.Helper()
	p, err := m.Predict(d)
	if err != nil {
		t.Fatalf("Predict: %v", err)
	}
	if p.Len() != d.Len() {
		t.Fatalf("%d predictions for %d rows", p.Len(), d.Len())
	}
	for i := range p.Len() {
		sum := floats.Sum(p.Row(i))
		if math.IsNaN(sum) || math.IsInf(sum, 0) || p.Classes != nil && (math.Abs(sum-1) > 1e-6 || floats.Min(p.Row(i)) < 0) {
			t.Fatalf("row %d is predicted as %v", i+1, p.Row(i))
		}
	}
	return p
}

func same(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("%s changed the predictions: they start %v, not %v", what, got[:min(6, len(got))], want[:min(6, len(want))])
	}
}

func wantError(t *testing.T, what string, err error, naming string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), naming) {
		t.Errorf("%s: got error %v, want one that says %q", what, err, naming)
	}
}

// learns checks that p removes a share of the error of the best constant guess.
func learns(t *testing.T, p *learn.Prediction, d *frame.Frame, share float64) {
	t.Helper()
	truth := Must(d.Col(Target))
	var wrong, baseline float64
	if p.Classes == nil {
		wrong = math.Pow(floats.Distance(p.Values, truth.Floats(), 2), 2)
		baseline = stat.PopVariance(truth.Floats(), nil) * float64(d.Len())
	} else {
		for i := range d.Len() {
			if p.Classes[p.Class(i)] != truth.Label(i) {
				wrong++
			}
		}
		baseline = float64(d.Len() - slices.Max(truth.Counts()))
	}
	if wrong > (1-share)*baseline {
		t.Errorf("held-out error is %.1f, against %.1f for a constant guess", wrong, baseline)
	}
}

func with(d *frame.Frame, c *frame.Column) *frame.Frame { return Must(d.With(c)) }

func constant(name string, value float64, rows int) *frame.Column {
	return frame.Numbers(name, slices.Repeat([]float64{value}, rows))
}

func badTraining(t *testing.T, l learn.Learner, regression bool) {
	d := Students(40, 2, 0, 3)
	refuses := func(what string, d *frame.Frame, target, naming string) {
		m, err := l.Fit(d, target)
		wantError(t, what, err, naming)
		if m != nil {
			t.Errorf("%s: got a model", what)
		}
	}
	labels := Must(d.Col(Target)).Labels()
	labels[6] = ""
	refuses("no rows", d.Head(0), Target, "no rows")
	refuses("one row", d.Head(1), Target, Target)
	refuses("one class", with(d, frame.Categories(Target, slices.Repeat([]string{"left"}, 40))), Target, "one class")
	refuses("unknown target", d, "outcom", Target)
	refuses("missing outcome", with(d, frame.Categories(Target, labels)), Target, "row 7")
	refuses("no inputs", Must(d.Select(Target)), Target, Target)
	refuses("infinite input", with(d, constant("mark", math.Inf(1), 40)), Target, "mark")
	if !regression {
		refuses("continuous outcome", Students(40, 0, 0, 3), Target, Target)
	}
}

func (b battery) repeats(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 3} {
		runtime.GOMAXPROCS(cores)
		if got := predict(t, fit(t, b.learner, b.train), b.test); !slices.Equal(got.Values, b.want.Values) {
			t.Errorf("a fit on %d cores predicts differently", cores)
		}
	}
	var wait sync.WaitGroup
	for range 3 {
		wait.Go(func() {
			if got, err := b.model.Predict(b.test); err != nil || !slices.Equal(got.Values, b.want.Values) {
				t.Errorf("predicting concurrently changed the result (error %v)", err)
			}
		})
	}
	wait.Wait()
}

func (b battery) rowAlone(t *testing.T) {
	for _, row := range []int{0, 77, 199} {
		same(t, "scoring a row alone", predict(t, b.model, b.test.Take([]int{row}).Compact()).Values, b.want.Row(row))
	}
	predict(t, b.model, b.test.Head(0))
}

func (b battery) columnsByName(t *testing.T) {
	shuffled := with(Must(b.test.Select("shift", "noise", "course", "absences", "mark")), constant("extra", 1, b.test.Len()))
	same(t, "reordering columns", predict(t, b.model, shuffled).Values, b.want.Values)
	_, err := b.model.Predict(Must(b.test.Drop("mark")))
	wantError(t, "an absent column", err, "mark")
	_, err = b.model.Predict(with(b.test, Must(b.test.Col("course")).Named("mark")))
	wantError(t, "words for numbers", err, "mark")
}

func (b battery) categoriesByLabel(t *testing.T) {
	course := Must(b.test.Col("course"))
	reversed := with(b.test, course.WithLevels("zoology", "nursing", "maths", "law", "art"))
	same(t, "reordering levels", predict(t, b.model, reversed).Values, b.want.Values)

	labels := course.Labels()
	labels[0] = "music"
	unseen := with(b.test, frame.Categories("course", labels))
	got := predict(t, b.model, unseen)
	if notes := strings.Join(got.Notes, " "); !strings.Contains(notes, "music") {
		t.Errorf("the notes %q do not name the unseen level", notes)
	}
	width := len(got.Row(0))
	same(t, "another row's unseen level", got.Values[width:], b.want.Values[width:])
}

func (b battery) gaps(t *testing.T) {
	train, test := Students(300, b.classes, 0.1, 1), Students(200, b.classes, 0.1, 2)
	learns(t, predict(t, b.model, test), test, 0.2)
	empty := frame.Categories("blank", make([]string, 300))
	train = with(with(train, constant("empty", math.NaN(), 300)), empty)
	test = with(with(test, constant("empty", 1, 200)), frame.Categories("blank", slices.Repeat([]string{"x"}, 200)))
	learns(t, predict(t, fit(t, b.learner, train), test), test, 0.2)
}

func (b battery) awkward(t *testing.T) {
	train, test := with(b.train, constant("same", 0.1, 300)), with(b.test, constant("same", 0.1, 200))
	learns(t, predict(t, fit(t, b.learner, train), test), test, 0.3)

	// These may be refused, but a model that is returned must work.
	for _, d := range []*frame.Frame{train.Head(1), train.Head(2), train.Head(5), Must(train.Select("same", Target))} {
		if m, err := b.learner.Fit(d, Target); err == nil {
			predict(t, m, test)
		}
	}
	if b.classes > 0 {
		outcome := Must(train.Col(Target)).WithLevels("absent", "thrived", "stayed", "left")
		got := predict(t, fit(t, b.learner, with(train, outcome)), test)
		if len(got.Classes) != b.classes {
			t.Errorf("classes %q include one that no row has", got.Classes)
		}
		learns(t, got, test, 0.3)
	}
}

func (b battery) saves(t *testing.T) {
	var file bytes.Buffer
	if err := learn.Encode(&file, b.model); err != nil {
		t.Fatal(err)
	}
	loaded, err := learn.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(predict(t, loaded, b.test).Values, b.want.Values) {
		t.Error("the loaded model predicts differently")
	}
}

func (b battery) contributions(t *testing.T, m learn.Explainer) {
	d := Students(20, b.classes, 0.1, 4)
	class, p := "", predict(t, m, d)
	if b.classes > 0 {
		class = p.Classes[0]
	}
	c, err := m.Contributions(d, class)
	if err != nil {
		t.Fatal(err)
	}
	for i := range d.Len() {
		want := p.Row(i)[0]
		if c.LogOdds {
			want = math.Log(want)
			for _, other := range p.Row(i)[1:] {
				want -= math.Log(other) / float64(b.classes-1)
			}
		}
		if got := c.Base + floats.Sum(c.Row(i)); !(math.Abs(got-want) <= 1e-8) {
			t.Errorf("row %d: contributions add up to %v, not %v", i+1, got, want)
		}
	}
	_, err = m.Contributions(d, "nobody")
	wantError(t, "an unknown class", err, "nobody")
}
