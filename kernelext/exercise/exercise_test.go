package exercise

import (
	"math"
	"strings"
	"testing"
)

func ExampleCheck() {
	half := func(n int) float64 { return float64(n / 2) }
	Check("1.1", func() {
		Got(half(8)).Want(4, "Divide by two.")
		Got(half(5)).If(2, "Dividing one int by another drops the fraction.").Want(2.5, "Divide by two.")
	})
	// Output: ✗ Exercise 1.1. Your answer gave 2. Dividing one int by another drops the fraction.
}

func TestVerdicts(t *testing.T) {
	for want, cases := range map[string]func(){
		"":                              func() { Got(2.0/3).If(0.5, "no").Want(Seal(0.66667), "no") },
		"Not answered yet.":             func() { panic(ErrBlank) },
		"Your code stopped: runtime":    func() { Got([]int{}[len(t.Name())]).Want(1, "no") },
		"This check compares nothing":   func() { Got(1).If(2, "no") },
		"Your answer gave NaN. divide":  func() { Got(math.NaN()).Want(0, "divide") },
		`Your answer gave "3". number`:  func() { Got("3").Want(3, "number") },
		"That is not right yet.":        func() { Require(false, "") },
		"Your code stopped: one exerci": func() { Check("inner", func() {}) },
	} {
		if got := judge(cases); !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatCountsAsTheSame(t *testing.T) {
	for _, c := range []struct {
		got, want any
		same      bool
	}{
		{uint8(3), 3.0, true},
		{0.123449999, 0.12345001, true},
		{0.125, 0.1255, false},
		{29822, 29821, false},
		{1e-17, 0, true},
		{"Law, Art", "law,art", true},
		{true, false, false},
	} {
		if Got(c.got).is(c.want) != c.same || Got(c.got).is(Seal(c.want)) != c.same {
			t.Errorf("%v against %v: want %v", c.got, c.want, c.same)
		}
	}
}
