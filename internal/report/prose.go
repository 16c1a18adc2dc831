package report

import (
	"bytes"
	"html"
	"html/template"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	chromahtml "github.com/alecthomas/chroma/v2/formatters/html"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"

	"edmlab/kernelext/notebook"
)

// prose renders the Markdown of one page, and gathers its list of contents.
type prose struct {
	markdown goldmark.Markdown
	ids      parser.IDs
	headings []heading
}

type heading struct {
	Level int
	ID    string
	Text  string
}

func newProse() *prose {
	return &prose{
		ids: parser.NewContext().IDs(),
		markdown: goldmark.New(
			goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
			goldmark.WithParserOptions(parser.WithAutoHeadingID()),
			goldmark.WithRendererOptions(goldhtml.WithUnsafe()), // as in Jupyter; nb.Say escapes what comes from data
		),
	}
}

func (p *prose) render(markdown string, attachments map[string]map[string]notebook.Text) template.HTML {
	for name, forms := range attachments {
		for _, mime := range slices.Sorted(maps.Keys(forms)) {
			markdown = strings.ReplaceAll(markdown, "(attachment:"+name+")", "("+dataURL(mime, string(forms[mime]))+")")
		}
	}
	source := []byte(markdown)
	document := p.markdown.Parser().Parse(text.NewReader(source), parser.WithContext(parser.NewContext(parser.WithIDs(p.ids))))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if h, ok := node.(*ast.Heading); ok && (h.Level == 2 || h.Level == 3) {
			id, _ := h.AttributeString("id")
			words := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(p.html(source, h), "")
			p.headings = append(p.headings, heading{h.Level, string(id.([]byte)), html.UnescapeString(strings.TrimSpace(words))})
		}
	}
	return template.HTML(p.html(source, document))
}

func (p *prose) html(source []byte, node ast.Node) string {
	var out bytes.Buffer
	_ = p.markdown.Renderer().Render(&out, source, node) // a Buffer never fails
	return out.String()
}

// highlight marks up Go with the classes that style.css colours.
func highlight(code string) (template.HTML, error) {
	tokens, err := chroma.Coalesce(lexers.Go).Tokenise(nil, code)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	formatter := chromahtml.New(chromahtml.WithClasses(true), chromahtml.PreventSurroundingPre(true))
	err = formatter.Format(&out, chroma.MustNewStyle("none", nil), tokens)
	return template.HTML(out.String()), err
}
