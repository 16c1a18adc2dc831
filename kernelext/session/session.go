// Package session executes notebook cells. It is the whole kernel apart from
// Jupyter's wire protocol, so a live notebook and "edmlab run" behave alike.
//
// Every cell runs in a process of its own. Top-level variables are computed
// when their cell runs, kept in files, and restored in the cells that use them.
// A kept value is computed again when the code, values, files or environment
// variables that it came from have changed.
package session

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"edmlab/kernelext/build"
	"edmlab/kernelext/cell"
	"edmlab/kernelext/keep"
	"edmlab/kernelext/proc"
)

// Options configures a session. The zero value works inside the checkout.
type Options struct {
	Dir string   // the cells' working directory; "" means this process's
	Env []string // KEY=VALUE, added to this process's environment

	// Cells import the library from the checkout that holds Dir, Checkout or
	// this process's working directory, or else from a copy of Library.
	Checkout string
	Library  fs.FS

	Bundle build.Bundle // programs to fill for another machine, or to run in place of compiling
}

// Cell is a cell to execute.
type Cell struct {
	Number   int // what messages call it
	Source   string
	Output   Output
	Identity string // optional: the same each time that one cell of a notebook is run
	Started  func() // optional: called when the cell's turn comes
	// Skip compiles the cell and runs none of its Go code. Its variables are
	// computed if a later cell uses them.
	Skip bool
	// Ask, if set, gets a line from the keyboard.
	Ask func(ctx context.Context, prompt string, password bool) (string, error)
}

// Output receives what a cell shows, in order and one call at a time.
type Output interface {
	Stream(name, text string) // name is "stdout" or "stderr"
	Display(Display)
}

// Display is one piece of rich output.
type Display struct {
	Data     map[string]any // by MIME type: a string, or []byte for a binary image
	Metadata map[string]any
	ID       string // optional: lets a later display replace this one
	Update   bool   // it replaces the earlier display with this ID
	Result   bool   // it is the value of the cell's last expression
}

// Session is a notebook's state. Its methods are called one at a time.
type Session struct {
	scratch *proc.Scratch
	module  *build.Bundled
	folder  keep.Folder
	helper  *helper

	dir      string
	env      []string
	args     []string // for the next program
	displays map[string]bool

	scope cell.Scope
	kept  map[*cell.Decl]*kept

	ahead []*job      // the cells that are expected next
	ready *executable // the latest program, which may hold some of them
}

// Open starts a session, which must be closed.
func Open(options Options) (*Session, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	library := cmp.Or(build.Checkout(dir), build.Checkout(cmp.Or(options.Checkout, ".")))
	if options.Bundle.Sealed {
		library = options.Bundle.Dir
	} else if library == "" {
		if library, err = build.Unpack(options.Library); err != nil {
			return nil, err
		}
	}
	scratch, err := proc.NewScratch()
	if err != nil {
		return nil, err
	}
	s := &Session{
		scratch: scratch, folder: keep.Folder(scratch.Dir), env: os.Environ(),
		displays: map[string]bool{}, kept: map[*cell.Decl]*kept{},
	}
	if self, err := os.Executable(); err == nil && !strings.HasSuffix(strings.TrimSuffix(self, ".exe"), ".test") {
		s.setenv("EDMLAB_EXE", self)
	}
	s.env = append(s.env, options.Env...)
	s.chdir(dir)
	module, err := build.New(scratch, library, s.env)
	if err == nil {
		s.module, err = module.With(options.Bundle)
	}
	if err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	s.setenv("GONB_TMP_DIR", s.module.Dir)
	s.setenv("GONB_VERSION", dialectVersion)
	return s, nil
}

// Close deletes the kept values and everything else that the session made.
func (s *Session) Close() error {
	s.helper.close()
	return s.scratch.Close()
}

func (s *Session) chdir(dir string) {
	s.dir = dir
	s.setenv("GONB_DIR", dir)
	s.setenv("PWD", dir)
}

func (s *Session) setenv(key, value string) {
	s.env = append(slices.DeleteFunc(s.env, func(pair string) bool { return hasKey(pair, key) }), key+"="+value)
}

func (s *Session) getenv(key string) string {
	for _, pair := range slices.Backward(s.env) {
		if hasKey(pair, key) {
			return pair[len(key)+1:]
		}
	}
	return ""
}

func hasKey(pair, key string) bool {
	name, _, _ := strings.Cut(pair, "=")
	return keep.EnvKey(name) == keep.EnvKey(key)
}

// job is a cell on its way through the session.
type job struct {
	Cell
	parsed *cell.Cell
	syntax error
	scope  cell.Scope // with the cell's declarations
	sink   *sink
	args   []string
	timed  bool
}

func newJob(c Cell) *job {
	j := &job{Cell: c}
	j.parsed, j.syntax = cell.Parse(c.Number, c.Source)
	j.parsed.Identity = c.Identity
	return j
}

func (j *job) env() string { return "EDMLAB_CELL=" + strconv.Itoa(j.Number) }

// Execute runs a cell. If the cell fails, or the context ends first, the error
// is an *Error. Naming the cells that are queued behind it changes nothing but
// their speed, because cells that follow one another can share one program.
func (s *Session) Execute(ctx context.Context, c Cell, queued ...Cell) error {
	jobs := s.ahead
	for i, c := range append([]Cell{c}, queued...) {
		if i >= len(jobs) || jobs[i].Number != c.Number || jobs[i].Source != c.Source || jobs[i].Identity != c.Identity {
			jobs = append(jobs[:i], newJob(c))
		}
	}
	j := jobs[0]
	j.Cell, j.sink = c, &sink{output: c.Output, known: s.displays}
	if err := s.execute(ctx, j, jobs[1:]); err != nil {
		s.ahead = nil
		return describe(j.Number, err)
	}
	s.ahead = jobs[1:]
	return nil
}

// ExecuteAll runs cells in order until one fails.
func (s *Session) ExecuteAll(ctx context.Context, cells []Cell) error {
	for i, c := range cells {
		if err := s.Execute(ctx, c, cells[i+1:]...); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) execute(ctx context.Context, j *job, later []*job) error {
	if j.Started != nil {
		j.Started()
	}
	defer j.finish(time.Now())
	s.module.Progress = j.progress()
	defer func() { s.module.Progress = nil }()
	if err := s.runCommands(ctx, j); err != nil {
		return err
	}
	if j.syntax != nil {
		return j.syntax
	}
	if len(j.parsed.Decls) == 0 {
		return ctx.Err()
	}
	j.args, s.args = s.args, nil
	if changed := s.module.Refresh(); changed || s.ready == nil || !slices.Contains(s.ready.jobs, j) {
		var err error
		if s.ready, err = s.compile(ctx, j, later); err != nil {
			j.noteUndeclared(describe(j.Number, err))
			return err
		}
	}
	before := s.scope
	if s.scope = j.scope; j.Skip {
		return nil
	}
	err := s.runJob(ctx, j, s.ready)
	if err != nil {
		s.withdraw(j, before)
	}
	s.discardUnneeded()
	return err
}

// withdraw takes back what a failed cell would leave to fail again in later
// cells: its statements' variables, and blank variables, which run everywhere.
func (s *Session) withdraw(j *job, before cell.Scope) {
	j.parsed.Decls = slices.DeleteFunc(j.parsed.Decls, func(d *cell.Decl) bool {
		return d.Kind == cell.Statements || d.Kind == cell.Var && !d.HasValues()
	})
	s.scope = before.With(j.parsed)
}
