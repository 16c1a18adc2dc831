package session

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"edmlab/kernelext/cell"
	"edmlab/kernelext/proc"
)

// dialectVersion is the version of GoNB whose dialect the session speaks.
const dialectVersion = "v0.11.4"

//go:embed help.md
var help string

func (s *Session) runCommands(ctx context.Context, j *job) error {
	for _, command := range j.parsed.Commands {
		if err := s.runCommand(ctx, j, command); err != nil {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			e := &Error{Cell: j.Number, Line: command.Line, Name: "Error", Message: command.Name + ": " + err.Error()}
			e.Traceback = []string{place(e.Cell, e.Line) + ": " + e.Message}
			return e
		}
	}
	return nil
}

var commandNames = strings.Fields(`%% %args %autoget %capture %cd %env %exec %goflags %goworkfix %help %list %ls %main
	%noautoget %remove %reset %rm %test %time %track %untrack %version %who %whos %%bash %%script %%sh %%time %%writefile`)

func (s *Session) runCommand(ctx context.Context, j *job, c cell.Command) error {
	args := c.Args()
	switch c.Name {
	case "%%", "%main", "%args":
		s.args = args
	case "!", "!*":
		cmd := proc.Shell(c.Text)
		if cmd.Dir = s.dir; c.Name == "!*" {
			cmd.Dir = s.module.Dir
		}
		return s.shell(ctx, j, cmd)
	case "%%bash", "%%sh", "%%script":
		return s.script(ctx, j, c)
	case "%%writefile":
		return s.writeFile(j, args, c.Body)
	case "%capture":
		file, err := s.create(args)
		j.sink.capture = file
		return err
	case "%env":
		return s.setVariable(j, args)
	case "%cd":
		return s.changeDirectory(j, args)
	case "%autoget", "%noautoget":
		s.module.AutoGet = c.Name == "%autoget"
	case "%goflags":
		if len(args) > 0 {
			s.module.Flags = slices.DeleteFunc(args, func(flag string) bool { return flag == "" })
			s.module.Forget()
		}
		j.print("%%goflags=%q", s.module.Flags)
	case "%goworkfix":
		return s.module.ReplaceUsed()
	case "%list", "%ls":
		j.sink.display(s.listDeclarations())
	case "%who", "%whos":
		j.sink.display(s.listVariables())
	case "%remove", "%rm":
		s.remove(j, args)
	case "%reset":
		if !slices.Equal(args, []string{"go.mod"}) {
			s.scope = cell.Scope{}
			s.discardUnneeded()
			j.print("All declarations and kept values are forgotten.")
		}
		return s.module.Reset()
	case "%exec":
		if len(args) == 0 {
			return errors.New("name a function to call")
		}
		s.args = args[1:]
		return j.parsed.SetMain("flag.Parse(); " + args[0] + "()")
	case "%test":
		return s.test(j, args)
	case "%time":
		j.timed = true
	case "%track", "%untrack": // every package that can be edited is watched already
	case "%help":
		j.sink.display(Display{Data: map[string]any{"text/markdown": help, "text/plain": help}})
	case "%version":
		j.print("edmlab kernel, GoNB dialect %s, %s", dialectVersion, version.Lang(runtime.Version()))
	default:
		j.note("%s is not a command of this kernel; %%help lists them.", c.Name)
	}
	return nil
}

func (s *Session) script(ctx context.Context, j *job, c cell.Command) error {
	words := c.Args()
	if c.Name != "%%script" {
		words = append([]string{c.Name[2:]}, words...)
	}
	if len(words) == 0 {
		return errors.New("name a program to run")
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(c.Body)
	return s.shell(ctx, j, cmd)
}

// path expands ~ and $VARIABLE, and starts a relative path at the working directory.
func (s *Session) path(name string) string {
	name = os.Expand(name, s.getenv)
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(name, "~/")) {
		name = filepath.Join(home, name[1:])
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.dir, name)
	}
	return name
}

// create opens the file that the arguments "[-a] FILE" name.
func (s *Session) create(args []string) (*os.File, error) {
	mode := os.O_TRUNC
	if len(args) > 0 && (args[0] == "-a" || args[0] == "--append") {
		mode, args = os.O_APPEND, args[1:]
	}
	if len(args) != 1 {
		return nil, errors.New("name one file, in double quotes if its name has spaces")
	}
	return os.OpenFile(s.path(args[0]), os.O_WRONLY|os.O_CREATE|mode, 0o666)
}

func (s *Session) writeFile(j *job, args []string, body string) error {
	file, err := s.create(args)
	if err != nil {
		return err
	}
	_, err = file.WriteString(body)
	if err = errors.Join(err, file.Close()); err == nil {
		j.print("Wrote %s.", file.Name())
	}
	return err
}

func (s *Session) setVariable(j *job, args []string) error {
	if len(args) == 1 {
		args = strings.SplitN(args[0], "=", 2)
	}
	if len(args) != 2 || args[0] == "" {
		return errors.New("write a name and a value, in double quotes if it has spaces")
	}
	s.setenv(args[0], args[1])
	if strings.HasPrefix(args[0], "GO") || strings.HasPrefix(args[0], "CGO_") || args[0] == "CC" || args[0] == "PATH" {
		s.module.SetEnv(s.env)
	}
	j.print("Set: %s=%q", args[0], args[1])
	return nil
}

func (s *Session) changeDirectory(j *job, args []string) error {
	if len(args) > 0 {
		dir := s.path(strings.Join(args, " "))
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return fmt.Errorf("there is no folder %s", dir)
		}
		s.chdir(dir)
	}
	j.print("Current directory: %s", s.dir)
	return nil
}

func (s *Session) remove(j *job, keys []string) {
	for _, key := range keys {
		scope, found := s.scope.Without(key)
		if s.scope = scope; found {
			j.print("Removed %s.", key)
		} else {
			j.note("%s is not declared; %%list shows what is.", key)
		}
	}
	s.discardUnneeded()
}

// test gives a cell a main function that runs tests and benchmarks: the cell's
// own, unless it has none or there are arguments.
func (s *Session) test(j *job, args []string) error {
	tests, benchmarks := listTests(j.parsed.Decls, "Test", "T"), listTests(j.parsed.Decls, "Benchmark", "B")
	if all := s.scope.With(j.parsed).Decls(); len(args) > 0 {
		tests, benchmarks = listTests(all, "Test", "T"), listTests(all, "Benchmark", "B")
	} else if args = []string{"-test.v", "-test.bench=."}; tests+benchmarks == "" {
		tests = listTests(all, "Test", "T")
	}
	s.args = args
	return j.parsed.SetMain(fmt.Sprintf(
		"testing.Main(regexp.MatchString, []testing.InternalTest{%s}, []testing.InternalBenchmark{%s}, nil)", tests, benchmarks))
}

func listTests(decls []*cell.Decl, prefix, parameterType string) string {
	var entries strings.Builder
	for _, d := range decls {
		if d.Kind == cell.Func && strings.HasPrefix(d.Names[0], prefix) && d.Mentions("testing", parameterType) {
			fmt.Fprintf(&entries, "{Name: %q, F: %[1]s},", d.Names[0])
		}
	}
	return entries.String()
}
