package build

import (
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// ReplaceUsed adds to go.mod a replacement for each module that go.work uses.
func (m *Module) ReplaceUsed() error {
	text, err := os.ReadFile(filepath.Join(m.Dir, "go.work"))
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork("go.work", text, nil)
	if err != nil {
		return err
	}
	name := filepath.Join(m.Dir, "go.mod")
	if text, err = os.ReadFile(name); err != nil {
		return err
	}
	mod, err := modfile.Parse(name, text, nil)
	if err != nil {
		return err
	}
	for _, use := range work.Use {
		dir := use.Path
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(m.Dir, dir)
		}
		used, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err == nil && dir != m.Dir {
			err = mod.AddReplace(modfile.ModulePath(used), "", dir, "")
		}
		if err != nil {
			return err
		}
	}
	return os.WriteFile(name, modfile.Format(mod.Syntax), 0o600)
}
