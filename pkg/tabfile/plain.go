// Package tabfile reads tables from files.
package tabfile

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"

	"edmlab/pkg/frame"
)

// Options settles how a file is read.
type Options struct {
	Sheet, Dates, Decimal string
	Missing, Text         []string
}

// Read reads an ordinary UTF-8 CSV file with commas or semicolons.
func Read(path string, _ Options) (*frame.Frame, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff"))))
	if header, _, _ := bytes.Cut(text, []byte("\n")); bytes.Contains(header, []byte(";")) {
		reader.Comma = ';'
	}
	records, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return frame.FromRecords(records)
}
