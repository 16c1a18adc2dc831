package tabfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
	"edmlab/pkg/internal/slice"
)

// maxUnpackedSize bounds what is read whole from an archive.
const maxUnpackedSize = 4 << 30

var (
	nan         = math.NaN()
	errTooLarge = errors.New("it unpacks to more than the limit of 4 GB: stream it with package scan")
)

// Read returns the table in a file, whose format it tells from the contents.
func Read(path string, options Options) (*frame.Frame, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: name a file in it", path)
	}
	contents, size, err := seekable(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return readNamed(filepath.Base(path), contents, size, options)
}

// Parse is [Read] for a file's contents. name is used in messages.
func Parse(name string, contents []byte, options Options) (*frame.Frame, error) {
	return readNamed(name, bytes.NewReader(contents), int64(len(contents)), options)
}

func readNamed(name string, file io.ReaderAt, size int64, options Options) (*frame.Frame, error) {
	s, err := options.checked()
	if err != nil {
		return nil, err
	}
	d, err := read(name, file, size, s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return d, nil
}

func read(name string, file io.ReaderAt, size int64, s settings) (*frame.Frame, error) {
	source, err := onlySource(name, file, size, s.Sheet)
	if err != nil {
		return nil, err
	}
	source = source.Capped(maxUnpackedSize, errTooLarge)
	switch source.Format {
	case cells.Delimited:
		return readDelimited(source, cells.Dialect{HeaderLine: s.Header}, s)
	case cells.ARFF:
		return readARFF(source, s)
	}
	if source.Packed {
		contents, err := readAll(source)
		if err != nil {
			return nil, err
		}
		file, size = bytes.NewReader(contents), int64(len(contents))
	}
	if source.Format == cells.Workbook {
		return readWorkbook(file, size, s)
	}
	return readParquet(file, size, s)
}

// onlySource returns the one table in a file, or the one that member names.
func onlySource(name string, file io.ReaderAt, size int64, member string) (cells.Source, error) {
	sources, err := cells.Find(name, file, size, "")
	if member != "" && (err != nil || len(sources) > 1) {
		sources, err = cells.Find(name, file, size, member)
	}
	if err != nil {
		return cells.Source{}, err
	}
	if len(sources) > 1 {
		names := make([]string, len(sources))
		for i, source := range sources {
			names[i] = source.Member
		}
		return cells.Source{}, fmt.Errorf("the archive holds several tables (%s): name one with sheet", listed(names))
	}
	return sources[0], nil
}

func readAll(source cells.Source) ([]byte, error) {
	r, err := source.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return readWithinLimit(r)
}

func readWithinLimit(r io.Reader) ([]byte, error) {
	contents, err := io.ReadAll(io.LimitReader(r, maxUnpackedSize+1))
	if int64(len(contents)) > maxUnpackedSize {
		return nil, errTooLarge
	}
	return contents, err
}

// applyToTyped applies the options and the rules on identifiers and categories
// to a file that states its own types.
func (s settings) applyToTyped(d *frame.Frame) (*frame.Frame, error) {
	asText, err := s.textColumns(d.Names())
	if err != nil {
		return nil, err
	}
	columns := make([]*frame.Column, len(asText))
	notes := make([][]string, len(asText))
	parallel.For(len(columns), func(j int) { columns[j], notes[j] = s.applyToColumn(d.Columns()[j], asText[j]) })
	out, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	return out.Noted(slices.Concat(notes...)...), nil
}

func (s settings) applyToColumn(c *frame.Column, asText bool) (_ *frame.Column, notes []string) {
	var codes []int32
	var levels []string
	switch role := roleOf(c.Name()); {
	case c.Kind() == frame.Date && !asText:
		return c, nil
	case c.Kind() == frame.Number && !asText && (role == noRole || !allWhole(c.Floats())):
		cells.WithoutCodes(c.Floats(), s.Missing)
		return c, nil
	case c.Kind() == frame.Text && role == personRole: // few repeat, so each row gets its own code
		codes, levels = make([]int32, c.Len()), c.Labels()
		for row := range codes {
			codes[row] = int32(row)
		}
	default:
		codes, levels = c.Factor()
		codes = slices.Clone(codes)
	}
	texts := slice.Map(levels, cells.Tidy)
	words := newSpellings(c.Name(), codes, texts, s)
	words.keepOrder = c.Kind() == frame.Category
	c = words.labels(c.Kind() == frame.Number || c.Kind() == frame.Text && allDigits(texts))
	return c, words.notes
}

func allDigits(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !cells.AllDigits(text) })
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) && !math.IsNaN(v) })
}

// listed quotes the first few items.
func listed(items []string) string {
	const most = 8
	quoted := make([]string, min(most, len(items)))
	for i := range quoted {
		quoted[i] = quote(items[i])
	}
	if len(items) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(quoted, ", ")
}

// quote keeps a long cell from swamping a message.
func quote(text string) string { return fmt.Sprintf("%.80q", text) }

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
