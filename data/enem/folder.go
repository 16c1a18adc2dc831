package enem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"edmlab/pkg/resume"
	"edmlab/pkg/scan"
)

// Folder is a folder of the official yearly files, at any depth, packed or not.
// A file's year is the last one in its path below Dir.
type Folder struct {
	Dir string
	// Columns is a column map of your own; "" means columns.toml in Dir, if it is there.
	Columns string
	// Keep is the folder for the panel as Parquet; "" means edmlab-panel in Dir.
	Keep string
	// LeastStudents is the fewest students that a school must have in a year; 0 means 10.
	LeastStudents int
	// Progress, if set, is told how much of the work is done.
	Progress func(done, total int)
}

// yearFiles is the files of each table that a year has.
type yearFiles struct {
	year   int
	tables map[string][]scan.File
}

// Build returns the panel. If no file or setting has changed since the last time, it
// reads the panel kept then. Otherwise it scans the years that are new or changed, and
// records each in package resume, so that after a failure or a kill only the others are scanned.
func (f Folder) Build(ctx context.Context) (*Exam, error) {
	f.Keep, f.LeastStudents = cmp.Or(f.Keep, filepath.Join(f.Dir, "edmlab-panel")), cmp.Or(f.LeastStudents, paperLeast)
	if _, err := os.Stat(filepath.Join(f.Dir, "columns.toml")); err == nil && f.Columns == "" {
		f.Columns = filepath.Join(f.Dir, "columns.toml")
	}
	columns, err := readColumns(f.Columns)
	if err != nil {
		return nil, err
	}
	years, err := f.find(columns)
	if err != nil {
		return nil, err
	}
	if len(years) < 2 {
		return nil, fmt.Errorf("a panel needs at least two years, and %s has the exam of %d: its files are named like MICRODADOS_ENEM_2019.csv or microdados_enem_2019.zip", f.Dir, len(years))
	}
	keys := make([]string, len(years))
	for i, y := range years {
		if keys[i], err = y.key(columns, f.LeastStudents); err != nil {
			return nil, err
		}
	}
	exam, err := readKept(f.Keep, keys)
	if err != nil {
		exam, err = f.rebuild(ctx, columns, years, keys)
	} else {
		err = resume.Nothing()
	}
	if err != nil {
		return nil, err
	}
	for _, name := range []string{schoolsTable, teachersTable} {
		if _, found := years[0].tables[name]; !found {
			exam.Schools = exam.Schools.Noted("The folder has no census of " + name + ", so the filters and inputs that need it are left out.")
		}
	}
	return exam, nil
}

func (f Folder) rebuild(ctx context.Context, columns columnMap, years []yearFiles, keys []string) (*Exam, error) {
	kept := keptYears(f.Keep)
	parts, err := resume.Each(resume.Store{}, keys, func(i int) (prepared, error) {
		if p, found := kept[keys[i]]; found {
			return p, nil
		}
		const steps = 100
		p, err := years[i].scan(ctx, columns, f.LeastStudents, func(share float64) {
			if f.Progress != nil {
				f.Progress(int((float64(i)+share)*steps), len(years)*steps)
			}
		})
		if err != nil {
			err = fmt.Errorf("year %d: %w\nThe finished years are kept: mend this one, and run again", years[i].year, err)
		}
		return p, err
	})
	if err != nil {
		return nil, err
	}
	exam, err := stack(parts)
	if err != nil {
		return nil, err
	}
	if err := exam.keep(f.Keep, keys, parts); err != nil {
		exam.Schools = exam.Schools.Noted(fmt.Sprintf("The panel could not be kept for the next run (%v): choose another folder for it.", err))
	}
	return exam, nil
}

