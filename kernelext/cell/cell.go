// Package cell reads notebook cells in GoNB's dialect, remembers their
// declarations, and writes the Go program that a cell needs.
//
// It goes beyond the dialect in cells that GoNB would refuse: statements need
// no %%, the variables that they declare are remembered, and a last expression
// is shown.
package cell

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Cell is a parsed cell.
type Cell struct {
	Number   int
	Identity string // the same each time that one cell of a notebook is run, if known
	Commands []Command
	Decls    []*Decl

	code       string
	lineStarts []int
	fields     []string // the field names of its struct types
}

// Problem is a fault at a place in a cell.
type Problem struct {
	Cell, Line, Column int
	Message            string
}

func (p *Problem) Error() string {
	return fmt.Sprintf("cell %d, line %d: %s", p.Cell, p.Line, p.Message)
}

// Parse reads a cell. An error is a *Problem, and comes with the commands and
// the declarations that could be read.
func Parse(number int, source string) (*Cell, error) {
	commands, code, main := Split(source)
	c := &Cell{Number: number, Commands: commands, code: code, lineStarts: []int{0}}
	for i := range len(code) {
		if code[i] == '\n' {
			c.lineStarts = append(c.lineStarts, i+1)
		}
	}
	head := code
	if main >= 0 {
		head = code[:main]
	}
	err := c.parseTop(head)
	if main >= 0 && err == nil {
		_, err = c.parseBody(Main, code, span{main, len(code)}, "")
	}
	return c, err
}

func (c *Cell) parseTop(code string) error {
	all := chunks(code)
	hasStatements := slices.ContainsFunc(all, func(k chunk) bool { return k.keyword == token.ILLEGAL })
	statements := []byte(code)
	first := len(code)
	for _, k := range all {
		if hasStatements && (k.keyword == token.VAR || k.keyword == token.ILLEGAL) {
			first = min(first, k.start)
			continue
		}
		if err := c.parseDecl(k.span); err != nil {
			return err
		}
		copy(statements[k.start:], blank(code[k.start:k.end]))
	}
	if !hasStatements {
		return nil
	}
	_, err := c.parseBody(Statements, string(statements), span{first, len(code)}, "")
	return err
}

// parse reads a span of code between an opening and a closing text.
func (c *Cell) parse(opening, code string, part span, closing string) (*ast.File, token.Pos, error) {
	opening = "package p;" + opening
	files := token.NewFileSet()
	base := token.Pos(files.Base() + len(opening) - part.start)
	file, err := parser.ParseFile(files, "", opening+code[part.start:part.end]+closing, 0)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		offset := list[0].Pos.Offset - len(opening) + part.start
		message := list[0].Msg
		if message == "expected 1 expression" {
			message += ": to show several values, write nb.Show(a, b)"
		}
		if end := len(strings.TrimRight(code[:part.end], " \t\r\n")); offset > part.end {
			offset, message = end, "the cell ends too soon: is a bracket or a value missing?"
		}
		line, column := c.position(max(offset, 0))
		return nil, 0, &Problem{c.Number, line, column, message}
	}
	return file, base, err
}

func (c *Cell) add(kind Kind, part span, syntax ast.Node, base token.Pos) *Decl {
	d := &Decl{ID: int(lastID.Add(1)), Kind: kind, cell: c, code: c.code, span: part, syntax: syntax, base: base}
	c.Decls = append(c.Decls, d)
	return d
}

func (c *Cell) parseDecl(part span) error {
	file, base, err := c.parse("", c.code, part, "")
	if err != nil {
		return err
	}
	switch decl := file.Decls[0].(type) {
	case *ast.FuncDecl:
		c.addFunc(file, decl, part, base)
	case *ast.GenDecl:
		if decl.Tok == token.CONST {
			c.addConsts(file, decl, part, base)
			return nil
		}
		for _, spec := range decl.Specs {
			if err := c.addSpec(file, spec, base); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Cell) addFunc(file *ast.File, decl *ast.FuncDecl, part span, base token.Pos) {
	d := c.add(Func, part, decl, base)
	d.findRefs(file, decl, []*ast.Ident{decl.Name})
	name := decl.Name.Name
	d.Names = []string{name}
	switch {
	case decl.Recv != nil && len(decl.Recv.List) > 0:
		d.Kind, d.Names = Method, []string{firstName(decl.Recv.List[0].Type) + "~" + name}
	case name == "main":
		d.Kind, d.Names = Main, nil
	case name == "init":
		d.Kind = Init
		d.edits = []edit{{d.spanOf(decl.Name), hiddenName(name, d)}}
	case strings.HasPrefix(name, "init_"):
		d.Kind = Init
	}
}

func firstName(expr ast.Expr) string {
	for node := range ast.Preorder(expr) {
		if id, ok := node.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}

// addConsts keeps a block whole, since iota ties its members together.
func (c *Cell) addConsts(file *ast.File, decl *ast.GenDecl, part span, base token.Pos) {
	d := c.add(Const, part, decl, base)
	var own []*ast.Ident
	for _, spec := range decl.Specs {
		for _, id := range spec.(*ast.ValueSpec).Names {
			if id.Name != "_" {
				own, d.Names = append(own, id), append(d.Names, id.Name)
			}
		}
	}
	d.findRefs(file, decl, own)
}

func (c *Cell) addSpec(file *ast.File, spec ast.Spec, base token.Pos) error {
	part := span{int(spec.Pos() - base), int(spec.End() - base)}
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		d := c.add(Import, part, spec, base)
		d.Path, _ = strconv.Unquote(spec.Path.Value)
		d.NameImport(likelyName(d.Path))
	case *ast.TypeSpec:
		d := c.add(Type, part, spec, base)
		d.prefix, d.Names = "type ", []string{spec.Name.Name}
		d.findRefs(file, spec, []*ast.Ident{spec.Name})
	case *ast.ValueSpec:
		d, err := c.parseBody(Var, c.code, part, "var ")
		if err != nil {
			return err
		}
		if len(d.Names) == 0 {
			d.Names = []string{"_~" + strings.Join(strings.Fields(d.Text()), "")}
		}
	}
	return nil
}

// NameImport gives an import the name that its package declares, unless the
// cell chose another.
func (d *Decl) NameImport(name string) {
	if alias := d.syntax.(*ast.ImportSpec).Name; alias != nil {
		name = alias.Name
	}
	if name == "." || name == "_" {
		name += "~" + d.Path
	}
	d.Names = []string{name}
}

var versionSuffix = regexp.MustCompile(`[/.]v\d+$`)

func likelyName(importPath string) string {
	return strings.TrimPrefix(path.Base(versionSuffix.ReplaceAllString(importPath, "")), "go-")
}

// position returns the line and column of an offset, counting from 1.
func (c *Cell) position(offset int) (line, column int) {
	line = sort.SearchInts(c.lineStarts, offset+1)
	return line, offset - c.lineStarts[line-1] + 1
}

// Imports returns the paths that the cell imports by name.
func (c *Cell) Imports() []string {
	var paths []string
	for _, d := range c.Decls {
		if d.Kind == Import {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

// SetMain gives the cell a main function with the given body.
func (c *Cell) SetMain(body string) error {
	main, err := Parse(c.Number, "func main() {"+body+"}")
	c.Decls = append(slices.DeleteFunc(c.Decls, func(d *Decl) bool { return d.Kind == Main }), main.Decls...)
	return err
}
