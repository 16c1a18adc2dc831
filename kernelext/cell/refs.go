package cell

import (
	"go/ast"
	"slices"
)

// ref is an identifier that means something at the notebook's top level.
type ref struct {
	name   string
	offset int
	member string // Sel in name.Sel
	own    bool   // it means one of the declaration's own Names
	field  bool   // it is a key in a literal, so it may be a field's name instead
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
	fields := map[*ast.Ident]bool{}
	implied := map[ast.Expr]ast.Expr{}
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			if id, ok := n.X.(*ast.Ident); ok {
				members[id] = n.Sel.Name
			}
		case *ast.CompositeLit:
			keys, indexed := literalKeys(n, implied)
			for _, key := range keys {
				free[key], fields[key] = key.Obj == nil, !indexed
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
				d.refs = append(d.refs, ref{n.Name, d.offset(n.Pos()), members[n], isOwn, fields[n]})
			}
		}
		return true
	})
}

// literalKeys returns the keys of a literal that are plain names and may be
// variables, and whether the literal is visibly a map, slice or array. implied
// carries element types down to the inner literals that leave theirs out.
func literalKeys(literal *ast.CompositeLit, implied map[ast.Expr]ast.Expr) (keys []*ast.Ident, indexed bool) {
	typ := literal.Type
	if typ == nil {
		typ = implied[literal]
	}
	var element ast.Expr
	imported := false
	switch t := typ.(type) {
	case *ast.MapType:
		element = t.Value
	case *ast.ArrayType:
		element = t.Elt
	case *ast.SelectorExpr:
		imported = true
	}
	for _, value := range literal.Elts {
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			if key, ok := pair.Key.(*ast.Ident); ok && (!imported || !key.IsExported()) {
				keys = append(keys, key)
			}
			value = pair.Value
		}
		implied[value] = element
	}
	return keys, element != nil
}
