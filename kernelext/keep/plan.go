// Package keep runs inside a cell's process. It runs the steps that the kernel
// asks for, saves the variables that they compute, and restores those that
// earlier cells saved.
//
// A value is saved by copying its memory graph, so unexported fields,
// interfaces, shared pointers and NaN all survive. Functions, channels, open
// files and the like cannot be copied; the step's Record says so.
package keep

import (
	"encoding/gob"
	"os"
	"path/filepath"
	"strconv"
)

// PlanVariable is the environment variable that holds the path of the plan.
const PlanVariable = "EDMLAB_PLAN"

// version numbers the meaning of plans and records. An installed kernel may be
// older than the checkout from which its cells get this package.
const version = 1

// Plan is what the kernel asks of one process.
type Plan struct {
	Version  int // set by Write
	Dir      Folder
	Mark     string // starts a Signal in the standard streams
	Keyboard bool   // signal when something waits for standard input
	Actions  []Action
	// Uses lists, for each step that has values, all the steps that those
	// values were computed from, in an order that depends only on the code.
	Uses map[int][]int
}

// Action is one thing to do with a step.
type Action struct {
	Do    Verb
	Step  int
	Quiet bool // its output has been seen before
	Undo  bool // Redo and Repeat take back its changes to other steps' variables
}

// Verb says what an Action does.
type Verb int

const (
	Run     Verb = iota // run the step and keep nothing
	Observe             // run it, keep nothing, and leave a Record
	Load                // restore its variables
	Redo                // restore its variables, and run it for those that were not kept
	Repeat              // run it, since none of its variables was kept
	Compute             // run it and keep its variables
)

// Signal is a byte that follows Plan.Mark, and so arrives in order with what is printed.
type Signal = byte

const (
	Quiet     Signal = 'q' // what follows has been seen before
	Loud      Signal = 'l'
	Answer    Signal = 'a' // the next display is the cell's last expression
	WantsLine Signal = 'i'
)

// Record is what Compute or Observe found out.
type Record struct {
	Variables []Description
	Inputs    []Input
	Written   []string // the files that it wrote
	Changed   []int    // the steps whose variables it changed, or may have
}

// Description describes a variable.
type Description struct {
	Name, Type string
	Bytes      int64
	Unkept     string   // why it could not be kept, or ""
	Writing    string   // a file that the step wrote and that the variable holds open
	Columns    []string // of a data frame
	Error      string   // the message in a variable of type error
}

// Folder holds the files by which the kernel and its cells talk.
type Folder string

func (f Folder) file(step int, kind string) string {
	return filepath.Join(string(f), strconv.Itoa(step)+"."+kind)
}

// Values is the file that holds a step's kept variables.
func (f Folder) Values(step int) string { return f.file(step, "values") }

// Crash is the file that holds the message and stack of a failed process.
func (f Folder) Crash() string { return filepath.Join(string(f), "crash") }

// Write stores a plan and returns its path.
func (p Plan) Write() (string, error) {
	p.Version = version
	name := filepath.Join(string(p.Dir), "plan")
	return name, writeGob(name, p)
}

// Record reads what Compute left for a step.
func (f Folder) Record(step int) (record Record, err error) {
	err = readGob(f.file(step, "record"), &record)
	return record, err
}

// Remove deletes what Compute left for a step.
func (f Folder) Remove(step int) {
	_ = os.Remove(f.file(step, "record"))
	_ = os.Remove(f.Values(step))
}

func writeGob(name string, value any) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	return gob.NewEncoder(file).Encode(value)
}

func readGob(name string, value any) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return gob.NewDecoder(file).Decode(value)
}
