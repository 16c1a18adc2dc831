package session_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"edmlab/kernelext/session"
)

func TestGoNBCellModel(t *testing.T) {
	t.Parallel()
	open(t, session.Options{}).play(
		step{"package main\nconst (\n\ta = iota\n\tb\n)\ntype T struct{ n int }\nfunc (t *T) Twice() int { return 2 * t.n }\nfunc f() int { return b }", ""},
		step{"%%\nlocal := f()\nfmt.Println(local, (&T{4}).Twice())", "1 8"},
		step{"%%\nfmt.Println(local)", "CompileError at 3:2: undefined: local"},
		step{"func f() int { return \"no\" }", "CompileError at 4:1: cannot use…"},
		step{"func (t T) Twice() int { return t.n + f() }\nfunc main() { fmt.Println(T{4}.Twice()) }", "5"},
		step{"var who = flag.String(\"who\", \"nobody\", \"\")\n//gonb:%% --who=\"Ana María\"\nfmt.Println(*who)", "Ana María"},
		step{"%args --who=Bo\nfunc main() { flag.Parse(); fmt.Println(*who) }", "Bo"},
		step{"%args --who=Bo\n%%\nfmt.Println(*who)", "nobody"},
		step{"func greet() { fmt.Println(*who) }\n%exec greet --who=Cy", "Cy"},
		step{"func init_b() { fmt.Print(\"b\") }\nfunc init_a() { fmt.Print(\"a\") }", "ab"},
		step{"%rm init_a who greet nothing\n%%\nfmt.Print(\"!\")", "[nothing is not declared…]\nRemoved init_a.…b!"},
		step{"%rm init_b\n%list", "…Constants  a, b…Types      T…Functions  T~Twice, f"},
		step{"func TestF(t *testing.T) { t.Log(f()) }\n%test", "=== RUN   TestF…--- PASS…"},
		step{"%test", "=== RUN   TestF…--- PASS…"},
		step{"%reset\n%%\nfmt.Println(f())", "All declarations…CompileError at 15:3: undefined: f"},
		step{"import \"edmlab/pkg/nothing\"", "CompileError at 16:1: …edmlab/pkg/nothing…"},
	)
}

func TestCommands(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("these commands are written for a Unix shell")
	}
	open(t, session.Options{}).play(
		step{"%env A \"x y\"\n%env B=$A\n!echo $A \\\n $B", "Set: A=\"x y\"\nSet: B=\"$A\"\nx y $A"},
		step{"!mkdir sub\n%cd sub\n!basename \"$GONB_DIR\"\n!*ls go.mod", "Current directory: …sub\nsub\ngo.mod"},
		step{"%cd nowhere", "Error at 3:1: %cd: there is no folder …nowhere"},
		step{"!exit 3\n%wasm", "[exit status 3\n%wasm is not a command…]"},
		step{"%%writefile \"$A.txt\"\n%one", "Wrote…"},
		step{"%%writefile -a \"$A.txt\"\ntwo", "Wrote…"},
		step{"%%sh\ncat 'x y.txt'", "%one\ntwo"},
		step{"%%script sort\nb\na\n", "a\nb"},
		step{"%capture copy.txt\n%%time\nfmt.Println(\"kept\")", "kept\nWall time: …"},
		step{"!head -1 copy.txt\n%track .\n%noautoget\n%version\n%help", "kept\nedmlab kernel…> Cells hold Go…"},
		step{"%goflags -ldflags=-X=main.word=linked\nvar word string\n%%\nfmt.Println(word)", "%goflags=…\nlinked"},
	)
}

