package survival_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/survival"
)

// columns reads "name=a,b,c" for each column.
func columns(specs ...string) *frame.Frame {
	var records [][]string
	for _, spec := range specs {
		for i, cell := range strings.Split(strings.Replace(spec, "=", ",", 1), ",") {
			if i == len(records) {
				records = append(records, nil)
			}
			records[i] = append(records[i], cell)
		}
	}
	return testenv.Must(frame.FromRecords(records))
}

func agree(t *testing.T, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(tolerance, 0), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func repeat(cell string, n int) string { return strings.Repeat(","+cell, n) }

var plain = survival.Columns{Time: "t", Event: "e"}

func TestMedianOnAFlatStretch(t *testing.T) {
	for spec, want := range map[[2]string]float64{
		{"t=10,1,2,3,4,7,8,9", "e=1" + repeat("1", 7)}: 5.5,
		// The running product at 12 is 0.5000000000000001.
		{"t=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24", "e=1" + repeat("1", 23)}: 12.5,
		{"t=1,2,3,4", "e=1,1,0,0"}: 2,
		{"t=2,3,5,8", "e=1,0,0,0"}: math.NaN(),
	} {
		curves := testenv.Must(survival.KaplanMeier(columns(spec[:]...), plain))
		agree(t, spec[0], 0, []float64{curves.Groups[0].Quantile(0.5).Value}, want)
	}
}

func TestNoEventsIsNotReached(t *testing.T) {
	curves := testenv.Must(survival.KaplanMeier(columns("t=2,3", "e=no,no"), plain))
	if row := curves.Medians().Records()[1]; !slices.Equal(row, []string{"all", "all", "2", "0", "not reached", "not reached", "not reached"}) {
		t.Errorf("got %q", row)
	}
	if _, err := curves.Plot().SVG(); err != nil {
		t.Error(err)
	}
}

func TestCurveByHand(t *testing.T) {
	// 5 at risk at 0 and one leaves; the one censored at 0.3 is among the 4 at risk
	// there, although its time differs in the last digit; then 1 of 2 leaves.
	curve := testenv.Must(survival.KaplanMeier(columns("t=2,0.30000000000000004,0,,0.3,4", "e=1,1,1,1,0,0"), plain))
	c := curve.Groups[0]
	agree(t, "survival", 1e-12, []float64{c.At(0).Value, c.At(1).Value, c.At(4).Value, c.At(5).Value}, 4.0/5, 3.0/5, 3.0/10, math.NaN())
	agree(t, "Greenwood", 1e-12, []float64{c.Points[1].SE}, 0.6*math.Sqrt(1.0/20+1.0/12))
	mean, _ := c.RestrictedMean(3)
	agree(t, "area", 1e-12, []float64{mean}, 0.8*0.3+0.6*1.7+0.3*1)
	if notes := strings.Join(curve.Medians().Notes(), " "); !strings.Contains(notes, "1 of 6 rows") {
		t.Errorf("the row with no time is not accounted for: %s", notes)
	}
}

func TestLogRankSmallCase(t *testing.T) {
	d := columns("t=0,0,1,2,3,3,1,2,3,4,4,4", "e=1,1,1,1,1,0,1,0,1,0,0,0", "g=a,a,a,a,a,a,b,b,b,b,b,b")
	test, curves := testenv.Must(survival.LogRank(d, plain.By("g"))), testenv.Must(survival.KaplanMeier(d, plain.By("g")))
	agree(t, "test", 1e-5, []float64{test.Chi2, test.P, curves.LogRank().Chi2}, 3.166520, 0.075162, 3.166520)
	agree(t, "medians", 0, testenv.Must(curves.Medians().Floats("median")), 1.5, math.NaN())
}

func TestGraduationCompetes(t *testing.T) {
	d := columns("t=1,1,2,2,2,2,3,3,4,4", "e=left,left,grad,grad,grad,grad,left,left,in,in")
	at := testenv.Must(survival.Incidence(d, survival.Columns{Time: "t", Event: "e", Dropout: []string{"Left"}, Graduated: []string{"grad"}})).Groups[0].At(3)
	agree(t, "at 3", 1e-12, []float64{at.Dropout, at.Naive, at.Graduation}, 0.4, 0.6, 0.4)
}

func TestHighSurvivalMarksTheFirstToLeave(t *testing.T) {
	d := columns("t=1"+repeat("1", 19)+repeat("2", 15)+repeat("3", 10)+repeat("4", 5)+repeat("5", 50), "e=1"+repeat("1", 49)+repeat("0", 50))
	classes := testenv.Must(survival.EqualWidth.Fit(d, plain))
	agree(t, "bounds", 1e-12, classes.Bounds[:], 0.5, 0.6, 0.7, 0.8)
	if label := testenv.Must(testenv.Must(classes.Label(d)).Col(survival.ClassColumn)).Label(0); classes.Counts != [3]int{65, 15, 20} || label != "high" {
		t.Errorf("counts %v, first leaver %s", classes.Counts, label)
	}
	if counts := testenv.Must(survival.Thirds.Fit(d, plain)).Counts; counts != [3]int{0, 80, 20} {
		t.Errorf("thirds %v", counts)
	}
	if counts := testenv.Must(survival.Tertiles.Fit(d, plain)).Counts; counts != [3]int{55, 25, 20} {
		t.Errorf("tertiles %v", counts)
	}
}

func TestLeftByLeavesOutTheUnknown(t *testing.T) {
	d := columns("t=1,1,1,2,2,3", "e=left,in,grad,left,in,left")
	rows := testenv.Must(survival.LeftBy(d, survival.Columns{Time: "t", Event: "e", Dropout: []string{"left"}, Graduated: []string{"grad"}}, 2))
	if got := testenv.Must(rows.Col(survival.LeftColumn)).Labels(); !slices.Equal(got, []string{"left", "stayed", "left", "stayed", "stayed"}) || !strings.Contains(rows.Notes()[0], "1 of 6") {
		t.Errorf("got %q, notes %q", got, rows.Notes())
	}
}

func TestCoxNamesItsRuleForTies(t *testing.T) {
	d := columns("t=1,1,2,2,2,3,3,4", "e=1,1,1,1,0,1,1,0", "x=1,1,1,0,0,1,0,0")
	for ties, want := range map[survival.Ties][]float64{survival.Efron: {1.319042, 0.877784}, survival.Breslow: {1.174359, 0.875392}} {
		model := testenv.Must(survival.Cox{Ties: ties}.Fit(d, plain, "x"))
		agree(t, ties.String(), 1e-6, []float64{model.Coefficients[0].Estimate, model.Coefficients[0].SE}, want...)
		if !strings.Contains(model.Table().String(), ties.String()) {
			t.Errorf("the table does not name %s", ties)
		}
	}
}

func TestCoxGivesNoNumberWhereThereIsNone(t *testing.T) {
	d := columns("t=1,1,2,2,2,3,3,4,4,4", "e=1,1,1,1,0,1,1,0,0,0", "x=1,1,1,0,0,1,0,0,1,0", "safe=0,0,0,0,0,0,0,0,1,1", "same=0.1"+repeat("0.1", 9), "twice=2,2,2,0,0,2,0,0,2,0")
	model := testenv.Must(survival.Cox{}.Fit(d, plain, "same", "x", "safe", "twice"))
	// In the limit the two safe rows drop out of every risk set.
	agree(t, "estimates", 1e-6, testenv.Must(model.Table().Floats("estimate")), 1.319042, math.NaN())
	if !slices.Equal(model.Aliased, []string{"same", "twice"}) {
		t.Errorf("aliased %q", model.Aliased)
	}
}

func TestBadInputNamesColumnAndRow(t *testing.T) {
	for want, d := range map[string]*frame.Frame{
		`column "t", row 2: -1 cannot be a duration`:   columns("t=1,-1", "e=1,0"),
		`column "t", row 2: "soon" is not a number`:    columns("t=1,soon", "e=1,0"),
		`column "e", row 3: "2" is neither yes nor no`: columns("t=1,1,1", "e=1,0,2"),
		`no column "e"; the nearest names are`:         columns("t=1", "ev=1"),
		"no complete rows":                             columns("t=1,", "e=,1"),
	} {
		if _, err := survival.KaplanMeier(d, plain); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPropertiesOfRandomSamples(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 30).Draw(t, "n")
		draw := func(name string, most int) []int { return rapid.SliceOfN(rapid.IntRange(0, most), n, n).Draw(t, name) }
		times, exits, risk := draw("t", 6), draw("e", 1), frame.Ints("", draw("x", 3)).Floats()
		d := testenv.Must(frame.New(frame.Ints("t", times), frame.Ints("e", exits), frame.Numbers("x", risk)))
		curve, incidence := testenv.Must(survival.KaplanMeier(d, plain)).Groups[0], testenv.Must(survival.Incidence(d, plain)).Groups[0]
		for i, p := range curve.Points {
			if q := incidence.Points[i]; math.Abs(1-p.Survival-q.Dropout) > 1e-12 || p.Survival > 0 && math.Abs(p.SE-q.SE) > 1e-7 {
				t.Fatalf("with no graduates, %+v should mirror %+v", q, p)
			}
		}
		var pairs, concordant float64
		for i := range n {
			for j := range n {
				if exits[i] == 1 && (times[i] < times[j] || times[i] == times[j] && exits[j] == 0) {
					pairs++
					concordant += 0.5 + max(-1, min(1, risk[i]-risk[j]))/2
				}
			}
		}
		if got, err := survival.Concordance(d, plain, risk); (err != nil) != (pairs == 0) || err == nil && math.Abs(got-concordant/pairs) > 1e-12 {
			t.Fatalf("concordance %g (%v), want %g of %g", got, err, concordant, pairs)
		}
		if model, err := (survival.Cox{}).Fit(d, plain, "x"); err == nil {
			testenv.Must(model.ProportionalHazards())
			if c := model.Coefficients[0]; !c.Unbounded && !(math.Abs(c.Estimate) < 8 && c.SE > 0) || model.Ratio.Chi2 < -1e-9 {
				t.Fatalf("%+v, %+v", c, model.Ratio)
			}
		}
	})
}

func TestLogRankWarnsOfAGroupThatExpectsUnderOneDropout(t *testing.T) {
	d := frame.Table("", frame.Ints("t", []int{1, 2, 3, 4, 5, 6, 7}), frame.Ints("left", []int{1, 1, 1, 1, 1, 1, 1}),
		frame.Categories("rare", strings.Fields("a b b b b b b")), frame.Categories("even", strings.Fields("a b a b a b a")))
	roles := survival.Columns{Time: "t", Event: "left"}
	if rare, even := testenv.Must(survival.LogRank(d, roles.By("rare"))), testenv.Must(survival.LogRank(d, roles.By("even"))); rare.Caution() == "" || even.Caution() != "" {
		t.Errorf("expected %v: %q; expected %v: %q", rare.Expected, rare.Caution(), even.Expected, even.Caution())
	}
}
