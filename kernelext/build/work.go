package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

func readModule(dir string) (*modfile.File, error) {
	name := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse(name, text, nil)
	if err == nil && (mod.Module == nil || mod.Go == nil) {
		err = fmt.Errorf("%s needs a module line and a go line", name)
	}
	return mod, err
}

// withReplacements returns go.mod with a replacement for each other module that
// go.work uses, and those modules by folder.
func (m *Module) withReplacements() (mod *modfile.File, used map[string]*modfile.File, err error) {
	text, err := os.ReadFile(filepath.Join(m.Dir, "go.work"))
	if err != nil {
		return nil, nil, err
	}
	work, err := modfile.ParseWork("go.work", text, nil)
	if err != nil {
		return nil, nil, err
	}
	if mod, err = readModule(m.Dir); err != nil {
		return nil, nil, err
	}
	used = map[string]*modfile.File{}
	for _, use := range work.Use {
		dir := use.Path
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(m.Dir, dir)
		}
		if dir == m.Dir {
			continue
		}
		if used[dir], err = readModule(dir); err != nil {
			return nil, nil, err
		}
		if err := mod.AddReplace(used[dir].Module.Mod.Path, "", dir, ""); err != nil {
			return nil, nil, err
		}
	}
	return mod, used, nil
}

// ReplaceUsed adds to go.mod a replacement for each module that go.work uses.
func (m *Module) ReplaceUsed() error {
	mod, _, err := m.withReplacements()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(m.Dir, "go.mod"), modfile.Format(mod.Syntax), 0o600)
}

// Standalone returns the go.mod and go.sum of a module that imports what the
// workspace can. Given the workspace itself, gopls would check all the library.
func (m *Module) Standalone() (goMod, goSum []byte, err error) {
	mod, used, err := m.withReplacements()
	if err != nil {
		return nil, nil, err
	}
	goSum, _ = os.ReadFile(filepath.Join(m.Dir, "go.sum"))
	versions := map[string]string{}
	require := func(file *modfile.File) {
		for _, r := range file.Require {
			if semver.Compare(r.Mod.Version, versions[r.Mod.Path]) > 0 {
				versions[r.Mod.Path] = r.Mod.Version
			}
		}
	}
	require(mod)
	for dir, other := range used {
		require(other)
		versions[other.Module.Mod.Path] = "v0.0.0"
		sums, _ := os.ReadFile(filepath.Join(dir, "go.sum"))
		goSum = append(goSum, sums...)
	}
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		if err := mod.AddRequire(path, versions[path]); err != nil {
			return nil, nil, err
		}
	}
	return modfile.Format(mod.Syntax), goSum, nil
}

// keepLibrary puts the library back into a go.work that a cell has rewritten without it.
func (m *Module) keepLibrary(ctx context.Context) {
	_, used, err := m.withReplacements()
	for _, other := range used {
		if other.Module.Mod.Path == libraryModule {
			return
		}
	}
	if errors.Is(err, os.ErrNotExist) {
		_, _ = m.Go(ctx, "work", "init", ".")
	}
	_, _ = m.Go(ctx, "work", "use", m.Library) // listing packages reports any fault
}
