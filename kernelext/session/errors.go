package session

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edmlab/kernelext/build"
	"edmlab/kernelext/cell"
	"edmlab/kernelext/keep"
)

// Error is the failure of a cell.
type Error struct {
	Cell, Line int    // where the fault is, which may be an earlier cell; Line is 0 if unknown
	Name       string // "CompileError", "Error", "Panic", "Exit" or "Interrupted"
	Message    string
	Traceback  []string // lines to show, which include the message

	cause error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("cell %d: %s", e.Cell, e.Message)
	}
	return fmt.Sprintf("cell %d, line %d: %s", e.Cell, e.Line, e.Message)
}

// Unwrap returns the context's error if the cell was interrupted.
func (e *Error) Unwrap() error { return e.cause }

func describe(number int, err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	e := &Error{Cell: number, Name: "Error", Message: err.Error(), cause: err}
	var found []cell.Problem
	if problem, ok := errors.AsType[*cell.Problem](err); ok {
		found = []cell.Problem{*problem}
	} else if failure, ok := errors.AsType[*build.Failure](err); ok {
		e.Name, found = "CompileError", problems(failure.Output)
	} else if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		e.Name, e.Message = "Interrupted", "the cell was interrupted"
	}
	// Unused variables are forgiven, so they are not what went wrong.
	if real := slices.DeleteFunc(slices.Clone(found), func(p cell.Problem) bool { return strings.Contains(p.Message, "declared and not used") }); len(real) > 0 {
		found = real
	}
	if len(found) == 0 {
		e.Traceback = strings.Split(e.Message, "\n")
		return e
	}
	e.Name, e.Cell, e.Line, e.Message = "CompileError", found[0].Cell, found[0].Line, found[0].Message
	// A variable's value is compiled twice, so a fault in it is worded in two ways.
	found = slices.CompactFunc(found, func(a, b cell.Problem) bool { return a.Cell == b.Cell && a.Line == b.Line && a.Column == b.Column })
	for _, p := range found[:min(len(found), 10)] {
		if line := place(p.Cell, p.Line) + ": " + p.Message; !slices.Contains(e.Traceback, line) {
			e.Traceback = append(e.Traceback, line)
		}
	}
	return e
}

func place(number, line int) string { return fmt.Sprintf("Cell %d, line %d", number, line) }

var (
	compilerLine = regexp.MustCompile(`(?m)^.*?Cell\[(\d+)\]:(\d+)(?::(\d+))?(?:\[.*?\])?: (.*(?:\n\t.*)*)`)
	stackFrame   = regexp.MustCompile(`(?m)^(?:created by )?(\S+?)(?:\([^()\n]*\)| in goroutine \d+)?\n\t(.*?):(\d+)(?: .*)?$`)
	cellFile     = regexp.MustCompile(`Cell\[(\d+)\]$`)
	// hiddenName matches the names that generated programs give to superseded declarations.
	hiddenName = regexp.MustCompile(`\b(\pL\w*?)_\d+_\b`)
	innerPlace = regexp.MustCompile(`(?:\./)?Cell\[(\d+)\]:(\d+)(?::\d+)?(?:\[.*?\])?`)
	resultCall = regexp.MustCompile(` in argument to _keep\.Result\(.*?\)`)
)

// problems reads the compiler's complaints about cells.
func problems(output string) []cell.Problem {
	var found []cell.Problem
	for _, match := range compilerLine.FindAllStringSubmatch(output, -1) {
		p := cell.Problem{Cell: number(match[1]), Line: number(match[2]), Column: number(match[3]), Message: hiddenName.ReplaceAllString(match[4], "$1")}
		p.Message = innerPlace.ReplaceAllString(resultCall.ReplaceAllString(p.Message, ""), "cell $1, line $2")
		if !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	return found
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// crashError explains why a program failed, from the message and stack that it left.
func crashError(cellNumber int, crash string, exit *exec.ExitError) *Error {
	e := &Error{Cell: cellNumber, Name: "Panic"}
	message, stack, _ := strings.Cut(crash, "\n\ngoroutine ")
	if text, ok := strings.CutPrefix(message, keep.Returned); ok {
		e.Name, e.Message = "Error", text
	} else {
		e.Message = strings.TrimSpace(message)
	}
	switch {
	case crash != "":
	case exit.ExitCode() < 0 && strings.Contains(exit.Error(), "killed"):
		e.Name, e.Message = "Exit", "the system ended the cell, most likely because memory ran out"
	default:
		e.Name, e.Message = "Exit", "the cell ended with "+exit.Error()
	}
	if e.Message == "" || strings.HasPrefix(e.Message, "goroutine ") || strings.HasPrefix(e.Message, "runtime stack") {
		e.Message, stack = "the cell ended with the fatal error above", crash
	}
	e.Traceback = strings.Split(e.Message, "\n")
	const mostFrames = 12
	for _, frame := range stackFrame.FindAllStringSubmatch(stack, -1) {
		function, file, line := frame[1], frame[2], number(frame[3])
		if in := cellFile.FindStringSubmatch(file); in != nil {
			if e.Line == 0 {
				e.Cell, e.Line = number(in[1]), line
			}
			e.Traceback = slices.Compact(append(e.Traceback, "  at "+place(number(in[1]), line)))
		} else if e.Name == "Panic" && e.Line == 0 && !isPlumbing(function) {
			e.Traceback = append(e.Traceback, fmt.Sprintf("  in %s (%s:%d)", function, file, line))
		}
		if e.Line > 0 && len(e.Traceback) > mostFrames {
			break
		}
	}
	return e
}

func isPlumbing(function string) bool {
	return function == "panic" || function == "main.init" || strings.HasPrefix(function, "runtime") || strings.HasPrefix(function, cell.KeepPackage)
}
