package survival_test

import (
	"slices"
	"strings"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/survival"
)

// followed returns "duration status" for each student.
func followed(t *testing.T, layout survival.Layout, d *frame.Frame, total float64) []string {
	t.Helper()
	cohort := testenv.Must(layout.Cohort(d))
	var got []string
	for _, record := range testenv.Must(cohort.Rows.Select(cohort.Columns.Time, cohort.Columns.Event)).Records()[1:] {
		got = append(got, strings.Join(record, " "))
	}
	sum := 0.0
	for _, n := range testenv.Must(cohort.Account.Floats("n")) {
		sum += n
	}
	agree(t, "students accounted for", 0, []float64{sum}, total)
	return got
}

func TestCohortFromTerms(t *testing.T) {
	// Terms 2019-1 to 2022-2; with two absent terms the last that can be judged is 2021-2.
	// a leaves; b stops out and graduates; c is away for one term only; d is too new; e stays.
	d := columns(
		"id=a,a,b,b,b,c,c,d,e,e",
		"term=2019-2,2019-1,2019-1,2020-2,2021-1,2021-1,2022-1,2022-1,2020-2,2022-2",
		"done=no,no,no,no,sí,no,no,no,no,no",
		"mark=9,4,1,2,3,5,6,7,8,9",
	)
	layout := survival.Layout{ID: "id", Term: "term", Status: "done"}
	if got := followed(t, layout, d, 5); !slices.Equal(got, []string{"2 dropout", "5 graduated", "2 enrolled", "3 enrolled"}) {
		t.Errorf("got %q", got)
	}
	cohort := testenv.Must(layout.Cohort(d))
	agree(t, "marks of the first term", 0, testenv.Must(cohort.Rows.Floats("mark")), 4, 1, 5, 8)
	if !slices.Equal(cohort.Others, []string{"mark"}) {
		t.Errorf("others %q", cohort.Others)
	}
	layout.AbsentTerms, layout.Until = 1, "2023-1"
	if got := followed(t, layout, d, 5); !slices.Equal(got, []string{"2 dropout", "5 graduated", "3 dropout", "1 dropout", "5 dropout"}) {
		t.Errorf("a term later: %q", got)
	}
}

func TestCohortFromDates(t *testing.T) {
	days := func(spec string) *frame.Column {
		c := columns(spec).Columns()[0]
		return frame.Days(c.Name(), c.Floats())
	}
	d := testenv.Must(columns("how=Baja,Egresado,Activo,Baja,Baja").With(days("from=0,0,10,0,0"), days("to=5,20,,40,")))
	layout := survival.Layout{Start: "from", End: "to", Status: "how", Dropout: []string{"baja"}, Until: "1970-01-31"}
	if got := followed(t, layout, d, 5); !slices.Equal(got, []string{"5 dropout", "20 graduated", "20 enrolled", "30 enrolled"}) {
		t.Errorf("got %q", got)
	}
	layout.Start, layout.End = "to", "from"
	if _, err := layout.Cohort(d); err == nil || !strings.Contains(err.Error(), `"from", row 1`) {
		t.Errorf("an end before its start: %v", err)
	}
}

func TestCohortWithoutStatus(t *testing.T) {
	d := columns("t=2,6,6.1,")
	if got := followed(t, survival.Layout{Duration: "t", Until: "6"}, d, 4); !slices.Equal(got, []string{"2 dropout", "6 dropout", "6 enrolled"}) {
		t.Errorf("got %q", got)
	}
	if _, err := (survival.Layout{Duration: "t"}).Cohort(d); err == nil || !strings.Contains(err.Error(), "status") {
		t.Errorf("got %v", err)
	}
}

func TestPartOfACohortMayLackAStatus(t *testing.T) {
	cohort := testenv.Must(survival.Layout{Duration: "t", Status: "e"}.Cohort(columns("t=1,2", "e=1,0")))
	stayers := testenv.Must(cohort.Rows.Filter(frame.Col("t").Above(1)))
	if curve := testenv.Must(survival.KaplanMeier(stayers, cohort.Columns)).Groups[0]; curve.N != 1 || curve.Events != 0 {
		t.Errorf("got %+v", curve)
	}
}
