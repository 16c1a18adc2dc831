// Command refresh renews the outputs of the committed notebooks, on the built-in data.
//
//	go run ./internal/refresh [--check] [NAME...]
//
// With no name it takes every notebook but the course's exercise copies, which
// are committed without outputs. With --check it writes nothing, and fails if a
// notebook would change.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"edmlab/internal/study"
	"edmlab/kernelext/build"
	"edmlab/kernelext/notebook"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	names := slices.DeleteFunc(slices.Clone(os.Args[1:]), func(arg string) bool { return arg == "--check" || arg == "-check" })
	check := len(names) < len(os.Args[1:])
	if err := refreshAll(ctx, filepath.Join(build.Checkout("."), "notebooks"), names, check); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func refreshAll(ctx context.Context, dir string, names []string, check bool) error {
	shelf := os.DirFS(dir)
	paths := study.Shipped(shelf)
	if len(names) > 0 {
		paths = make([]string, len(names))
	} else if len(paths) == 0 {
		return fmt.Errorf("there is no notebook in %s: run this inside the project's folder", dir)
	}
	for i, name := range names {
		var err error
		if paths[i], err = study.Locate(shelf, strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(name), "notebooks/"), ".ipynb")); err != nil {
			return err
		}
	}
	var failures []error
	for _, path := range paths {
		job, err := study.LoadShipped(shelf, path)
		if err == nil && (len(names) > 0 || !isExerciseCopy(path, job.Notebook)) {
			err = refresh(ctx, job, filepath.Join(dir, path), check)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", path, err))
		}
	}
	return errors.Join(failures...)
}

func isExerciseCopy(path string, n *notebook.Notebook) bool {
	return strings.HasPrefix(path, "course/") && !slices.ContainsFunc(n.Cells, func(c notebook.Cell) bool { return len(c.Outputs) > 0 })
}

func refresh(ctx context.Context, job *study.Job, file string, check bool) error {
	started := time.Now()
	committed, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	result, err := job.Run(ctx, study.Options{})
	if err != nil {
		return err
	}
	fresh, err := result.Notebook.Bytes()
	switch {
	case err != nil:
		return err
	case bytes.Equal(fresh, committed):
		fmt.Printf("%s is fresh (%.1f s)\n", job.Name, time.Since(started).Seconds())
		return nil
	case check:
		return fmt.Errorf("its outputs are stale: go run ./internal/refresh %s", job.Name)
	}
	fmt.Printf("%s renewed, %d kB (%.1f s)\n", job.Name, len(fresh)/1000, time.Since(started).Seconds())
	return os.WriteFile(file, fresh, 0o666)
}
