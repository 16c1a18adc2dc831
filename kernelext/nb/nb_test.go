package nb_test

import (
	"errors"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"edmlab/internal/record"
	"edmlab/kernelext/nb"
	"edmlab/pkg/frame"
)

func ExampleSource_Publish() {
	sizes := frame.Table("Enrolment", frame.Categories("course", []string{"law", "music"}), frame.Ints("n", []int{40, 3})).Counting("n")
	nb.Source{Label: "your file", Private: true}.Publish("enrolment", sizes)
	// Output:
	// Enrolment
	// course   n
	// law     40
	// Hidden for standing for fewer than 5 people: 1 of 2 rows.
	// Source: your file
}

func ExampleClaim() {
	nb.Claim("dropout-survival.time.example", 2016-2013)
	// Output: reproduced: Completed years from 2013 to 2016; printed 3, computed 3
}

func ExampleParsePaper() {
	paper := nb.Must(nb.ParsePaper(`id,claim,printed,tolerance,needs
mine.share,Share who left (%),12.4,0.1,
mine.auc,AUC,0.81,,the student records`))
	paper.Claim("mine.share", 100*31.0/248)
	paper.Claims("mine")
	// Output:
	// rounding: Share who left (%); printed 12.4, computed 12.5
	// needs-data: AUC; printed 0.81
}

func ExampleSay() {
	nb.Say("The curves differ by %s (p = %.3f).", []string{"course", "age", "grant"}, 0.0042)
	// Output: The curves differ by course, age and grant (p = 0.004).
}

// recorded returns what show would hand to `edmlab run`, and keeps it quiet.
func recorded(t *testing.T, show func()) []record.Entry {
	t.Helper()
	dir := t.TempDir()
	t.Setenv(record.Variable, filepath.Join(dir, "records"))
	stdout := os.Stdout
	os.Stdout = nb.Must(os.Create(filepath.Join(dir, "stdout")))
	defer func() { os.Stdout.Close(); os.Stdout = stdout }()
	show()
	return nb.Must(record.Read(os.Getenv(record.Variable)))
}

func TestArgumentsStayText(t *testing.T) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	pieces := rapid.SampledFrom([]string{"*", "**", "_", "`", "<b>", "<script>", "&amp;", "$", "[a](b)", "![", "\\", "|", "~~", "# ", "- ", "1. ", "2) ", "a", " ", "é", "http://a.b", "%d"})
	rapid.Check(t, func(r *rapid.T) {
		text := strings.TrimSpace(strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(r, "text"), ""))
		var page strings.Builder
		nb.Check(markdown.Convert([]byte(recorded(t, func() { nb.Finding("%s.", text) })[0].Text), &page))
		body := regexp.MustCompile(`</?(p|span)>|\n`).ReplaceAllString(page.String(), "")
		if strings.Contains(body, "<") || html.UnescapeString(body) != text+"." {
			r.Fatalf("%q became %q", text, page.String())
		}
	})
}

type several []any

func (s several) Parts() []any { return s }

func TestPublishNumbersItsParts(t *testing.T) {
	table := frame.Table("t", frame.Ints("n", []int{1}))
	var names []string
	for _, entry := range recorded(t, func() { nb.Printed.Publish("fit", several{table, several{table}}) }) {
		if entry.Kind == record.Table {
			names = append(names, entry.Name)
		}
	}
	if fmt.Sprint(names) != "[fit fit-2]" {
		t.Error(names)
	}
}

func TestMistakesFailTheCell(t *testing.T) {
	private := nb.Source{Label: "your file", Private: true}
	table := frame.Table("t")
	for want, mistake := range map[string]func(){
		"no luck":                       func() { nb.Must(0, errors.New("no luck")) },
		"cannot name a result":          func() { private.Publish("../up", table) },
		"give a table or a figure":      func() { private.Publish("x", 3) },
		"give a *frame.Frame":           func() { private.Confidential("x", "Ana") },
		"cannot hide small groups":      func() { private.Show([]string{"Ana", "Luis"}) },
		"dropout-survival.time.example": func() { nb.Claim("dropout-survival.time.exmple", 3) },
		"nb.ReadPaper":                  func() { nb.Claim("mine.x", 3) },
		"needs unpublished data":        func() { nb.Claims("edukas.nothing") },
	} {
		recorded(t, func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			mistake()
		})
	}
}

// Every cell links this package, so it must stay light.
func TestImportsOnlyTheStandardLibrary(t *testing.T) {
	got := nb.Must(exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}").Output())
	for _, path := range strings.Fields(string(got)) {
		if !strings.Contains(" edmlab/data/papers edmlab/data/claims edmlab/internal/record edmlab/kernelext/nb ", " "+path+" ") {
			t.Errorf("nb depends on %s", path)
		}
	}
}

func ExampleShow_matrix() {
	nb.Show(mat.NewDense(1, 2, []float64{1.0 / 3, 2}))
	// Output:
	// 1 × 2 matrix
	//      0.3333          2
}
