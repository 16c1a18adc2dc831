package window_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/panel"
	"edmlab/pkg/panel/window"
)

// schools is the panel of testdata/reference.R.
func schools() panel.Data {
	rows := frame.Rows("school", "year", "y", "a", "b")
	for i := 1; i <= 240; i++ {
		school, year, b := (i+3)/4, (i-1)%4+1, float64(i*i%53)
		if i%17 == 0 {
			b = math.NaN()
		}
		if a := i*37%101 + school; i%29 != 0 {
			rows.Add(school, year, a+3*year+i*i*7%89, a, b)
		}
	}
	return panel.Data{Rows: rows.Table(""), Unit: "school", Period: "year", Outcome: "y", Predictors: []string{"a", "b"}}
}

func ExampleRun() {
	study, _ := window.Run(schools(), 1)
	for _, w := range study.Windows {
		fmt.Println(w.Start, w.Units, study.Significant(w.Logit)[0].Term)
	}
	// Output:
	// 1 52 a
	// 2 54 a
	// 3 56 a
}

func TestAWindowAgreesWithR(t *testing.T) {
	study := testenv.Must(window.Run(schools(), 1))
	w := testenv.Must(study.Choose("2"))
	a := testenv.Must(w.Logit.Coefficient("a"))
	got := []float64{float64(w.Units), a.Estimate, testenv.Must(w.Logit.Coefficient("b")).Estimate, a.SE, testenv.Must(w.Clustered.Coefficient("a")).SE, w.TwoWay.Beta[0]}
	for i, want := range []float64{54.0000000000, 13.0377651294, -0.1764438777, 2.1848618258, 2.0915333304, 0.8232987811} {
		if math.Abs(got[i]/want-1) > 1e-6 {
			t.Errorf("value %d is %v, want %v", i, got[i], want)
		}
	}
	if mixed, grouped := w.AUC(); mixed < 0.7 || grouped < 0.7 || len(w.Mixed) != 10 {
		t.Errorf("AUCs %v and %v", w.Mixed, w.Grouped)
	}
	if led := testenv.Must(study.Leading(w).Floats("windows in top seven")); led[0] != 3 {
		t.Errorf("a leads in %v windows", led)
	}
	testenv.Must(study.CoefficientPlot().SVG())
	testenv.Must(study.AUCPlot().SVG())
}

func TestAnEmptyWindowIsNamed(t *testing.T) {
	p := schools()
	p.Rows = testenv.Must(p.Rows.Derive("school", frame.If(frame.Col("year").Equals(1), frame.Col("school").Plus(frame.Num(100)), frame.Col("school"))))
	study := testenv.Must(window.Run(p, 1))
	if _, err := study.Choose("1"); err == nil || !strings.Contains(err.Error(), "no school is seen in all its periods") {
		t.Errorf("choosing it: %v", err)
	}
	if units := testenv.Must(study.Table().Floats("units")); !slices.Equal(units, []float64{0, 54, 56}) || len(study.Fitted()) != 2 {
		t.Errorf("units %v", units)
	}
}
