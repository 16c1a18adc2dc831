// Package exercise lets a notebook check a student's answer and give a hint
// that fits the mistake.
//
// An answer is a function. A check calls it on small cases, names the wrong
// results that it expects to meet, and ends each case with the right one:
//
//	exercise.Check("1.2", func() {
//		exercise.Got(passRate([]float64{4, 5, 9})).
//			If(1.0/3, "A mark of exactly 5 passes.").
//			Want(2.0/3, "Count the passes, then divide by the number of marks.")
//	})
//
// A wrong, missing or crashing answer does not fail the cell, so the rest of the
// notebook still runs. In a student's copy each right result is a [Sealed] one.
package exercise

import (
	"cmp"
	"errors"
	"fmt"

	"edmlab/internal/record"
	"edmlab/kernelext/nb"
)

// ErrBlank is what an answer panics with until the student has written it.
var ErrBlank = errors.New("not answered yet")

// hint ends a check early, by a panic.
type hint string

// running is the check in progress. Checks do not run side by side.
var running *struct{ comparisons int }

// Check runs the cases of the exercise with this name, and shows either that the
// answer is right or the first hint that applies.
func Check(name string, cases func()) {
	if running != nil {
		panic(errors.New("one exercise.Check cannot run inside another"))
	}
	verdict := judge(cases)
	nb.Check(record.Append(record.Entry{Kind: record.Mark, Name: name, Text: verdict}))
	if verdict == "" {
		nb.Say("✓ Exercise %s is right.", name)
	} else {
		nb.Say("✗ Exercise %s. %s", name, verdict)
	}
}

// judge returns what is wrong with an answer, or "".
func judge(cases func()) (verdict string) {
	running = new(struct{ comparisons int })
	defer func() {
		cause := recover()
		err, _ := cause.(error)
		advice, hinted := cause.(hint)
		switch {
		case hinted:
			verdict = string(advice)
		case errors.Is(err, ErrBlank):
			verdict = "Not answered yet."
		case cause != nil:
			verdict = fmt.Sprintf("Your code stopped: %v", cause)
		case running.comparisons == 0:
			verdict = "This check compares nothing: end each case with Want, or use Require."
		}
		running = nil
	}()
	cases()
	return ""
}

// Require ends the check with the advice unless ok.
func Require(ok bool, advice string) {
	if running == nil {
		panic(errors.New("an answer is compared only inside exercise.Check"))
	}
	running.comparisons++
	if !ok {
		panic(hint(cmp.Or(advice, "That is not right yet.")))
	}
}

// Result is what an answer gave in one case.
type Result struct{ value any }

// Got begins a case. The value is a number, a string or a bool. Numbers are
// compared to about four digits, and strings without regard to case or spacing.
func Got(value any) Result { return Result{value} }

// If ends the check with the advice when the result is this known mistake.
func (r Result) If(mistake any, advice string) Result {
	if r.is(mistake) {
		r.refuse(advice)
	}
	return r
}

// Want ends the check with the advice unless the result is the right one, which
// must be written as a constant so that it can be sealed.
func (r Result) Want(right any, advice string) {
	if !r.is(right) {
		r.refuse(advice)
	}
	Require(true, "")
}

func (r Result) refuse(advice string) {
	Require(false, fmt.Sprintf("Your answer gave %s. %s", written(r.value), advice))
}
