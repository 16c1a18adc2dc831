package notebook

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Parameter is a variable of the cell tagged "parameters".
type Parameter struct {
	Name   string
	Type   string   // string, bool, int, int64, uint64, float64, or a slice of one
	Values []string // one, unless the parameter is a list
	Help   string   // its comment

	start, end int // of the value in the cell's source
}

// List reports whether the parameter takes any number of values.
func (p Parameter) List() bool { return strings.HasPrefix(p.Type, "[]") }

// Split returns the values that the text of a command-line argument stands for.
// A list is comma-separated, with double quotes around a value that holds a comma.
func (p Parameter) Split(text string) ([]string, error) {
	if !p.List() {
		return []string{text}, nil
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.LazyQuotes, reader.TrimLeadingSpace, reader.FieldsPerRecord = true, true, -1
	lines, err := reader.ReadAll()
	var values []string
	for _, value := range slices.Concat(lines...) {
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return values, err
}

func (n *Notebook) parametersCell() int {
	return slices.IndexFunc(n.Cells, func(c Cell) bool { return c.Type == Code && c.Tagged("parameters") })
}

// Parameters returns the notebook's parameters with their present values.
// Variables that are computed, or of another type, are not parameters.
func (n *Notebook) Parameters() ([]Parameter, error) {
	cell := n.parametersCell()
	if cell < 0 {
		return nil, nil
	}
	const prefix = "package p;"
	source := string(n.Cells[cell].Source)
	if main := regexp.MustCompile(`(?m)^(//gonb:)?(%%|%main)`).FindStringIndex(source); main != nil {
		source = source[:main[0]]
	}
	source = regexp.MustCompile(`(?m)^[%!].*`).ReplaceAllStringFunc(source, func(line string) string { return strings.Repeat(" ", len(line)) })
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "line", prefix+source, parser.ParseComments)
	if err != nil {
		return nil, fmt.Errorf("cell %d, the parameters: %w", cell+1, err)
	}
	offset := func(pos token.Pos) int { return files.Position(pos).Offset - len(prefix) }
	var parameters []Parameter
	for _, declaration := range file.Decls {
		block, ok := declaration.(*ast.GenDecl)
		if !ok || block.Tok != token.VAR {
			continue
		}
		for _, spec := range block.Specs {
			parameters = append(parameters, declared(spec.(*ast.ValueSpec), offset)...)
		}
	}
	return parameters, nil
}

func declared(spec *ast.ValueSpec, offset func(token.Pos) int) []Parameter {
	if len(spec.Values) != len(spec.Names) && len(spec.Names) > 1 {
		return nil
	}
	var parameters []Parameter
	for i, name := range spec.Names {
		p := Parameter{Name: name.Name, Help: strings.Join(strings.Fields(cmp.Or(spec.Comment.Text(), spec.Doc.Text())), " ")}
		p.start, p.end = offset(spec.End()), offset(spec.End())
		if spec.Values != nil {
			var ok bool
			if p.Type, p.Values, ok = evaluate(spec.Values[i]); !ok {
				continue
			}
			p.start, p.end = offset(spec.Values[i].Pos()), offset(spec.Values[i].End())
		}
		if spec.Type != nil {
			p.Type = types.ExprString(spec.Type)
		}
		zero, ok := map[string]string{"string": "", "bool": "false", "int": "0", "int64": "0", "uint64": "0", "float64": "0"}[strings.TrimPrefix(p.Type, "[]")]
		if !p.List() && p.Values == nil {
			p.Values = []string{zero}
		}
		if ok {
			parameters = append(parameters, p)
		}
	}
	return parameters
}

// evaluate returns the type and values of a literal.
func evaluate(expression ast.Expr) (typeName string, values []string, ok bool) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		if e.Kind == token.STRING {
			text, err := strconv.Unquote(e.Value)
			return "string", []string{text}, err == nil
		}
		typeName, ok = map[token.Token]string{token.INT: "int", token.FLOAT: "float64"}[e.Kind]
		return typeName, []string{strings.ReplaceAll(e.Value, "_", "")}, ok
	case *ast.Ident:
		if e.Name == "true" || e.Name == "false" {
			return "bool", []string{e.Name}, true
		}
		return "", nil, e.Name == "nil"
	case *ast.UnaryExpr:
		if typeName, values, ok = evaluate(e.X); ok && e.Op == token.SUB && len(values) == 1 {
			return typeName, []string{"-" + values[0]}, true
		}
	case *ast.CallExpr: // a conversion, such as uint64(1)
		if len(e.Args) == 1 {
			_, values, ok = evaluate(e.Args[0])
			return types.ExprString(e.Fun), values, ok
		}
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			_, value, ok := evaluate(element)
			if !ok {
				return "", nil, false
			}
			values = append(values, value...)
		}
		return types.ExprString(e.Type), values, true
	}
	return "", nil, false
}

