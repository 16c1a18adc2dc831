package enem

import (
	"bytes"
	"encoding/gob"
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
	panelFile = "schools.parquet"
	// yearsFile has each year as scanned, since the panel drops a column that any year lacks.
	yearsFile      = "years.gob"
	accountFile    = "account.json"
	accountVersion = 1
)

// account says what the files beside it were made from.
type account struct {
	Version int
	Keys    []string          // of the years
	Stamps  map[string]string // of the files
	Funnel  panel.Funnel
	Years   []Counts
}

func (e *Exam) keep(dir string, keys []string, years []prepared) error {
	var encoded bytes.Buffer
	if err := errors.Join(os.MkdirAll(dir, 0o700), gob.NewEncoder(&encoded).Encode(years)); err != nil {
		return err
	}
	if err := errors.Join(tabfile.Write(filepath.Join(dir, panelFile), e.Schools), os.WriteFile(filepath.Join(dir, yearsFile), encoded.Bytes(), 0o600)); err != nil {
		return err
	}
	a := account{accountVersion, keys, map[string]string{}, e.Funnel, e.Years}
	for _, name := range []string{panelFile, yearsFile} {
		var err error
		if a.Stamps[name], err = resume.Stamp(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	text, err := json.MarshalIndent(a, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, accountFile), text, 0o600)
}

var errOutOfDate = errors.New("the kept panel is out of date")

// accountOf fails unless the named file in dir is as its account left it.
func accountOf(dir, name string) (a account, err error) {
	text, readErr := os.ReadFile(filepath.Join(dir, accountFile))
	stamp, stampErr := resume.Stamp(filepath.Join(dir, name))
	if err := errors.Join(readErr, stampErr, json.Unmarshal(text, &a)); err != nil {
		return a, err
	}
	if a.Version != accountVersion || a.Stamps[name] != stamp {
		return a, errOutOfDate
	}
	return a, nil
}

// readKept fails unless dir holds a whole panel made from these years.
func readKept(dir string, keys []string) (*Exam, error) {
	a, err := accountOf(dir, panelFile)
	if err != nil {
		return nil, err
	} else if !slices.Equal(a.Keys, keys) {
		return nil, errOutOfDate
	}
	schools, err := tabfile.Read(filepath.Join(dir, panelFile), tabfile.Options{})
	return &Exam{Schools: schools, Funnel: a.Funnel, Years: a.Years, Reused: true}, err
}

// keptYears returns the years behind the panel in dir by their keys, or none if
// they cannot be trusted.
func keptYears(dir string) map[string]prepared {
	a, accountErr := accountOf(dir, yearsFile)
	encoded, readErr := os.ReadFile(filepath.Join(dir, yearsFile))
	var years []prepared
	if accountErr != nil || readErr != nil || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&years) != nil || len(years) != len(a.Keys) {
		return nil
	}
	byKey := map[string]prepared{}
	for i, key := range a.Keys {
		byKey[key] = years[i]
	}
	return byKey
}
