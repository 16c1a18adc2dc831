package learn_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

func TestAlignMatchesCategoriesByLabel(t *testing.T) {
	training, err := learn.Prepare(frame.Table("",
		frame.Categories("course", []string{"art", "law", "math"}), frame.Categories("y", []string{"a", "b", "a"})), "y")
	if err != nil {
		t.Fatal(err)
	}
	inputs, notes, err := training.Schema.Align(frame.Table("", frame.Categories("Course", []string{"math", "LAW", "music", ""})))
	if err != nil {
		t.Fatal(err)
	}
	if codes, _ := inputs[0].Factor(); !slices.Equal(codes, []int32{2, 1, -1, -1}) {
		t.Errorf("codes %v", codes)
	}
	if len(notes) != 1 || !strings.Contains(notes[0], `"course"`) || !strings.Contains(notes[0], "music") {
		t.Errorf("notes %q", notes)
	}
}

func TestPrepareClassesNamesWhatIsWrong(t *testing.T) {
	x := frame.Numbers("x", []float64{1, 2})
	for want, columns := range map[string][]*frame.Column{
		"only one class":                {x, frame.Categories("y", []string{"a", "a"})},
		"row 2: the outcome is missing": {x, frame.Categories("y", []string{"a", ""})},
		"is continuous":                 {x, frame.Numbers("y", []float64{0.5, 1})},
		"row 1: the value is infinite":  {frame.Numbers("x", []float64{math.Inf(1), 0}), x.Named("y")},
		"no column to learn":            {x.Named("y")},
	} {
		if _, err := learn.PrepareClasses(frame.Table("", columns...), "y"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
