package profile

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"edmlab/pkg/frame"
)

func numbers(name string, value func(i float64) float64) *frame.Column {
	values := make([]float64, 20)
	for i := range values {
		values[i] = value(float64(i))
	}
	return frame.Numbers(name, values)
}

func students() *frame.Frame {
	var names []string
	for i := range 20 {
		names = append(names, fmt.Sprint("Student", i))
	}
	return frame.Table("",
		frame.Texts("name", names),
		numbers("serial", func(i float64) float64 { return 100 - i }),
		numbers("year", func(i float64) float64 { return 2000 + i }),
		numbers("campus", func(float64) float64 { return 1 }),
		numbers("mark", func(i float64) float64 { return []float64{5, 6, 7.5, 8, -99}[int(i)%5] }),
		numbers("resit", func(i float64) float64 { return []float64{i, math.NaN(), math.NaN()}[int(i)%3] }),
		numbers("empty", func(float64) float64 { return math.NaN() }),
		frame.Categories("<b>town</b>", append(slices.Repeat([]string{"Cádiz", "Cádiz", "<i>León"}, 6), "Hamlet", "")),
		frame.Days("start", numbers("", func(i float64) float64 { return 18871 + i }).Floats()),
	)
}

func TestTableNamesSuspicionsButNoStudent(t *testing.T) {
	want := [][]string{
		{"column", "kind", "n", "missing", "distinct", "values", "check"},
		{"name", "text", "20", "0", "20", "", "an identifier or free text"},
		{"serial", "number", "20", "0", "20", "", "perhaps an identifier"},
		{"year", "number", "20", "0", "20", "2000 to 2019", ""},
		{"campus", "number", "20", "0", "1", "1 to 1", "constant"},
		{"mark", "number", "20", "0", "5", "-99 to 8", "-99 may mean missing"},
		{"resit", "number", "7", "13", "7", "0 to 18", "mostly missing"},
		{"empty", "number", "0", "20", "0", "", "no values"},
		{"<b>town</b>", "category", "19", "1", "3", "Cádiz (12), <i>León (6), …", ""},
		{"start", "date", "20", "0", "20", "2021-09-01 to 2021-09-20", ""},
	}
	if diff := cmp.Diff(want, Of(students()).Table().Records()); diff != "" {
		t.Error(diff)
	}
}

func TestTerminalShowsEveryColumnAndCountsDuplicates(t *testing.T) {
	d := students()
	for j := range 100 {
		d, _ = d.With(numbers(fmt.Sprint("item", j), math.Sqrt))
	}
	twice, _ := frame.Concat(d, d.Head(3))
	text := Of(twice).String()
	for _, want := range []string{"23 rows, 109 columns", "item99", "Hamlet (1)", "▂········█ -99 to 8", "every column: 3."} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%.1500s", want, text)
		}
	}
}

func TestForwardedHistogramsKeepTextAndHideRareCategories(t *testing.T) {
	shown, err := Of(students()).Plot().Display(5)
	all := fmt.Sprint(shown)
	if err != nil || !strings.Contains(all, "Cádiz") || !strings.Contains(all, "&lt;b&gt;town") {
		t.Fatalf("%v in %.500s", err, all)
	}
	for _, unwanted := range []string{"Hamlet", "Student1", "serial"} {
		if strings.Contains(all, unwanted) {
			t.Error(unwanted, "is shown")
		}
	}
}

func TestEmptyAndExtremeTablesHaveAProfile(t *testing.T) {
	extreme := frame.Table("", frame.Numbers("x", []float64{-math.MaxFloat64, 0, math.MaxFloat64}))
	for _, d := range []*frame.Frame{frame.Table(""), students().Head(0), students().Head(1), extreme} {
		p := Of(d)
		if _, err := p.Plot().Display(0); err != nil || !strings.HasPrefix(p.String(), fmt.Sprint(d.Len(), " row")) {
			t.Error(err, p)
		}
	}
}
