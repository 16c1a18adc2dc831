package notebooks_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"edmlab/data/simulate"
	"edmlab/internal/nbtest"
	"edmlab/pkg/frame"
)

func TestEdukasOnUCI320(t *testing.T) {
	r := nbtest.RunPublic(t, "uci-320-student-performance", "edukas")
	r.CheckClaims()
	if findings := r.Table("findings").Records(); len(findings) != 14 || findings[1][1] != "holds here" || findings[4][1] != "cannot be tested here" {
		t.Errorf("marks should be related, and income absent: %v", findings)
	}
	if auc, err := r.Table("models").Floats("auc"); err != nil || auc[2] < 0.95 || slices.Max(auc[3:]) > 0.85 {
		t.Errorf("only the leaking tree should be near perfect: %v, %v", auc, err)
	}
	for _, figure := range []string{"marks-with-absences", "biplot", "dendrogram", "tree-leaking", "tree-sound", "colony", "convergence"} {
		if strings.Contains(r.File("figures/"+figure+".svg"), "Nothing to draw") {
			t.Errorf("%s is empty", figure)
		}
	}
	if brief := r.File("brief-teachers.html"); !strings.Contains(brief, "pupils who failed before") {
		t.Error(brief)
	}
}

func TestEdukasOnASpanishSchoolWithItsOwnGraph(t *testing.T) {
	lines := []string{"Notas finales;;", "", "Expediente;Nombre y apellidos;Grupo;Nacionalidad;Profesión padre;Lengua;Matemáticas;Faltas;Centro;Observaciones;Promociona"}
	for i := range 120 {
		group, origin, job, remark := []string{"A", "B"}[i%2], "Española", []string{"Obra", "Oficina", "Comercio"}[i%3], ""
		absences, promoted := i%20, "SÍ"
		if absences > 12 && i%7 > 0 || i%11 == 0 {
			promoted = "NO"
		}
		if i%44 == 0 { // three pupils, who all fail
			group, origin, job, remark = "Apartado", "Islandesa", "Astronauta", "Divorcio"
		}
		lines = append(lines, fmt.Sprintf("EXP%04d;Zúñiga %d;%s;%s;%s;%d,5;%d,25;%d;Río Verde;%s;%s", i, i, group, origin, job, 9-absences/4, 8-absences/4, absences, remark, promoted))
	}
	file := filepath.Join(t.TempDir(), "notas.csv")
	if err := os.WriteFile(file, []byte(strings.Join(lines, "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	graph := nbtest.CSV(t, frame.Table("", frame.Texts("from", []string{"sumas", "restas", "restas"}), frame.Texts("to", []string{"restas", "sumas", "fin"}), frame.Ints("cost", []int{2, 1, 3})))
	r := nbtest.Run(t, "edukas", "file="+file, "activities="+graph, "start=sumas", "startAhead=restas", "goal=fin")
	r.Omits("EXP0", "Zúñiga", "Apartado", "Islandesa", "Astronauta", "Divorcio")
	// One mark is the other plus a constant.
	if got, err := r.Table("correlations").Floats("r"); err != nil || math.Abs(got[0]-1) > 1e-12 {
		t.Errorf("r = %v, %v", got, err)
	}
	if text := r.Text(); !strings.Contains(text, "“Promociona” is “NO”") || !strings.Contains(text, "Keep track of absences") || !strings.Contains(text, "sumas → restas → fin") {
		t.Error(text)
	}
	if steps := r.File("tables/next-step-by-pupil.csv"); strings.Count(steps, "EXP0") != 120 {
		t.Error(steps)
	}
}

func TestEdukasOnFewerPupilsThanColumns(t *testing.T) {
	r := nbtest.Run(t, "edukas", "file="+nbtest.CSV(t, simulate.School(8, 1)))
	r.Omits("M00000")
	if text := r.Text(); !strings.Contains(text, "at most 7 exist") || !strings.Contains(text, "No column goes with failing") {
		t.Error(text)
	}
}