func (f Folder) find(columns columnMap) ([]yearFiles, error) {
	byYear, yearPattern := map[int][]string{}, regexp.MustCompile(`(?:19|20)\d\d`)
	err := fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if found := yearPattern.FindAllString(name, -1); err == nil && found != nil && !entry.IsDir() {
			year, _ := strconv.Atoi(found[len(found)-1]) // four digits
			byYear[year] = append(byYear[year], filepath.Join(f.Dir, name))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Dir, err)
	}
	var years []yearFiles
	for _, year := range slices.Sorted(maps.Keys(byYear)) {
		y := yearFiles{year, map[string][]scan.File{}}
		for _, name := range []string{examTable, schoolsTable, teachersTable} {
			files, err := columns.merged(name, year, nil).filesAmong(byYear[year])
			if err != nil {
				return nil, fmt.Errorf("year %d: %w", year, err)
			}
			if files != nil {
				y.tables[name] = files
			}
		}
		if y.tables[examTable] != nil {
			years = append(years, y)
		}
	}
	for _, name := range []string{schoolsTable, teachersTable} {
		lacks := func(y yearFiles) bool { return y.tables[name] == nil }
		if at := slices.IndexFunc(years, lacks); at >= 0 && len(slices.DeleteFunc(slices.Clone(years), lacks)) > 0 {
			year := years[at].year
			return nil, fmt.Errorf("year %d has no census of %s, though other years do: put %s.CSV in a folder with the year in its name", year, name, columns.merged(name, year, nil).Files)
		}
	}
	return years, nil
}

// filesAmong returns a table's files. Of one name it takes the quickest form to
// read, and it looks inside the archive only if there is none.
func (b block) filesAmong(paths []string) ([]scan.File, error) {
	if b.Files == "none" {
		return nil, nil
	}
	matching := func(patterns, extension string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(p string) bool {
			return !slices.ContainsFunc(strings.Split(patterns, "|"), func(pattern string) bool {
				matched, _ := path.Match(strings.ToLower(strings.TrimSpace(pattern)+extension), strings.ToLower(filepath.Base(p)))
				return matched
			})
		})
	}
	byName := map[string]string{}
	for _, extension := range []string{".zip", ".csv.gz", ".csv", ".parquet"} {
		for _, p := range matching(b.Files, extension) {
			name := strings.TrimSuffix(strings.ToLower(filepath.Base(p)), extension)
			if earlier := byName[name]; strings.HasSuffix(strings.ToLower(earlier), extension) {
				return nil, fmt.Errorf("%s and %s would count the same rows twice: remove one", earlier, p)
			}
			byName[name] = p
		}
	}
	found := slices.Sorted(maps.Values(byName))
	if found == nil {
		if found = matching(b.Archive, ".zip"); len(found) > 1 {
			return nil, errors.New(strings.Join(found, " and ") + " may both hold " + b.Files + ": remove one")
		}
	}
	var files []scan.File
	for _, p := range found {
		files = append(files, scan.File{Path: p, Member: b.Files + ".csv"})
	}
	return files, nil
}

func (y yearFiles) key(columns columnMap, leastStudents int) (string, error) {
	parts := []any{y.year, leastStudents}
	for _, name := range slices.Sorted(maps.Keys(y.tables)) {
		for _, b := range columns[name] {
			if b.Years == nil || slices.Contains(b.Years, y.year) {
				parts = append(parts, b)
			}
		}
		for _, file := range y.tables[name] {
			stamp, err := resume.Stamp(file.Path)
			if err != nil {
				return "", err
			}
			parts = append(parts, name, stamp)
		}
	}
	return resume.Key(parts...)
}

// scan checks every table's header before it reads any row.
func (y yearFiles) scan(ctx context.Context, columns columnMap, leastStudents int, progress func(share float64)) (prepared, error) {
	tables, done := map[string]*table{}, 0.0
	for _, name := range slices.Sorted(maps.Keys(y.tables)) {
		files := slices.Clone(y.tables[name])
		header, where, err := files[0].Header()
		if err != nil {
			return prepared{}, err
		}
		b, err := columns.layout(name, y.year, header)
		if err != nil {
			return prepared{}, fmt.Errorf("%s: %w", where, err)
		}
		for i := range files {
			files[i].Names = b.Columns
		}
		tables[name] = &table{b, where, func(q scan.Query) (*scan.Result, error) {
			defer func() { done++ }()
			q.Progress = func(share float64) { progress((done + share) / float64(len(y.tables))) }
			return q.Run(ctx, files...)
		}}
	}
	return prepare(y.year, leastStudents, tables[examTable], tables[schoolsTable], tables[teachersTable])
}
