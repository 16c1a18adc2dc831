package cell

import (
	"go/ast"
	"slices"
)

// ref is an identifier that means something at the notebook's top level.
type ref struct {
	name   string
	offset int
	member string       // Sel in name.Sel
	own    bool         // it means one of the declaration's own Names
	keyIn  *literalType // of the literal in which it is a key, and so may be a field's name instead
}

// literalType is the type of a composite literal: that of the elements, depth
// levels down, of a type that is written out.
type literalType struct {
	written ast.Expr
	depth   int
}

// isIndexed reports whether a type is known to be a map, slice or array.
func (s Scope) isIndexed(t literalType) bool {
	const mostSteps = 100 // types may be declared in a circle
	for range mostSteps {
		switch n := t.written.(type) {
		case *ast.Ident:
			t.written = s.definition(n)
		case *ast.StarExpr:
			t.written = n.X
		case *ast.IndexExpr:
			t.written = n.X
		case *ast.IndexListExpr:
			t.written = n.X
		default:
			element := elementOf(n)
			if element == nil || t.depth == 0 {
				return element != nil
			}
			t = literalType{element, t.depth - 1}
		}
	}
	return false
}

// definition returns the type that a name is declared as, or nil.
func (s Scope) definition(name *ast.Ident) ast.Expr {
	var declaration any
	if name.Obj != nil {
		declaration = name.Obj.Decl
	} else if owner := s.owners[name.Name]; owner != nil {
		declaration = owner.syntax
	}
	if spec, ok := declaration.(*ast.TypeSpec); ok {
		return spec.Type
	}
	return nil
}

func elementOf(typ ast.Expr) ast.Expr {
	switch t := typ.(type) {
	case *ast.MapType:
		return t.Value
	case *ast.ArrayType:
		return t.Elt
	}
	return nil
}

// findRefs lists the identifiers under root that mean top-level things. own
// holds the identifiers that declare d's Names. The parser's resolution of
// scopes is exact except for keys in literals, and needs no imports loaded.
func (d *Decl) findRefs(file *ast.File, root ast.Node, own []*ast.Ident) {
	free := map[*ast.Ident]bool{}
	for _, id := range file.Unresolved { //nolint:staticcheck // see above
		free[id] = true
	}
	members := map[*ast.Ident]string{}
	keyIn := map[*ast.Ident]*literalType{}
	implied := map[ast.Expr]literalType{}
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			if id, ok := n.X.(*ast.Ident); ok {
				members[id] = n.Sel.Name
			}
		case *ast.CompositeLit:
			keys, typ := literalKeys(n, implied)
			for _, key := range keys {
				free[key], keyIn[key] = key.Obj == nil, &typ
			}
		case *ast.StructType:
			for _, field := range n.Fields.List {
				for _, name := range field.Names {
					d.cell.fields = append(d.cell.fields, name.Name)
				}
			}
		case *ast.Ident:
			isOwn := n.Obj != nil && slices.ContainsFunc(own, func(id *ast.Ident) bool { return id.Obj == n.Obj })
			if isOwn || free[n] || n.Obj != nil && n.Obj == file.Scope.Lookup(n.Name) && n.Name != "_" { //nolint:staticcheck // see above
				d.refs = append(d.refs, ref{n.Name, d.offset(n.Pos()), members[n], isOwn, keyIn[n]})
			}
		}
		return true
	})
}

// literalKeys returns the keys of a literal that are plain names and may be
// variables, and the literal's type. implied carries element types down to
// the inner literals that leave theirs out.
func literalKeys(literal *ast.CompositeLit, implied map[ast.Expr]literalType) (keys []*ast.Ident, typ literalType) {
	if typ.written = literal.Type; typ.written == nil {
		typ = implied[literal]
	}
	element := literalType{written: elementOf(typ.written)}
	if element.written == nil {
		element = literalType{typ.written, typ.depth + 1}
	}
	_, imported := typ.written.(*ast.SelectorExpr)
	for _, value := range literal.Elts {
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			if key, ok := pair.Key.(*ast.Ident); ok && (!imported || !key.IsExported()) {
				keys = append(keys, key)
			}
			value = pair.Value
		}
		implied[value] = element
	}
	return keys, typ
}
