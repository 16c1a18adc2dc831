// Package docs_test runs what the manual shows. Each page gets a folder with the
// sample files. In it, a go block is a notebook cell, an edmlab line of a sh block is
// a command, and a block headed "csv NAME" or "toml NAME" is a file.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"edmlab/data/simulate"
	"edmlab/internal/nbtest"
	"edmlab/internal/testenv"
	"edmlab/kernelext/notebook"
	"edmlab/pkg/frame"
	"edmlab/pkg/tabfile"
)

func TestMain(m *testing.M) { nbtest.Main(m) }

var samples = map[string]func() *frame.Frame{
	"cohort":    func() *frame.Frame { return simulate.Cohort(600, 1) },
	"students":  func() *frame.Frame { return simulate.Students(600, 1) },
	"this-year": func() *frame.Frame { return simulate.Students(200, 2) },
	"schools":   func() *frame.Frame { return simulate.Schools(60, 8, 1) },
	"pupils":    func() *frame.Frame { return simulate.School(200, 1) },
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eachPage gives the text of every Markdown page, by its path in the project.
func eachPage(t *testing.T, test func(t *testing.T, name, text string)) {
	root := os.DirFS(testenv.Root(t))
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		names, err := fs.Glob(root, pattern)
		check(t, err)
		for _, name := range names {
			text, err := fs.ReadFile(root, name)
			check(t, err)
			t.Run(name, func(t *testing.T) { test(t, name, string(text)) })
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]+))?\)`)
	eachPage(t, func(t *testing.T, name, text string) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := filepath.Join(testenv.Root(t), path.Dir(name), match[1])
			_, err := os.Stat(target)
			check(t, err)
			if match[2] == "" {
				continue
			}
			content, err := os.ReadFile(target)
			check(t, err)
			if !regexp.MustCompile(`(?im)^#+ \W*` + strings.ReplaceAll(match[2], "-", `\W+`) + `\W*$`).Match(content) {
				t.Errorf("%s has no heading %s", match[1], match[2])
			}
		}
	})
}

func TestCodeAndCommandsRun(t *testing.T) {
	block := regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```")
	eachPage(t, func(t *testing.T, _, text string) {
		t.Parallel()
		dir := t.TempDir()
		laySamples(t, dir, text)
		var cells notebook.Notebook
		var commands [][]string
		for _, match := range block.FindAllStringSubmatch(text, -1) {
			switch language, file, code := match[1], match[2], match[3]; {
			case file != "":
				check(t, os.WriteFile(filepath.Join(dir, file), []byte(code), 0o600))
			case language == "go":
				cells.Cells = append(cells.Cells, notebook.Cell{Type: notebook.Code, Source: notebook.Text(code)})
			case language == "sh":
				commands = append(commands, commandsIn(code)...)
			}
		}
		if len(cells.Cells) > 0 {
			content, err := cells.Bytes()
			check(t, err)
			check(t, os.WriteFile(filepath.Join(dir, "page.ipynb"), content, 0o600))
			edmlab(t, dir, "run", "page.ipynb", "--out", "page-out")
		}
		for _, args := range commands {
			if !runnable(args) {
				args = slices.Insert(args, 1, "--help") // which still refuses an unknown flag
			}
			edmlab(t, dir, args...)
		}
	})
}

// runnable is false of what needs a person, a network or a cluster, changes the
// user's set-up, or runs all five papers, which have tests of their own.
func runnable(args []string) bool {
	line := strings.Join(args, " ")
	return !regexp.MustCompile(`^(lab|install|data get)\b|--slurm|^run$`).MatchString(line)
}

func laySamples(t *testing.T, dir, text string) {
	for name, sample := range samples {
		for _, file := range []string{name + ".csv", name + ".xlsx"} {
			if strings.Contains(text, file) {
				check(t, tabfile.Write(filepath.Join(dir, file), sample()))
			}
		}
	}
	if strings.Contains(text, "week-1") {
		lesson, err := os.ReadFile("../notebooks/course/01-go-and-frames.ipynb")
		check(t, err)
		check(t, os.Mkdir(filepath.Join(dir, "week-1"), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, "week-1", "student.ipynb"), lesson, 0o600))
	}
}

var (
	ours  = regexp.MustCompile(`(?m)^(?:edmlab|go run \.) (.*?)(?: +[#>].*)?$`)
	word  = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)
	quote = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
)

func commandsIn(script string) (commands [][]string) {
	for _, line := range ours.FindAllStringSubmatch(strings.ReplaceAll(script, "\\\n", " "), -1) {
		args := word.FindAllString(line[1], -1)
		for i := range args {
			args[i] = quote.ReplaceAllString(args[i], "$1$2")
		}
		commands = append(commands, args)
	}
	return commands
}

func edmlab(t *testing.T, dir string, args ...string) {
	command := nbtest.Command(t, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("edmlab %q: %v\n%s", args, err, output)
	}
}
