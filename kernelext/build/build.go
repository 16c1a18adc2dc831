// Package build compiles cells' programs in a scratch module that can import
// the edmlab library.
//
// The go command builds the imported packages, into the user's ordinary build
// cache. While their sources stay the same, a program then costs only one run
// of the compiler and one of the linker.
package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"edmlab/kernelext/proc"
)

// Tag is the build tag of cells. Packages use it to leave out what is slow to link.
const Tag = "leancell"

// Module is the scratch module.
type Module struct {
	Dir     string
	Library string   // the folder of the edmlab module
	AutoGet bool     // fetch the modules of unknown imports
	Flags   []string // extra flags for go build
	// Progress, if set, hears what the go command is doing when it takes long.
	Progress func(text string)

	scratch  *proc.Scratch
	env      []string
	tools    toolchain
	packages map[string]*Package
	sources  map[string]string // a stamp of each file and folder that the packages came from
	index    *index
}

type toolchain struct{ GOROOT, GOTOOLDIR, GOFLAGS, GOMODCACHE, GOOS string }

// Failure is the output of a build tool that refused the code.
type Failure struct{ Output string }

func (f *Failure) Error() string { return f.Output }

// New makes the module in a scratch folder.
func New(scratch *proc.Scratch, library string, env []string) (*Module, error) {
	m := &Module{Dir: filepath.Join(scratch.Dir, "module"), Library: library, AutoGet: true, scratch: scratch}
	if err := os.Mkdir(m.Dir, 0o700); err != nil {
		return nil, err
	}
	m.SetEnv(env)
	return m, m.Reset()
}

// Reset writes a new go.mod. A workspace, rather than a replacement, makes the
// library a main module, so it shares compiled packages with "go run .".
func (m *Module) Reset() error {
	library, err := readModule(m.Library)
	if err != nil {
		return err
	}
	version := "go " + library.Go.Version + "\n"
	work := filepath.Join(m.Dir, "go.work")
	if _, err := os.Stat(work); err != nil {
		if err := os.WriteFile(work, fmt.Appendf(nil, "%s\nuse .\nuse %q\n", version, m.Library), 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(m.Dir, "go.mod"), []byte("module cells\n\n"+version), 0o600)
}

// SetEnv sets the environment of the build tools.
func (m *Module) SetEnv(env []string) {
	m.env = append(slices.Clone(env), "GOWORK=", "GOTMPDIR="+m.scratch.Dir, "PWD="+m.Dir)
	m.tools, m.packages = toolchain{}, nil
}

// Env returns the environment of the build tools.
func (m *Module) Env() []string { return slices.Clone(m.env) }

func (m *Module) run(ctx context.Context, env []string, program string, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	stderr := &progress{report: m.Progress, started: time.Now()}
	defer stderr.finish()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = m.Dir, slices.Concat(m.env, env), &stdout, stderr
	err := m.scratch.Run(ctx, cmd)
	if _, refused := errors.AsType[*exec.ExitError](err); refused {
		return nil, &Failure{strings.TrimSpace(stdout.String() + stderr.others.String() + string(stderr.partial))}
	}
	return stdout.Bytes(), err
}

// Go runs the go command in the module.
func (m *Module) Go(ctx context.Context, args ...string) ([]byte, error) {
	return m.run(ctx, nil, "go", args...)
}

func (m *Module) findTools(ctx context.Context) error {
	if m.tools.GOROOT != "" {
		return nil
	}
	out, err := m.Go(ctx, "env", "-json", "GOROOT", "GOTOOLDIR", "GOFLAGS", "GOMODCACHE", "GOOS")
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("cells need the go command, which is not on PATH: install Go from https://go.dev/dl")
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(out, &m.tools)
}

// anyLinkname lets programs reach the hook by which they see which files they read.
const anyLinkname = "-checklinkname=0"

// goFlags returns the user's flags, with ours added to their tags and linker flags.
func (m *Module) goFlags() []string {
	tags := strings.Fields(strings.ReplaceAll(m.userFlag("tags"), ",", " "))
	return append(slices.Clone(m.Flags), "-tags="+strings.Join(append(tags, Tag), ","), "-ldflags="+m.userFlag("ldflags")+" "+anyLinkname)
}

func (m *Module) userFlags() []string { return append(strings.Fields(m.tools.GOFLAGS), m.Flags...) }

func (m *Module) userFlag(name string) (value string) {
	all := m.userFlags()
	for i, flag := range all {
		if flag, rest, joined := strings.Cut(strings.TrimLeft(flag, "-"), "="); flag == name && joined {
			value = rest
		} else if flag == name && i+1 < len(all) {
			value = all[i+1]
		}
	}
	return value
}

// direct reports whether the compiler and the linker need no flags from the user.
func (m *Module) direct() bool {
	harmless := []string{"buildvcs", "trimpath", "tags", "mod", "modcacherw", "p", "count", "v"}
	for _, flag := range m.userFlags() {
		if name, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "="); !slices.Contains(harmless, name) {
			return false
		}
	}
	return true
}

// Build compiles a main package, whose imports have been loaded. With link, it
// makes a program at the returned path, which the next Build replaces.
func (m *Module) Build(ctx context.Context, source string, link bool) (string, error) {
	program := filepath.Join(m.scratch.Dir, "cell")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	_ = os.Remove(program)
	if err := os.WriteFile(filepath.Join(m.Dir, "main.go"), []byte(source), 0o600); err != nil {
		return "", err
	}
	if !m.direct() {
		_, err := m.Go(ctx, slices.Concat([]string{"build", "-v", "-o", program}, m.goFlags(), []string{"main.go"})...)
		return program, err
	}
	object, config := filepath.Join(m.scratch.Dir, "cell.a"), m.importConfig()
	// Both tools end soon, so collecting their garbage is wasted time.
	env := []string{"GOGC=off", "GOMEMLIMIT=1GiB", "GOROOT=" + m.tools.GOROOT}
	// On macOS the go command builds every package to run at any address.
	shared, mode := "-shared=false", "-buildmode=exe"
	if m.tools.GOOS == "darwin" {
		shared, mode = "-shared", "-buildmode=pie"
	}
	_, err := m.run(ctx, env, filepath.Join(m.tools.GOTOOLDIR, "compile"), shared,
		"-o", object, "-p", "main", "-complete", "-e", "-dwarf=false", "-nolocalimports", "-trimpath", m.Dir, "-importcfg", config, "-pack", "main.go")
	if err != nil || !link {
		return "", err
	}
	_, err = m.run(ctx, env, filepath.Join(m.tools.GOTOOLDIR, "link"), "-o", program, "-s", "-w", anyLinkname, mode, "-importcfg", config, object)
	return program, err
}
