package shapes_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/balance"
	"edmlab/pkg/feature"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/prep"
)

// classifiers is every learner, and every step before naive Bayes.
func classifiers() map[string]learn.Learner {
	all := map[string]learn.Learner{"bagging": balance.Bagging{Learner: bayes.Naive{}}}
	for _, l := range learners {
		all[l.name] = l.settings
	}
	before := func(name string, step learn.Step) {
		all[name] = learn.Pipeline{Steps: []learn.Step{step}, Learner: bayes.Naive{}}
	}
	for _, s := range steps {
		before(s.name, s.settings)
	}
	before("minmax", prep.MinMax{})
	before("edited", prep.EditedNeighbours{})
	before("smote-tomek", balance.SMOTETomek{})
	for _, search := range feature.Searches() {
		for _, measure := range feature.Measures() {
			before(fmt.Sprint(search, " on ", measure), feature.Subset{Search: search, Measure: measure})
		}
	}
	return all
}

func TestBadInputGetsAResultOrAnErrorThatNamesIt(t *testing.T) {
	const rows, outcome = 80, learntest.Target
	clean := learntest.Students(rows, 2, 0.05, 1)
	with := func(columns ...*frame.Column) *frame.Frame { return learntest.Must(clean.With(columns...)) }
	relabelled := func(name string, first ...string) *frame.Column {
		return frame.Categories(name, append(first, learntest.Must(clean.Col(name)).Labels()[len(first):]...))
	}
	empty := []*frame.Column{frame.Numbers("empty", slices.Repeat([]float64{math.NaN()}, rows)), frame.Categories("blank", make([]string, rows))}
	onlyEmpty := learntest.Must(with(empty...).Select("empty", "blank", outcome))
	cases := []struct {
		name        string
		train, test *frame.Frame
		classes     int
		refusal     string
	}{
		{name: "one class", train: with(frame.Categories(outcome, slices.Repeat([]string{"left"}, rows))), refusal: "only one class"},
		{name: "a continuous outcome", train: learntest.Students(rows, 0, 0, 1), test: clean, refusal: "is continuous"},
		{name: "classes of one and two rows", train: with(relabelled(outcome, "alone", "pair", "pair")), test: clean, classes: 4},
		{name: "all-missing columns", train: with(empty...), test: with(frame.Numbers("empty", make([]float64, rows)), relabelled("shift").Named("blank")), classes: 2},
		{name: "nothing but all-missing columns", train: onlyEmpty, test: onlyEmpty, classes: 2},
		{name: "a new category", train: clean, test: with(relabelled("course", "music")), classes: 2},
	}
	for name, l := range classifiers() {
		for _, c := range cases {
			m, err := l.Fit(c.train, outcome)
			if err != nil || c.test == nil {
				if err == nil || c.refusal == "" || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("%s, %s: the error is %v", name, c.name, err)
				}
				continue
			}
			p, err := m.Predict(c.test)
			switch {
			case err != nil || p.Len() != rows || len(p.Classes) != c.classes || floats.HasNaN(p.Values):
				t.Errorf("%s, %s: got %+v and error %v", name, c.name, p, err)
			case c.classes > 0 && math.Abs(floats.Sum(p.Values)-rows) > 1e-6:
				t.Errorf("%s, %s: the probabilities add up to %v", name, c.name, floats.Sum(p.Values))
			}
		}
	}
}
