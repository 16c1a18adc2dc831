// Package data supplies what the notebooks run on when they are not given a
// file: the papers' printed tables, the catalogue of public data sets, and a
// loader for each study that falls back on a simulation. Every data set comes
// with its Origin. Nothing here opens a connection.
package data

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"edmlab/internal/record"
)

// Set is a public data set that `edmlab data get` can download.
type Set struct {
	Name    string
	About   string
	Credit  string
	Licence string
	Files   []File
}

// File is one file of a Set.
type File struct {
	Name   string
	Bytes  int64
	SHA256 string
	URL    string
	Member string // when set, URL is a ZIP, and Bytes and SHA256 describe this member
}

//go:embed catalogue.json
var catalogue []byte

// Catalogue returns the public data sets.
func Catalogue() []Set {
	var sets []Set
	_ = json.Unmarshal(catalogue, &sets) // embedded, and checked by a test
	return sets
}

// Lookup returns the named set. The error lists the names that exist.
func Lookup(name string) (Set, error) {
	var names []string
	for _, set := range Catalogue() {
		if set.Name == name {
			return set, nil
		}
		names = append(names, set.Name)
	}
	return Set{}, fmt.Errorf("no data set is called %q; choose among %s", name, strings.Join(names, ", "))
}

// Dir returns the folder that holds one sub-folder for each public data set:
// EDMLAB_DATA if that is set, otherwise edmlab/data in the user's cache folder.
// It is empty when the system has neither.
func Dir() string {
	if dir := os.Getenv("EDMLAB_DATA"); dir != "" {
		return dir
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "edmlab", "data")
}

// Find returns the path of one file of a public data set, if it is in Dir.
// `edmlab run` notes the checksum of each file found in run.json.
func Find(set, file string) (path string, ok bool) {
	dir := Dir()
	path = filepath.Join(dir, set, file)
	if info, err := os.Stat(path); dir == "" || err != nil || info.IsDir() {
		return "", false
	}
	// A run that cannot keep its records fails at its first result, with the reason.
	_ = record.Append(record.Entry{Kind: record.Input, Name: set + "/" + file, Text: path})
	return path, true
}
