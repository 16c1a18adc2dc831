// Package course makes a student's copy of a solved lesson, and marks what
// students hand in against the teacher's own checks.
//
// A lesson is a notebook. In it, lines between "// BEGIN SOLUTION" and
// "// END SOLUTION" are a function's solution, a cell that calls exercise.Check is
// a check, and lines between "// BEGIN HIDDEN TESTS" and "// END HIDDEN TESTS"
// are cases that only the teacher's copy holds.
package course

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"edmlab/kernelext/cell"
	"edmlab/kernelext/exercise"
	"edmlab/kernelext/notebook"
)

var (
	solution    = regexp.MustCompile(`(?ms)^([ \t]*)// BEGIN SOLUTION$.*?// END SOLUTION$`)
	hiddenTests = regexp.MustCompile(`(?ms)^[ \t]*// BEGIN HIDDEN TESTS$.*?// END HIDDEN TESTS$\n?`)
	marker      = regexp.MustCompile(`(?im)^[ \t]*// *(BEGIN|END) +(SOLUTION|HIDDEN)`)
)

func isAnswer(c notebook.Cell) bool {
	return c.Type == notebook.Code && solution.MatchString(string(c.Source))
}

func isCheck(c notebook.Cell) bool {
	return c.Type == notebook.Code && strings.Contains(string(c.Source), "exercise.Check(")
}

// IsLesson reports whether a notebook holds solutions.
func IsLesson(n *notebook.Notebook) bool { return slices.ContainsFunc(n.Cells, isAnswer) }

func blanked(source string) string {
	return solution.ReplaceAllString(source, "${1}panic(exercise.ErrBlank) // put your code in place of this line")
}

// Handout returns the file of a student's copy of a lesson: no solutions, hidden cases
// or outputs, and checks that are folded away with their right results sealed.
func Handout(lesson *notebook.Notebook) ([]byte, error) {
	if !IsLesson(lesson) {
		return nil, errors.New("it has no solution: put each between the lines // BEGIN SOLUTION and // END SOLUTION")
	}
	handout := &notebook.Notebook{Metadata: lesson.Metadata, Cells: slices.Clone(lesson.Cells)}
	for i, c := range handout.Cells {
		if c.Type != notebook.Code {
			continue
		}
		source := hiddenTests.ReplaceAllString(blanked(string(c.Source)), "")
		if stray := marker.FindString(source); stray != "" {
			return nil, fmt.Errorf("cell %d: %q has no partner; write the markers in capitals, each alone on its line", i+1, strings.TrimSpace(stray))
		}
		if isCheck(c) {
			var err error
			if source, err = sealed(source); err != nil {
				return nil, fmt.Errorf("cell %d: %w", i+1, err)
			}
			// JupyterLab shows a folded cell's first line.
			source = "// Run this cell to check exercise " + strings.Join(exercisesIn(source), " and ") + ".\n" + source
			metadata := map[string]any{"jupyter": map[string]any{"source_hidden": true}, "editable": false}
			maps.Copy(metadata, c.Metadata)
			c.Metadata = metadata
		}
		c.Source, c.Outputs, c.Count = notebook.Text(source), nil, nil
		handout.Cells[i] = c
	}
	return handout.Bytes()
}

// sealed replaces the right result in each call of Want.
func sealed(source string) (string, error) {
	_, code, main := cell.Split(source)
	if main < 0 {
		return "", errors.New("begin a check's cell with the line %%")
	}
	const opening = "package p; func _() {"
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", opening+code[main:]+"\n}", 0)
	if err != nil {
		return "", err
	}
	var rights []ast.Expr
	for node := range ast.Preorder(file) {
		if call, ok := node.(*ast.CallExpr); ok && len(call.Args) == 2 {
			if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Want" {
				rights = append(rights, call.Args[0])
			}
		}
	}
	slices.SortFunc(rights, func(a, b ast.Expr) int { return int(b.Pos() - a.Pos()) }) // last first, so that offsets hold
	shift := main - len(opening) - int(file.FileStart)
	for _, right := range rights {
		from, to := int(right.Pos())+shift, int(right.End())+shift
		value, err := valueOf(source[from:to])
		if err != nil {
			return "", err
		}
		source = fmt.Sprintf("%sexercise.Sealed(%q)%s", source[:from], exercise.Seal(value), source[to:])
	}
	return source, nil
}

func valueOf(expression string) (any, error) {
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression)
	if err != nil || result.Value == nil {
		return nil, fmt.Errorf("%s cannot be hidden from students: give Want a constant, such as 2.0/3, or use exercise.Require", expression)
	}
	if kind := result.Value.Kind(); kind == constant.Int || kind == constant.Float {
		number, _ := constant.Float64Val(result.Value) // rounding is as the compiler's
		return number, nil
	}
	return constant.Val(result.Value), nil
}
