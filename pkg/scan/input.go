package scan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/cells"
	"edmlab/pkg/internal/parquetio"
)

// input is one table: a file, or a member of an archive.
type input struct {
	cells.Source
	name   string
	file   *os.File
	names  []string // the file's name for each of the query's columns; "" if it has none
	weight float64  // its part in the progress
}

// inputsOf returns the tables in a file, having checked their columns.
func (r *run) inputsOf(f File, file *os.File) ([]input, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	name := filepath.Base(f.Path)
	sources, err := cells.Find(name, file, info.Size(), f.Member)
	if err == nil && len(sources) > 1 && f.Member == "" {
		err = fmt.Errorf("the archive holds %d tables, such as %q and %q: choose with Member", len(sources), sources[0].Member, sources[1].Member)
	}
	var names []string
	if err == nil {
		names, err = r.namesIn(f)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	inputs := make([]input, len(sources))
	for i, source := range sources {
		inputs[i] = input{source, name, file, names, float64(info.Size()+1) / float64(len(sources))}
		if source.Member != "" {
			inputs[i].name += ", " + source.Member
		}
		if err := r.check(inputs[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", inputs[i].name, err)
		}
	}
	return inputs, nil
}

func (q Query) namesIn(f File) ([]string, error) {
	names := slices.Concat(q.Numbers, q.Labels)
	for j, name := range names {
		if own, renamed := f.Names[name]; renamed {
			names[j] = own
		}
	}
	if slices.Max(names) == "" {
		return nil, errors.New("it is said to have none of the query's columns")
	}
	return names, nil
}

var errChecked = errors.New("checked")

// check reads just enough of an input to know that it has the columns.
func (r *run) check(in input) error {
	var err error
	switch {
	case in.Format == cells.Delimited:
		err = in.withReader(func(*cells.Reader, []int) error { return nil })
	case in.Format == cells.Parquet && !in.Packed:
		err = parquetio.Each(in.file, in.Size, in.present(), parquetio.StreamCells, func(parquetio.Batch) error { return errChecked })
	default:
		return errors.New("a scan reads CSV, also gzipped or zipped, and unpacked Parquet: read this file whole with tabfile")
	}
	if errors.Is(err, errChecked) {
		return nil
	}
	return err
}

// present returns the names to read, each once.
func (in input) present() []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(in.names))), func(name string) bool { return name == "" })
}

func (r *run) scan(in input) error {
	if in.Format == cells.Delimited {
		return in.withReader(func(text *cells.Reader, positions []int) error { return r.scanText(in, text, positions) })
	}
	rows := 0
	return parquetio.Each(in.file, in.Size, in.present(), parquetio.StreamCells, func(read parquetio.Batch) error {
		columns, err := r.fromTyped(read.Table, in.names)
		var b batch
		if err == nil {
			b, err = r.process(columns)
		}
		if err != nil {
			return fmt.Errorf("counting from row %d: %w", rows+1, err)
		}
		rows += read.Table.Len()
		r.report(read.Share)
		return r.add(b)
	})
}

// fromTyped returns the query's columns from a batch of Parquet.
func (q Query) fromTyped(d *frame.Frame, names []string) ([]*frame.Column, error) {
	columns := make([]*frame.Column, len(names))
	for j, own := range names {
		if own == "" {
			columns[j] = q.absent(j, d.Len())
			continue
		}
		c, err := d.Col(own)
		if err != nil {
			return nil, err
		}
		name, numeric := q.column(j)
		if !numeric || !holdsFloats(c) {
			codes, levels := c.Factor()
			c = q.categories(name, slices.Clone(codes), slices.Clone(levels), true)
		} else if c.Kind() == frame.Number {
			c = frame.Numbers(name, cells.WithoutCodes(slices.Clone(c.Floats()), q.Missing))
		}
		if numeric {
			if c, err = c.AsNumber(); err != nil {
				return nil, err
			}
		}
		columns[j] = c
	}
	return columns, nil
}

func holdsFloats(c *frame.Column) bool { return c.Kind() == frame.Number || c.Kind() == frame.Date }

// categories returns a column of codes into texts, both of which it takes over.
// Unless the texts are known to be distinct, equal ones are joined.
func (q Query) categories(name string, codes []int32, texts []string, distinct bool) *frame.Column {
	recode := make([]int32, 1+len(texts))
	recode[0] = -1
	levels := texts[:0]
	var known map[string]int32
	if !distinct {
		known = make(map[string]int32, len(texts))
	}
	for code, text := range texts {
		level, seen := known[text]
		switch {
		case text == "" || slices.Contains(q.Missing, text):
			level = -1
		case !seen:
			level, levels = int32(len(levels)), append(levels, text)
			if !distinct {
				known[text] = level
			}
		}
		recode[1+code] = level
	}
	for i, code := range codes {
		codes[i] = recode[1+code]
	}
	return frame.Coded(name, codes, levels)
}
