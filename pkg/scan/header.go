package scan

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"edmlab/pkg/internal/cells"
	"edmlab/pkg/internal/parquetio"
)

// Header returns the names of the file's columns, or those of its first chosen
// member, and says where they stand, as in "2019.csv: line 1".
func (f File) Header() (names []string, where string, err error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, "", err
	}
	where = filepath.Base(f.Path)
	sources, err := cells.Find(where, file, info.Size(), f.Member)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", where, err)
	}
	if sources[0].Member != "" {
		where += ", " + sources[0].Member
	}
	if sources[0].Format == cells.Parquet {
		err = parquetio.Each(file, info.Size(), nil, parquetio.StreamCells, func(b parquetio.Batch) error {
			names = b.Table.Names()
			return errChecked
		})
	} else {
		err = input{Source: sources[0]}.withReader(func(text *cells.Reader, _ []int) error {
			names, where = text.Names, where+": "+text.At(text.HeaderLine)
			return nil
		})
	}
	if err != nil && !errors.Is(err, errChecked) {
		return nil, "", fmt.Errorf("%s: %w", where, err)
	}
	return names, where, nil
}
