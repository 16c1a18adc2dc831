package cell

import (
	"go/scanner"
	"go/token"
	"strings"
)

// span is a range of byte offsets in a cell's code.
type span struct{ start, end int }

type lexeme struct {
	token  token.Token
	offset int
	depth  int // brackets that are open before it
}

// scan lists the tokens of code. open reports that the code ends inside a raw
// string or a comment.
func scan(code string) (lexemes []lexeme, open bool) {
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), func(_ token.Position, message string) {
		open = open || message == "raw string literal not terminated" || message == "comment not terminated"
	}, 0)
	for depth := 0; ; {
		pos, tok, _ := s.Scan()
		lexemes = append(lexemes, lexeme{tok, file.Offset(pos), depth})
		switch tok {
		case token.LPAREN, token.LBRACE, token.LBRACK:
			depth++
		case token.RPAREN, token.RBRACE, token.RBRACK:
			depth--
		case token.EOF:
			return lexemes, open
		}
	}
}

func endsInsideLiteral(code string) bool {
	if !strings.Contains(code, "`") && !strings.Contains(code, "/*") {
		return false
	}
	_, open := scan(code)
	return open
}

// chunk is a top-level declaration or, with no keyword, part of a statement.
type chunk struct {
	span
	keyword token.Token
}

// chunks cuts code at the semicolons that are outside all brackets.
func chunks(code string) []chunk {
	lexemes, _ := scan(code)
	var all []chunk
	first := 0
	for i, l := range lexemes {
		if l.token != token.EOF && (l.token != token.SEMICOLON || l.depth > 0) {
			continue
		}
		if i > first {
			all = append(all, chunk{span{lexemes[first].offset, l.offset}, keyword(lexemes[first : i+1])})
		}
		first = i + 1
	}
	return all
}

// keyword returns the word that makes a chunk a declaration, or token.ILLEGAL.
func keyword(chunk []lexeme) token.Token {
	switch first := chunk[0].token; first {
	case token.IMPORT, token.TYPE, token.CONST, token.VAR:
		return first
	case token.FUNC:
		// A function literal never has "name(" or "name[" before its body.
		rest := chunk[1:]
		if rest[0].token == token.IDENT {
			return first
		}
		for rest = rest[1:]; len(rest) > 0 && rest[0].depth > 0; {
			rest = rest[1:]
		}
		if len(rest) > 1 && rest[0].token == token.IDENT && rest[1].token == token.LPAREN {
			return first
		}
	}
	return token.ILLEGAL
}

// Unfinished reports whether more lines are needed to end the source, and how
// many brackets are open.
func Unfinished(source string) (unfinished bool, depth int) {
	commands, code, main := Split(source)
	lexemes, open := scan(code)
	depth = lexemes[len(lexemes)-1].depth
	switch {
	case open || depth > 0:
		return true, max(depth, 0)
	case len(lexemes) == 1:
		return main >= 0 || len(commands) > 0 && strings.HasSuffix(source, `\`), 0
	}
	return lexemes[len(lexemes)-2].token != token.SEMICOLON, 0
}
