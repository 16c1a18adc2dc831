package cli_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"edmlab/internal/nbtest"
	"edmlab/internal/testenv"
	"edmlab/kernelext/notebook"
)

func TestMain(m *testing.M) { nbtest.Main(m) }

// desk is a user's folder, away from the project's source.
type desk struct {
	*testing.T
	dir string
	env []string
}

// newDesk holds books/study.ipynb, made from the cells in testdata/study.txt, and its input marks.txt.
func newDesk(t *testing.T) *desk {
	d := &desk{T: t, dir: t.TempDir()}
	d.writeNotebook("study")
	d.write("marks.txt", "seven")
	return d
}

// writeNotebook makes books/<name>.ipynb from the cells in testdata/<name>.txt.
func (d *desk) writeNotebook(name string) {
	text, err := os.ReadFile("testdata/" + name + ".txt")
	d.check(err)
	var n notebook.Notebook
	for _, part := range strings.Split("\n"+string(text), "\n---- ")[1:] {
		header, source, _ := strings.Cut(part, "\n")
		kind, tag, _ := strings.Cut(header, " ")
		cell := notebook.Cell{Type: kind, Source: notebook.Text(source)}
		if tag != "" {
			cell.Metadata = map[string]any{"tags": []any{tag}}
		}
		n.Cells = append(n.Cells, cell)
	}
	content, err := n.Bytes()
	d.check(err)
	d.write("books/"+name+".ipynb", string(content))
}

func (d *desk) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) write(name, content string) {
	d.Helper()
	d.check(os.MkdirAll(filepath.Dir(filepath.Join(d.dir, name)), 0o700))
	d.check(os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o600))
}

func (d *desk) read(name string) string {
	d.Helper()
	content, err := os.ReadFile(filepath.Join(d.dir, name))
	d.check(err)
	return string(content)
}

func (d *desk) files(sub string) map[string]string {
	d.Helper()
	all := map[string]string{}
	d.check(fs.WalkDir(os.DirFS(d.dir), sub, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name] = d.read(name)
		}
		return err
	}))
	return all
}

func (d *desk) command(args ...string) *exec.Cmd {
	command := nbtest.Command(d.T, args...)
	command.Dir, command.Env = d.dir, append(command.Env, d.env...)
	return command
}

// edmlab runs the program, which must end with this status, and returns what it printed.
func (d *desk) edmlab(status int, args ...string) string {
	d.Helper()
	command := d.command(args...)
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		d.Fatalf("%s: %v, want status %d\n%s", args, err, status, out)
	}
	return string(out)
}

func (d *desk) has(text string, parts ...string) {
	d.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			d.Errorf("no %q in:\n%.2000s", part, text)
		}
	}
}

func TestRunWritesEveryOutput(t *testing.T) {
	d := newDesk(t)
	d.env = []string{"EDMLAB_DATA=public"}
	d.write("public/oulad/courses.csv", "x")
	d.has(d.edmlab(0, "run", "books/study.ipynb"), "1 reproduced, 1 differs, 1 needs unpublished data", "index.html")

	d.has(d.read("out/claims.csv"), "id,where,claim,printed,computed,verdict\n", "mine.b,Table 1,Second,0.5,0.6666666666666666,erratum\n", "mine.c,,Third,9,,needs-data\n")
	d.has(d.read("out/index.html"), "A small study", "Two rows are swapped.", "The largest course is <strong>law</strong>", "data:image/svg", "the registry")
	d.has(d.read("out/study/report.html"), `<a href="#check-the-paper">`, `<details class="code">`, `alt="One dot."`, "<figcaption>", "Source: simulated")
	d.has(d.read("out/study/tables/courses.csv"), "law,40,0.3333333333333333")
	d.has(d.read("out/study/tables/courses.tex"), `\begin{tabular}`, "simulated")
	d.has(d.read("out/study/results.xlsx"), "xl/workbook.xml")
	d.has(d.read("out/study/figures/dot.svg"), "Source: simulated")
	d.has(d.read("out/study/run.json"), `"seed": 1`, `"oulad/courses.csv"`, `"data": "../../public"`)
	executed := d.read("out/study/notebook.ipynb")
	if strings.Count(executed, "edmlab-claims") != 1 || strings.Contains(executed, "progress") {
		t.Errorf("want one table of claims and no progress bar:\n%s", executed)
	}

	t.Run("nbformat", func(t *testing.T) {
		// With no warning allowed, a notebook that needs repair fails too.
		command := exec.Command(testenv.Program(t, "jupyter"), "nbconvert", "--to", "notebook", "--stdout", filepath.Join(d.dir, "out/study/notebook.ipynb"))
		var complaints bytes.Buffer
		command.Stderr = &complaints
		if err := command.Run(); err != nil || strings.Contains(complaints.String(), "invalid") || strings.Contains(complaints.String(), "Warning") {
			t.Errorf("%v\n%s", err, &complaints)
		}
	})
}

