package balance_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"edmlab/pkg/balance"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/prep"
)

func resample(t rapid.TB, step learn.Step, d *frame.Frame, target string) *frame.Frame {
	t.Helper()
	out, transform, err := step.Fit(d, target)
	if err != nil {
		t.Fatalf("%T: %v", step, err)
	}
	if learntest.Must(transform.Apply(d)) != d {
		t.Errorf("%T changes rows that are to be scored", step)
	}
	return out
}

func sizes(d *frame.Frame, target string) []int {
	return learntest.Must(d.Col(target)).Compact().Counts()
}

func noted(d *frame.Frame, words string) bool {
	return strings.Contains(strings.Join(d.Notes(), " "), words)
}

type keptRows map[string]struct {
	Rows   int
	Digest string
}

func TestCleanersKeepTheRowsThatImbalancedLearnKeeps(t *testing.T) {
	reference := fixture.Reference[struct {
		CSV             string
		MadeUp, Dropout keptRows
	}](t)
	check := func(t *testing.T, d *frame.Frame, want keptRows) {
		position := map[string]int{}
		for i, record := range d.Records()[1:] {
			position[fmt.Sprint(record)] = i
		}
		for name, step := range map[string]learn.Step{
			"tomek": balance.Tomek{}, "tomek both": balance.Tomek{Both: true}, "edited": prep.EditedNeighbours{Unanimous: true},
		} {
			var rows []int
			for _, record := range resample(t, step, d, "Target").Records()[1:] {
				rows = append(rows, position[fmt.Sprint(record)])
			}
			if digest := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, rows))); digest != want[name].Digest {
				t.Errorf("%s kept %d rows, which are not the reference's %d", name, len(rows), want[name].Rows)
			}
		}
	}
	t.Run("mixed columns", func(t *testing.T) { check(t, fixture.Parse(reference.CSV), reference.MadeUp) })
	t.Run("UCI 697", func(t *testing.T) { check(t, fixture.Dropout(t), reference.Dropout) })
}

func TestSMOTEOnATinyClass(t *testing.T) {
	text := "x,y,class\n1,1,rare\n2,2,rare\n4,4,rare\n"
	for x := 10; x < 18; x++ {
		text += fmt.Sprintf("%d,0,common\n", x)
	}
	for _, k := range []int{2, 5} {
		out := resample(t, balance.SMOTE{K: k}, fixture.Parse(text), "class")
		x, y := learntest.Must(out.Floats("x"))[11:], learntest.Must(out.Floats("y"))[11:]
		if len(x) != 5 || !slices.Equal(x, y) || slices.Min(x) <= 1 || slices.Max(x) >= 4 || slices.Contains(x, 2) {
			t.Errorf("K = %d: new rows have x %v and y %v", k, x, y)
		}
		if noted(out, `Class "rare" has too few rows (3) for K = 5`) != (k == 5) {
			t.Errorf("K = %d: the notes are %q", k, out.Notes())
		}
	}
}

func TestSMOTEInventsNoCategory(t *testing.T) {
	text := "age,shift,class\n" + strings.Repeat("20,night,rare\n", 3)
	for age := 21; age <= 28; age++ {
		text += fmt.Sprintf("%d,day,common\n", age)
	}
	got := resample(t, balance.SMOTE{K: 2}, fixture.Parse(text), "class").Records()[12:]
	if want := slices.Repeat([][]string{{"20", "night", "rare"}}, 5); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the new rows are %v", got)
	}
}

func TestKMeansSMOTEIgnoresStrayRows(t *testing.T) {
	// Twelve rare rows lie near 0, and two more inside the common class near 100.
	text := "x,class\n100.05,rare\n101.05,rare\n"
	for i := range 60 {
		text += fmt.Sprintf("%v,common\n", 98+float64(i)/10)
		if i < 12 {
			text += fmt.Sprintf("%v,rare\n", float64(i)/10)
		}
	}
	d := fixture.Parse(text)
	farthest := func(step learn.Step) float64 {
		return slices.Max(learntest.Must(resample(t, step, d, "class").Floats("x"))[d.Len():])
	}
	if clustered, plain := farthest(balance.KMeansSMOTE{}), farthest(balance.SMOTE{}); clustered > 1.1 || plain < 10 {
		t.Errorf("new rows reach %v with clusters and %v without", clustered, plain)
	}
}

