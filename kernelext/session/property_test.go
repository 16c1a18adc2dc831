package session_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"edmlab/kernelext/session"
)

var sequences = flag.Int("sequences", 4, "how many random sequences of cells to play")

// definition is a cell that declares one name, which may use the names before it.
type definition struct {
	source string
	value  func() int // by a fresh evaluation of the current code and file
}

// world is a notebook, and beside it what its current code means.
type world struct {
	*notebook
	random *rand.Rand
	file   int
	defs   []definition
	forms  []int
}

// Each name keeps one of these forms, so that its users still compile.
var forms = []struct{ declare, use string }{
	{"var %s = %s", "%s"},
	{"%s := %s", "%s"},
	{"func %s() int { return %s }", "%s()"},
	{"var %s = &box{n: %s}", "%s.n"},
	{"%s := map[string]any{\"k\": []int{%s}}", "%s[\"k\"].([]int)[0]"},
	{"var %s = func(n int) func() int { return func() int { return n } }(%s)", "%s()"},
}

func (w *world) use(i int) string { return fmt.Sprintf(forms[w.forms[i]].use, "v"+strconv.Itoa(i)) }

func (w *world) define(i int) {
	if i == len(w.defs) {
		w.defs, w.forms = append(w.defs, definition{}), append(w.forms, w.random.IntN(len(forms)))
	}
	constant, reads := w.random.IntN(3), w.random.IntN(3) == 0
	terms, inputs := []string{strconv.Itoa(constant)}, w.random.Perm(i)[:min(i, w.random.IntN(3))]
	if reads {
		terms = append(terms, "read()")
	}
	for _, input := range inputs {
		terms = append(terms, "3*"+w.use(input))
	}
	source := fmt.Sprintf(forms[w.forms[i]].declare, "v"+strconv.Itoa(i), strings.Join(terms, " + "))
	if w.forms[i] == 3 && i > 0 && w.forms[i-1] == 3 && w.random.IntN(2) == 0 { // share a pointer
		w.defs[i] = definition{fmt.Sprintf("var v%d = v%d", i, i-1), func() int { return w.defs[i-1].value() }}
		return
	}
	w.defs[i] = definition{source, func() int {
		sum := constant
		if reads {
			sum += w.file
		}
		for _, input := range inputs {
			sum += 3 * w.defs[input].value()
		}
		return sum
	}}
}

// check uses some names, and then spoils the values in ways that must not last.
func (w *world) check(names []int) step {
	var uses, values, spoils []string
	for _, i := range names {
		uses, values = append(uses, w.use(i)), append(values, strconv.Itoa(w.defs[i].value()))
		if !strings.HasSuffix(w.use(i), ")") {
			spoils = append(spoils, w.use(i)+" = -1")
		}
	}
	return step{
		fmt.Sprintf("%%%%\nfmt.Println(\"is\", %s)\n%s", strings.Join(uses, ", "), strings.Join(spoils, "\n")),
		"…is " + strings.Join(values, " "),
	}
}

func TestRandomEditsGiveTheValuesOfAFreshRun(t *testing.T) {
	t.Parallel()
	for seed := range *sequences {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			w := &world{notebook: open(t, session.Options{}), random: rand.New(rand.NewPCG(uint64(seed), 9))}
			w.write("input", "0")
			queue := []step{{"type box struct{ n int }\nfunc read() int { b, _ := os.ReadFile(\"input\"); return len(b) - 1 }", ""}}
			for range 30 {
				const names = 6
				i := w.random.IntN(max(1, len(w.defs)))
				switch move := w.random.IntN(8); {
				case len(w.defs) < 3 || move == 0 && len(w.defs) < names:
					i = len(w.defs)
					fallthrough
				case move <= 2:
					w.define(i)
					fallthrough
				case move == 3: // run a cell again
					queue = append(queue, step{w.defs[i].source, "…"})
				case move == 4:
					w.play(queue...)
					queue, w.file = nil, w.random.IntN(5)
					w.write("input", strings.Repeat("x", w.file+1))
				default:
					queue = append(queue, w.check(w.random.Perm(len(w.defs))[:2]))
				}
			}
			w.play(append(queue, w.check(w.random.Perm(len(w.defs))))...)
		})
	}
}
