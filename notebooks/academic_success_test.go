package notebooks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"edmlab/data/simulate"
	"edmlab/internal/nbtest"
	"edmlab/pkg/frame"
)

func TestAcademicSuccessOnUCI697(t *testing.T) {
	r := nbtest.RunPublic(t, "uci-697-dropout", "academic-success", "quick=true")
	r.CheckClaims()
	ranking := r.Table("ranking")
	aucs, err := ranking.Floats("auc")
	if err != nil || !slices.Equal(ranking.Names()[:4], []string{"balancer", "classifier", "auc", "accuracy"}) || len(aucs) != 3*10+1 {
		t.Fatalf("%v\n%v", err, ranking)
	}
	if slices.Reverse(aucs); !slices.IsSorted(aucs) || aucs[0] != 0.5 || aucs[30] < 0.83 || aucs[30] > 0.92 {
		t.Errorf("the ranking, worst first: %v", aucs)
	}
	if protocols, err := r.Table("protocols").Floats("auc"); err != nil || protocols[4] < protocols[0]+0.03 {
		t.Errorf("leakage does not raise the score: %v, %v", protocols, err)
	}
	if early, err := r.Table("early").Floats("auc"); err != nil || early[1] >= early[0] {
		t.Errorf("the second semester adds nothing: %v, %v", early, err)
	}
	if !strings.Contains(r.Text(), "A quick run. Reduced:") {
		t.Error("the run does not say that it was reduced")
	}
	for _, figure := range []string{"grid", "roc", "tree", "critical-difference"} {
		if !strings.Contains(r.File("figures/"+figure+".svg"), "<svg") {
			t.Errorf("%s is not a figure", figure)
		}
	}
}

// The file has each student twice, a column written after the outcome, an empty
// one, a category that some folds meet only when predicting, and a class with
// fewer rows than SMOTE has neighbours.
func TestAcademicSuccessOnAnAwkwardFile(t *testing.T) {
	rows := frame.Rows("student", "grade", "campus", "exit survey", "remarks", "result")
	cohort := simulate.Students(120, 2)
	grades, _ := cohort.Floats("Admission grade")
	for row := range 2 * len(grades) {
		s, campus, result := row/2, "north", []string{"left", "stayed", "stayed"}[row/2%3]
		if s%2 == 0 {
			campus = "south"
		}
		if s == 7 {
			campus = "outpost"
		}
		if s%30 == 1 {
			result = "moved"
		}
		rows.Add(fmt.Sprintf("ST%05d", s), grades[s], campus, result == "left", "", result)
	}
	r := nbtest.Run(t, "academic-success", "file="+nbtest.CSV(t, rows.Table("")), "outcome=result", "quick=true")
	var findings []string
	for _, record := range r.Table("screening").Records()[1:] {
		findings = append(findings, record[0]+": "+record[1])
	}
	if want := []string{"student: identifier", "exit survey: gives the outcome away", "remarks: constant or empty"}; !slices.Equal(findings, want) {
		t.Errorf("screening found %q", findings)
	}
	if n := r.Table("ranking").Len(); n != 3*10+1 {
		t.Errorf("%d rows are ranked:\n%s", n, r.Text())
	}
	if !strings.Contains(r.File("../index.html"), "exit survey") {
		t.Error("the front page does not name the column that gives the outcome away")
	}
	if saved := r.File("files/best.model"); !strings.Contains(saved, "campus") {
		t.Error("the chosen model was not saved")
	}
	r.Omits("ST000", "outpost")
}
