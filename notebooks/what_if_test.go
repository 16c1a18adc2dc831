package notebooks_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"edmlab/data/simulate"
	"edmlab/internal/browsertest"
	"edmlab/internal/nbtest"
	"edmlab/kernelext/nb"
	"edmlab/pkg/frame"
)

// spanishSheet saves simulated students as a Spanish spreadsheet would, and returns
// the true effect of giving them all a grant.
func spanishSheet(t *testing.T) (path string, truth float64) {
	students := simulate.Students(2500, 2)
	atRisk := func(d *frame.Frame) (share float64) {
		for _, chance := range nb.Must(nb.Must(simulate.StudentChances(d)).Probability("Dropout")) {
			share += chance / float64(d.Len())
		}
		return share
	}
	truth = atRisk(nb.Must(students.Derive("Scholarship holder", frame.Num(1)))) - atRisk(students)
	columns := nb.Must(students.Select("Scholarship holder", "Curricular units 1st sem (approved)", "Curricular units 2nd sem (approved)",
		"Debtor", "Tuition fees up to date", "Age at enrollment", "Admission grade", "Gender", "Target"))
	lines := []string{"Matrícula;Sede;Beca;Aprobadas 1;Aprobadas 2;Deuda;Al día;Edad;Nota;Sexo;Situación"}
	for i, row := range columns.Records()[1:] {
		campus := []string{"Norte", "Sur <b>"}[i%2]
		if i < 3 {
			campus = "Islote"
		}
		row[0] = map[string]string{"1": "Sí", "0": "No"}[row[0]]
		lines = append(lines, fmt.Sprintf("ALU%05d;%s;%s", i, campus, strings.ReplaceAll(strings.Join(row, ";"), ".", ",")))
	}
	path = filepath.Join(t.TempDir(), "alumnos.csv")
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path, truth
}

func TestWhatIfOnASpanishSheet(t *testing.T) {
	path, truth := spanishSheet(t)
	roles := []string{"file=" + path, "outcome=situacion", "atRisk=Dropout"}
	run := nbtest.Run(t, "what-if", append(roles, "change=aprobadas 2+1,beca=sí,nota+100", "adjust=aprobadas 1,aprobadas 2,deuda,al dia,edad,sexo",
		"protected=sexo", "groups=sede,sexo", "changeable=aprobadas 2+2,deuda=0")...)

	scenarios := run.Table("scenarios")
	if got := scenarios.Names()[:5]; !slices.Equal(got, []string{"scenario", "kind", "effect", "lower", "upper"}) {
		t.Errorf("the columns are %q", got)
	}
	if got := nb.Must(scenarios.Col("kind")).Labels(); !slices.Equal(got, slices.Repeat([]string{"causal", "prediction"}, 3)) {
		t.Fatalf("the kinds are %q", got)
	}
	effect, lower, upper := nb.Must(scenarios.Floats("effect")), nb.Must(scenarios.Floats("lower")), nb.Must(scenarios.Floats("upper"))
	if !(lower[2] < truth && truth < upper[2]) || !(upper[0] < 0 && upper[1] < 0) || !math.IsNaN(effect[4]) || !math.IsNaN(effect[5]) {
		t.Errorf("a grant's true effect is %v:\n%v", truth, scenarios.Records())
	}
	if !strings.Contains(run.Text(), "outside the data's support") || run.Table("causal-checks").Len() != 2 {
		t.Error("a refusal has no reason, or a causal answer no check")
	}

	run.Omits("ALU0", "Islote")
	if plans := run.File("tables/plans.csv"); !strings.Contains(plans, "ALU0") || !strings.Contains(plans, "Aprobadas 2 from ") {
		t.Errorf("the plans are %.200s", plans)
	}
	if mode := nb.Must(os.Stat(filepath.Join(run.Dir, "tables", "plans.xlsx"))).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the plans have mode %v", mode)
	}

	if message := nbtest.Fails(t, "what-if", append(roles, "change=beca=quizá")...); !strings.Contains(message, `its values are "No", "Sí"`) {
		t.Errorf("an unknown level gives: %s", message)
	}

	t.Run("the report's explorer agrees with its table", func(t *testing.T) {
		page := browsertest.Phone(t, run.File("report.html"))
		page.Do(chromedp.Focus(chromedp.CSS(".edmlab-explorer input")), chromedp.KeyEvent(kb.ArrowRight))
		want := fmt.Sprintf("to %.1f%%", 100*nb.Must(scenarios.Floats("after"))[1])
		if got := page.Eval(`document.querySelector(".edmlab-explorer .view").innerText`); !strings.Contains(got, want) || !strings.Contains(got, "Sede: Sur <b>") {
			t.Errorf("it shows %q, want %q", got, want)
		}
		if width := page.Eval("document.documentElement.scrollWidth"); width != fmt.Sprint(browsertest.PhoneWidth) {
			t.Errorf("the report is %s pixels wide on a phone", width)
		}
	})
}
