package panel_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/panel"
)

func table(lines ...string) *frame.Frame {
	var records [][]string
	for _, line := range lines {
		records = append(records, strings.Split(line, ","))
	}
	return testenv.Must(frame.FromRecords(records))
}

func roles(d *frame.Frame, predictors ...string) panel.Data {
	return panel.Data{Rows: d, Unit: "school", Period: "year", Outcome: "y", Predictors: predictors}
}

func TestBoundsByHand(t *testing.T) {
	p := roles(table("school,year,y,x", "a,1,0,1", "b,1,10,", "c,1,20,1", "d,1,30,0", "e,1,100,1", "a,2,5,3", "b,2,7,3"), "x")
	// At 12.5% the first year's bounds lie half-way between its outer values: 5 and 65.
	bounds := testenv.Must(p.Bounds(0.125))
	agree(t, "winsorised", testenv.Must(testenv.Must(bounds.Winsorise(p)).Rows.Floats("y")), 5, 10, 20, 30, 65, 5.25, 6.75)
	scaled := testenv.Must(bounds.Scale(p)).Rows
	agree(t, "scaled", testenv.Must(scaled.Floats("y")), 0, 5.0/60, 15.0/60, 25.0/60, 1, 0, 1)
	agree(t, "the gap takes the commoner value", testenv.Must(scaled.Floats("x")), 1, 1, 1, 0, 1, 0, 0)
	agree(t, "other rows", testenv.Must(testenv.Must(bounds.Scale(roles(table("school,year,y,x", "f,1,35,1"), "x"))).Rows.Floats("y")), 0.5)
}

func TestWindowsKeepTheUnitsOfEveryPeriod(t *testing.T) {
	p := roles(table("school,year,y", "a,Fall 2020,1", "a,Spring 2020,2", "b,Spring 2020,3", "b,Spring 2021,4", "c,Fall 2020,5", "c,Spring 2021,7"))
	agree(t, "from the autumn", testenv.Must(testenv.Must(p.Balanced("fall 2020")).Rows.Floats("y")), 5, 7)
	lost := testenv.Must(p.Attrition("Fall 2020"))
	agree(t, "means", slices.Concat(testenv.Must(lost.Floats("mean, kept")), testenv.Must(lost.Floats("mean, lost"))), 6, 2.5)
	// Two rows are kept and two lost, but the kept are one unit's.
	if shown := lost.Shareable(2); shown.Len() != 0 {
		t.Errorf("one unit's mean is shown:\n%v", shown)
	}
	if _, err := p.Balanced("Spring 2020"); err == nil || !strings.Contains(err.Error(), "no school has a row in every year") {
		t.Errorf("an empty window: %v", err)
	}
	course := testenv.Must(p.Course([]string{"a", "c"}, "y"))
	agree(t, "course of the chosen", course.Means[0][0], 2, 3, 7)
	agree(t, "growth", testenv.Must(course.Table().Floats("growth a period, %"))[:1], 100*(math.Sqrt(3.5)-1))
}

func TestStudentRowsAreGathered(t *testing.T) {
	lines := []string{"school,year,y,n,sex,region", "a,,9,9,F,north", "c,1,9,9,F,south"}
	for i := range 20 {
		lines = append(lines, fmt.Sprintf("%c,%d,%d,%d,%c,%s", "ab"[i/10], i/5%2, i*i, i, "FFFMM"[i%5], []string{"north", "south"}[i/10]))
	}
	p := roles(table(lines...))
	g := testenv.Must(panel.Gathering{Least: 2}.Gather(p))
	agree(t, "means", testenv.Must(g.Rows.Floats("y")), 6, 51, 146, 291)
	agree(t, "shares", testenv.Must(g.Rows.Floats("sex=M")), 0.4, 0.4, 0.4, 0.4)
	agree(t, "funnel", testenv.Must(g.Funnel.Table().Floats("left out")), 1, 1)
	if !slices.Equal(g.Predictors, []string{"n", "sex=M"}) || !strings.Contains(strings.Join(g.Rows.Notes(), " "), "region never changes") {
		t.Errorf("predictors %q, notes %q", g.Predictors, g.Rows.Notes())
	}
	g = testenv.Must(panel.Gathering{By: "Median"}.Gather(p))
	agree(t, "medians", testenv.Must(g.Rows.Floats("y")), 4, 49, 144, 289, 9)
	if sex := testenv.Must(g.Rows.Col("sex")).Label(0); sex != "F" {
		t.Errorf("mode %q", sex)
	}
}

func TestBadTablesAreExplained(t *testing.T) {
	good := table("school,year,y,x", "a,1,1,1", "a,2,2,3", "b,1,3,4", "b,2,5,2")
	for want, p := range map[string]panel.Data{
		"rows 2 and 5 have the same school and year": roles(good.Take([]int{0, 1, 2, 3, 1})),
		"at least two periods":                       roles(good.Take([]int{0, 2})),
		"at least two units":                         roles(good.Take([]int{0, 1})),
		"set unit to one of the columns":             {Rows: good},
		`column "y" already has a role`:              roles(good, "Y"),
		"no column is left":                          roles(testenv.Must(good.Drop("x"))),
	} {
		if _, err := (panel.Gathering{}).Gather(p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARareLabelIsNeverNamed(t *testing.T) {
	lines := []string{"school,year,y,shift,notes"}
	for i := range 40 {
		shift := []string{"day", "night"}[i%3/2]
		if i < 2 {
			shift = "zebra"
		}
		lines = append(lines, fmt.Sprintf("%d,%d,%s,%s,%s", i/2, i%2, []string{"yes", "no"}[i*i%7%2], shift, []string{"1", "", ""}[i%3]))
	}
	p := testenv.Must(roles(table(lines...)).Settled())
	agree(t, "yes and no", testenv.Must(p.Rows.Floats("y"))[:2], 1, 0)
	shown := fmt.Sprint(testenv.Must(p.Numeric()).Predictors, testenv.Must(testenv.Must(p.Compare()).Table().Display(5)), testenv.Must(testenv.Must(p.Compare()).Plot().Display(5)))
	if !slices.Equal(p.Predictors, []string{"shift"}) || strings.Contains(shown, "zebra") || !strings.Contains(shown, "shift=(a rare value)") {
		t.Errorf("predictors %q, shown as\n%s", p.Predictors, shown)
	}
}
