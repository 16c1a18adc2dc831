package simulate_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"edmlab/data/simulate"
	"edmlab/pkg/frame"
	"edmlab/pkg/regress"
)

func TestStudentsRepeatWithTheirSeed(t *testing.T) {
	d := simulate.Students(50, 1)
	if len(d.Columns()) != 37 || d.Len() != 50 || simulate.Students(0, 1).Len() != 0 {
		t.Fatalf("%d rows and %d columns", d.Len(), len(d.Columns()))
	}
	if !reflect.DeepEqual(d, simulate.Students(50, 1)) || reflect.DeepEqual(d, simulate.Students(50, 2)) {
		t.Error("the rows do not follow from the seed")
	}
}

// Among those who graduate or end in one other class, a multinomial logit is a binary one.
func TestLogitRecoversTheStudentEffects(t *testing.T) {
	students := simulate.Students(20_000, 1)
	for _, class := range []string{"Dropout", "Enrolled"} {
		columns, truth, terms := []*frame.Column{}, []float64{}, []string{}
		pair, _ := students.Filter(frame.Col("Target").Is(class, "Graduate"))
		for i, effect := range append(simulate.StudentEffects(), simulate.StudentEffect{Column: "Admission grade"}) {
			values, _ := pair.Floats(effect.Column)
			terms = append(terms, string(rune('a'+i)))
			columns = append(columns, frame.Numbers(terms[i], values))
			truth = append(truth, map[string]float64{"Dropout": effect.Dropout, "Enrolled": effect.Enrolled}[class])
		}
		y, _ := frame.If(frame.Col("Target").Is(class), frame.Num(1), frame.Num(0)).Eval(pair)
		d, _ := frame.New(append(columns, y.Named("y"))...)
		fit, err := regress.Logit{}.Fit(d, "y ~ "+strings.Join(terms, " + "))
		if err != nil {
			t.Fatal(err)
		}
		estimates, _ := fit.Table().Floats("estimate")
		errors, _ := fit.Table().Floats("se")
		for i, want := range truth {
			if got, se := estimates[i+1], errors[i+1]; !(math.Abs(got-want) < 3.5*se) || se > 0.15 {
				t.Errorf("%s, effect %d: %.3f (SE %.3f), want %.3f", class, i+1, got, se, want)
			}
		}
	}
}

func TestGapsSpareTheOutcome(t *testing.T) {
	d, err := simulate.Gaps(simulate.Students(2000, 1), 0.1, 1, "target")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range d.Columns() {
		if gaps := c.MissingCount(); (c.Name() == "Target") != (gaps == 0) || gaps > 0 && (gaps < 150 || gaps > 250) {
			t.Errorf("%s has %d gaps", c.Name(), gaps)
		}
	}
}
