package notebooks_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"edmlab/data/simulate"
	"edmlab/internal/nbtest"
	"edmlab/pkg/frame"
)

func numbersOf(t *testing.T, table *frame.Frame, column string) []float64 {
	t.Helper()
	values, err := table.Floats(column)
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func TestEnemFixedEffectsOnMichigan(t *testing.T) {
	r := nbtest.RunPublic(t, "michigan-schools", "enem-fixed-effects")
	r.CheckClaims()
	// From R's lm with dummies; see pkg/panel/testdata.
	if estimates := numbersOf(t, r.Table("within"), "estimate"); math.Abs(estimates[0]-2.7987772591) > 1e-8 {
		t.Errorf("estimates %v", estimates)
	}
	known := r.Table("known-effects")
	for i, truth := range numbersOf(t, known, "true effect") {
		// The interval reaches two standard errors; allow four.
		if estimate := numbersOf(t, known, "two-way effects")[i]; math.Abs(estimate-truth) > 2*(numbersOf(t, known, "upper")[i]-estimate) {
			t.Errorf("effect %d is not recovered:\n%v", i, known)
		}
	}
	for _, figure := range []string{"three-shapes", "graph", "estimators", "window-coefficients", "window-auc", "rules-held-out", "leaders-tree", "leaders-course"} {
		if !strings.Contains(r.File("figures/"+figure+".svg"), "<svg") {
			t.Errorf("%s is not a figure", figure)
		}
	}
}

func TestEnemFixedEffectsOnStudentRows(t *testing.T) {
	// Five students average to each row of a panel whose two-way slope is 53/43, and
	// whose four schools are too few for clustered errors or for any window.
	rows := frame.Rows("student id", "Escola", "Ano", "Horas", "Área", "Nota")
	for i, school := range "aaabbccdd" {
		year, x, y := []int{1, 2, 3, 1, 2, 2, 3, 1, 3}[i], []int{1, 2, 4, 2, 5, 3, 3, 0, 6}[i], []int{3, 4, 9, 5, 9, 4, 7, 2, 12}[i]
		for k := -2; k <= 2; k++ {
			rows.Add(fmt.Sprintf("ST%d%d", i, k+2), string(school), 2020+year, x+k, int(school), y-k)
		}
	}
	r := nbtest.Run(t, "enem-fixed-effects", "file="+nbtest.CSV(t, rows.Table("")), "unit=escola", "period=ano", "outcome=nota")
	if estimates := numbersOf(t, r.Table("within"), "estimate"); len(estimates) != 1 || math.Abs(estimates[0]-1.232558) > 1e-6 {
		t.Errorf("estimates %v", estimates)
	}
	for _, want := range []string{"aggregated by mean", "absorbed by the effects: Área", "only 4 clusters", "No balanced window can be fitted"} {
		if !strings.Contains(r.Text(), want) {
			t.Errorf("the report does not say %q", want)
		}
	}
	r.Omits("ST00", "ST84")
}

func TestEnemFixedEffectsOnAFolder(t *testing.T) {
	dir, exam := t.TempDir(), simulate.Exam{Schools: 60, Candidates: 2000, Seed: 2}
	for year := 2017; year <= 2019; year++ {
		if err := exam.WriteYear(dir, year); err != nil {
			t.Fatal(err)
		}
	}
	r := nbtest.Run(t, "enem-fixed-effects", "file="+dir, "change=science lab=1")
	if read := numbersOf(t, r.Table("funnel"), "rows in"); read[0] != 6000 || r.Table("scenarios").Len() != 1 || r.Table("leaders-course").Len() != 12 {
		t.Errorf("read %v rows, and said:\n%s", read, r.Text())
	}
	if _, err := os.Stat(filepath.Join(dir, "edmlab-panel", "schools.parquet")); err != nil {
		t.Error(err)
	}
}
