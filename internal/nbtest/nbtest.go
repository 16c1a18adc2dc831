// Package nbtest runs the real edmlab program for end-to-end tests, and reads
// what it wrote. A package that uses it needs:
//
//	func TestMain(m *testing.M) { nbtest.Main(m) }
package nbtest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"edmlab/internal/testenv"
)

var program struct {
	once sync.Once
	dir  string
	err  error
}

// Main runs a package's tests, and then removes the program that they built.
func Main(m *testing.M) {
	if program.dir, program.err = os.MkdirTemp("", "edmlab-test-"); program.err == nil {
		defer os.RemoveAll(program.dir)
	}
	m.Run()
}

// Command returns the edmlab program, built once, with these arguments. It runs
// in the project's folder and sees no public data set, unless Dir and Env are changed.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	if program.dir == "" {
		t.Fatal("TestMain must call nbtest.Main: ", program.err)
	}
	root, path := testenv.Root(t), filepath.Join(program.dir, "edmlab.exe")
	program.once.Do(func() {
		noteSources(root)
		if out, err := exec.Command("go", "build", "-C", root, "-ldflags=-s -w", "-o", path, ".").CombinedOutput(); err != nil {
			program.err = fmt.Errorf("%w\n%s", err, out)
		}
	})
	if program.err != nil {
		t.Fatal(program.err)
	}
	command := exec.Command(path, args...)
	command.Dir, command.Env = root, append(os.Environ(), "EDMLAB_DATA="+program.dir)
	return command
}

// noteSources looks at every file of the program, so that `go test` does not
// reuse a cached result after one of them has changed.
func noteSources(root string) {
	for _, top := range []string{"main.go", "go.mod", "data", "internal", "kernelext", "notebooks", "pkg"} {
		_ = filepath.WalkDir(filepath.Join(root, top), func(path string, _ fs.DirEntry, _ error) error {
			_, err := os.Stat(path)
			return err
		})
	}
}

// Run runs a notebook with parameters written as NAME=VALUE, with no public data
// set in reach, and ends the test if it fails.
func Run(t testing.TB, notebook string, parameters ...string) *Result {
	t.Helper()
	return succeed(t, "", notebook, parameters)
}

// RunPublic is Run with the public data sets, of which the named one must be present.
func RunPublic(t testing.TB, set, notebook string, parameters ...string) *Result {
	t.Helper()
	return succeed(t, filepath.Dir(testenv.Data(t, set)), notebook, parameters)
}

// Fails runs a notebook that must fail, and returns the message.
func Fails(t testing.TB, notebook string, parameters ...string) string {
	t.Helper()
	_, message, err := run(t, "", notebook, parameters)
	if err == nil {
		t.Fatalf("%s succeeded with %s", notebook, strings.Join(parameters, " "))
	}
	return message
}

func succeed(t testing.TB, data, notebook string, parameters []string) *Result {
	t.Helper()
	out, message, err := run(t, data, notebook, parameters)
	if err != nil {
		t.Fatalf("%v\n%s", err, message)
	}
	reports, _ := filepath.Glob(filepath.Join(out, "*", "report.html"))
	if len(reports) != 1 {
		t.Fatalf("the run left %d reports in %s", len(reports), out)
	}
	return &Result{t: t, Dir: filepath.Dir(reports[0])}
}

func run(t testing.TB, data, notebook string, parameters []string) (out, message string, err error) {
	t.Helper()
	out = t.TempDir()
	command := Command(t, "run", notebook, "--out", out)
	for _, parameter := range parameters {
		command.Args = append(command.Args, "-p", parameter)
	}
	if data != "" {
		command.Env = append(command.Env, "EDMLAB_DATA="+data)
	}
	text, err := command.CombinedOutput()
	return out, string(text), err
}
