package warning

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/learntest"
)

func TestListGivesEachStudentsOwnValues(t *testing.T) {
	list := learntest.Must(fitted().Rank(thisYear, 25))
	table := list.Table()
	risks := learntest.Must(table.Floats("risk"))
	if !slices.Equal(table.Names()[:3], []string{"id", "risk", "reasons"}) || !slices.IsSortedFunc(risks, func(a, b float64) int { return int(math.Ceil(b - a)) }) {
		t.Fatalf("the list is\n%v", table)
	}
	for i, record := range table.Records()[1:] {
		row := slices.Index(labels(thisYear, "student"), record[0])
		mark := "mark is low: " + labels(thisYear, "mark")[row] + " (typical"
		if list.Risks[row] != risks[i] || record[5] != fmt.Sprint(row+1) || (record[3] == "yes") != (i < 25) || i < 5 && !strings.Contains(record[2], mark) {
			t.Errorf("place %d is %q", i+1, record)
		}
	}
	if reach := list.Capacity().Chosen; reach.Calls != 25 || math.Abs(reach.Expected-floats.Sum(risks[:25])) > 1e-9 {
		t.Errorf("reach %+v", reach)
	}
	if own := learntest.Must(fitted().Rank(nil, 0)); !slices.Equal(own.Risks, fitted().Risks) {
		t.Error("past students' risks are not out of fold")
	}
}

func TestAFileSavedAnotherWayGetsTheSameList(t *testing.T) {
	path := filepath.Join(t.TempDir(), "saved.model")
	if err := learn.Save(path, fitted().Model); err != nil {
		t.Fatal(err)
	}
	saved, want := learntest.Must(Load(path)), learntest.Must(fitted().Rank(thisYear, 0)).Table().Records()
	for name, d := range map[string]*frame.Frame{
		"as it is":         thisYear,
		"reordered":        learntest.Must(thisYear.Select("noise", "course", "debt", "mark", "student")),
		"in capitals":      learntest.Must(thisYear.Rename("mark", "MARK")),
		"with an outcome":  first(students(200, 2)),
		"yes for sí":       with(thisYear, "debt", "debt", func(_ int, v string) any { return when(v == "Sí", "YES", "no") }),
		"1 for sí":         with(thisYear, "debt", "debt", func(_ int, v string) any { return when(v == "Sí", 1, 0) }),
		"codes as numbers": with(thisYear, "course", "course", func(_ int, v string) any { return first(number(v)) }),
		"numbers as text":  with(thisYear, "mark", "mark", func(_ int, v string) any { return v }),
	} {
		if list, err := saved.Rank(d, 0); err != nil || !reflect.DeepEqual(list.Table().Records(), want) {
			t.Errorf("%s: the list differs, %v", name, err)
		}
	}
	later := *saved
	later.version++
	for want, m := range map[string]learn.Model{"fit it again": &later, "not one for early warning": saved.parts[0]} {
		if err := learn.Save(path, m); err != nil {
			t.Fatal(err)
		}
		_, err := Load(path)
		wantError(t, err, want)
	}
}

func TestFilesThatASavedModelRefuses(t *testing.T) {
	marks := func(cell func(row int) any) *frame.Frame {
		return with(thisYear, "mark", "mark", func(row int, _ string) any { return cell(row) })
	}
	for want, d := range map[string]*frame.Frame{
		"no such column":      learntest.Must(thisYear.Drop("mark")),
		`names are "grade" (`: learntest.Must(thisYear.Rename("mark", "grade")),
		"empty this year":     marks(func(int) any { return nil }),
		"new scale":           marks(func(row int) any { return row }),
		"row 8":               marks(func(row int) any { return when(row == 7, "absent", 10) }),
		"now holds dates":     learntest.Must(thisYear.With(frame.Days("mark", make([]float64, 200)))),
		"id: ":                learntest.Must(thisYear.Drop("student")),
		"no rows":             thisYear.Head(0),
	} {
		_, err := fitted().Model.Rank(d, 0)
		wantError(t, err, want)
	}
}

func TestOddRowsAreListedAndNoted(t *testing.T) {
	d := with(thisYear, "course", "course", func(row int, v string) any { return when(row < 2, "secret", v) })
	d = with(d, "student", "student", func(row int, v string) any { return when(row < 3, nil, when(row < 13, "S1-0001", v)) })
	list := learntest.Must(fitted().Rank(d, 1000))
	notes := strings.Join(list.Notes, "\n")
	for _, want := range []string{"no past student had, which count as empty (rows: 2)", "3 rows have no student", "9 rows repeat", "1 of these students"} {
		if !strings.Contains(notes, want) {
			t.Errorf("no %q in the notes:\n%s", want, notes)
		}
	}
	if list.Table().Len() != 200 || list.Calls != 191 || strings.Contains(notes, "secret") || strings.Contains(notes, "S1") {
		t.Errorf("%d rows, %d calls, notes %s", list.Table().Len(), list.Calls, notes)
	}
}

func TestAShortListShowsNothingOfItsStudents(t *testing.T) {
	list := learntest.Must(fitted().Rank(thisYear.Head(4), 0))
	reach, drift := list.Capacity(), learntest.Must(list.Drift())
	if rows := reach.Table().Shareable(5).Len() + drift.Table().Shareable(5).Len(); rows > 0 {
		t.Errorf("%d rows about four students", rows)
	}
	for _, shown := range []interface {
		Display(int) (map[string]string, error)
	}{list.Table(), list.Top(3), list.ImportancePlot(), drift.Plot(), learntest.Must(reach.Explorer())} {
		if text := fmt.Sprint(learntest.Must(shown.Display(5))); strings.Contains(text, "S2-") || strings.Contains(text, "mark<") || strings.Contains(text, "should reach") {
			t.Errorf("a %T shows them", shown)
		}
	}
}

func TestHitsAmongByHand(t *testing.T) {
	// One sure hit, then four tied rows that hold one more, then a miss.
	cuts := (&eval.Risks{Scores: []float64{5, 9, 5, 5, 1, 5}, Events: []bool{false, true, true, false, false, false}}).Cuts()
	for rows, want := range map[float64]float64{0.5: 0.5, 1: 1, 3: 1.5, 5: 2, 6: 2} {
		if got := hitsAmong(cuts, rows); got != want {
			t.Errorf("among %v rows: %v, want %v", rows, got, want)
		}
	}
}

func TestLadderRisesThroughTheChosenNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		everyone := rapid.IntRange(1, 1e6).Draw(t, "everyone")
		chosen := rapid.IntRange(1, everyone).Draw(t, "chosen")
		if steps := ladder(chosen, everyone); !slices.IsSorted(steps) || !slices.Contains(steps, chosen) || steps[len(steps)-1] != everyone || len(steps) > 25 {
			t.Fatalf("steps %v", steps)
		}
	})
}

func TestStabilityByHand(t *testing.T) {
	// Halves against 20% and 80%: 0.3·ln(0.5/0.2) + 0.3·ln(0.8/0.5) = 0.3·ln 4.
	if psi, verdict := stability([]int{0, 50_000, 50_000}, []int{0, 20_000, 80_000}); math.Abs(psi-0.3*math.Log(4)) > 1e-4 || verdict != "large" {
		t.Errorf("got %v, %s", psi, verdict)
	}
	for _, now := range [][]int{{0, 2, 8}, {0, 51_000, 49_000}} {
		if psi, verdict := stability([]int{0, 50_000, 50_000}, now); verdict != "little" {
			t.Errorf("%v gives %v, %s", now, psi, verdict)
		}
	}
}
