package notebooks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"edmlab/data/simulate"
	"edmlab/internal/nbtest"
	"edmlab/pkg/tabfile"
)

// spanishStudents saves simulated students as a Spanish Excel does. The past's
// have a reason for leaving and a second mark, which this year's lack.
func spanishStudents(t *testing.T, n int, past bool) string {
	students, err := simulate.Students(n, uint64(n)).Select("Gender", "Curricular units 1st sem (approved)", "Admission grade", "Debtor", "Curricular units 2nd sem (grade)", "Target")
	if err != nil {
		t.Fatal(err)
	}
	text := "Expediente;Curso;Sexo;Aprobadas;Nota de acceso;Deuda;Nota 2;Motivo;Situación\r\n"
	for i, s := range students.Records()[1:] {
		year, sex, reason := 2021+i%2, map[string]string{"0": "Mujer", "1": "Hombre"}[s[0]], ""
		if i < 3 {
			sex = "Reservado"
		}
		if !past {
			year, s[4], s[5] = 2023, "", ""
		} else if s[5] == "Dropout" && i%3 == 0 {
			reason = "trabajo"
		}
		text += strings.ReplaceAll(fmt.Sprintf("EXP%d%04d;%d;%s;%s;%s;%s;%s;%s;%s\r\n", year, i, year, sex, s[1], s[2], map[string]string{"0": "No", "1": "Sí"}[s[3]], s[4], reason, s[5]), ".", ",")
	}
	path := filepath.Join(t.TempDir(), "alumnos.csv")
	if text, err = charmap.Windows1252.NewEncoder().String(text); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
		t.Fatal("cannot write the file", err)
	}
	return path
}

func TestEarlyWarningFromASpreadsheetAndThenFromItsModel(t *testing.T) {
	thisYear := "score=" + spanishStudents(t, 120, false)
	r := nbtest.Run(t, "early-warning", "file="+spanishStudents(t, 600, true), thisYear,
		"id=expediente", "outcome=situacion", "atRisk=dropout", "protected=sexo", "cohort=curso", "capacity=20")
	r.Omits("EXP20", "Reservado")
	for _, want := range []string{"giving the outcome away: Motivo", "this year's records: Nota 2", "Calling the first 20 of 120", "(Curso 2022)", "Aprobadas, Nota de acceso and Deuda"} {
		if !strings.Contains(r.Text(), want) {
			t.Errorf("the report does not say %q", want)
		}
	}
	if names := r.Table("fairness").Names(); !slices.Equal(names[:4], []string{"variable", "level", "n", "auc"}) {
		t.Errorf("fairness has columns %q", names)
	}
	workbook, model := filepath.Join(r.Dir, "tables", "at-risk.xlsx"), filepath.Join(r.Dir, "files", "early-warning.model")
	list, err := tabfile.Read(workbook, tabfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if top := list.Records()[1]; list.Len() != 120 || !strings.HasPrefix(top[0], "EXP2023") || !strings.Contains(top[2], "Aprobadas is low: ") {
		t.Errorf("%d students, the first %q", list.Len(), top)
	}
	for _, path := range []string{workbook, model} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s is not private: %v", path, err)
		}
	}

	later := nbtest.Run(t, "early-warning", "model="+model, thisYear, "capacity=20")
	later.Omits("EXP20")
	for _, name := range []string{"tables/at-risk.csv", "files/early-warning.model"} {
		if later.File(name) != r.File(name) {
			t.Errorf("the saved model gives another %s", name)
		}
	}
}
