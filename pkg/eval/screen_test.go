package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn/forest"
	"edmlab/pkg/learn/learntest"
)

func TestScreenNamesEachFlawAndPassesHonestInputs(t *testing.T) {
	const n = 600
	honest := learntest.Students(n, 3, 0.05, 1)
	class, _ := testenv.Must(honest.Col(outcome)).Factor()
	random := rand.New(rand.NewPCG(1, 1))
	shuffled := random.Perm(n)
	numbers := func(name string, value func(i int) float64) *frame.Column {
		return frame.Numbers(name, slice.Map(slice.UpTo(n), value))
	}
	onlyFor := func(held bool, value float64) float64 { return map[bool]float64{true: value, false: math.NaN()}[held] }
	d := testenv.Must(honest.With(
		frame.Texts("ref", slice.Map(shuffled, func(i int) string { return fmt.Sprint("S", i) })),
		numbers("row", func(i int) float64 { return float64(shuffled[i] + 1000) }),
		numbers("StudentID", func(i int) float64 { return float64(shuffled[i] * 977) }),
		numbers("file", func(i int) float64 { return float64(770_000 + 13*shuffled[i]) }),
		numbers("document", func(i int) float64 { return float64(20_000_000 + 99_991*shuffled[i]) }),
		numbers("salary", func(i int) float64 { return float64(12_000 + 97*shuffled[i]) }),
		numbers("income", func(i int) float64 { return float64(shuffled[i] * 977) }),
		numbers("paid", func(i int) float64 { return float64(shuffled[i] % 200) }),
		numbers("campus id", func(i int) float64 { return float64(i % 4) }),
		numbers("final mark", func(i int) float64 { return float64(class[i]) + random.Float64() }),
		numbers("leaving day", func(i int) float64 { return onlyFor(class[i] == 0, random.Float64()) }),
		numbers("exit survey", func(i int) float64 { return onlyFor(class[i] == 0 && i%3 > 0, 1) }),
		numbers("empty", func(int) float64 { return math.NaN() }),
		numbers("year", func(int) float64 { return 2024 }),
	))
	s := testenv.Must(Screen{Ignore: []string{"Shift"}, Keep: []string{"final mark"}}.Run(d, outcome))
	same(t, "identifiers", []string{"ref", "row", "StudentID", "file", "document"}, s.Columns(Identifier))
	same(t, "giveaways", []string{"final mark", "leaving day", "exit survey"}, s.Columns(Giveaway))
	same(t, "constants", []string{"empty", "year"}, s.Columns(Constant))
	same(t, "inputs", []string{"mark", "absences", "noise", "course", "salary", "income", "paid", "campus id", "final mark"}, s.Inputs)
	same(t, "columns", len(s.Inputs)+1, len(s.Clean.Columns()))
	_, err := Screen{}.Run(testenv.Must(d.Select("ref", "empty", outcome)), outcome)
	refused(t, err, "no column is left")
	_, err = Screen{Ignore: []string{"mrak"}}.Run(d, outcome)
	refused(t, err, "mrak")
}

func TestRepeatedIdentifierKeepsAStudentOnOneSide(t *testing.T) {
	once := learntest.Students(100, 2, 0, 1)
	d := withStudents(once.Take(slice.Map(slice.UpTo(300), func(i int) int { return i / 3 })))
	for _, ignore := range [][]string{nil, {"student"}} {
		s := testenv.Must(Screen{Ignore: ignore}.Run(d, outcome))
		same(t, "group", "student", s.Group)
		p := testenv.Must(s.Partition(3, 210, 1))
		sides := []Sets{p.Sets}
		for i := range p.Folds.Folds {
			sides = append(sides, p.Fold(i))
		}
		repeated := testenv.Must(p.Repeated(2, 1)).Folds
		same(t, "the first repeat", p.Folds.Folds, repeated[:3])
		sides = append(sides, repeated[5].sets(p.Trial))
		for _, sets := range sides {
			_, err := testenv.Must(witness{}.remember(sets.Train)).Apply(testenv.Must(sets.Test.Drop(outcome)))
			if err != nil || slices.Contains(sets.Test.Names(), "student") {
				t.Errorf("a student is on both sides, or is an input: %v", err)
			}
		}
	}
}

func TestOutcomesThatCannotBeLearnedAreNamed(t *testing.T) {
	partition := func(y *frame.Column) error {
		s, err := Screen{}.Run(testenv.Must(learntest.Students(200, 2, 0, 1).With(y)), outcome)
		if err == nil {
			_, err = s.Partition(5, 0, 1)
		}
		return err
	}
	rows := slice.UpTo(200)
	refused(t, partition(frame.Categories(outcome, slice.Map(rows, func(int) string { return "pass" }))), `only one class, "pass"`)
	refused(t, partition(frame.Numbers(outcome, slice.Map(rows, func(i int) float64 { return float64(i) / 7 }))), "is continuous")
	refused(t, partition(frame.Categories(outcome, slice.Map(rows, func(i int) string { return []string{"moved", "pass"}[min(i/3, 1)] }))), `["moved"] of "outcome" for 5 folds and a test set: set folds to 2, or merge`)
}

