package cell

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
)

// binding is a statement that declares top-level variables.
type binding struct {
	names       []string // "_" where the statement declares nothing new
	typ, values span     // either may be empty
}

// result is a cell's last expression.
type result struct {
	span
	call   bool // it may have no value at all
	silent bool // only its error is of interest
}

// parseBody reads statements. Except in main, the variables that they declare
// move to the top level, and the statements become assignments.
func (c *Cell) parseBody(kind Kind, code string, part span, prefix string) (*Decl, error) {
	file, base, err := c.parse("func _(){"+prefix, code, part, "\n}")
	if err != nil {
		return nil, err
	}
	body := file.Decls[0].(*ast.FuncDecl).Body
	d := c.add(kind, part, body, base)
	d.code = code
	var own []*ast.Ident
	if kind != Main {
		for _, statement := range body.List {
			own = d.lift(statement, own)
		}
	}
	if kind == Var && len(own) == 0 {
		d.prefix = prefix
	}
	for _, id := range own {
		d.Names = append(d.Names, id.Name)
	}
	if kind == Statements && len(body.List) > 0 {
		d.findResult(body.List[len(body.List)-1])
	}
	d.findRefs(file, body, own)
	return d, nil
}

// lift records the variables that a statement declares, and adds them to own.
func (d *Decl) lift(statement ast.Stmt, own []*ast.Ident) []*ast.Ident {
	bind := func(names []*ast.Ident, typ ast.Expr, values []ast.Expr) {
		var b binding
		before := len(own)
		for _, id := range names {
			if id.Name == "_" || slices.ContainsFunc(own, func(o *ast.Ident) bool { return o.Name == id.Name }) {
				b.names = append(b.names, "_")
			} else {
				b.names, own = append(b.names, id.Name), append(own, id)
			}
		}
		if typ != nil {
			b.typ = d.spanOf(typ)
		}
		if len(values) > 0 {
			b.values = span{d.offset(values[0].Pos()), d.offset(values[len(values)-1].End())}
		}
		if len(own) > before {
			d.bindings = append(d.bindings, b)
		}
	}
	remove := func(part span) { d.edits = append(d.edits, edit{part, ""}) }
	word := func(pos token.Pos, length int) span { return span{d.offset(pos), d.offset(pos) + length} }

	switch s := statement.(type) {
	case *ast.AssignStmt:
		var names []*ast.Ident
		for _, left := range s.Lhs {
			if id, ok := left.(*ast.Ident); ok {
				names = append(names, id)
			}
		}
		if s.Tok == token.DEFINE && len(names) == len(s.Lhs) {
			bind(names, nil, s.Rhs)
			remove(word(s.TokPos, len(":")))
		}
	case *ast.DeclStmt:
		decl := s.Decl.(*ast.GenDecl)
		if decl.Tok != token.VAR {
			break
		}
		remove(word(decl.TokPos, len("var")))
		if decl.Lparen.IsValid() {
			remove(word(decl.Lparen, 1))
			remove(word(decl.Rparen, 1))
		}
		for _, spec := range decl.Specs {
			spec := spec.(*ast.ValueSpec)
			before := len(own)
			bind(spec.Names, spec.Type, spec.Values)
			switch {
			case len(own) == before && d.Kind == Var:
			case len(own) == before:
				d.edits = append(d.edits, insertion(d.offset(spec.Pos()), "var "))
			case len(spec.Values) == 0:
				remove(d.spanOf(spec))
			case spec.Type != nil:
				remove(d.spanOf(spec.Type))
			}
		}
	}
	return own
}

var (
	// writers return a count of bytes that nobody wants to see.
	writers = regexp.MustCompile(`^(Print|Fprint|Write|Scan|Fscan|Sscan|Copy$|copy$)`)
	// procedures are known to return nothing, which saves asking the compiler.
	procedures = regexp.MustCompile(`^(nb\.(Show|Say|Check|Banner|Claim)|panic|print|println|time\.Sleep|os\.Exit)$`)
)

func (d *Decl) findResult(last ast.Stmt) {
	statement, ok := last.(*ast.ExprStmt)
	if !ok {
		return
	}
	d.result = &result{span: d.spanOf(statement)}
	call, ok := statement.X.(*ast.CallExpr)
	if !ok {
		return
	}
	name := d.spanOf(call.Fun)
	if procedures.MatchString(d.code[name.start:name.end]) {
		d.result = nil
		return
	}
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		name = d.spanOf(selector.Sel)
	}
	d.result.call, d.result.silent = true, writers.MatchString(d.code[name.start:name.end])
}

// Reads reports whether statements look at one of their own variables after they last assign to it.
func (d *Decl) Reads(name string) bool {
	last := -1
	for _, r := range d.refs {
		if r.own && r.name == name {
			last = max(last, r.offset)
		}
	}
	return !slices.Contains(d.targets(), last)
}

// targets returns where the left sides of assignments start.
func (d *Decl) targets() []int {
	var offsets []int
	for node := range ast.Preorder(d.syntax) {
		switch s := node.(type) {
		case *ast.AssignStmt:
			for _, left := range s.Lhs {
				offsets = append(offsets, d.offset(left.Pos()))
			}
		case *ast.ValueSpec:
			for _, name := range s.Names {
				offsets = append(offsets, d.offset(name.Pos()))
			}
		case *ast.IncDecStmt:
			offsets = append(offsets, d.offset(s.X.Pos()))
		}
	}
	return offsets
}

// Changed returns the remembered names that statements without %% assign to.
func (d *Decl) Changed() []string {
	if d.Kind != Statements {
		return nil
	}
	var names []string
	targets := d.targets()
	for _, r := range d.refs {
		if slices.Contains(targets, r.offset) && !r.own && !d.packages[r.name] && !slices.Contains(names, r.name) {
			names = append(names, r.name)
		}
	}
	return names
}
