package build

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// index finds packages by name, for imports that a cell leaves out.
type index struct {
	byName map[string][]*candidate // best first
	wide   bool                    // it includes the modules that the library and the user require
}

type candidate struct {
	path, dir string
	exports   map[string]bool
}

// Find returns the path of a package that has the name and, if possible, all
// the members, or "". It prefers the library, then the standard library, then
// the modules that are required, then any other that has been downloaded.
func (m *Module) Find(ctx context.Context, name string, members []string) string {
	if !slices.ContainsFunc(members, token.IsExported) {
		return ""
	}
	if path := m.FindNear(ctx, name, members); path != "" || m.index == nil {
		return path
	}
	if !m.index.wide {
		m.widen(ctx)
	}
	if path := m.index.best(name, members); path != "" || !m.AutoGet {
		return path
	}
	return findDownloaded(m.tools.GOMODCACHE, name, members)
}

func (m *Module) widen(ctx context.Context) {
	m.index.wide = true
	out, _ := m.run(ctx, []string{"GOPROXY=off"}, "go", "list", "-m", "-e", "-f", "{{if .Dir}}{{.Path}} {{.Dir}}{{end}}", "all")
	for line := range strings.Lines(string(out)) {
		if module, dir, ok := strings.Cut(strings.TrimSpace(line), " "); ok && module != libraryModule {
			m.index.add(dir, module)
		}
	}
}

var cachedVersion = regexp.MustCompile(`@[^/]*`)

// findDownloaded looks in the module cache, as goimports does, for a package
// with all the members. It looks only at modules' roots and just under them.
func findDownloaded(cache, name string, members []string) string {
	for _, pattern := range []string{"*.*/NAME@*", "*.*/*/NAME@*", "*.*/*@*/NAME", "*.*/*/*@*/NAME"} {
		dirs, _ := fs.Glob(os.DirFS(cache), strings.Replace(pattern, "NAME", name, 1))
		for _, dir := range dirs {
			exports := exportedNames(filepath.Join(cache, dir))
			path, err := module.UnescapePath(cachedVersion.ReplaceAllString(dir, ""))
			if err == nil && name != "internal" && !slices.ContainsFunc(members, func(member string) bool { return !exports[member] }) {
				return path
			}
		}
	}
	return ""
}

// FindNear is Find among the packages that are known without asking the go command.
func (m *Module) FindNear(ctx context.Context, name string, members []string) string {
	return m.nearIndex(ctx).best(name, members)
}

// Names returns the names of the packages that FindNear knows, sorted.
func (m *Module) Names(ctx context.Context) []string {
	return slices.Sorted(maps.Keys(m.nearIndex(ctx).byName))
}

func (m *Module) nearIndex(ctx context.Context) *index {
	if m.findTools(ctx) != nil {
		return &index{}
	}
	if m.index == nil {
		m.index = &index{byName: map[string][]*candidate{}}
		for _, part := range []string{"pkg", "data", "kernelext/nb", "kernelext/exercise"} {
			m.index.add(filepath.Join(m.Library, part), path.Join(libraryModule, part))
		}
		m.index.add(filepath.Join(m.tools.GOROOT, "src"), "")
	}
	return m.index
}

// add records the folders under root, whose import path is prefix.
func (x *index) add(root, prefix string) {
	var found []*candidate
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.IsDir() {
			return nil
		}
		if name != "." && (slices.Contains([]string{"internal", "vendor", "testdata", "cmd"}, entry.Name()) || strings.ContainsAny(entry.Name()[:1], "._")) {
			return fs.SkipDir
		}
		found = append(found, &candidate{path: path.Join(prefix, name), dir: filepath.Join(root, name)})
		return nil
	})
	slices.SortStableFunc(found, func(a, b *candidate) int { return cmp.Compare(len(a.path), len(b.path)) })
	for _, c := range found {
		name := path.Base(c.path)
		if strings.Trim(name, "0123456789") == "v" {
			name = path.Base(path.Dir(c.path))
		}
		x.byName[name] = append(x.byName[name], c)
	}
}

func (x *index) best(name string, members []string) string {
	best, most := "", 0
	for _, c := range x.byName[name] {
		if c.exports == nil {
			c.exports = exportedNames(c.dir)
		}
		if len(c.exports) == 0 {
			continue
		}
		score := 1
		for _, member := range members {
			if c.exports[member] {
				score++
			}
		}
		if score > len(members) {
			return c.path
		}
		if score > most {
			best, most = c.path, score
		}
	}
	return best
}

func exportedNames(dir string) map[string]bool {
	names := map[string]bool{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if err != nil || file.Name.Name == "main" {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				names[n.Name.Name] = names[n.Name.Name] || n.Recv == nil
			case *ast.TypeSpec:
				names[n.Name.Name] = true
			case *ast.ValueSpec:
				for _, id := range n.Names {
					names[id.Name] = true
				}
			}
			return false
		})
	}
	return names
}
