// Package nb is what a notebook's cells import to show results, state findings
// and check a paper's claims. It works on edmlab's kernel and on GoNB, and
// prints plain text in an ordinary program.
//
// A value shows itself through either of two methods:
//
//	Display(minGroup int) (map[string]string, error) // content by MIME type, always with text/plain
//	Parts() []any                                    // several values to show in turn
//
// When minGroup is above 0 the value describes the user's own students, and
// must hide single rows and any group smaller than that.
//
// Unlike the library, this package returns few errors: a mistake fails the cell.
package nb

import (
	"errors"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"edmlab/internal/record"
)

// Must returns value, or fails the cell with err.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check fails the cell if err is not nil, by panicking with it.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Show displays tables, figures and results. Other values are printed as text.
func Show(values ...any) {
	for _, value := range flatten(values) {
		send(Must(render(value, 0)), "")
	}
}

// Markdown is text that Show and Say format instead of escaping.
type Markdown string

// Display returns the text as Markdown.
func (m Markdown) Display(int) (map[string]string, error) {
	return map[string]string{markdownType: string(m), plainType: string(m)}, nil
}

// Say shows a paragraph of Markdown. The arguments are escaped, so a column's
// name or a value from a file stays text; do not put them between backticks.
// A []string is written as "a, b and c".
func Say(format string, args ...any) { say(format, args) }

// Finding is Say for a main conclusion, which `edmlab run` repeats on its front page.
func Finding(format string, args ...any) {
	Check(record.Append(record.Entry{Kind: record.Finding, Text: say(format, args)}))
}

func say(format string, args []any) (markdown string) {
	plain, escaped := inWords(args), make([]any, len(args))
	for i, arg := range plain {
		escaped[i] = literal{arg}
		if _, ok := arg.(Markdown); ok {
			escaped[i] = arg
		}
	}
	markdown = fmt.Sprintf(format, escaped...)
	send(bundle{markdownType: markdown, plainType: fmt.Sprintf(format, plain...)}, "")
	return markdown
}

// inWords returns args with each []string written as "a, b and c".
func inWords(args []any) []any {
	words := slices.Clone(args)
	for i, arg := range args {
		if list, ok := arg.([]string); ok && len(list) < 2 {
			words[i] = strings.Join(list, "")
		} else if ok {
			words[i] = strings.Join(list[:len(list)-1], ", ") + " and " + list[len(list)-1]
		}
	}
	return words
}

// literal formats as its value does, with everything that Markdown, HTML or
// MathJax would act on made inert.
type literal struct{ value any }

func (l literal) Format(state fmt.State, verb rune) {
	var out strings.Builder
	text := fmt.Sprintf(fmt.FormatString(state, verb), l.value)
	for i, r := range text {
		// "-" and "1." start a list when a space follows, but are also parts of numbers.
		listMark := strings.ContainsRune("-+.)", r) && strings.Trim(text[:i], "0123456789-+") == "" && !startsWithDigit(text[i+1:])
		switch {
		case r == '\n' || r == '\r':
			out.WriteByte(' ')
		case r == '$':
			out.WriteString("<span>&#36;</span>") // MathJax pairs dollar signs only within one element
		case listMark || strings.ContainsRune("\\`*_[]<>&|~#!:@", r):
			fmt.Fprintf(&out, "&#%d;", r)
		default:
			out.WriteRune(r)
		}
	}
	_, _ = io.WriteString(state, out.String())
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

// Banner shows a notice that a reader must not miss, such as that the data are
// simulated. `edmlab run` repeats it on its front page.
func Banner(text string) {
	const style = "border-left:4px solid #e69f00;background:#e69f0022;padding:.6em 1em;margin:.5em 0"
	send(bundle{
		htmlType:  `<div class="edmlab-banner" role="note" style="` + style + `">` + html.EscapeString(text) + `</div>`,
		plainType: "Note: " + text,
	}, "")
	Check(record.Append(record.Entry{Kind: record.Banner, Text: text}))
}

// StopUnless ends the notebook, unless ok, with a sentence that says why its
// remaining steps cannot apply to these data. `edmlab run` shows the sentence as
// a banner, keeps what has been published and succeeds; in Jupyter the cell fails.
func StopUnless(ok bool, format string, args ...any) {
	if ok {
		return
	}
	reason := fmt.Sprintf(format, inWords(args)...)
	if record.Wanted() {
		Banner(reason)
	}
	Check(record.Append(record.Entry{Kind: record.Stop, Text: reason}))
	Check(errors.New(reason))
}

type displayer interface {
	Display(minGroup int) (map[string]string, error)
}

// flatten replaces each value that has parts with those parts.
func flatten(values []any) []any {
	var flat []any
	for _, value := range values {
		_, whole := value.(displayer)
		if several, ok := value.(interface{ Parts() []any }); ok && !whole {
			flat = append(flat, flatten(several.Parts())...)
		} else {
			flat = append(flat, value)
		}
	}
	return flat
}

func render(value any, minGroup int) (bundle, error) {
	switch value := value.(type) {
	case displayer:
		return value.Display(minGroup)
	case error:
		return nil, value
	case string, bool, int, int64, uint64, float64:
	default:
		if minGroup > 0 {
			return nil, fmt.Errorf("a %T cannot hide small groups, so it is not shown for private data: show its Table() or Plot()", value)
		}
	}
	if m, ok := value.(matrix); ok {
		return bundle{plainType: corner(m)}, nil
	}
	return bundle{plainType: fmt.Sprintf("%+v", value)}, nil
}

// matrix is gonum's mat.Matrix, which this package must not import.
type matrix interface {
	Dims() (rows, columns int)
	At(i, j int) float64
}

// corner gives a matrix's size, and its first rows and columns.
func corner(m matrix) string {
	const most = 10
	rows, columns := m.Dims()
	var out strings.Builder
	fmt.Fprintf(&out, "%d × %d matrix", rows, columns)
	for i := range min(rows, most) {
		out.WriteByte('\n')
		for j := range min(columns, most) {
			fmt.Fprintf(&out, "%11.4g", m.At(i, j))
		}
	}
	return out.String()
}
