package build

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Package is a compiled package.
type Package struct {
	ImportPath, Name, Dir string
	// Export is the compiled file. Its name changes when the package or
	// anything that it imports changes.
	Export     string
	Standard   bool
	EmbedFiles []string
	Error      *struct{ Err string }
}

// Package returns a package that has been loaded, or nil.
func (m *Module) Package(path string) *Package { return m.packages[path] }

func (m *Module) importConfig() string { return filepath.Join(m.scratch.Dir, "importcfg") }

// Refresh forgets the loaded packages if a file that they came from has changed,
// and reports whether it did.
func (m *Module) Refresh() bool {
	for name, was := range m.sources {
		if stamp(name) != was {
			m.Forget()
			return true
		}
	}
	return false
}

// Forget makes the next Load ask the go command again.
func (m *Module) Forget() { m.packages, m.sources, m.index = nil, nil, nil }

// Load compiles the packages with the given paths, unless they are loaded.
func (m *Module) Load(ctx context.Context, paths []string) error {
	if err := m.findTools(ctx); err != nil {
		return err
	}
	if len(m.missing(paths)) == 0 {
		return nil
	}
	faults, err := m.list(ctx, m.missing(paths))
	if err == nil && m.AutoGet && strings.Contains(faults, "go get ") {
		remote := slices.DeleteFunc(m.missing(paths), func(path string) bool {
			host, _, _ := strings.Cut(path, "/")
			return !strings.Contains(host, ".")
		})
		if len(remote) > 0 {
			if _, err := m.Go(ctx, append([]string{"get", "--"}, remote...)...); err != nil {
				return err
			}
			loaded := slices.Collect(maps.Keys(m.packages))
			m.Forget()
			faults, err = m.list(ctx, append(loaded, paths...))
		}
	}
	if missing := m.missing(paths); err == nil && len(missing) > 0 {
		if faults == "" {
			faults = fmt.Sprintf("%q is not a package", missing[0])
		}
		return &Failure{strings.TrimSpace(faults)}
	}
	return err
}

// Preload loads those of the packages that it can, and fetches nothing.
func (m *Module) Preload(ctx context.Context, paths []string) {
	if missing := m.missing(paths); len(missing) > 0 && m.findTools(ctx) == nil {
		_, _ = m.list(ctx, missing)
	}
}

func (m *Module) missing(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return m.packages[path] != nil })
}

// list loads what it can of the packages and their dependencies, and returns
// the go command's complaints about the rest.
func (m *Module) list(ctx context.Context, paths []string) (faults string, err error) {
	m.keepLibrary(ctx)
	out, err := m.Go(ctx, slices.Concat(
		[]string{"list", "-v", "-e", "-export", "-deps", "-json=ImportPath,Name,Dir,Export,Standard,EmbedFiles,Error"},
		m.goFlags(), []string{"--"}, paths)...)
	if err != nil {
		return "", err
	}
	if m.packages == nil {
		m.packages, m.sources = map[string]*Package{}, map[string]string{}
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(Package)
		if err := decoder.Decode(p); err != nil {
			return "", err
		}
		if p.Error != nil {
			faults += p.Error.Err + "\n"
		} else if p.Export != "" || p.ImportPath == "unsafe" {
			m.packages[p.ImportPath] = p
			m.watch(p)
		}
	}
	for _, name := range []string{filepath.Join(m.Dir, "go.mod"), filepath.Join(m.Dir, "go.work"), filepath.Join(m.Library, "go.mod")} {
		m.sources[name] = stamp(name)
	}
	var config bytes.Buffer
	for path, p := range m.packages {
		if p.Export != "" {
			fmt.Fprintf(&config, "packagefile %s=%s\n", path, p.Export)
		}
	}
	return faults, os.WriteFile(m.importConfig(), config.Bytes(), 0o600)
}

// watch records the files of a package that the user can edit.
func (m *Module) watch(p *Package) {
	if p.Standard || strings.HasPrefix(p.Dir, m.tools.GOMODCACHE+string(filepath.Separator)) {
		return
	}
	names := []string{"."}
	for _, name := range p.EmbedFiles {
		names = append(names, name, filepath.Dir(name))
	}
	entries, _ := os.ReadDir(p.Dir)
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasSuffix(entry.Name(), "_test.go") {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		name = filepath.Join(p.Dir, name)
		m.sources[name] = stamp(name)
	}
}

// Intact reports whether the compiled packages are still in the build cache,
// which the user may clean at any time.
func (m *Module) Intact() bool {
	for _, p := range m.packages {
		if p.Export != "" && stamp(p.Export) == "" {
			return false
		}
	}
	return true
}

func stamp(name string) string {
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
