package build

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Bundle names a folder of programs that are compiled on one machine and run on
// others, which need no go command. The zero value is no bundle.
type Bundle struct {
	Dir string
	// Sealed takes every answer from the folder. Otherwise the answers are put there.
	Sealed bool
}

// Contents is the file that lists what the bundle holds. It changes when any of the code does.
func (b Bundle) Contents() string { return filepath.Join(b.Dir, "contents.json") }

// answers are what a Module said while a bundle was being filled.
type answers struct {
	Packages map[string]*Package
	Found    map[string]string // import paths, by name and members
	Refusals map[string]string // by the hash of a source; empty if it compiled
}

// Bundled is a Module that fills a Bundle, or answers from a sealed one.
type Bundled struct {
	*Module
	bundle  Bundle
	answers answers
}

// With returns m, using a bundle. A sealed bundle's folder serves as m's Library.
func (m *Module) With(bundle Bundle) (*Bundled, error) {
	b := &Bundled{m, bundle, answers{map[string]*Package{}, map[string]string{}, map[string]string{}}}
	switch {
	case bundle.Dir == "":
		return b, nil
	case !bundle.Sealed:
		return b, errors.Join(os.MkdirAll(bundle.Dir, 0o700), CopyFile(filepath.Join(m.Library, "go.mod"), filepath.Join(bundle.Dir, "go.mod")))
	}
	text, err := os.ReadFile(bundle.Contents())
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &b.answers)
	return b, err
}

// CopyFile makes a copy that only its owner can read or run.
func CopyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o700)
}

// Package is Module.Package.
func (b *Bundled) Package(path string) *Package {
	if b.bundle.Sealed {
		return b.answers.Packages[path]
	}
	return b.Module.Package(path)
}

// Preload is Module.Preload.
func (b *Bundled) Preload(ctx context.Context, paths []string) {
	if !b.bundle.Sealed {
		b.Module.Preload(ctx, paths)
	}
}

// Load is Module.Load.
func (b *Bundled) Load(ctx context.Context, paths []string) error {
	if b.bundle.Sealed {
		return nil
	}
	return b.Module.Load(ctx, paths)
}

// Find is Module.Find.
func (b *Bundled) Find(ctx context.Context, name string, members []string) string {
	question := fmt.Sprint(name, slices.Sorted(slices.Values(members)))
	if !b.bundle.Sealed {
		b.answers.Found[question] = b.Module.Find(ctx, name, members)
	}
	return b.answers.Found[question]
}

// Build is Module.Build.
func (b *Bundled) Build(ctx context.Context, source string, link bool) (string, error) {
	if b.bundle.Dir == "" {
		return b.Module.Build(ctx, source, link)
	}
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte(source)))
	program := filepath.Join(b.bundle.Dir, sum)
	if !b.bundle.Sealed {
		return program, b.add(ctx, sum, source, link)
	}
	switch refusal, known := b.answers.Refusals[sum]; {
	case !known:
		return "", errors.New("this cell needs a program that was not compiled in advance, perhaps because computing one variable changes another")
	case refusal != "":
		return "", &Failure{refusal}
	}
	return program, nil
}

// add also keeps a refusal, because the source that is tried next depends on it.
func (b *Bundled) add(ctx context.Context, sum, source string, link bool) error {
	built, err := b.Module.Build(ctx, source, link)
	if failure, refused := errors.AsType[*Failure](err); refused {
		b.answers.Refusals[sum] = failure.Output
	}
	if err == nil && link {
		err = CopyFile(built, filepath.Join(b.bundle.Dir, sum))
	}
	if err != nil {
		return err
	}
	b.answers.Refusals[sum] = ""
	maps.Copy(b.answers.Packages, b.packages)
	text, err := json.Marshal(b.answers)
	return errors.Join(err, os.WriteFile(b.bundle.Contents(), text, 0o600))
}
