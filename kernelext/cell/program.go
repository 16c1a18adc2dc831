package cell

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"
)

// The packages that generated programs stand on.
const (
	KeepPackage = "edmlab/kernelext/keep"
	ShowPackage = "edmlab/kernelext/nb"
)

// Finder returns the path of a package that has the given name and members, or "".
type Finder func(name string, members []string) string

// Program is the code that some cells need.
type Program struct {
	Decls []*Decl

	scope   Scope
	imports map[string]string // path by name; dot and blank imports by key
}

// Program gathers the roots and what they need. find supplies the imports that
// no cell has declared.
func (s Scope) Program(roots []*Decl, find Finder) *Program {
	p := &Program{Decls: s.Needs(roots...), scope: s, imports: map[string]string{}}
	members := map[string][]string{}
	for _, d := range p.Decls {
		for _, r := range d.refs {
			if p.isPackage(d, r) {
				members[r.name] = append(members[r.name], r.member)
			}
		}
	}
	for key, d := range s.imports {
		if members[key] != nil || strings.Contains(key, "~") {
			p.imports[key] = d.Path
		}
	}
	for name := range members {
		if p.imports[name] == "" {
			if path := find(name, members[name]); path != "" {
				p.imports[name] = path
			}
		}
	}
	return p
}

func (p *Program) isPackage(d *Decl, r ref) bool {
	return r.member != "" && p.scope.target(d, r) == nil
}

// Imports returns the paths of the packages that the program imports.
func (p *Program) Imports() []string {
	paths := append(slices.Collect(maps.Values(p.imports)), KeepPackage)
	if p.showsResult() {
		paths = append(paths, ShowPackage)
	}
	return paths
}

