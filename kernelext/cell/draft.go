package cell

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

var (
	qualifier     = regexp.MustCompile(`(?:^|[^\pL\d_.)\]])(\pL[\pL\d_]*)\.(\pL[\pL\d_]*)?`)
	lineDirective = regexp.MustCompile(` ?/\*line Cell\[\d+\]:\d+:\d+\*/`)
)

// Draft returns a Go file in which a cell that is still being typed stands
// among the remembered declarations, and where the cursor falls in that file.
// The file also imports the paths in imported, and adds its own to them, since
// gopls loads everything again whenever the set changes.
func (s Scope) Draft(source string, cursor int, imported map[string]bool, find Finder) (file string, offset int) {
	_, code, main := Split(source)
	head := code
	if main >= 0 {
		head = code[:main]
	}
	// The cell appears three times, with all but one kind of chunk blanked.
	imports, decls, statements := []byte(blank(code)), []byte(blank(code)), []byte(code)
	home := &statements
	for _, k := range chunks(head) {
		part := &decls
		switch k.keyword {
		case token.ILLEGAL, token.VAR:
			continue
		case token.IMPORT:
			part = &imports
		}
		copy((*part)[k.start:], code[k.start:k.end])
		copy(statements[k.start:], blank(code[k.start:k.end]))
		if k.start <= cursor && cursor <= k.end {
			home = part
		}
	}

	p := s.Program(s.Decls(), find)
	for key, d := range s.imports {
		p.imports[key] = d.Path
	}
	parsed, _ := Parse(0, string(imports))
	for _, match := range qualifier.FindAllStringSubmatch(code, -1) {
		if name := match[1]; p.imports[name] == "" && s.owners[name] == nil {
			if path := find(name, slices.DeleteFunc(match[2:], func(member string) bool { return member == "" })); path != "" {
				p.imports[name] = path
			}
		}
	}
	for _, d := range parsed.Decls {
		delete(p.imports, d.Names[0])
	}
	for _, path := range p.imports {
		imported[path] = true
	}
	for path := range imported {
		p.imports["_~"+path] = path
	}

	var out strings.Builder
	write := func(part *[]byte) {
		if part == home {
			offset = out.Len() + cursor
		}
		out.Write(*part)
		out.WriteString("\n")
	}
	out.WriteString("package main\n")
	p.writeImports(&out)
	write(&imports)
	// What is remembered comes before any unfinished bracket can swallow it.
	redefined, _ := Parse(0, string(decls))
	p.Decls = slices.DeleteFunc(p.Decls, func(old *Decl) bool {
		return slices.ContainsFunc(redefined.Decls, func(d *Decl) bool { return slices.Equal(d.Names, old.Names) })
	})
	var remembered strings.Builder
	p.writeDecls(&remembered, false)
	out.WriteString(lineDirective.ReplaceAllString(remembered.String(), " "))
	if home == &decls {
		write(&decls)
		return out.String(), offset
	}
	write(&decls)
	out.WriteString("func _() {\n")
	write(&statements)
	out.WriteString("}\n")
	return out.String(), offset
}

// OpenString returns where the text of the string literal that is open at the
// end of some code starts, or -1.
func OpenString(code string) int {
	// A marker is swallowed by an open literal, and is otherwise the last token.
	lexemes, _ := scan(code + " x")
	for _, l := range slices.Backward(lexemes) {
		if l.token == token.STRING {
			return l.offset + 1
		}
		if l.token != token.EOF && l.token != token.SEMICOLON {
			break
		}
	}
	return -1
}
