package nb

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"

	"edmlab/internal/record"
)

// smallestGroup is the fewest people that a result from private data may describe.
const smallestGroup = 5

// Source names the data behind a result. A data.Origin converts to it.
type Source struct {
	Label   string
	Private bool // the user's own students: small groups and single rows are hidden
}

// Printed is the source of values taken from a paper.
var Printed = Source{Label: "printed in the paper"}

// table is a *frame.Frame, which this package must not import.
type table interface {
	Records() [][]string
	encoding.BinaryMarshaler
}

// Show displays values, followed by their source.
func (s Source) Show(values ...any) {
	for _, value := range flatten(values) {
		send(Must(render(value, s.minGroup())), "")
	}
	s.credit()
}

// Publish shows a value, and has `edmlab run` save it: a table as
// tables/<name>.csv, tables/<name>.tex and a sheet of results.xlsx, a figure as
// figures/<name>.svg, and other HTML as <name>.html. The second table or figure
// of a value with several parts is called <name>-2, and so on.
func (s Source) Publish(name string, value any) {
	Check(checkName(name))
	seen := map[record.Kind]int{}
	for _, part := range flatten([]any{value}) {
		shown := Must(render(part, s.minGroup()))
		send(shown, "")
		entry := record.Entry{Name: name, Source: s.Label, MinGroup: s.minGroup()}
		if t, ok := part.(table); ok {
			entry.Kind, entry.Value = record.Table, encode(t)
		} else if svg, ok := shown[svgType]; ok {
			entry.Kind, entry.Text = record.Figure, svg
		} else if page, ok := shown[htmlType]; ok {
			entry.Kind, entry.Text = record.Page, page
		} else {
			continue
		}
		if seen[entry.Kind]++; seen[entry.Kind] > 1 {
			entry.Name = fmt.Sprintf("%s-%d", name, seen[entry.Kind])
		}
		Check(record.Append(entry))
	}
	if len(seen) == 0 {
		Check(fmt.Errorf("cannot publish a %T as %q: give a table or a figure", value, name))
	}
	s.credit()
}

// Save is Publish for a table that is too long to read in a report: it is
// saved in the same way, and not shown.
func (s Source) Save(name string, t table) {
	Check(checkName(name))
	Check(record.Append(record.Entry{Kind: record.Table, Name: name, Value: encode(t), Source: s.Label, MinGroup: s.minGroup()}))
}

// Confidential has `edmlab run` save a table of individuals as
// tables/<name>.csv and tables/<name>.xlsx, readable by their owner alone.
// Nothing of the table is shown, so it reaches neither notebook nor report.
func (s Source) Confidential(name string, value any) {
	Check(checkName(name))
	t, ok := value.(table)
	if !ok {
		Check(fmt.Errorf("cannot save a %T as the confidential table %q: give a *frame.Frame", value, name))
	}
	Check(record.Append(record.Entry{Kind: record.Confidential, Name: name, Value: encode(t), Source: s.Label}))
	Say("The full list of individuals is kept out of the notebook. `edmlab run` saves it as `tables/%s.csv` and `tables/%[1]s.xlsx`, readable by their owner alone.", Markdown(name))
}

// Attach has `edmlab run` save a value, such as a model, as files/<name>.<extension>,
// readable by its owner alone. Nothing is shown.
func Attach(name, extension string, write func(io.Writer) error) {
	Check(errors.Join(checkName(name), checkName(extension)))
	var content bytes.Buffer
	Check(write(&content))
	Check(record.Append(record.Entry{Kind: record.File, Name: name + "." + extension, Value: content.Bytes()}))
}

// Cover chooses, by the name given to Publish, the figure that stands for the
// notebook on the front page. Without it the first published figure does.
func Cover(name string) { Check(record.Append(record.Entry{Kind: record.Cover, Name: name})) }

func (s Source) minGroup() int {
	if s.Private {
		return smallestGroup
	}
	return 0
}

func (s Source) credit() {
	Check(record.Append(record.Entry{Kind: record.Credit, Name: s.Label, MinGroup: s.minGroup()}))
	if s.Label == "" {
		return
	}
	text := "Source: " + s.Label
	send(bundle{
		htmlType:  `<p class="edmlab-source" style="font-size:.85em;opacity:.8">` + html.EscapeString(text) + `</p>`,
		plainType: text,
	}, "")
}

func encode(t table) []byte {
	if !record.Wanted() {
		return nil
	}
	return Must(t.MarshalBinary())
}

// checkName admits names that make the same file on every system.
func checkName(name string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_"
	if name == "" || len(name) > 80 || strings.Trim(name, allowed) != "" {
		return fmt.Errorf("%q cannot name a result: use up to 80 lower-case letters, digits, hyphens and underscores", name)
	}
	return nil
}
