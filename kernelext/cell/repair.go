package cell

import (
	"go/ast"
	"regexp"
	"slices"
	"strings"
)

var unusedVariable = regexp.MustCompile(`^declared and not used: (\S+)$|^(\S+) declared and not used$`)

// repair changes the declaration so that the compiler no longer has a
// complaint that does not matter in a notebook, and reports whether it did.
func (d *Decl) repair(p Problem) bool {
	if p.Cell != d.Cell() || p.Line < 1 || p.Line > len(d.cell.lineStarts) {
		return false
	}
	offset := d.cell.lineStarts[p.Line-1] + p.Column - 1
	if r := d.result; r != nil && r.call && offset >= r.start && offset < r.end && strings.Contains(p.Message, "(no value) used as value") {
		d.result = nil
		return true
	}
	match := unusedVariable.FindStringSubmatch(p.Message)
	if match == nil {
		return false
	}
	name := match[1] + match[2]
	var places []int
	ast.PreorderStack(d.syntax, nil, func(node ast.Node, parents []ast.Node) bool {
		// The compiler's columns stop at 255.
		if id, ok := node.(*ast.Ident); ok && id.Name == name && places == nil {
			if line, column := d.cell.position(d.offset(id.Pos())); line == p.Line && (column == p.Column || p.Column%255 == 0) {
				places = d.placesToUse(parents)
			}
		}
		return true
	})
	changed := false
	for _, place := range places {
		if use := insertion(place, ";_ = "+name+";"); !slices.Contains(d.uses, use) {
			d.uses, changed = append(d.uses, use), true
		}
	}
	return changed
}

// placesToUse returns where a statement can use the variable that the last of
// the parents declares.
func (d *Decl) placesToUse(parents []ast.Node) []int {
	start := func(block *ast.BlockStmt) []int { return []int{d.offset(block.Lbrace) + 1} }
	firstCase := func(block *ast.BlockStmt) []int {
		if len(block.List) == 0 {
			return nil
		}
		return []int{d.offset(block.List[0].(*ast.CaseClause).Colon) + 1}
	}
	for i := len(parents) - 1; i >= 0; i-- {
		switch n := parents[i].(type) {
		case *ast.RangeStmt:
			return start(n.Body)
		case *ast.ForStmt:
			return start(n.Body)
		case *ast.IfStmt:
			return start(n.Body)
		case *ast.SwitchStmt:
			return firstCase(n.Body)
		case *ast.TypeSwitchStmt:
			return firstCase(n.Body)
		case *ast.CommClause:
			return []int{max(d.offset(n.Colon)+1, d.offset(parents[i+1].End()))}
		case *ast.BlockStmt, *ast.CaseClause:
			return []int{d.offset(parents[i+1].End())}
		}
	}
	return nil
}
