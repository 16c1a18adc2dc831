package session_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"edmlab/kernelext/session"
)

const awkwardValues = `
type shape interface{ area() float64 }
type square struct{ side float64 }
type disc struct{ r *float64 }
func (s square) area() float64 { return s.side * s.side }
func (d *disc) area() float64 { return 3 * *d.r }
type node struct { next *node; label string; extra any }
type pair[T any] struct{ a, b T }

fmt.Println("computing")
radius := 2.0
shapes := []shape{square{3}, &disc{&radius}, nil}
ring := &node{label: "a", extra: pair[int8]{1, -2}}
ring.next = &node{next: ring, label: "b", extra: map[*node]string{ring: "key"}}
all := []float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 4}
tail := all[2:3]
var none, empty = []int(nil), []int{}
odd := map[float64]int{math.NaN(): 1, math.NaN(): 2}
moment := time.Date(2020, 1, 2, 3, 4, 5, 6, time.FixedZone("X", 3600))
large := make([]int32, 100_000)
large[99_999] = 7
pattern, huge, text := regexp.MustCompile("a+"), new(big.Int).Lsh(big.NewInt(1), 70), errors.New("mine")
`

func TestKeptValuesAreWhole(t *testing.T) {
	t.Parallel()
	n := open(t, session.Options{})
	n.play(step{awkwardValues, "computing"}, step{"var second, wrapped = ring.next, fmt.Errorf(\"w: %w\", text)", ""})
	// Cells that are played apart are separate programs, in which types and code lie elsewhere.
	n.play(step{`%%
runtime.GC()
radius = 10
tail = append(tail, 5)
fmt.Println(shapes[0].area(), shapes[1].area(), shapes[2] == nil)
fmt.Println(ring.next.next == ring, second == ring.next, ring.extra, second.extra.(map[*node]string)[ring])
fmt.Println(all, none == nil, empty != nil, len(odd), large[99_999])
fmt.Println(moment, pattern.FindString("baab"), huge, errors.Is(wrapped, text))`, `9 30 true
true true {1 -2} key
[NaN -Inf -0 5] true true 2 7
2020-01-02 03:04:05.000000006 +0100 X aa 1180591620717411303424 true`},
		step{"%%\nfmt.Println(radius, all[3])", "2 4"},
		step{"%who", "…large …[]int32…400.0 kB  1     yes…"},
	)
}

func TestWhatCannotBeKeptIsComputedAgainWithANote(t *testing.T) {
	t.Parallel()
	open(t, session.Options{}).play(
		step{"fmt.Println(\"once\")\nstamp := time.Now().UnixNano()\nfirst := stamp\nnext := func() int64 { return stamp + 1 }", "once"},
		step{"next() - first", "[next is computed again in each cell that uses it, because it holds a function.]\n= 1"},
		step{"next() - first", "= 1"},
		step{"var end = io.EOF\nvar out = os.Stdout", ""},
		step{"fmt.Fprintln(out, end == io.EOF)", "[out is computed…open file…end is computed…]\ntrue"},
		// Each draw changes the generator, so the second must not repeat the first.
		step{"var dice = rand.New(rand.NewPCG(1, 2))\nvar a = dice.Uint64()\nvar b = dice.Uint64()", ""},
		step{"%%\nfresh := rand.New(rand.NewPCG(1, 2))\nfmt.Println(a == fresh.Uint64(), b == fresh.Uint64(), dice.Uint64() == fresh.Uint64())", "…true true true"},
	)
}