func TestLessCeremony(t *testing.T) {
	t.Parallel()
	open(t, session.Options{}).play(
		step{"import \"os\"\nx := 20\nfunc double(n int) int { unused := 0; return 2 * n }\nfor i := range 1 { var j int }", ""},
		step{"double(x) + 2", "= 42"},
		step{"strconv.Atoi(\"7\")", "= 7"},
		step{"fmt.Println(\"no count\")", "no count"},
		step{"func nothing() {}\nnothing()", ""},
		step{"x = 1\nx", "[A change to x lasts until the end of this cell…]\n= 1"},
		step{"marks := []int{2, 1}", ""},
		step{"slices.Sort(marks)", "[A change to marks lasts…]"},
		step{"fmt.Println(marks)\nslices.Sort(marks)\nmarks := marks", "[2 1]"},
		step{"marks", "= [1 2]"},
		step{"n, err := strconv.Atoi(\"x\")", "[err holds an error: strconv.Atoi…]"},
		step{"y := x\nos.Remove(\"absent\")", "Error at 12:2: remove absent: …"},
		step{"y", "CompileError at 13:1: undefined: y"},
		step{"func larger(a, b int) int { return max(a, b) }", ""},
		step{"max, strings := larger(x, 3), strings.Fields(\"a b\")\nlarger(max, len(strings))", "= 20"},
		step{"if x > 0 {\n", "CompileError at 16:1: the cell ends too soon…"},
	)
}

func TestFailuresNameTheCellsLineAndLoseNothing(t *testing.T) {
	t.Parallel()
	open(t, session.Options{}).play(
		step{"secret := []int{42}\n\nfunc at(i int) int {\n\treturn secret[i]\n}", ""},
		step{"fmt.Println(\"before\")\nat(3)", "before\nPanic at 1:4: panic: runtime error: index out of range…"},
		step{"println(\"warned\")\ngo func() { panic(\"far away\") }()\ntime.Sleep(time.Hour)", "[warned]\nPanic at 3:2: panic: far away"},
		step{"secret := []int{0}\nos.Exit(3)", "Exit at 4:0: the cell ended with exit status 3"},
		step{"p, _ := os.FindProcess(os.Getpid())\np.Kill()\ntime.Sleep(time.Hour)", "Exit at 5:0: …"},
		step{"%%\n_ = make([]byte, 1<<47)", "[…out of memory…]\nPanic at 6:2: …"},
		step{"%%\nfor range 10_000 { fmt.Println(strings.Repeat(\"x\", 999)) }", "[This cell has printed more than 8 MB…]\nxxx…"},
		step{"at(0)", "= 42"},
	)
}

func TestKeyboard(t *testing.T) {
	t.Parallel()
	lines := []string{"Ana", "7"}
	got := open(t, session.Options{}).execute(t.Context(), session.Cell{
		Number: 1, Source: "var name string\nvar n int\nfmt.Scanln(&name)\nfmt.Scanln(&n)\nfmt.Println(name, n+1)",
		Ask: func(ctx context.Context, _ string, _ bool) (line string, _ error) {
			if len(lines) == 0 {
				<-ctx.Done()
				return "", ctx.Err()
			}
			line, lines = lines[0], lines[1:]
			return line, nil
		},
	})
	if got != "Ana 8" {
		t.Errorf("got %q", got)
	}
}

func TestEditingAPackageTakesEffectInTheNextCell(t *testing.T) {
	t.Parallel()
	n := open(t, session.Options{})
	n.write("rules/go.mod", "module rules\n\ngo 1.24\n")
	source := "package rules\n\nimport \"fmt\"\n\nvar ErrLow = fmt.Errorf(\"low\")\n\nfunc Pass() (int, error) { return 10, ErrLow }\n"
	n.write("rules/rules.go", source)
	n.play(
		step{"!*go work use \"" + filepath.Join(n.dir, "rules") + "\"\nimport \"rules\"\nvar pass, err = rules.Pass()", ""},
		step{"fmt.Println(pass, err == rules.ErrLow)", "[err is computed again in each cell…]\n10 true"},
	)
	n.write("rules/rules.go", strings.Replace(source, "10", "9+3", 1))
	n.play(step{"pass", "[Computing pass, err again, because a package that it uses has changed.]\n= 12"})
}

func TestWithoutGoACellSaysHowToGetIt(t *testing.T) {
	t.Setenv("PATH", os.DevNull)
	open(t, session.Options{}).play(step{"1 + 1", "Error at 1:0: cells need the go command…https://go.dev/dl"})
}
