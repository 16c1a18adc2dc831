package cell

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// Kind says what a Decl declares.
type Kind int

const (
	Import Kind = iota
	Type
	Const
	Func
	Method
	Init       // func init or func init_x, which runs in every cell
	Var        // one specification of a var declaration
	Statements // the statements of a cell without %%, and the variables that they declare
	Main       // what follows %%, or func main
)

// Decl is the unit in which code is remembered, replaced and compiled.
type Decl struct {
	ID    int // unique, and larger in later declarations
	Kind  Kind
	Names []string // the keys that it is remembered by; a method's is Type~Name
	Path  string   // of an import

	cell     *Cell
	span     span
	prefix   string // the keyword of a specification that was cut out of its group
	code     string // the cell's code, without what belongs to other declarations
	syntax   ast.Node
	base     token.Pos // the position that offset 0 has in syntax
	refs     []ref
	edits    []edit    // turn declarations into assignments
	uses     []edit    // use the variables that the author left unused
	bindings []binding // the statements that declare Names
	result   *result   // the last expression

	previous map[string]*Decl // for x := f(x), what x meant before
	replaced map[string]*Decl // what each of Names meant before
	feeders  map[string]bool  // the values that it is computed from and that use one of Names, by origin
	packages map[string]bool  // the names that meant packages when it was declared
	builtins map[string]bool  // and those, like max, that had Go's own meaning
}

var lastID atomic.Int64

// origin is the same for two declarations if they come from one cell of the notebook.
func (d *Decl) origin() string { return cmp.Or(d.cell.Identity, strconv.Itoa(d.ID)) }

// Cell returns the number of the cell that holds the declaration.
func (d *Decl) Cell() int { return d.cell.Number }

// Line returns the line of that cell on which the declaration starts.
func (d *Decl) Line() int {
	line, _ := d.cell.position(d.span.start)
	return line
}

// Text returns the declaration as it was written.
func (d *Decl) Text() string { return d.prefix + d.code[d.span.start:d.span.end] }

// HasValues reports whether running the declaration gives variables their values.
func (d *Decl) HasValues() bool {
	return (d.Kind == Var || d.Kind == Statements) && len(d.bindings) > 0
}

// Mentions reports whether the code uses a member of pkg whose name starts with prefix.
func (d *Decl) Mentions(pkg, prefix string) bool {
	return slices.ContainsFunc(d.refs, func(r ref) bool {
		return !r.own && r.name == pkg && r.member != "" && strings.HasPrefix(r.member, prefix)
	})
}

func (d *Decl) offset(pos token.Pos) int { return int(pos - d.base) }

func (d *Decl) spanOf(node ast.Node) span { return span{d.offset(node.Pos()), d.offset(node.End())} }

// edit replaces a span of code, which may be empty.
type edit struct {
	span
	text string
}

func insertion(offset int, text string) edit { return edit{span{offset, offset}, text} }

// render writes part of the code with the edits that fall inside it. Line
// directives make the compiler and the runtime speak of the cell's own lines.
func (d *Decl) render(out *strings.Builder, part span, edits ...[]edit) {
	all := slices.Concat(edits...)
	slices.SortStableFunc(all, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)))
	})
	at := part.start
	copyTo := func(end int) {
		line, column := d.cell.position(at)
		fmt.Fprintf(out, " /*line %s:%d:%d*/%s", FileName(d.Cell()), line, column, d.code[at:end])
	}
	for _, e := range all {
		if e.start >= at && e.end <= part.end {
			copyTo(e.start)
			out.WriteString(e.text)
			at = e.end
		}
	}
	copyTo(part.end)
}

// FileName is what compiler messages and stack traces call a cell.
func FileName(number int) string { return fmt.Sprintf("Cell[%d]", number) }
