package cells

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/unicode/norm"

	"edmlab/pkg/internal/intern"
)

// asciiCompatible returns r so that separators, quotes and digits are single
// bytes, which only UTF-16 needs converting for. Letters are decoded cell by
// cell, in [Text], so it does not matter how late the first accent comes.
func asciiCompatible(r io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(r, 16)
	mark, _ := buffered.Peek(2)
	if encoding, _, marked := charset.DetermineEncoding(mark, ""); marked {
		return encoding.NewDecoder().Reader(buffered)
	}
	return buffered
}

// Text returns what a cell says: without its quotes and outer spaces, decoded,
// and with accents composed.
func Text(raw []byte) string {
	if isTidy(raw) {
		return string(raw)
	}
	if last := len(raw) - 1; last > 0 && raw[last] == '\r' && raw[last-1] != '\r' {
		return Text(raw[:last])
	} else if last > 0 && raw[0] == '"' && bytes.IndexByte(raw[1:], '"') == last-1 && isTidy(raw[1:last]) {
		return string(raw[1:last])
	}
	if len(raw) > 0 && raw[0] == '"' {
		if length := quotedLength(raw); length > 0 {
			raw = append(bytes.ReplaceAll(raw[1:length-1], []byte(`""`), []byte(`"`)), raw[length:]...)
		}
	}
	return Tidy(Decode(raw))
}

// Texts returns the [Text] of a dictionary's cells, by code, and whether those
// that differed still do.
func Texts(d *intern.Dictionary) (texts []string, distinct bool) {
	texts, distinct = d.Strings(), true
	for code := range texts {
		if cell := d.Cell(code); !isTidy(cell) {
			texts[code], distinct = Text(cell), false
		}
	}
	return texts, distinct
}

// Decode returns UTF-8 or Windows-1252 bytes as a string.
func Decode(raw []byte) string {
	accent := slices.IndexFunc(raw, func(b byte) bool { return b >= utf8.RuneSelf })
	if accent < 0 {
		return string(raw)
	}
	// The library judges by the first kilobyte, less its last character.
	encoding, _, _ := charset.DetermineEncoding(slices.Concat([]byte{' '}, raw[accent:], []byte{' '}), "")
	text, _ := encoding.NewDecoder().Bytes(raw) // neither encoding can fail
	return string(text)
}

// Tidy returns text with one kind of space and line end, composed accents, and
// nothing invisible at either end.
func Tidy(text string) string {
	text = strings.Map(func(r rune) rune {
		switch r {
		case '\u00a0', '\u202f':
			return ' '
		case '\r':
			return '\n'
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	return norm.NFC.String(strings.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b' || r == '\x1a'
	}))
}

// isTidy reports whether raw is its own [Text] at a glance.
func isTidy(raw []byte) bool {
	for _, b := range raw {
		if b < ' ' || b >= utf8.RuneSelf {
			return false
		}
	}
	return len(raw) == 0 || raw[0] != '"' && raw[0] != ' ' && raw[len(raw)-1] != ' '
}

// isBlank reports whether a cell's [Text] is empty.
func isBlank(raw []byte) bool {
	if len(raw) == 0 || string(raw) == `""` {
		return true
	}
	visible := func(b byte) bool { return b > '"' && b < utf8.RuneSelf }
	return !slices.ContainsFunc(raw, visible) && Text(raw) == ""
}