func TestValuesFollowWhatTheyCameFrom(t *testing.T) {
	t.Parallel()
	n := open(t, session.Options{})
	n.write("marks.txt", "12")
	const train = "// id model\nvar model = func() string { os.WriteFile(\"log\", append(read(\"log\"), '.'), 0o600); return shout(string(read(file)) + os.Getenv(\"SUFFIX\")) }()"
	n.play(
		step{"var (\n\tfile = \"marks.txt\"\n\tother = 1\n)\nfunc read(name string) []byte { b, _ := os.ReadFile(name); return b }\nfunc shout(s string) string { return s + \"!\" }", ""},
		step{train, ""},
		step{"var size = len(model)", ""},
		step{"model", "= 12!"},
	)
	n.write("marks.txt", "13") // the same size, and perhaps the same time
	n.write("big.txt", strings.Repeat("9", 2<<20))
	n.play(
		step{"other", "= 1"},
		step{"model", "[Computing model again, because marks.txt has changed.]\n= 13!"},
		step{"var (\n\tfile = \"marks.txt\"\n\tother = 2\n)\n%%\nfmt.Println(model)", "13!"},
		step{"func shout(s string) string { return s + \"!!\" }\nsize", "[Computing model again, because its code has changed.\nComputing size again, because model has changed.]\n= 4"},
		step{"%env SUFFIX ?\nmodel", "[Computing model again, because $SUFFIX has changed.]\n…= 13?!!"},
		step{"var file = \"big.txt\"\n%%\nfmt.Println(size)", "[Computing model again, because file has changed.…]\n2097155"},
		step{train, ""},
	)
	if err := os.Remove(filepath.Join(n.dir, "big.txt")); err != nil {
		t.Fatal(err)
	}
	n.play(step{"model", "[Computing model again, because big.txt has changed.]\n= ?!!"})
	if log, _ := os.ReadFile(filepath.Join(n.dir, "log")); len(log) != 7 {
		t.Errorf("the model was computed %d times, want 7", len(log))
	}
}

func TestRedefiningANameFromItself(t *testing.T) {
	t.Parallel()
	open(t, session.Options{}).play(
		step{"// id load\nd := 10", ""},
		step{"// id mean\nmean := d / 2", ""},
		step{"// id fill\nd := d + mean\nd", "= 15"},
		step{"// id fill\nd := d + mean\nd", "= 15"},
		step{"// id mean\nmean := d / 5\nfmt.Println(mean)", "2"},
		step{"// id again\nmean := d / 3\nfmt.Println(d, mean)", "[Computing d again, because mean has changed.]\n12 4"},
	)
}

func TestBlankVariablesAndInitRunBeforeAValueEachTime(t *testing.T) {
	t.Parallel()
	open(t, session.Options{}).play(
		step{"var table, key = map[int]int{}, 1\nvar _ = func() int { table[1], table[2] = 10, 20; return 0 }()\nfunc init() { table[1]++; table[2]++ }", ""},
		step{"var early = table[key]", ""},
		step{"late := table[key]\nfmt.Println(early, late)", "10 11"},
		step{"var key = 2\n%%\nfmt.Println(early, late)", "[…]\n20 21"},
	)
}

func TestTheLibrarysValuesAreKept(t *testing.T) {
	t.Parallel()
	n := open(t, session.Options{})
	n.play(step{`students := simulate.Students(200, 1)
var models []learn.Model
for _, l := range []learn.Learner{tree.CART{}, forest.Forest{Trees: 3}, boost.XGBoost{Rounds: 3}, c45.Tree{}, svm.Radial{}, bayes.Naive{}, mlp.Perceptron{Epochs: 1}} {
	models = append(models, nb.Must(l.Fit(students, "Target")))
}
func score(models []learn.Model, d *frame.Frame) (all []string) {
	for _, m := range models {
		all = append(all, fmt.Sprint(*nb.Must(m.Predict(d))))
	}
	return all
}
before := score(models, students)`, ""},
		step{"grades := nb.Must(students.Floats(\"Admission grade\"))\nslices.Sort(grades)", ""},
	)
	n.play(
		step{"fmt.Println(slices.Equal(before, score(models, students)), slices.IsSorted(grades))", "true true"},
	)
	start, choices := n.Question(t.Context(), `students.Select("Admis`, 22).Complete(t.Context())
	if start != 17 || len(choices) != 1 || choices[0].Text != "Admission grade" {
		t.Errorf("a column's name completes from %d as %v", start, choices)
	}
}

