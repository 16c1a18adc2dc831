package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"edmlab/internal/testenv"
)

func TestInitNeverOverwrites(t *testing.T) {
	d := newDesk(t)
	d.write("class/README.md", "mine")
	d.has(d.edmlab(0, "init", "class"), "1 already there")
	for name := range d.files("class") {
		if strings.HasSuffix(name, ".go") || strings.Contains(name, "solutions") {
			t.Errorf("%s was handed out", name)
		}
	}
	d.has(d.read("class/README.md"), "mine")
	d.has(d.edmlab(0, "init", "class"), " 0 files written")
	d.has(d.edmlab(1, "init", "marks.txt"), "cannot make a folder")
	d.check(os.Remove(filepath.Join(d.dir, "class", "README.md")))
	d.has(d.edmlab(0, "init", "class"), " 1 file written")
}

func TestHelpAndCompletion(t *testing.T) {
	d := newDesk(t)
	d.has(d.edmlab(0, "--version"), "edmlab version 0.", "go1.")
	d.has(d.edmlab(0, "completion", "bash"), "__start_edmlab")
	d.has(d.edmlab(0, "__complete", "run", "books/study.ipynb", "-p", ""), "file=\tthe marks", "seed=")
	d.has(d.edmlab(0, "list", "books/study.ipynb"), "seed=1", "uint64")
	d.has(d.edmlab(0, "data", "list"), "oulad (4.6 MB, absent)", "CC BY 4.0")
	for _, command := range []string{"run", "list", "repeat", "init", "lab", "install", "handout", "grade", "doctor", "data list"} {
		d.has(d.edmlab(0, append(strings.Fields(command), "--help")...), "Examples:\n  edmlab "+command)
	}
}

func TestDoctorGivesTheFixForWhatIsMissing(t *testing.T) {
	d := newDesk(t)
	d.write("public/oulad/courses.csv", "altered")
	d.env = []string{"PATH=" + filepath.Dir(testenv.Program(t, "go")), "EDMLAB_DATA=public"}
	d.has(d.edmlab(0, "doctor"), "ok       Go ", "ok       Modules", "checksums differ for oulad")
	d.env = []string{"PATH=" + d.dir, "HOME=" + d.dir, "USERPROFILE=" + d.dir, "GOPATH=", "GOBIN="}
	d.has(d.edmlab(1, "doctor"), "PROBLEM  Go", "go.dev/dl", "pip install jupyterlab", "edmlab install", "gopls@latest", "edmlab data get")
	d.has(d.edmlab(1, "run", "books/study.ipynb"), "go.dev/dl")
}
