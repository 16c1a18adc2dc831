package causal_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"edmlab/pkg/causal"
)

func Example() {
	g, _ := causal.Parse("spending -> teachers, repeaters, promotion; teachers -> repeaters, promotion; repeaters -> promotion")
	effect := causal.Effect{Exposure: "repeaters", Outcome: "promotion"}
	verdict, _ := g.Check(effect, "spending")
	sets, _ := g.AdjustmentSets(effect)
	fmt.Println(verdict)
	fmt.Println(sets)
	// Output:
	// insufficient: repeaters ← teachers → promotion stays open
	// {spending, teachers}
}

// world is a random linear model. With generic weights, a set identifies an
// effect exactly when regression on it returns that effect, which gives an
// oracle that knows nothing of paths.
type world struct {
	names          []string
	hidden         int
	text           string
	direct, total  *mat.Dense // [effect][cause]
	covariance     mat.Dense
	cause, outcome int
}

func drawWorld(t *rapid.T) world {
	n := rapid.IntRange(3, 7).Draw(t, "nodes")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	w := world{names: strings.Split("abcdefg"[:n], ""), direct: mat.NewDense(n, n, nil), total: mat.NewDense(n, n, nil)}
	w.text = strings.Join(w.names, ",")
	w.cause = random.IntN(n - 1)
	w.outcome = w.cause + 1 + random.IntN(n-1-w.cause)
	for to := range n {
		w.total.Set(to, to, 1)
		for from := range to {
			if random.IntN(2) == 0 {
				w.direct.Set(to, from, 0.5+random.Float64())
				w.total.Set(to, from, -w.direct.At(to, from))
				w.text += "\n" + w.names[from] + " -> " + w.names[to]
			}
		}
		if random.IntN(6) == 0 {
			w.hidden |= 1 << to
			w.text += "\nhidden: " + w.names[to]
		}
	}
	if err := w.total.Inverse(mat.DenseCopyOf(w.total)); err != nil {
		t.Fatal(err)
	}
	w.covariance.Mul(w.total, w.total.T())
	return w
}

// regress returns the cause's coefficient beside the nodes in mask.
func (w world) regress(t *rapid.T, mask int) (float64, []string) {
	inputs, names := []int{w.cause}, []string{}
	for node, name := range w.names {
		if mask>>node&1 == 1 {
			inputs, names = append(inputs, node), append(names, name)
		}
	}
	xx, xy := mat.NewDense(len(inputs), len(inputs), nil), mat.NewVecDense(len(inputs), nil)
	for i, a := range inputs {
		xy.SetVec(i, w.covariance.At(a, w.outcome))
		for j, b := range inputs {
			xx.Set(i, j, w.covariance.At(a, b))
		}
	}
	var beta mat.VecDense
	if err := beta.SolveVec(xx, xy); err != nil {
		t.Fatal(err)
	}
	return beta.AtVec(0), names
}

func TestAnswersMatchBruteForceOnLinearModels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		g, err := causal.Parse(w.text)
		if err != nil {
			t.Fatal(err)
		}
		for _, direct := range []bool{false, true} {
			effect := causal.Effect{Exposure: w.names[w.cause], Outcome: w.names[w.outcome], Direct: direct}
			truth := w.total.At(w.outcome, w.cause)
			if direct {
				truth = w.direct.At(w.outcome, w.cause)
			}
			var minimal []int
			var want []string
			for mask := range 1 << len(w.names) {
				if mask&(1<<w.cause|1<<w.outcome) != 0 {
					continue
				}
				slope, given := w.regress(t, mask)
				unbiased := math.Abs(slope-truth) < 1e-10
				// A zero effect can also come out right by blocking everything.
				if v, _ := g.Check(effect, given...); v.Sufficient != unbiased && (truth != 0 || len(v.Forbidden) == 0) {
					t.Fatalf("%s\n%v given %v: %v, but the slope is %v for %v", w.text, effect, given, v, slope, truth)
				}
				separated, _ := g.Separated(effect.Exposure, effect.Outcome, given...)
				paths, _ := g.Paths(effect.Exposure, effect.Outcome, given...)
				if separated != (math.Abs(slope) < 1e-10) || separated == slices.ContainsFunc(paths, func(p causal.Path) bool { return p.Open }) {
					t.Fatalf("%s\ngiven %v: separated %v, slope %v, paths %v", w.text, given, separated, slope, paths)
				}
				if unbiased && mask&w.hidden == 0 && !slices.ContainsFunc(minimal, func(m int) bool { return m&mask == m }) {
					minimal, want = append(minimal, mask), append(want, fmt.Sprint(given))
				}
			}
			sets, _ := g.AdjustmentSets(effect)
			var got []string
			for _, set := range sets {
				got = append(got, fmt.Sprint(set))
			}
			if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
				t.Fatalf("%s\n%v: got %v, want %v", w.text, effect, got, want)
			}
		}
	})
}

func TestParseReadsEveryArrowAndWritesItBack(t *testing.T) {
	g, err := causal.Parse("class size --> Marks <- effort # note\r\neffort ↔ marks; lone\nHidden: EFFORT")
	if err != nil {
		t.Fatal(err)
	}
	want := "class size -> Marks\neffort -> Marks\nU(effort & Marks) -> Marks, effort\nlone\nhidden: effort, U(effort & Marks)"
	if again, err := causal.Parse(g.String()); err != nil || again.String() != want {
		t.Errorf("got %q, %v", g, err)
	}
}

func TestBadGraphsAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "empty",
		"a -> b\nb -> a":    "line 2",
		"a -> a":            "cycle",
		"a ->":              "missing",
		"a => b":            "not a name",
		"a -> b; hidden: c": `no node "c"`,
	} {
		if _, err := causal.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestDenseGraphsAreAnsweredWithoutListingPaths(t *testing.T) {
	text := ""
	for to := range 40 {
		for from := range to {
			text += fmt.Sprintf("n%d -> n%d\n", from, to)
		}
	}
	g, _ := causal.Parse(text)
	if _, err := g.Paths("n20", "n39"); err == nil {
		t.Error("listed an astronomical number of paths")
	}
	if sets, err := g.AdjustmentSets(causal.Effect{Exposure: "n20", Outcome: "n39"}); err != nil || len(sets) != 1 || len(sets[0]) != 20 {
		t.Errorf("got %v, %v; want the 20 earlier nodes", sets, err)
	}
}
