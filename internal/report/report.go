// Package report turns executed notebooks into pages that work offline: one
// report for each notebook, and a front page over them all.
package report

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/base64"
	"encoding/xml"
	"html/template"
	"net/url"
	"regexp"
	"strings"

	"edmlab/kernelext/notebook"
)

//go:embed pages.html style.css
var assets embed.FS

// block is one thing on a report's page; exactly one of its first fields is set.
type block struct {
	Prose  template.HTML
	Code   template.HTML
	Output template.HTML
	Figure *figure
	Text   string

	Class string
	Label string
}

type figure struct {
	Image   template.URL
	Alt     string
	Caption string
	Twin    string
}

// citation matches a source line that ends in a bracketed reference, which a report gives only once.
var citation = regexp.MustCompile(`^(<p class="edmlab-source"[^>]*>[^(<]+) \([^<]*\)</p>$`)

// Report returns the page for an executed notebook.
func Report(n *notebook.Notebook, summary Summary) ([]byte, error) {
	prose := newProse()
	var blocks []block
	cited := map[string]bool{}
	for _, cell := range n.Cells {
		switch cell.Type {
		case notebook.Markdown:
			blocks = append(blocks, block{Prose: prose.render(string(cell.Source), cell.Attachments)})
		case notebook.Code:
			if strings.TrimSpace(string(cell.Source)) == "" {
				continue
			}
			code, err := highlight(string(cell.Source))
			if err != nil {
				return nil, err
			}
			label := "Code"
			if cell.Tagged("parameters") {
				label = "Parameters of this run"
			}
			blocks = append(blocks, block{Code: code, Label: label})
			for _, output := range cell.Outputs {
				shown := outputBlock(output, prose)
				if credit := citation.FindStringSubmatch(string(shown.Output)); credit != nil {
					if cited[credit[0]] {
						shown.Output = template.HTML(credit[1] + "</p>")
					}
					cited[credit[0]] = true
				}
				blocks = append(blocks, shown)
			}
		}
	}
	return page("report", map[string]any{"Summary": summary, "Contents": prose.headings, "Titled": n.Title() != "", "Blocks": blocks})
}

// outputBlock picks an output's richest form. HTML is taken as it is, since the
// code that made it has already run with the user's rights.
func outputBlock(output notebook.Output, prose *prose) block {
	plain := string(output.Data["text/plain"])
	if svg, ok := output.Data["image/svg+xml"]; ok {
		return block{Figure: svgFigure(string(svg), plain)}
	}
	for _, mime := range []string{"image/png", "image/jpeg"} {
		if image, ok := output.Data[mime]; ok {
			return block{Figure: &figure{Image: template.URL(dataURL(mime, string(image))), Alt: cmp.Or(plain, "Figure")}}
		}
	}
	if html, ok := output.Data["text/html"]; ok {
		return block{Output: template.HTML(html)}
	}
	if markdown, ok := output.Data["text/markdown"]; ok {
		return block{Prose: prose.render(string(markdown), nil)}
	}
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	return block{Text: colours.ReplaceAllString(plain+string(output.Text)+strings.Join(output.Traceback, "\n"), ""), Class: output.Stream}
}

// svgFigure embeds an SVG as an image, which keeps its ids and styles to itself.
// twin is its plain-text form.
func svgFigure(svg, twin string) *figure {
	var labels struct {
		Title       string `xml:"title"`
		Description string `xml:"desc"`
	}
	_ = xml.Unmarshal([]byte(svg), &labels) // a figure with no readable labels makes do with its twin
	alt := cmp.Or(labels.Description, twin, labels.Title, "Figure")
	opening, _, _ := strings.Cut(alt, ". ")
	return &figure{
		Image:   template.URL(dataURL("image/svg+xml", base64.StdEncoding.EncodeToString([]byte(svg)))),
		Alt:     alt,
		Caption: cmp.Or(labels.Title, opening),
		Twin:    twin,
	}
}

func dataURL(mime, encoded string) string {
	return "data:" + mime + ";base64," + strings.Join(strings.Fields(encoded), "")
}

func page(name string, content any) ([]byte, error) {
	style, err := assets.ReadFile("style.css")
	if err != nil {
		return nil, err
	}
	pages, err := template.New("").Funcs(template.FuncMap{
		"style":    func() template.CSS { return template.CSS(style) },
		"markdown": func(text string) template.HTML { return newProse().render(text, nil) },
		"trusted":  func(html string) template.HTML { return template.HTML(html) },
		"segment":  url.PathEscape,
		"figure":   svgFigure,
	}).ParseFS(assets, "pages.html")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = pages.ExecuteTemplate(&out, name, content)
	return out.Bytes(), err
}

// Page returns a whole page around HTML that a notebook has published.
func Page(title, html, source string) ([]byte, error) {
	if start := strings.ToLower(strings.TrimSpace(html)); strings.HasPrefix(start, "<!doctype") {
		return []byte(html), nil
	}
	return page("single", map[string]any{"Title": title, "Body": template.HTML(html), "Source": source})
}
