package enem

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"edmlab/pkg/panel"
	"edmlab/pkg/resume"
	"edmlab/pkg/tabfile"
)

// The files of a kept panel.
const (
	panelFile      = "schools.parquet"
	accountFile    = "account.json"
	accountVersion = 1
)

// account says what the Parquet file beside it was made from.
type account struct {
	Version int
	Keys    []string // of the years
	Stamp   string   // of the Parquet file
	Funnel  panel.Funnel
	Years   []Counts
}

func (e *Exam) keep(dir string, keys []string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(dir, panelFile)
	if err := tabfile.Write(path, e.Schools); err != nil {
		return err
	}
	stamp, err := resume.Stamp(path)
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(account{accountVersion, keys, stamp, e.Funnel, e.Years}, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, accountFile), text, 0o600)
}

// readKept fails unless dir holds a whole panel made from these years.
func readKept(dir string, keys []string) (*Exam, error) {
	path := filepath.Join(dir, panelFile)
	var a account
	text, readErr := os.ReadFile(filepath.Join(dir, accountFile))
	stamp, stampErr := resume.Stamp(path)
	if err := errors.Join(readErr, stampErr, json.Unmarshal(text, &a)); err != nil {
		return nil, err
	}
	if a.Version != accountVersion || a.Stamp != stamp || !slices.Equal(a.Keys, keys) {
		return nil, errors.New("the kept panel is out of date")
	}
	schools, err := tabfile.Read(path, tabfile.Options{})
	return &Exam{Schools: schools, Funnel: a.Funnel, Years: a.Years, Reused: true}, err
}
