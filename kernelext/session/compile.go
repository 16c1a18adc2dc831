package session

import (
	"context"
	"errors"
	"slices"

	"edmlab/kernelext/build"
	"edmlab/kernelext/cell"
)

// executable is a built program, and the jobs whose code it holds.
type executable struct {
	path    string
	program *cell.Program
	jobs    []*job
}

// compile builds a program for a job and as many of the later jobs as can share it.
func (s *Session) compile(ctx context.Context, j *job, later []*job) (*executable, error) {
	if len(later) > 0 {
		// Asking the go command once for every cell's imports saves time. A
		// fault is left to the cell that it belongs to.
		paths := append(j.parsed.Imports(), cell.KeepPackage, cell.ShowPackage)
		for _, l := range later {
			paths = append(paths, l.parsed.Imports()...)
		}
		s.module.Preload(ctx, paths)
	}
	if err := s.nameImports(ctx, j); err != nil {
		return nil, err
	}
	j.scope = s.scope.With(j.parsed)
	if jobs := s.companions(ctx, j, later); len(jobs) > 1 {
		if shared, err := s.build(ctx, jobs); err == nil {
			return shared, nil
		} else if failure := describe(j.Number, err); ctx.Err() == nil {
			// The cells before the faulty one must still run.
			faulty := slices.IndexFunc(jobs, func(other *job) bool { return other.Number == failure.Cell })
			if faulty > 1 {
				return s.compile(ctx, j, later[:slices.Index(later, jobs[faulty])])
			}
		}
	}
	return s.build(ctx, []*job{j})
}

// nameImports checks that a cell's imports exist, and learns their names.
func (s *Session) nameImports(ctx context.Context, j *job) error {
	for _, d := range j.parsed.Decls {
		if d.Kind != cell.Import {
			continue
		}
		if s.module.Package(d.Path) == nil {
			s.module.Preload(ctx, append(j.parsed.Imports(), cell.KeepPackage, cell.ShowPackage))
		}
		if err := s.module.Load(ctx, []string{d.Path}); err != nil {
			if failure, ok := errors.AsType[*build.Failure](err); ok {
				return &cell.Problem{Cell: j.Number, Line: d.Line(), Message: failure.Output}
			}
			return err
		}
		d.NameImport(s.module.Package(d.Path).Name)
	}
	return nil
}

// companions returns a job and the later jobs whose code cannot change what
// the code before it means.
func (s *Session) companions(ctx context.Context, j *job, later []*job) []*job {
	jobs := []*job{j}
	for _, next := range later {
		scope := jobs[len(jobs)-1].scope
		acts := slices.ContainsFunc(next.parsed.Commands, func(c cell.Command) bool { return !c.OpensMain() && c.Name != "%time" })
		loaded := !slices.ContainsFunc(next.parsed.Imports(), func(path string) bool { return s.module.Package(path) == nil })
		if acts || !loaded || next.syntax != nil || s.nameImports(ctx, next) != nil || scope.Disturbs(next.parsed, s.needs(jobs)) {
			break
		}
		next.scope = scope.With(next.parsed)
		jobs = append(jobs, next)
	}
	return jobs
}

// needs returns the declarations that a program for some jobs must hold.
func (s *Session) needs(jobs []*job) []*cell.Decl {
	scope := jobs[len(jobs)-1].scope
	roots := scope.Everywhere()
	for _, j := range jobs {
		roots = append(roots, j.parsed.Decls...)
	}
	return s.withChangers(scope, roots)
}

func (s *Session) build(ctx context.Context, jobs []*job) (*executable, error) {
	scope := jobs[len(jobs)-1].scope
	program := scope.Program(s.needs(jobs), func(name string, members []string) string {
		return s.module.Find(ctx, name, members)
	})
	link := len(scope.Everywhere()) > 0 || slices.ContainsFunc(jobs, func(j *job) bool { return slices.ContainsFunc(j.parsed.Decls, runs) })
	for {
		if err := s.module.Load(ctx, program.Imports()); err != nil {
			return nil, err
		}
		path, err := s.module.Build(ctx, program.Source(), link)
		failure, refused := errors.AsType[*build.Failure](err)
		switch {
		case !refused:
			return &executable{path, program, jobs}, err
		case !s.module.Intact():
			s.module.Forget()
		case !program.Repair(problems(failure.Output)):
			return nil, err
		}
	}
}

// runs reports whether a declaration is something to run, not only to check.
func runs(d *cell.Decl) bool {
	return d.Kind == cell.Var || d.Kind == cell.Statements || d.Kind == cell.Main || d.Kind == cell.Init
}
