package data

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"edmlab/data/papers"
	"edmlab/pkg/frame"
)

// Printed returns a table as one of the five papers prints it, such as
// Printed("spain-analogy", "table-03-promoted"). The error lists the names that exist.
func Printed(paper, table string) (*frame.Frame, error) {
	if _, ok := papers.Describe(paper); !ok {
		return nil, fmt.Errorf("no paper is called %q; choose among %s", paper, strings.Join(papers.Names(), ", "))
	}
	text, err := papers.Files.ReadFile(path.Join(paper, "printed", strings.TrimSuffix(table, ".csv")+".csv"))
	if err != nil {
		names, _ := fs.Glob(papers.Files, paper+"/printed/*.csv") // the pattern is well formed
		for i, name := range names {
			names[i] = strings.TrimSuffix(path.Base(name), ".csv")
		}
		return nil, fmt.Errorf("%s has no table %q; choose among %s", paper, table, strings.Join(names, ", "))
	}
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		return nil, err
	}
	d, err := frame.FromRecords(records)
	if err != nil {
		return nil, err
	}
	return frame.Table("", d.Columns()...), nil
}
