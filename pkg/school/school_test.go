package school_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"edmlab/data/simulate"
	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/school"
)

// table reads lines of comma-separated cells, the first being the names.
func table(lines ...string) *frame.Frame {
	var records [][]string
	for _, line := range lines {
		records = append(records, strings.Split(line, ","))
	}
	return testenv.Must(frame.FromRecords(records))
}

func ExampleRoles_Read() {
	records, _ := school.Roles{}.Read(table("Lengua,Matemáticas,Faltas,Sexo", "7,8.5,2,M", "6,4,11,H", "9,7,0,H"))
	fmt.Println(records.Marks, records.Absences, records.Background)
	fmt.Println(records.Rule, records.Failed)
	// Output:
	// [Lengua Matemáticas] [Faltas] [Sexo]
	// A pupil counts as failing when any mark is under 5. 1
}

func TestBrazilianRecordsAreSortedOut(t *testing.T) {
	records := testenv.Must(school.Roles{}.Read(simulate.School(200, 1)))
	want := []string{"TURMA", "SERIE", "SEXO", "IDADE_ALUNO", "IDADE_PAI", "EDUCACAO_PAI", "PROFISSAO_PAI", "IDADE_MAE", "EDUCACAO_MAE",
		"PROFISSAO_MAE", "RENDA_MEDIA_FAMILIA", "CATEGORIA_ALUNO", "TURNO"} // the thirteen of Gomede and others' first tree
	if !slices.Equal(records.Background, want) || len(records.Marks) != 11 || len(records.Absences) != 11 || records.ID.Name() != "MATRICULA" {
		t.Error(records.Table())
	}
	if !slices.Equal(records.Language(), []string{"NLP"}) || records.PassMark != 60 {
		t.Error(records.Language(), records.PassMark)
	}
}

func TestWhoFailed(t *testing.T) {
	for name, test := range map[string]struct {
		roles  school.Roles
		lines  []string
		failed string
	}{
		"by words":        {school.Roles{}, []string{"x,Situação", "1,Aprovado", "2,Reprovado", "3,"}, "Pass,Fail,"},
		"yes or no":       {school.Roles{}, []string{"Lengua,Promociona", "4,SÍ", "3,NO", "8,SÍ"}, "Pass,Fail,Pass"},
		"one for a fail":  {school.Roles{}, []string{"x,Dropped out", "4,0", "3,1", "8,0"}, "Pass,Fail,Pass"},
		"nobody failed":   {school.Roles{}, []string{"x,Passed", "4,yes", "3,yes"}, "Pass,Pass"},
		"a past result":   {school.Roles{}, []string{"Maths,Failed before,Suspended", "14,yes,yes", "9,no,no"}, "Pass,Fail"},
		"the overall one": {school.Roles{}, []string{"Swimming,Overall", "fail,pass", "pass,fail"}, "Pass,Fail"},
		"a final mark":    {school.Roles{Outcome: "G3"}, []string{"G1,G3", "8,10", "15,9", "12,", "9,17"}, "Pass,Fail,,Pass"},
		"any mark":        {school.Roles{PassMark: 50}, []string{"Maths,Art", "50,90", "90,49", ",55", ","}, "Pass,Fail,Pass,"},
		"as told":         {school.Roles{Outcome: "end", Fail: []string{"b", "c"}}, []string{"end", "A", "B", "C"}, "Pass,Fail,Fail"},
	} {
		records, err := test.roles.Read(table(test.lines...))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := strings.Join(testenv.Must(records.Pupils.Col(records.Status)).Labels(), ","); got != test.failed {
			t.Errorf("%s: got %s, want %s", name, got, test.failed)
		}
	}
}

func TestOtherResultsAndCommentsAreNoBackground(t *testing.T) {
	records := testenv.Must(school.Roles{}.Read(table("Status,Nº suspensos,Units approved,Observaciones,Daytime attendance,Father's job,Failed last year",
		"passed,0,6,shy,1,3,2", "failed,4,1,,0,7,0", "passed,1,5,ill,0,9,1")))
	if want := []string{"Daytime attendance", "Father's job", "Failed last year"}; !slices.Equal(records.Background, want) {
		t.Error(records.Table())
	}
	if len(records.About(school.Attendance)) > 0 || len(records.NumbersAbout(school.ParentJob)) > 0 || len(records.About(school.PastFailures)) != 1 {
		t.Error(records.Table())
	}
}