// Find returns the named parameter, whatever the case of its letters. The error
// lists the names that exist.
func Find(parameters []Parameter, name string) (Parameter, error) {
	i := slices.IndexFunc(parameters, func(p Parameter) bool { return p.Name == name })
	if i < 0 {
		i = slices.IndexFunc(parameters, func(p Parameter) bool { return strings.EqualFold(p.Name, name) })
	}
	if i >= 0 {
		return parameters[i], nil
	}
	if len(parameters) == 0 {
		return Parameter{}, fmt.Errorf(`cannot set %q: no cell tagged "parameters" declares a variable`, name)
	}
	var names []string
	for _, p := range parameters {
		if !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	return Parameter{}, fmt.Errorf("there is no parameter %q; choose among %s", name, strings.Join(names, ", "))
}

// Set rewrites a parameter's value in its cell, so that the notebook shows what
// it ran with. Text becomes a quoted literal on one line, and so stays text.
func (n *Notebook) Set(name string, values ...string) error {
	parameters, err := n.Parameters()
	if err != nil {
		return err
	}
	p, err := Find(parameters, name)
	if err != nil {
		return err
	}
	code, err := p.code(values)
	if err != nil {
		return fmt.Errorf("parameter %s: %w", p.Name, err)
	}
	if p.start == p.end {
		code = " = " + code
	}
	cell := &n.Cells[n.parametersCell()]
	cell.Source = cell.Source[:p.start] + Text(code) + cell.Source[p.end:]
	if aligned, err := format.Source([]byte(cell.Source)); err == nil { // fails only on commands, which are not Go
		cell.Source = Text(aligned)
	}
	return nil
}

func (p Parameter) code(values []string) (string, error) {
	if !p.List() && len(values) != 1 {
		return "", fmt.Errorf("give one value, not %d", len(values))
	}
	literals := make([]string, len(values))
	for i, value := range values {
		var err error
		if literals[i], err = literal(strings.TrimPrefix(p.Type, "[]"), value); err != nil {
			return "", err
		}
	}
	switch p.Type {
	case "string", "bool", "int":
		return literals[0], nil
	case "int64", "uint64", "float64":
		return p.Type + "(" + literals[0] + ")", nil
	}
	return p.Type + "{" + strings.Join(literals, ", ") + "}", nil
}

func literal(typeName, text string) (string, error) {
	trimmed := strings.TrimSpace(text)
	var want string
	switch typeName {
	case "string":
		if utf8.ValidString(text) {
			return strconv.Quote(text), nil
		}
		want = "UTF-8 text"
	case "bool":
		if b, err := strconv.ParseBool(trimmed); err == nil {
			return strconv.FormatBool(b), nil
		}
		want = "true or false"
	case "uint64":
		if u, err := strconv.ParseUint(trimmed, 10, 64); err == nil {
			return strconv.FormatUint(u, 10), nil
		}
		want = "a whole number of 0 or more"
	case "float64":
		if x, err := strconv.ParseFloat(trimmed, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
			return strconv.FormatFloat(x, 'g', -1, 64), nil
		}
		want = "a number written with a decimal point, such as 0.25"
	default:
		if i, err := strconv.ParseInt(trimmed, 10, 64); err == nil {
			return strconv.FormatInt(i, 10), nil
		}
		want = "a whole number"
	}
	return "", fmt.Errorf("%q is not %s", text, want)
}
