package cell

import (
	"cmp"
	"fmt"
	"go/doc"
	"maps"
	"slices"
	"strings"
)

// Scope is what a notebook has declared so far. The zero value is empty, and
// a Scope never changes.
type Scope struct {
	owners  map[string]*Decl
	imports map[string]*Decl
	fields  map[string]bool
}

func cloned[V any](m map[string]V) map[string]V {
	out := make(map[string]V, len(m))
	maps.Copy(out, m)
	return out
}

// With returns the scope after a cell, whose declarations replace earlier ones
// of the same name.
func (s Scope) With(c *Cell) Scope {
	next := Scope{cloned(s.owners), cloned(s.imports), cloned(s.fields)}
	for _, name := range c.fields {
		next.fields[name] = true
	}
	for _, d := range c.Decls {
		for _, name := range d.Names {
			if d.Kind != Import {
				next.owners[name] = d
				continue
			}
			next.imports[name] = d
			if old := next.owners[name]; old != nil && old.cell != c {
				delete(next.owners, name)
			}
		}
	}
	for _, d := range c.Decls {
		d.previous, d.packages, d.builtins = map[string]*Decl{}, map[string]bool{}, map[string]bool{}
		for _, r := range d.refs {
			if r.own || next.isField(r) {
				continue
			}
			owner := next.owners[r.name]
			if owner == d {
				owner = s.before(d, r.name)
				d.previous[r.name] = owner
			}
			if owner == nil && r.member != "" {
				d.packages[r.name] = true
			}
			if owner == nil && doc.IsPredeclared(r.name) {
				d.builtins[r.name] = true
			}
		}
	}
	for _, d := range c.Decls {
		d.replaced, d.feeders = map[string]*Decl{}, map[string]bool{}
		for _, name := range d.Names {
			if old := s.owners[name]; old != nil && d.HasValues() {
				d.replaced[name] = old
			}
		}
		for len(d.replaced) > 0 && next.findFeeders(d) {
		}
	}
	return next
}

// findFeeders looks for values that d needs and that use a name which d has
// taken, and reports whether it found more. They go on using what the name
// meant before, so m := mean(d) may be followed by d := fill(d, m).
func (s Scope) findFeeders(d *Decl) (found bool) {
	for _, e := range s.Needs(d) {
		usesD := slices.ContainsFunc(e.refs, func(r ref) bool { return s.target(e, r) == d })
		if usesD && e.cell != d.cell && e.HasValues() && !d.feeders[e.origin()] {
			d.feeders[e.origin()], found = true, true
		}
	}
	return found
}

// before returns what name meant before d took it. Running a cell again does
// not build on that cell's own earlier run, so x := x + 1 adds only once.
func (s Scope) before(d *Decl, name string) *Decl {
	latest := s.owners[name]
	for old := latest; old != nil; old = old.previous[name] {
		if d.cell.Identity != "" && old.cell.Identity == d.cell.Identity && old.previous[name] != nil {
			return old.previous[name]
		}
	}
	return latest
}

// Without returns the scope with a key forgotten, and whether it was there.
// The key "_" forgets every blank variable and import.
func (s Scope) Without(key string) (Scope, bool) {
	next := Scope{cloned(s.owners), cloned(s.imports), s.fields}
	matches := func(name string, _ *Decl) bool { return name == key || key == "_" && strings.HasPrefix(name, "_~") }
	maps.DeleteFunc(next.owners, matches)
	maps.DeleteFunc(next.imports, matches)
	return next, len(next.owners)+len(next.imports) < len(s.owners)+len(s.imports)
}

// Owner returns the declaration that a name means, or nil.
func (s Scope) Owner(name string) *Decl { return s.owners[name] }

