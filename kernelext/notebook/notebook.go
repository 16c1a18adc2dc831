// Package notebook reads, parameterises, executes and writes .ipynb files,
// with neither Python nor Jupyter. What it writes is valid nbformat 4.5.
package notebook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Notebook is the content of an .ipynb file. Fields here and below are in the
// alphabetical order in which Jupyter writes them, so that saving changes little.
type Notebook struct {
	Cells    []Cell         `json:"cells"`
	Metadata map[string]any `json:"metadata"`
	Format   int            `json:"nbformat"`
	Minor    int            `json:"nbformat_minor"`
}

// The types of cell that edmlab acts on.
const (
	Code     = "code"
	Markdown = "markdown"
)

// Cell is one cell. Only code cells have a count and outputs.
type Cell struct {
	Attachments map[string]map[string]Text `json:"attachments,omitempty"`
	Type        string                     `json:"cell_type"`
	Count       json.RawMessage            `json:"execution_count,omitempty"`
	ID          string                     `json:"id"`
	Metadata    map[string]any             `json:"metadata"`
	Outputs     []Output                   `json:"outputs,omitzero"`
	Source      Text                       `json:"source"`
}

// Output is a stream, a display or an error.
type Output struct {
	Data      map[string]Text `json:"data,omitempty"`
	ErrorName string          `json:"ename,omitempty"`
	Error     string          `json:"evalue,omitempty"`
	Metadata  map[string]any  `json:"metadata,omitzero"`
	Stream    string          `json:"name,omitempty"`
	Type      string          `json:"output_type"`
	Text      Text            `json:"text,omitempty"`
	Traceback []string        `json:"traceback,omitzero"`
}

// Text is a string that the file keeps as a list of lines.
type Text string

// MarshalJSON writes the list of lines.
func (t Text) MarshalJSON() ([]byte, error) {
	return marshal(slices.AppendSeq([]string{}, strings.Lines(string(t))))
}

// UnmarshalJSON reads a string or a list of lines. Anything else, which only
// JSON outputs hold, is kept as its JSON text.
func (t *Text) UnmarshalJSON(text []byte) error {
	var whole string
	var lines []string
	switch {
	case json.Unmarshal(text, &lines) == nil:
		*t = Text(strings.Join(lines, ""))
	case json.Unmarshal(text, &whole) == nil:
		*t = Text(whole)
	default:
		*t = Text(text)
	}
	return nil
}

func marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// Parse reads the content of an .ipynb file.
func Parse(text []byte) (*Notebook, error) {
	var n Notebook
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &n); err != nil {
		return nil, fmt.Errorf("not a Jupyter notebook: %w", err)
	}
	if n.Format != 4 {
		return nil, fmt.Errorf("not a Jupyter notebook of format 4 (nbformat is %d): open and save it in Jupyter", n.Format)
	}
	spec, _ := n.Metadata["kernelspec"].(map[string]any)
	if language, _ := spec["language"].(string); language != "" && !strings.EqualFold(language, "go") {
		return nil, fmt.Errorf("the notebook is written in %s, and edmlab runs only Go", language)
	}
	for i := range n.Cells {
		n.Cells[i].Source = Text(strings.ReplaceAll(string(n.Cells[i].Source), "\r\n", "\n"))
	}
	return &n, nil
}

// Bytes returns the content of the .ipynb file, supplying whatever the format
// requires and the notebook lacks.
func (n *Notebook) Bytes() ([]byte, error) {
	validID := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	out := Notebook{Cells: make([]Cell, len(n.Cells)), Metadata: orEmpty(n.Metadata), Format: 4, Minor: 5}
	taken := map[string]bool{}
	for i, cell := range n.Cells {
		for k := i + 1; taken[cell.ID] || !validID.MatchString(cell.ID); k++ {
			cell.ID = fmt.Sprintf("cell-%d", k)
		}
		taken[cell.ID] = true
		cell.Metadata = orEmpty(cell.Metadata)
		if cell.Type == Code {
			cell.Outputs = append([]Output{}, cell.Outputs...)
			if cell.Count == nil {
				cell.Count = json.RawMessage("null")
			}
		} else {
			cell.Outputs, cell.Count = nil, nil
		}
		out.Cells[i] = cell
	}
	return marshal(out)
}

func orEmpty(metadata map[string]any) map[string]any {
	if metadata == nil {
		return map[string]any{}
	}
	return metadata
}

// Tagged reports whether the cell has this tag.
func (c Cell) Tagged(tag string) bool {
	tags, _ := c.Metadata["tags"].([]any)
	return slices.Contains(tags, any(tag))
}

// Title returns the text of the first top-level heading, if there is one.
func (n *Notebook) Title() string {
	for _, cell := range n.Cells {
		for line := range strings.Lines(string(cell.Source)) {
			if title, ok := strings.CutPrefix(line, "# "); ok && cell.Type == Markdown {
				return strings.TrimSpace(title)
			}
		}
	}
	return ""
}