func TestBadInput(t *testing.T) {
	read := func(roles school.Roles, lines ...string) error { _, err := roles.Read(table(lines...)); return err }
	_, percent := testenv.Must(school.Roles{}.Read(table("Maths", "12", "8"))).Indicators(school.Targets{PassRate: 90})
	for want, err := range map[string]error{
		"cannot tell who failed":   read(school.Roles{}, "colour", "red"),
		"several columns":          read(school.Roles{}, "Maths,Art", "pass,fail", "fail,pass"),
		"give the pass mark":       read(school.Roles{}, "Maths", "540", "610"),
		`"Faltas", row 2 is -1`:    read(school.Roles{}, "Lengua,Faltas", "7,0", "6,-1"),
		"set fail to some of":      read(school.Roles{Outcome: "end"}, "end", "A", "B", "C"),
		"two roles":                read(school.Roles{Marks: []string{"x"}, Ignore: []string{"x"}}, "x", "1"),
		"should read column=topic": read(school.Roles{Topics: []string{"x"}}, "x", "1"),
		"write 90% as 0.9":         percent,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIndicatorsByHand(t *testing.T) {
	lines := slices.Concat([]string{"Maths,Maths absences"}, slices.Repeat([]string{"14,2"}, 7), slices.Repeat([]string{"4,12"}, 3))
	targets := school.Targets{PassRate: 0.8, MeanMark: 10, AbsenceRate: 0.04, Lessons: 100}
	for _, row := range testenv.Must(testenv.Must(school.Roles{}.Read(table(lines...))).Indicators(targets)).Rows {
		// The interval is R's prop.test(7, 10, correct = FALSE).
		if !floats.EqualApprox([]float64{row.PassRate, row.Lower, row.Upper, row.MeanMark, row.AbsenceRate}, []float64{0.7, 0.3967781, 0.8922087, 11, 0.05}, 1e-6) ||
			!slices.Equal(row.Missed, []string{"pass rate?", "absence rate"}) {
			t.Errorf("%+v", row)
		}
	}
}

func TestASmallGroupCannotBeHadBySubtraction(t *testing.T) {
	lines := []string{"year,class,sex,Maths"}
	for line, pupils := range map[string]int{"1,tiny,X,3": 2, "1,next,F,12": 10, "1,large,M,14": 20, "2,left,M,8": 6, "2,right,M,15": 7} {
		lines = append(lines, slices.Repeat([]string{line}, pupils)...)
	}
	records := testenv.Must(school.Roles{}.Read(table(lines...)))
	indicators := testenv.Must(records.Indicators(school.Targets{}))
	for _, text := range []string{testenv.Must(indicators.Table().Display(5))["text/plain"], testenv.Must(indicators.Plot().Display(5))["text/plain"]} {
		if strings.Contains(text, "tiny") || strings.Contains(text, "next") || !strings.Contains(text, "1, large") || !strings.Contains(text, "2, left") {
			t.Error(text)
		}
	}
	parity := testenv.Must(records.Parity(frame.Categories("", slices.Repeat([]string{school.Fail}, 45)), "sex")).Shareable(5)
	if got := parity.Records()[1:]; len(got) != 1 || got[0][1] != "M" || math.Abs(testenv.Must(parity.Floats("fail"))[0]-6.0/33) > 1e-12 || got[0][4] != "1" {
		t.Error(parity)
	}
}

func TestOnlyARepeatedPupilLosesRows(t *testing.T) {
	for column, want := range map[string]int{"student id": 30, "teacher id": 90, "class_id": 90} {
		lines := []string{column + ",Maths"}
		for i := range 90 { // three rows each, of which the last has no mark
			lines = append(lines, fmt.Sprintf("P%d,%s", i/3, []string{"4", fmt.Sprint(12 + i%5), ""}[i%3]))
		}
		records := testenv.Must(school.Roles{}.Read(table(lines...)))
		if records.Pupils.Len() != want || records.Passed != 30 || strings.Contains(records.Repeats, "60 of 90") != (want == 30) {
			t.Errorf("%s: %d rows, %d passed. %s", column, records.Pupils.Len(), records.Passed, records.Repeats)
		}
	}
}

func TestASchoolInWhichAllPassAndAColumnIsEmpty(t *testing.T) {
	d := testenv.Must(table("Lengua,Situação", "7,Aprovado", "6,Aprovado").With(frame.Numbers("x", []float64{math.NaN(), math.NaN()})))
	records := testenv.Must(school.Roles{Outcome: "situacao"}.Read(d))
	if records.Passed != 2 || records.Rule != "Nobody counts as failing: “Situação” is always “Aprovado”." || !slices.Equal(records.Numbers, []string{"Lengua"}) {
		t.Error(records.Passed, records.Rule, records.Numbers)
	}
}
