package notebooks_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"edmlab/data/simulate"
	"edmlab/internal/nbtest"
	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
)

func TestDropoutSurvivalOnOULAD(t *testing.T) {
	r := nbtest.RunPublic(t, "oulad", "dropout-survival")
	r.CheckClaims()
	// From R's survdiff; see pkg/survival/testdata.
	if chi2, err := r.Table("log-rank").Floats("chi2"); err != nil || math.Abs(chi2[0]-872.788732) > 1e-5 {
		t.Errorf("log-rank %v, %v", chi2, err)
	}
	for _, figure := range []string{"km-groups", "tree", "forest-tuning", "cox-held-out", "horizon-tree", "horizon-importance", "forest-importance"} {
		if svg := r.File("figures/" + figure + ".svg"); !strings.Contains(svg, "<svg") || strings.Contains(svg, "id_student") {
			t.Errorf("%s is not a figure, or its model saw the identifier", figure)
		}
	}
}

func TestDropoutSurvivalOnATinyFile(t *testing.T) {
	file := nbtest.CSV(t, frame.Table("", frame.Ints("Semestres", []int{1, 2, 3, 4, 7, 8, 9, 10}), frame.Categories("Situación", slices.Repeat([]string{"Baja"}, 8))))
	r := nbtest.Run(t, "dropout-survival", "file="+file, "duration=semestres", "status=situacion", "dropout=baja")
	if median, err := r.Table("km-medians").Floats("median"); err != nil || !slices.Equal(median, []float64{5.5}) {
		t.Errorf("median %v, %v", median, err)
	}
}

func TestDropoutSurvivalOnARegistry(t *testing.T) {
	cohort := simulate.Cohort(600, 3).Records()[1:]
	rows := frame.Rows("student", "term", "campus", "sex", "mathematics", "graduated")
	for s, student := range cohort {
		campus, years := []string{"north", "south"}[s%2], int(student[8][0]-'0')
		if s == 0 {
			campus = "outpost"
		}
		for term := range years + 1 {
			done := term == years && student[9] == "graduated"
			rows.Add(fmt.Sprintf("ST%05d", s), fmt.Sprintf("%d-%d", 2015+(s%4+term)/2, 1+(s%4+term)%2), campus, student[2], student[5], done)
		}
	}
	r := nbtest.Run(t, "dropout-survival", "file="+nbtest.CSV(t, rows.Table("")), "id=student", "term=term", "status=graduated", "groups=campus")
	if n, err := r.Table("km-medians").Floats("n"); err != nil || !slices.Equal(n, []float64{299, 1, 300}) {
		t.Errorf("group sizes %v, %v", n, err)
	}
	r.Omits("ST000", "outpost")
}

func TestDropoutSurvivalWithNoStatusColumn(t *testing.T) {
	r := nbtest.Run(t, "dropout-survival", "file="+testenv.Data(t, "timedepfrail-dropout", "data_dropout.csv"), "duration=time_to_event", "until=6", "groups=Gender")
	if events, err := r.Table("km-medians").Floats("events"); err != nil || events[0]+events[1] != 680 {
		t.Errorf("events %v, %v", events, err)
	}
}
