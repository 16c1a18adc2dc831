// Command refresh renews the outputs of the committed notebooks, on the built-in data.
//
//	go run ./internal/refresh [--check] [NAME...]
//
// With no name it takes every notebook. A lesson's student copy is made from the
// one in solutions/. With --check it writes nothing, and fails if a notebook would change.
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

	"edmlab/internal/course"
	"edmlab/internal/study"
	"edmlab/kernelext/build"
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
		if solved := filepath.ToSlash(filepath.Join(filepath.Dir(path), "solutions", filepath.Base(path))); slices.Contains(study.Shipped(shelf), solved) {
			if len(names) == 0 {
				continue
			}
			path = solved
		}
		if err := refresh(ctx, dir, path, check); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", path, err))
		}
	}
	return errors.Join(failures...)
}

func refresh(ctx context.Context, dir, path string, check bool) error {
	started := time.Now()
	job, err := study.LoadShipped(os.DirFS(dir), path)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, path)
	if course.IsLesson(job.Notebook) {
		handout, err := course.Handout(job.Notebook)
		if err != nil {
			return err
		}
		if err := renew(filepath.Join(filepath.Dir(filepath.Dir(file)), filepath.Base(file)), handout, check); err != nil {
			return err
		}
	}
	result, err := job.Run(ctx, study.Options{})
	if err != nil {
		return err
	}
	fresh, err := result.Notebook.Bytes()
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d kB, %.1f s\n", job.Name, len(fresh)/1000, time.Since(started).Seconds())
	return renew(file, fresh, check)
}

func renew(file string, fresh []byte, check bool) error {
	if committed, err := os.ReadFile(file); err == nil && bytes.Equal(fresh, committed) {
		return nil
	}
	if check {
		return fmt.Errorf("it is stale: go run ./internal/refresh %s", study.ShortName(filepath.ToSlash(file)))
	}
	return os.WriteFile(file, fresh, 0o666)
}
