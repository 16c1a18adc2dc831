package course

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"edmlab/kernelext/notebook"
	"edmlab/kernelext/session"
)

const (
	given  = "import \"edmlab/kernelext/exercise\"\nvar passMark = 5.0"
	double = "func double(x float64) float64 {\n\t// BEGIN SOLUTION\n\treturn 2 * x\n\t// END SOLUTION\n}"
	passes = "func passes(mark float64) bool {\n\t// BEGIN SOLUTION\n\treturn mark >= passMark\n\t// END SOLUTION\n}"
	checkA = `%%
exercise.Check("a", func() {
	exercise.Got(double(3.5)).If(12.25, "That is the square.").Want(14/2.0, "Twice.")
	// BEGIN HIDDEN TESTS
	exercise.Got(double(21)).Want(42, "It fails on another number.")
	// END HIDDEN TESTS
})`
	checkB = "%%\nexercise.Check(\"b\", func() { exercise.Got(passes(5)).Want(true, \"5 passes.\") })"

	rightDouble = "func double(x float64) float64 { return x + x }"
	rightPasses = "func passes(mark float64) bool { return mark >= passMark }"
)

func book(sources ...string) *notebook.Notebook {
	n := new(notebook.Notebook)
	for _, source := range sources {
		n.Cells = append(n.Cells, notebook.Cell{Type: notebook.Code, Source: notebook.Text(source)})
	}
	return n
}

func lesson() *notebook.Notebook { return book(given, double, checkA, passes, checkB) }

func file(t *testing.T, sources ...string) *fstest.MapFile {
	text, err := book(sources...).Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return &fstest.MapFile{Data: text}
}

func TestHandoutHidesEveryAnswerAndStillAcceptsIt(t *testing.T) {
	t.Parallel()
	solved := lesson()
	solved.Cells[1].Outputs = []notebook.Output{{Type: "stream", Text: "an output"}}
	text, err := Handout(solved)
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{"2 * x", ">= passMark", "14/2.0", "double(21)", "Want(true", "an output", "SOLUTION"} {
		if strings.Contains(string(text), secret) {
			t.Errorf("the handout shows %q", secret)
		}
	}
	handout, err := notebook.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	handout.Cells[1].Source, handout.Cells[3].Source = rightDouble, rightPasses
	answered, err := handout.Execute(t.Context(), notebook.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if text, _ = answered.Bytes(); strings.Contains(string(text), "✗") || !strings.Contains(string(text), "Exercise b is right") {
		t.Errorf("%s", text)
	}
}

func TestHandoutRefusesWhatItCannotHide(t *testing.T) {
	for want, n := range map[string]*notebook.Notebook{
		"no solution":    book(given),
		"has no partner": book(double, "func f() {\n// begin solution\n}"),
		"a constant":     book(double, strings.Replace(checkA, "14/2.0", "passMark + 2", 1)),
	} {
		if _, err := Handout(n); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGradingUsesTheTeachersChecksAndOutlastsBadSubmissions(t *testing.T) {
	t.Parallel()
	folder := fstest.MapFS{
		"a-endless.ipynb": file(t, "func double(float64) float64 { time.Sleep(time.Hour); return 0 }", rightPasses),
		"b-broken.ipynb":  file(t, "func double(x float64) float64 { return x + }", rightPasses),
		"c-torn.ipynb":    {Data: []byte(`{"cells": [`)},
		"d-own-checks.ipynb": file(t, "var passMark = 0.0", "func double(float64) float64 { return 7 }",
			"func passes(mark float64) bool { return passMark == 0 }", "%%\nexercise.Check(\"a\", func() { exercise.Require(true, \"\") })"),
		"e/week 1/renamed.IPYNB":       file(t, "func double(x float64) float64 { return times(2, x) }\ndouble(1)", rightPasses, "func times(a, b float64) float64 { return a * b }", "%%\nos.Exit(1)"),
		"e/notes.txt":                  {},
		"e/.ipynb_checkpoints/x.ipynb": file(t, rightDouble),
		"=f.pdf":                       {},
	}
	grading := Grading{Lessons: []Lesson{{"sums.ipynb", lesson()}}, Limit: 48 * time.Second, Progress: func(int, int) {}}
	scripts, err := grading.Grade(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	files, err := Sheet(scripts)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, line := range strings.Fields(strings.NewReplacer(" ", "", "\ufeff", "").Replace(string(files[Table].Content))) {
		got = append(got, strings.Join(strings.Split(line, ",")[:4], ","))
	}
	want := []string{"student,lesson,mark,outof", "a-endless,sums,1,2", "b-broken,sums,1,2", "c-torn,,,", "d-own-checks,sums,0,2", "e,sums,2,2", "'=f,,,"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s\n%+v", diff, scripts)
	}
	if remark, fault := scripts[0].Marks[0].Remark, scripts[1].Faults[0]; !strings.Contains(remark, "time limit") || !strings.Contains(fault, "cell 1, line 1") {
		t.Errorf("%q and %q", remark, fault)
	}
}

func TestAWrongSolutionStopsTheGrading(t *testing.T) {
	t.Parallel()
	err := NewKey(Lesson{"sums.ipynb", book(given, strings.Replace(double, "2 * x", "x * x", 1), checkA)}).Prove(t.Context(), session.Options{})
	if err == nil || !strings.Contains(err.Error(), "That is the square") {
		t.Error(err)
	}
}