func TestRunningStatementsAgainDoesNotRepeatTheirChanges(t *testing.T) {
	t.Parallel()
	open(t, session.Options{}).play(
		step{"x, xs := 1, []int{3, 1, 2}", ""},
		step{"alias := xs", ""},
		step{"x = 5\nslices.Sort(xs)\nfirst := func(s []int) func() int { return func() int { return s[0] } }(xs)", "[A change to x lasts…]"},
		step{"fmt.Println(alias, first(), x, xs)", "[first is computed again…]\n[3 1 2] 1 1 [3 1 2]"},
		step{"%%\nalias[0] = 7\nfmt.Println(first(), x, xs)", "1 1 [7 1 2]"},
		step{"all := append(xs[:1:1], x, first())", ""},
		step{"fmt.Println(all)", "[3 1 1]"},
		step{"x := 2\nos.Exit(0)", "Exit at 8:0: os.Exit ended the cell before…"},
		step{"x", "= 1"},
	)
}

func TestACellsOwnWritingDoesNotRunItAgain(t *testing.T) {
	t.Parallel()
	n := open(t, session.Options{})
	n.write("a", "1")
	n.write("b", "2")
	n.play(
		step{"a, _ := os.ReadFile(\"a\")\nb, _ := os.ReadFile(\"b\")", ""},
		step{`more := string(a) + string(b)
os.WriteFile("a", []byte(more), 0o600)
os.MkdirAll("new/folder", 0o700)
os.WriteFile("new/b", []byte(more), 0o600)
if runtime.GOOS != "windows" { os.Rename("new/b", "b") }`, ""},
		step{"more", "= 12"},
		step{"rows, _ := os.Create(\"rows\")\nrows.WriteString(\"kept\")\ndone, _ := os.Create(\"done\")\ndone.Close()", ""},
		step{"done.Name()", "[done is computed again…]\n= done"},
		step{"rows.Close()", "CompileError at 6:1: rows was writing rows, which was closed when cell 4 ended…"},
	)
	n.write("a", "3")
	n.play(step{"string(a)", "[Computing a, b again, because a has changed.]\n= 3"})
}

func TestChangesToFilesThatAreEasyToMiss(t *testing.T) {
	t.Parallel()
	n := open(t, session.Options{})
	n.write("small", "1")
	n.write("large", strings.Repeat("1", 2<<20))
	large, _ := os.Stat(filepath.Join(n.dir, "large"))
	n.play(
		step{"var data []byte\nvar first = func() byte { b, _ := os.ReadFile(\"large\"); return b[0] }()", ""},
		step{"func init() { data, _ = os.ReadFile(\"small\") }", ""},
		step{"text := string(data)", ""},
	)
	n.write("small", "2")
	n.write("large", strings.Repeat("2", 2<<20))
	if err := os.Chtimes(filepath.Join(n.dir, "large"), large.ModTime(), large.ModTime()); err != nil {
		t.Fatal(err)
	}
	n.play(step{"text", "[Computing text again, because small has changed.]\n= 2"})
	if runtime.GOOS != "windows" {
		n.play(step{"string(first)", "[Computing first again, because large has changed.]\n= 2"})
	}
}

func TestAKeyIsAVariableInAMapAndAFieldInAStruct(t *testing.T) {
	t.Parallel()
	open(t, session.Options{}).play(
		step{"type pupil struct{ name string }\ntype marks map[string]int\ntype years[T any] []map[string]T\nname := \"ann\"", ""},
		step{"fmt.Println(marks{name: 1})", "map[ann:1]"},
		step{"fmt.Println(years[int]{{name: 2}}, []pupil{{name: \"bo\"}})", "[map[ann:2]] [{bo}]"},
		step{"total = 1", "[To make a new variable, write total := …]\nCompileError at 4:1: undefined: total"},
		step{"name, name", "CompileError at 5:1: …nb.Show(a, b)"},
	)
}
