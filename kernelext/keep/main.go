package keep

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"time"
)

// Steps are the parts of a generated program, by number.
type Steps map[int]Step

// Step is a piece of a cell: a main or init function, or statements that give
// variables their values.
type Step struct {
	Statements bool // it is a cell's statements, not a declaration
	Call       func()
	Run        func() error
	Flags      bool // parse the command line first
	Variables  Variables
}

// Variables are the variables that a step declares.
type Variables []struct {
	Name    string
	Pointer any
}

// The first words of a Crash file, beside the runtime's own.
const (
	Returned   = "error: "
	Panicked   = "panic: "
	Unloadable = "unloadable: " // then the step's number and the reason
)

var (
	plan   Plan
	inputs watcher
)

// Main carries out the plan and ends the process. setLogger installs the hook,
// which only a program that is linked for it can reach.
func Main(program interface{ Steps() Steps }, setLogger func(Logger)) struct{} {
	if err := readGob(os.Getenv(PlanVariable), &plan); err != nil {
		fmt.Fprintln(os.Stderr, "this program runs only as a cell of the edmlab kernel:", err)
		os.Exit(2)
	}
	if plan.Version != version {
		fail(Returned, "the edmlab program and its library's source are of different versions: build the program again, run \"edmlab install\" and restart the kernel")
	}
	if crash, err := os.Create(plan.Dir.Crash()); err == nil {
		_ = debug.SetCrashOutput(crash, debug.CrashOptions{})
		_ = crash.Close()
	}
	setLogger(&inputs)
	if plan.Keyboard {
		go watchKeyboard()
	}
	// The goroutine that initialises packages is tied to one thread, which slows it.
	go func() {
		defer func() {
			if value := recover(); value != nil {
				fail(Panicked, value)
			}
		}()
		carryOut(program.Steps())
		os.Exit(0)
	}()
	select {}
}

func carryOut(steps Steps) {
	memory := newMemory(steps, plan)
	if memory.computes {
		startingGlobals = copyGlobals()
	}
	quiet := false
	for i, action := range plan.Actions {
		if action.Quiet != quiet && action.Do != Load {
			quiet = action.Quiet
			signal(map[bool]Signal{true: Quiet, false: Loud}[quiet], stdout, stderr)
		}
		switch action.Do {
		case Run:
			if slices.ContainsFunc(plan.Actions[i:], func(a Action) bool { return a.Do == Compute }) {
				memory.prepare(action.Step)
			} else {
				memory.run(action.Step)
			}
		case Load:
			memory.load(action.Step)
		case Redo, Repeat:
			memory.redo(action)
		case Observe:
			leave(action.Step, memory.observe(action.Step))
		case Compute:
			leave(action.Step, memory.compute(action.Step))
		}
	}
}

func leave(step int, record Record) {
	if err := writeGob(plan.Dir.file(step, "record"), record); err != nil {
		fail(Returned, err)
	}
}

func (s Step) run() {
	if s.Flags || s.Statements {
		flag.Parse()
	}
	if s.Call != nil {
		s.Call()
	} else if err := s.Run(); err != nil {
		fail(Returned, err)
	}
}

// fail ends the process, leaving the kernel to show the message and the place.
func fail(kind string, value any) {
	if _, isError := value.(error); isError && kind == Panicked {
		if _, isBug := value.(runtime.Error); !isBug {
			kind = Returned // nb.Must and its like
		}
	}
	_ = os.WriteFile(plan.Dir.Crash(), fmt.Appendf(nil, "%s%v\n\n%s", kind, value, debug.Stack()), 0o600)
	os.Exit(1)
}

// The streams as they were at the start, since a cell may replace them.
var stdout, stderr = os.Stdout, os.Stderr

func signal(s Signal, streams ...*os.File) {
	for _, stream := range streams {
		_, _ = stream.WriteString(plan.Mark + string(s))
	}
}

// Result returns the function that takes the values of a cell's last
// expression. An error among them fails the cell; show, if any, gets the rest.
func Result(show func(...any)) func(...any) {
	return func(values ...any) {
		switch last := values[len(values)-1].(type) {
		case error:
			fail(Returned, last)
		case nil:
			values = values[:len(values)-1]
		}
		if show != nil && len(values) > 0 {
			signal(Answer, stdout)
			show(values...)
		}
	}
}

// watchKeyboard keeps signalling while something waits to read standard input.
// A reader holds the file's read lock, so an empty raw read has to wait too.
func watchKeyboard() {
	const pause = 25 * time.Millisecond
	raw, err := os.Stdin.SyscallConn()
	for err == nil {
		time.Sleep(pause)
		probing, done := make(chan bool), make(chan error, 1)
		go func() {
			close(probing)
			done <- raw.Read(func(uintptr) bool { return true })
		}()
		<-probing
		for time.Sleep(2 * pause); len(done) == 0; time.Sleep(2 * pause) {
			signal(WantsLine, stdout)
		}
		err = <-done
	}
}