// ImportsOf returns the paths of the packages that a declaration may use, sorted.
func (p *Program) ImportsOf(d *Decl) []string {
	var paths []string
	for _, r := range d.refs {
		if path := p.imports[r.name]; path != "" && p.isPackage(d, r) {
			paths = append(paths, path)
		}
	}
	for key, imported := range p.scope.imports {
		if strings.Contains(key, "~") {
			paths = append(paths, imported.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (p *Program) showsResult() bool {
	return slices.ContainsFunc(p.Decls, func(d *Decl) bool { return d.result != nil && !d.result.silent })
}

// Repair answers those of the compiler's complaints that should not fail a
// cell, such as an unused variable. It reports whether Source has changed.
func (p *Program) Repair(problems []Problem) bool {
	changed := false
	for _, problem := range problems {
		for _, d := range p.Decls {
			changed = d.repair(problem) || changed
		}
		for key, path := range p.imports {
			if strings.HasPrefix(key, ".~") && strings.HasPrefix(problem.Message, fmt.Sprintf("%q imported and not used", path)) {
				delete(p.imports, key)
				changed = true
			}
		}
	}
	return changed
}

// Source returns the program, which runs whichever steps package keep is told to.
//
// Variables are declared with their initial expressions, which gives them
// their types even where those cannot be named. Those expressions never run:
// keep.Main is the first initialiser and does not return. It reaches the steps
// through an interface, so the compiler sees no reason to order it later.
func (p *Program) Source() string {
	var out strings.Builder
	fmt.Fprintf(&out, "package main\nimport _ \"unsafe\"\nimport _keep %q\n", KeepPackage)
	if p.showsResult() {
		fmt.Fprintf(&out, "import _nb %q\n", ShowPackage)
	}
	p.writeImports(&out)
	out.WriteString(preamble)
	for _, d := range p.Decls {
		p.writeStep(&out, d)
	}
	out.WriteString("}}\n")
	p.writeDecls(&out, true)
	return out.String()
}

const preamble = `var _ = _keep.Main(_program{}, _setLogger)
//go:linkname _setLogger internal/testlog.SetLogger
func _setLogger(_keep.Logger)
func main() {}
type _program struct{}
func (_program) Steps() _keep.Steps { return _keep.Steps{
`

func (p *Program) writeImports(out *strings.Builder) {
	for _, key := range slices.Sorted(maps.Keys(p.imports)) {
		name, _, _ := strings.Cut(key, "~")
		fmt.Fprintf(out, "import %s %q\n", p.packageName(name), p.imports[key])
	}
}

// packageName steps aside for a variable that has taken a package's name.
func (p *Program) packageName(name string) string {
	if p.scope.owners[name] != nil {
		return name + "_0_"
	}
	return name
}

func (p *Program) writeStep(out *strings.Builder, d *Decl) {
	_, handWritten := d.syntax.(*ast.FuncDecl)
	switch {
	case d.Kind == Init:
		fmt.Fprintf(out, "%d: {Call: %s},\n", d.ID, p.scope.identifier(d, d.Names[0]))
	case d.Kind == Main && handWritten:
		fmt.Fprintf(out, "%d: {Call: %s},\n", d.ID, hiddenName("main", d))
	case d.Kind == Main:
		fmt.Fprintf(out, "%d: {Call: %s, Flags: true},\n", d.ID, hiddenName("cell", d))
	case d.Kind == Var || d.Kind == Statements:
		fmt.Fprintf(out, "%d: {Run: %s, Statements: %t, Variables: _keep.Variables{", d.ID, hiddenName("cell", d), d.Kind == Statements)
		if d.HasValues() {
			for _, name := range d.Names {
				fmt.Fprintf(out, "{Name: %q, Pointer: &%s},", name, p.scope.identifier(d, name))
			}
		}
		out.WriteString("}},\n")
	}
}

func (p *Program) writeDecls(out *strings.Builder, steps bool) {
	for _, d := range p.Decls {
		renames := p.renames(d)
		_, handWritten := d.syntax.(*ast.FuncDecl)
		switch {
		case d.Kind == Import:
		case d.Kind == Main && !handWritten:
			fmt.Fprintf(out, "func %s() {", hiddenName("cell", d))
			d.render(out, d.span, renames, d.uses)
			out.WriteString("\n}\n")
		case d.Kind == Var || d.Kind == Statements:
			if p.writeVariables(out, d, renames); !steps {
				continue
			}
			fmt.Fprintf(out, "func %s() (_ error) {%s", hiddenName("cell", d), d.prefix)
			d.render(out, d.span, d.edits, renames, d.uses, d.result.edits())
			out.WriteString("\nreturn\n}\n")
		default:
			out.WriteString(d.prefix)
			d.render(out, d.span, d.edits, renames, d.uses)
			out.WriteString("\n")
		}
	}
}

func (r *result) edits() []edit {
	switch {
	case r == nil:
		return nil
	case r.silent:
		return []edit{insertion(r.start, "_keep.Result(nil)("), insertion(r.end, ")")}
	}
	return []edit{insertion(r.start, "_keep.Result(_nb.Show)("), insertion(r.end, ")")}
}

func (p *Program) writeVariables(out *strings.Builder, d *Decl, renames []edit) {
	for _, b := range d.bindings {
		names := make([]string, len(b.names))
		for i, name := range b.names {
			names[i] = p.scope.identifier(d, name)
		}
		start := max(b.typ.start, b.values.start)
		d.render(out, span{start, start})
		out.WriteString("var " + strings.Join(names, ", "))
		if b.typ != (span{}) {
			d.render(out, b.typ, renames)
		}
		if b.values != (span{}) {
			out.WriteString(" =")
			d.render(out, b.values, renames, d.uses)
		}
		out.WriteString("\n")
	}
}

func (p *Program) renames(d *Decl) []edit {
	var edits []edit
	for _, r := range d.refs {
		name := r.name
		if target := p.scope.target(d, r); target != nil {
			name = p.scope.identifier(target, r.name)
		} else if p.isPackage(d, r) {
			name = p.packageName(r.name)
		}
		if name != r.name {
			edits = append(edits, edit{span{r.offset, r.offset + len(r.name)}, name})
		}
	}
	return edits
}
