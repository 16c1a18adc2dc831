package session

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"text/tabwriter"

	"edmlab/kernelext/cell"
)

func (s *Session) listDeclarations() Display {
	rows := [][]string{{"Kind", "Keys"}}
	for _, group := range []struct {
		title string
		kinds []cell.Kind
	}{
		{"Imports", []cell.Kind{cell.Import}},
		{"Constants", []cell.Kind{cell.Const}},
		{"Types", []cell.Kind{cell.Type}},
		{"Variables", []cell.Kind{cell.Var, cell.Statements}},
		{"Functions", []cell.Kind{cell.Func, cell.Method, cell.Init}},
	} {
		if keys := s.scope.Keys(group.kinds...); len(keys) > 0 {
			rows = append(rows, []string{group.title, strings.Join(keys, ", ")})
		}
	}
	return table(rows)
}

func (s *Session) listVariables() Display {
	rows := [][]string{{"Variable", "Type", "Size", "Cell", "Kept"}}
	for _, name := range s.scope.Keys(cell.Var, cell.Statements) {
		d := s.scope.Owner(name)
		if !d.HasValues() {
			continue
		}
		row := []string{name, "", "", strconv.Itoa(d.Cell()), "no: it was not finished"}
		if v, ok := s.description(cell.Use{Decl: d, Name: name}); ok {
			row[1], row[2], row[4] = strings.ReplaceAll(v.Type, "main.", ""), byteSize(v.Bytes), "yes"
			if v.Unkept != "" {
				row[4] = "no: " + v.Unkept
			}
		}
		rows = append(rows, row)
	}
	return table(rows)
}

func byteSize(bytes int64) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	size, unit := float64(bytes)/1000, 0
	for ; size >= 1000 && unit < 3; unit++ {
		size /= 1000
	}
	return fmt.Sprintf("%.1f %cB", size, "kMGT"[unit])
}

// table shows rows of text, the first of which is the heading.
func table(rows [][]string) Display {
	var page, plain strings.Builder
	columns := tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
	tag := "th"
	for _, row := range rows {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
		page.WriteString("<tr>")
		for _, text := range row {
			fmt.Fprintf(&page, `<%s style="text-align:left">%s</%[1]s>`, tag, html.EscapeString(text))
		}
		page.WriteString("</tr>")
		tag = "td"
	}
	_ = columns.Flush()
	return Display{Data: map[string]any{"text/html": "<table>" + page.String() + "</table>", "text/plain": plain.String()}}
}