func TestEveryResamplerOnAnyRows(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		d := learntest.Students(rapid.IntRange(2, 200).Draw(t, "rows"), 3, rapid.SampledFrom([]float64{0, 0.3, 1}).Draw(t, "gaps"), seed)
		before := sizes(d, learntest.Target)
		if len(before) < 2 {
			t.Skip()
		}
		largest, smallest := slices.Max(before), slices.Min(before)
		for step, bounds := range map[learn.Step][2]int{
			balance.SMOTE{Seed: seed}: {largest, largest}, balance.KMeansSMOTE{Seed: seed}: {largest, largest},
			balance.SMOTEENN{Seed: seed}: {1, largest}, balance.SMOTETomek{Seed: seed}: {1, largest},
			balance.Undersample{Seed: seed}: {smallest, smallest}, balance.Tomek{}: {1, largest},
		} {
			runtime.GOMAXPROCS(3)
			out := resample(t, step, d, learntest.Target)
			if after := sizes(out, learntest.Target); len(after) != len(before) || slices.Min(after) < bounds[0] || slices.Max(after) > bounds[1] {
				t.Errorf("%T turned classes of %v into %v", step, before, after)
			}
			runtime.GOMAXPROCS(1)
			if !bytes.Equal(learntest.Must(out.MarshalBinary()), learntest.Must(resample(t, step, d, learntest.Target).MarshalBinary())) {
				t.Errorf("%T depends on the core count", step)
			}
		}
	})
}

func TestEnsemblesKeepTheContract(t *testing.T) {
	learntest.Run(t, balance.EasyEnsemble{}.Wrap(bayes.Naive{}))
	learntest.Run(t, balance.Bagging{}.Wrap(bayes.Naive{}))
}

// spy passes on the rows that each member of an ensemble trains on.
type spy chan *frame.Frame

func (s spy) Fit(d *frame.Frame, target string) (learn.Model, error) {
	s <- d
	return learn.Majority{}.Fit(d, target)
}

func TestOnlyBaggingRepeatsRows(t *testing.T) {
	d := learntest.Students(300, 3, 0, 1)
	smallest := slices.Min(sizes(d, learntest.Target))
	draws := make(spy, 1)
	for ensemble, repeats := range map[learn.Learner]bool{
		balance.EasyEnsemble{Learner: draws, Models: 1}: false, balance.Bagging{Learner: draws, Models: 1}: true,
	} {
		learntest.Must(ensemble.Fit(d, learntest.Target))
		draw := <-draws
		if got := sizes(draw, learntest.Target); !slices.Equal(got, []int{smallest, smallest, smallest}) {
			t.Errorf("%T drew classes of %v", ensemble, got)
		}
		if distinct := learntest.Must(draw.Distinct()).Len(); (distinct < draw.Len()) != repeats {
			t.Errorf("%T drew %d different rows of %d", ensemble, distinct, draw.Len())
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for words, d := range map[string]*frame.Frame{
		"one class": fixture.Parse("x,outcome\n1,a\n2,a\n"), "continuous": learntest.Students(50, 0, 0, 1),
		"150 classes": learntest.Must(learntest.Students(150, 0, 0, 1).AsCategory(learntest.Target)),
		"K is -1":     learntest.Students(50, 2, 0, 1),
	} {
		if _, _, err := (balance.SMOTE{K: -1}).Fit(d, learntest.Target); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got error %v, want one that says %q", err, words)
		}
	}
}

func ExampleSMOTE() {
	students, _ := frame.New(
		frame.Numbers("mark", []float64{4, 5, 7, 11, 12, 14, 15, 17}),
		frame.Categories("result", []string{"left", "left", "left", "stayed", "stayed", "stayed", "stayed", "stayed"}))
	balanced, _, _ := balance.SMOTE{K: 2, Seed: 1}.Fit(students, "result")
	fmt.Println(balanced.Notes())
	// Output: [SMOTE added 2 rows to 8 training rows.]
}