// Keys returns the remembered keys of the given kinds, sorted.
func (s Scope) Keys(kinds ...Kind) []string {
	var keys []string
	for _, table := range []map[string]*Decl{s.imports, s.owners} {
		for key, d := range table {
			if slices.Contains(kinds, d.Kind) {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return keys
}

// Decls returns the remembered declarations other than imports, oldest first.
func (s Scope) Decls() []*Decl { return oldestFirst(slices.Collect(maps.Values(s.owners))) }

func oldestFirst(decls []*Decl) []*Decl {
	slices.SortFunc(decls, func(a, b *Decl) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(decls)
}

func (s Scope) isField(r ref) bool {
	return r.keyIn != nil && s.fields[r.name] && !s.isIndexed(*r.keyIn)
}

// target returns the declaration that a reference in d means, or nil for a
// package, a predeclared name or a mistake.
func (s Scope) target(d *Decl, r ref) *Decl {
	switch {
	case s.isField(r) || !r.own && d.packages[r.name] && r.member != "":
		return nil
	case r.own:
		return d
	}
	if old, ok := d.previous[r.name]; ok {
		return old
	}
	owner := s.owners[r.name]
	for owner != nil && len(owner.feeders) > 0 && d.HasValues() && owner.feeders[d.origin()] {
		owner = owner.replaced[r.name]
	}
	if owner != nil && owner.Kind == Statements && d.builtins[r.name] {
		return nil
	}
	return owner
}

// identifier returns what the program calls one of d's names. A name that a
// later declaration has taken lives on under another, for those who need it.
// So does max := 3, which must not take max from the code before it.
func (s Scope) identifier(d *Decl, name string) string {
	reserved := name == "init" || name == "main" || d.Kind == Statements && doc.IsPredeclared(name)
	if name == "_" || s.owners[name] == d && !reserved {
		return name
	}
	return hiddenName(name, d)
}

func hiddenName(name string, d *Decl) string { return fmt.Sprintf("%s_%d_", name, d.ID) }

// Use is a name, with the declaration that gives it its meaning.
type Use struct {
	Decl *Decl
	Name string
}

// uses lists what d refers to. A type brings its methods, since any of them
// may be called through an interface.
func (s Scope) uses(d *Decl) []Use {
	var uses []Use
	for _, r := range d.refs {
		if target := s.target(d, r); target != nil && target != d {
			uses = append(uses, Use{target, r.name})
		}
	}
	if d.Kind == Type {
		var methods []*Decl
		prefix := d.Names[0] + "~"
		for key, method := range s.owners {
			if strings.HasPrefix(key, prefix) {
				methods = append(methods, method)
			}
		}
		for _, method := range oldestFirst(methods) {
			uses = append(uses, Use{method, method.Names[0]})
		}
	}
	return uses
}

// Inputs returns the code that running d can reach, starting with d itself,
// and the variables of other declarations that this code uses.
func (s Scope) Inputs(d *Decl) (code []*Decl, variables []Use) {
	code = []*Decl{d}
	seen := map[*Decl]bool{d: true}
	for i := 0; i < len(code); i++ {
		for _, use := range s.uses(code[i]) {
			switch {
			case seen[use.Decl]:
			case !use.Decl.HasValues():
				seen[use.Decl], code = true, append(code, use.Decl)
			case !slices.Contains(variables, use):
				variables = append(variables, use)
			}
		}
	}
	return code, variables
}

// Needs returns the roots and all that they refer to, oldest first.
func (s Scope) Needs(roots ...*Decl) []*Decl {
	seen := map[*Decl]bool{}
	var visit func(*Decl)
	visit = func(d *Decl) {
		if !seen[d] {
			seen[d] = true
			for _, use := range s.uses(d) {
				visit(use.Decl)
			}
		}
	}
	for _, d := range roots {
		visit(d)
	}
	return oldestFirst(slices.Collect(maps.Keys(seen)))
}

// Everywhere returns what runs in every cell because it is there for its
// effect: blank variables and those that define flags, then init functions.
func (s Scope) Everywhere() []*Decl {
	definesFlag := func(d *Decl) bool { return d.Mentions("flag", "") }
	all := s.Decls()
	flags := slices.ContainsFunc(all, definesFlag)
	var variables, inits []*Decl
	for _, d := range all {
		switch {
		case d.Kind == Init:
			inits = append(inits, d)
		case d.Kind == Var && !d.HasValues():
			variables = append(variables, d)
		case d.Kind == Var && flags:
			if code, _ := s.Inputs(d); slices.ContainsFunc(code, definesFlag) {
				variables = append(variables, d)
			}
		}
	}
	slices.SortFunc(inits, func(a, b *Decl) int { return cmp.Compare(a.Names[0], b.Names[0]) })
	return append(variables, inits...)
}

// Disturbs reports whether adding a cell to the scope could change what some
// declarations mean, in which case it cannot share a program with them.
func (s Scope) Disturbs(c *Cell, needed []*Decl) bool {
	mentioned := map[string]bool{}
	for _, d := range needed {
		for _, key := range d.Names {
			mentioned[key] = true
		}
		for _, r := range d.refs {
			mentioned[r.name] = true
		}
	}
	for _, d := range c.Decls {
		for _, key := range d.Names {
			name, _, _ := strings.Cut(key, "~")
			if old := s.imports[key]; d.Kind == Import && old != nil && old.Path == d.Path {
				continue
			}
			if mentioned[name] || mentioned[key] || d.Kind == Import && name != key {
				return true
			}
		}
	}
	return false
}
