package enem

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"edmlab/pkg/frame"
)

// Columns is the built-in column map, which describes its own format.
//
//go:embed columns.toml
var Columns string

const columnsVersion = 1

// The tables of a year.
const (
	examTable     = "exam"
	schoolsTable  = "schools"
	teachersTable = "teachers"
)

// block is what a column map says of one table in some years.
type block struct {
	Years          []int
	When           string
	Files, Archive string
	Missing        []string
	Columns        map[string]string
	Codes          map[string]map[string]float64
}

// columnMap holds each table's blocks, in the order in which they override.
type columnMap map[string][]block

// readColumns returns the built-in map, followed by the one at path unless that is "".
func readColumns(path string) (columnMap, error) {
	m := columnMap{}
	if err := m.add(Columns); err != nil || path == "" {
		return m, err
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = m.add(string(text))
	}
	if err != nil {
		return nil, fmt.Errorf("the column map %s: %w", path, err)
	}
	return m, nil
}

func (m columnMap) add(text string) error {
	var file struct {
		Version                 int
		Exam, Schools, Teachers []block
	}
	read, err := toml.Decode(text, &file)
	if err != nil {
		return err
	}
	if unknown := read.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("%s is not a setting; blocks are [[exam]], [[schools]] and [[teachers]], with years, when, files, archive, missing, columns and codes", unknown[0])
	}
	if cmp.Or(file.Version, columnsVersion) != columnsVersion {
		return fmt.Errorf("it has version %d, and this edmlab reads version %d", file.Version, columnsVersion)
	}
	for table, blocks := range map[string][]block{examTable: file.Exam, schoolsTable: file.Schools, teachersTable: file.Teachers} {
		m[table] = append(m[table], blocks...)
	}
	return m.checkNames()
}

// checkNames refuses a misspelt variable, which would change nothing. The census
// of schools may have any.
func (m columnMap) checkNames() error {
	for _, table := range []string{examTable, teachersTable} {
		known := slices.Sorted(maps.Keys(m[table][0].Columns))
		for _, b := range m[table] {
			for _, name := range slices.Concat(slices.Sorted(maps.Keys(b.Columns)), slices.Sorted(maps.Keys(b.Codes))) {
				if !slices.Contains(known, name) {
					return fmt.Errorf("[[%s]] has no variable %q; choose among %s", table, name, strings.Join(known, ", "))
				}
			}
		}
	}
	return nil
}

// merged returns the blocks that hold for a year and a header as one.
func (m columnMap) merged(table string, year int, header []string) block {
	all := block{Columns: map[string]string{}, Codes: map[string]map[string]float64{}}
	for _, b := range m[table] {
		if b.Years != nil && !slices.Contains(b.Years, year) || b.When != "" && len(frame.Match(header, b.When)) == 0 {
			continue
		}
		all.Files, all.Archive = cmp.Or(b.Files, all.Files), cmp.Or(b.Archive, all.Archive)
		all.Missing = append(all.Missing, b.Missing...)
		maps.Copy(all.Columns, b.Columns)
		maps.Copy(all.Codes, b.Codes)
	}
	all.Files = strings.ReplaceAll(all.Files, "{year}", strconv.Itoa(year))
	return all
}

// layout returns merged with each variable's own column in the header, or "".
func (m columnMap) layout(table string, year int, header []string) (block, error) {
	b := m.merged(table, year, header)
	for _, variable := range slices.Sorted(maps.Keys(b.Columns)) {
		choices := strings.Split(b.Columns[variable], "|")
		at := slices.IndexFunc(choices, func(name string) bool { return frame.Fold(name) == "none" || len(frame.Match(header, name)) > 0 })
		if at < 0 {
			_, err := frame.Find("column", header, strings.TrimSpace(choices[0]))
			return b, fmt.Errorf("%w\nIn the column map, give this year's name for it, or \"none\":\n  [[%s]]\n  years = [%d]\n  columns = { %q = \"NAME\" }", err, table, year, variable)
		}
		if b.Columns[variable] = ""; frame.Fold(choices[at]) != "none" {
			b.Columns[variable] = header[frame.Match(header, choices[at])[0]]
		}
	}
	return b, nil
}