func TestRunOnAFileOfOnesOwn(t *testing.T) {
	d := newDesk(t)
	d.write("my.toml", "seed = 3\nwords = [1, 'b']\n[study]\nfile = 'marks.txt'\n")
	d.edmlab(0, "run", "books/study.ipynb", "--params", "my.toml", "-p", "seed=4", "-p", "note=<script>\"\\%s\n%%")

	d.has(d.read("out/study/report.html"), "seven 4 [1 b]", "&lt;script&gt;")
	d.has(d.read("out/study/tables/at-risk.csv"), "S-0042")
	d.has(d.read("out/study/tables/courses.csv"), "harpsichord")
	for name, content := range d.files("out") {
		info, err := os.Stat(filepath.Join(d.dir, name))
		d.check(err)
		private := name == "out/study/tables/courses.csv" || strings.Contains(name, "at-risk")
		if private && runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
		if strings.HasSuffix(name, ".xlsx") {
			content = d.unzipped(content)
			d.has(content, map[bool]string{true: "S-0042", false: "law"}[private])
		}
		if !private && (strings.Contains(content, "S-0042") || strings.Contains(content, "harpsichord") || strings.Contains(content, "Check the paper")) {
			t.Errorf("%s shows a student, a small group or the paper", name)
		}
	}

	d.has(d.edmlab(0, "repeat", "out/study/run.json"), "the same results")
	d.write("marks.txt", "eight!")
	d.has(d.edmlab(1, "repeat", "out/study"), "the input ../marks.txt has changed", `tables/size.csv differs in 1 of 1 values: row 1 of bytes was "5" and is "6"`)
}

func (d *desk) unzipped(archive string) string {
	reader, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	d.check(err)
	var all strings.Builder
	for _, member := range reader.File {
		content, _ := fs.ReadFile(reader, member.Name)
		all.Write(content)
	}
	return all.String()
}

func TestEarlierResultsSurvive(t *testing.T) {
	d := newDesk(t)
	d.edmlab(0, "run", "books/study.ipynb")
	d.write("out/study/notes.txt", "mine")
	before := d.files("out")

	d.has(d.edmlab(1, "run", "books/study.ipynb", "-p", "end=fail"), "study: cell 9, line 4: no luck", `nb.Check(errors.New("no luck"))`)
	if runtime.GOOS != "windows" {
		command := d.command("run", "books/study.ipynb", "-p", "end=hang")
		d.check(command.Start())
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if _, err := os.Stat(filepath.Join(d.dir, "books", "hanging")); err == nil {
				break
			}
		}
		d.check(command.Process.Signal(os.Interrupt))
		if err := command.Wait(); command.ProcessState.ExitCode() != 130 {
			t.Errorf("interrupted: %v", err)
		}
	}
	if diff := cmp.Diff(before, d.files("out")); diff != "" {
		t.Error(diff)
	}

	d.write("out/index.html", "my page")
	d.has(d.edmlab(1, "run", "books/study.ipynb"), "index.html has been changed")
	d.has(d.read("out/index.html"), "my page")
}

func TestANotebookMayStopEarly(t *testing.T) {
	d := newDesk(t)
	d.has(d.edmlab(0, "run", "books/study.ipynb", "-p", "end=stop"), "There are too few rows.")
	d.has(d.read("out/study/tables/courses.csv"), "law")
	if page := d.read("out/study/report.html"); strings.Contains(page, "Afterword") || strings.Contains(page, "goroutine") {
		t.Error(page)
	}
}

func TestMistakesAreExplainedBeforeAnythingRuns(t *testing.T) {
	d := newDesk(t)
	d.write("bad.toml", "[studdy]\nseed = 2")
	for args, want := range map[string]string{
		"run books/study.ipynb -p sed=1":          "choose among file, seed,",
		"run books/study.ipynb -p seed=x":         `"x" is not a whole number`,
		"run books/study.ipynb -p seed":           "NAME=VALUE",
		"run books/study.ipynb -p file=lost.csv":  "there is no file",
		"run books/study.ipynb --params bad.toml": `no notebook "studdy"`,
		"run books/study.ipynb books/study":       "two notebooks",
		"run books/study.ipynb --out marks.txt":   "--out",
		"run -p file=marks.txt":                   "name the notebook",
		"run marks.txt":                           "-p file=marks.txt",
		"run --outt x":                            "edmlab run --help",
		"repeat marks.txt":                        "not a run.json",
	} {
		d.has(d.edmlab(1, strings.Fields(args)...), want)
	}
	if _, err := os.Stat(filepath.Join(d.dir, "out")); err == nil {
		t.Error("out was made")
	}
}
