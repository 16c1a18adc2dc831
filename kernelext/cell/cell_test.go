package cell_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"edmlab/kernelext/cell"
)

func Example() {
	var scope cell.Scope
	for i, source := range []string{"var pass = 10", "func passes(mark int) bool { return mark >= pass }", "unrelated := 1"} {
		c, _ := cell.Parse(i+1, source)
		scope = scope.With(c)
	}
	for _, d := range scope.Needs(scope.Owner("passes")) {
		fmt.Println(d.Cell(), d.Names)
	}
	// Output:
	// 1 [pass]
	// 2 [passes]
}

func TestKeys(t *testing.T) {
	for source, want := range map[string]string{
		"import (\"math/rand/v2\"; . \"fmt\"; _ \"embed\"; m \"math\")": "rand .~fmt _~embed m",
		"func (l *List[T]) Len() int { return 0 }":                      "List~Len",
		"var a, b = f()\nconst (c = iota; _; d)":                        "a b c d",
		"packages := 1\nfunc() { inner := 2 }()":                        "packages",
		"package main\nfunc init_x() {}\n%%\nlocal := 1":                "init_x",
		"for i := range 3 { j := i }\nvar (\n\tk int\n)\nk, _ := f()":   "k",
		"s := `\n%env A B\n!ls`":                                        "s",
		"x := 1\r\n%%\r\ny := 2\r\n":                                    "x",
	} {
		c, err := cell.Parse(1, source)
		var keys []string
		for _, d := range c.Decls {
			keys = append(keys, d.Names...)
		}
		if got := strings.Join(keys, " "); err != nil || got != want {
			t.Errorf("%q declares %q (%v), want %q", source, got, err, want)
		}
	}
}

func TestSplitKeepsEveryPosition(t *testing.T) {
	const source = "!echo á \\\n b\n//gonb:%env A \"x\\ty\" \"\" C:\\new\nvar x = 1\n%% -n 2\nf(x)"
	commands, code, main := cell.Split(source)
	if len(code) != len(source) || code[main:] != "f(x)" || strings.Index(code, "var") != strings.Index(source, "var") {
		t.Errorf("code %q, main at %d", code, main)
	}
	if len(commands) != 3 || commands[0].Text != "echo á   b" || commands[2].Line != 5 {
		t.Fatalf("commands %+v", commands)
	}
	if args := commands[1].Args(); !slices.Equal(args, []string{"A", "x\ty", "", `C:\new`}) {
		t.Errorf("arguments %q", args)
	}
}

func TestUnfinished(t *testing.T) {
	for source, want := range map[string]bool{
		"": false, "x := 1": false, "f() // (": false, "%ls": false,
		"x :=": true, "f(a,": true, "s := `a": true, "%%": true, "/* a": true, "!echo \\": true,
	} {
		if got, _ := cell.Unfinished(source); got != want {
			t.Errorf("Unfinished(%q) = %t", source, got)
		}
	}
}

// FuzzCell feeds in what a half-typed cell may hold.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{
		"func", "func (", "func ()", "var (", "import", "x, y := x+1, T{x: 1}\nx", "%%\n}\nfunc f() {", "}; func g() {", "%time", "\"a",
		"type T struct{ x int }\nfunc (T) M() {}\nvar _, a = 1, 2\n%% a\nswitch v := any(1).(type) {}", "x := 1 //line a:9\n)",
	} {
		f.Add(seed)
	}
	find := func(string, []string) string { return "fmt" }
	f.Fuzz(func(t *testing.T, source string) {
		cell.Unfinished(source)
		cell.OpenString(source)
		var scope cell.Scope
		for range 2 {
			scope.Draft(source, len(source), map[string]bool{}, find)
			c, err := cell.Parse(1, source)
			if err != nil {
				if problem := err.(*cell.Problem); problem.Line < 1 || problem.Line > 1+strings.Count(source, "\n") { //nolint:errorlint // as documented
					t.Fatal(err)
				}
				return
			}
			scope = scope.With(c)
			scope.Program(c.Decls, find).Source()
		}
	})
}
