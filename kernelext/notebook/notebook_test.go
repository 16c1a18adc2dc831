package notebook_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"edmlab/kernelext/notebook"
)

func withParameters(source string) *notebook.Notebook {
	return &notebook.Notebook{Cells: []notebook.Cell{
		{Type: notebook.Code, Source: notebook.Text(source), Metadata: map[string]any{"tags": []any{"parameters"}}},
	}}
}

func ExampleNotebook_Set() {
	n := withParameters("var (\n\tgroups []string // to compare\n\tcut = 0.5 // the threshold\n)")
	fmt.Println(n.Set("groups", "course", `"); os.Exit(1)`), n.Set("cut", "1"))
	fmt.Println(n.Cells[0].Source)
	fmt.Println(n.Set("group", "course"))
	// Output:
	// <nil> <nil>
	// var (
	// 	groups []string = []string{"course", "\"); os.Exit(1)"} // to compare
	// 	cut             = float64(1)                            // the threshold
	// )
	// there is no parameter "group"; choose among groups, cut
}

const everyKind = `%env A B
var (
	// Your file.
	file = ""
	seed uint64 = 1 // fixes the draws
	folds = uint64(10)
	quick bool
	shift = -0.5
	none = []string(nil)
	days = []int{1, 2}
	a, b = "x", 2
	computed = len(file)
	other map[string]int
)
%%
fmt.Println(file)`

func TestParameters(t *testing.T) {
	parameters, err := withParameters(everyKind).Parameters()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range parameters {
		got = append(got, fmt.Sprintf("%s %s %q %s", p.Name, p.Type, p.Values, p.Help))
	}
	want := []string{
		`file string [""] Your file.`, `seed uint64 ["1"] fixes the draws`, `folds uint64 ["10"] `, `quick bool ["false"] `,
		`shift float64 ["-0.5"] `, `none []string [] `, `days []int ["1" "2"] `, `a string ["x"] `, `b int ["2"] `,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSetRefusesAValueOfAnotherType(t *testing.T) {
	for name, value := range map[string]string{"seed": "-1", "quick": "maybe", "shift": "NaN", "days": "1.5", "b": "1+1", "file": "\xff"} {
		n := withParameters(everyKind)
		if err := n.Set(name, value); err == nil || !strings.Contains(err.Error(), name) || n.Cells[0].Source != everyKind {
			t.Errorf("%s=%s: %v", name, value, err)
		}
	}
}

func TestTextSurvivesSetAndSaving(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"\n%%\n", "\n!ls", `"`, "`", `\`, "*/", "\ufeff", "\u2028"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, "text"), "")
		n := withParameters(everyKind)
		if err := n.Set("file", text); err != nil {
			t.Fatal(err)
		}
		saved, _ := n.Bytes()
		read, err := notebook.Parse(saved)
		if err != nil {
			t.Fatal(err)
		}
		parameters, err := read.Parameters()
		if err != nil || parameters[0].Values[0] != text || strings.Count(string(read.Cells[0].Source), "\n") != strings.Count(everyKind, "\n") {
			t.Fatalf("%v\n%s", err, read.Cells[0].Source)
		}
	})
}

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"":                     nil,
		"a, b ,":               {"a", "b"},
		`"Age, in years",mark`: {"Age, in years", "mark"},
		`5" disk,fee=no`:       {`5" disk`, "fee=no"},
	} {
		if got, err := (notebook.Parameter{Type: "[]string"}).Split(text); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%q: %q, %v", text, got, err)
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"id,mark":        "not a Jupyter notebook",
		`{"nbformat":3}`: "format 4",
		`{"nbformat":4,"metadata":{"kernelspec":{"language":"python"}}}`: "written in python",
	} {
		if _, err := notebook.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
