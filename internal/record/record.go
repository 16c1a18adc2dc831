// Package record carries what a cell publishes to `edmlab run`. Entries travel
// in a file of their own, never in the cell's output, so that a confidential
// table cannot end up in a notebook.
package record

import (
	"encoding/json"
	"errors"
	"io"
	"os"
)

// Variable names the environment variable that holds the file's path.
const Variable = "EDMLAB_RECORDS"

// ProgressType is the MIME type that marks a display as a report of progress,
// which `edmlab run` puts on the terminal and leaves out of the notebook.
const ProgressType = "application/vnd.edmlab.progress"

// Kind says what an Entry holds.
type Kind string

// The kinds of entry.
const (
	Table        Kind = "table"        // Name, and the marshalled frame in Value
	Confidential Kind = "confidential" // the same, for its owner's eyes only
	File         Kind = "file"         // a file Name with its content in Value, for its owner's eyes only
	Figure       Kind = "figure"       // Name, and SVG in Text
	Page         Kind = "page"         // Name, and HTML in Text
	Cover        Kind = "cover"        // the Name of the front page's figure
	Claim        Kind = "claim"        // Name, and a claims.Result as JSON in Value
	Finding      Kind = "finding"      // Markdown in Text
	Banner       Kind = "banner"       // plain Text
	Stop         Kind = "stop"         // the notebook ends here, for the reason in Text
	Credit       Kind = "credit"       // something from the Source called Name has been shown
	Mark         Kind = "mark"         // an exercise's Name, and what is wrong in Text; empty if nothing is
	Input        Kind = "input"        // a path in Text; Name is the same, or set/file for public data
)

// Entry is one thing that a cell has published.
type Entry struct {
	Kind     Kind
	Name     string
	Text     string
	Value    []byte
	Source   string
	MinGroup int // above 0 when the entry describes the user's own students
}

// Wanted reports whether anybody will read the entries.
func Wanted() bool { return os.Getenv(Variable) != "" }

// Append adds an entry to the run's file. Outside a run it does nothing.
func Append(entry Entry) error {
	if !Wanted() {
		return nil
	}
	file, err := os.OpenFile(os.Getenv(Variable), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
}

// Read returns the entries in the order written; none if there is no file.
func Read(path string) ([]Entry, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	var entries []Entry
	for decoder := json.NewDecoder(file); ; {
		var entry Entry
		if err := decoder.Decode(&entry); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
}