func TestTheAdviceForARareClassWorks(t *testing.T) {
	for size := 1; size <= 6; size++ {
		classes := slice.Map(slice.UpTo(200), func(i int) string { return []string{"pass", "fail"}[i%2] })
		copy(classes, slices.Repeat([]string{"moved"}, size))
		d := testenv.Must(learntest.Students(200, 2, 0, 1).With(frame.Categories(outcome, classes)))
		s := testenv.Must(Screen{}.Run(d, outcome))
		_, err := s.Partition(5, 0, 1)
		refused(t, err, `set omit to "moved"`)
		var folds int
		if _, advice, found := strings.Cut(err.Error(), "set folds to"); found != (size >= 3) {
			t.Errorf("%d rows: %v", size, err)
		} else if found {
			testenv.Must(fmt.Sscanf(advice, "%d", &folds))
			testenv.Must(s.Partition(folds, 0, 1))
		}
		p := testenv.Must(testenv.Must(Screen{Omit: []string{"Moved"}}.Run(d, outcome)).Partition(5, 0, 1))
		same(t, "rows", 200-size, p.Train.Len()+p.Test.Len())
	}
}

func TestCopiesOfATestRowDoNotNarrowItsInterval(t *testing.T) {
	d := withStudents(learntest.Students(200, 3, 0, 1).Take(slice.Map(slice.UpTo(600), func(i int) int { return i / 3 })))
	p := testenv.Must(testenv.Must(Screen{}.Run(d, outcome)).Partition(3, 0, 1))
	a, b := testenv.Must(p.Try(forest.Forest{Trees: 5}, outcome)), testenv.Must(p.Try(forest.Forest{Trees: 2}, outcome))
	firsts := slice.Map(slice.UpTo(a.Len()/3), func(i int) int { return 3 * i })
	plainA, plainB := a.Take(firsts), b.Take(firsts)
	plainA.Students = nil
	got, _ := a.AUCInterval()
	want, _ := plainA.AUCInterval()
	gotSE, wantSE := testenv.Must(a.DeLong(b)).SE, testenv.Must(plainA.DeLong(plainB)).SE
	if !(math.Abs(got-want) < 1e-12 && math.Abs(gotSE-wantSE) < 1e-12) {
		t.Errorf("lower bound %v, want %v; error of a difference %v, want %v", got, want, gotSE, wantSE)
	}
}

// A forest that meets a student twice scores about 1 on these columns of noise.
func TestRepeatedStudentsOfNoiseScoreOneHalfWhateverNamesThem(t *testing.T) {
	const students, each = 200, 4
	random := rand.New(rand.NewPCG(2, 2))
	repeated := func(value func(i int) float64) []float64 {
		values := slice.Map(slice.UpTo(students), value)
		return slice.Map(slice.UpTo(students*each), func(row int) float64 { return values[row/each] })
	}
	noise := func(int) float64 { return random.NormFloat64() }
	class := frame.Numbers(outcome, repeated(func(int) float64 { return float64(random.IntN(3)) }))
	number := frame.Numbers("Matrikel", repeated(func(i int) float64 { return float64(7 * i) }))
	term := frame.Ints("term", slice.Map(slice.UpTo(students*each), func(row int) int { return row % each }))
	copies := frame.Table("", class, frame.Numbers("a", repeated(noise)), frame.Numbers("b", repeated(noise)))
	for _, c := range []struct {
		Screen
		more  []*frame.Column
		group string
	}{
		{Screen{}, nil, "copies of a row"},
		{Screen{}, []*frame.Column{number, term}, "Matrikel"},
		{Screen{}, []*frame.Column{number.AsCategory(), term}, "Matrikel"},
		{Screen{ID: "A"}, []*frame.Column{term}, "a"},
	} {
		s := testenv.Must(c.Run(testenv.Must(copies.With(c.more...)), outcome))
		auc := testenv.Must(CrossValidate(forest.Forest{Trees: 10}, s.Clean, outcome, s.Folds(5, 1))).Mean.AUC
		if s.Group != c.group || slices.Contains(s.Inputs, c.group) || math.Abs(auc-0.5) > 0.1 {
			t.Errorf("grouped by %q, want %q; AUC %.3f on %q", s.Group, c.group, auc, s.Inputs)
		}
	}
}
