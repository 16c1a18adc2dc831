// Package outdir writes results into a folder that may also hold the user's own
// files. A ledger of checksums tells the two apart: a file is replaced or
// removed only while it is exactly as edmlab wrote it.
package outdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"edmlab/internal/checksum"
)

const (
	ledgerName    = ".edmlab-files.json"
	ledgerVersion = 1
	// workName is the folder for files in transit. Making it takes the lock.
	workName = ".edmlab-writing"
	// abandoned is the age at which a lock is taken to belong to a killed process.
	abandoned = 30 * time.Second
)

// File is the content of one result.
type File struct {
	Content []byte
	Private bool // readable by its owner alone
}

// Files holds results by their slash-separated path.
type Files map[string]File

// ledger lists, for each path, the checksums that edmlab may have left there:
// two while the file is being replaced, otherwise one.
type ledger struct {
	Version int                 `json:"version"`
	Files   map[string][]string `json:"files"`
}

// Folder is an output folder, locked against other runs.
type Folder struct {
	root   *os.Root
	ledger ledger
}

// Open makes the folder if need be, and waits for any other run to finish writing to it.
func Open(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the output folder; choose another with --out: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{root: root, ledger: ledger{ledgerVersion, map[string][]string{}}}
	if err := f.lock(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot write to %s; choose another folder with --out: %w", dir, err), root.Close())
	}
	text, err := root.ReadFile(ledgerName)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err != nil || json.Unmarshal(text, &f.ledger) != nil || f.ledger.Version != ledgerVersion || f.ledger.Files == nil {
		return nil, errors.Join(fmt.Errorf("%s is damaged or from a newer edmlab; choose another folder with --out", filepath.Join(dir, ledgerName)), f.Close())
	}
	return f, nil
}

func (f *Folder) lock() error {
	for {
		err := f.root.Mkdir(workName, 0o700)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if info, err := f.root.Lstat(workName); err == nil && time.Since(info.ModTime()).Abs() > abandoned {
			if err := f.root.RemoveAll(workName); err != nil {
				return err
			}
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// Close releases the folder to other runs.
func (f *Folder) Close() error { return errors.Join(f.root.RemoveAll(workName), f.root.Close()) }

// Written returns, in order, the paths that edmlab has written and that match a path.Match pattern.
func (f *Folder) Written(pattern string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.ledger.Files)), func(name string) bool {
		ok, _ := path.Match(pattern, name)
		return !ok
	})
}

// Read returns the content of a file in the folder.
func (f *Folder) Read(name string) ([]byte, error) { return f.root.ReadFile(name) }

// Vacant returns an error unless each path is free or holds what edmlab wrote.
func (f *Folder) Vacant(names ...string) error {
	for _, name := range names {
		_, err := f.root.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) || err == nil && f.ours(name) {
			continue
		}
		reason := "was not written by edmlab"
		if err != nil {
			reason = fmt.Sprintf("cannot be written (%v)", errors.Unwrap(err))
		} else if f.ledger.Files[name] != nil {
			reason = "has been changed since edmlab wrote it"
		}
		return fmt.Errorf("%s %s, so nothing was replaced: move or delete it, or choose another folder with --out", filepath.Join(f.root.Name(), name), reason)
	}
	return nil
}

func (f *Folder) ours(name string) bool {
	if info, err := f.root.Lstat(name); err != nil || !info.Mode().IsRegular() || f.ledger.Files[name] == nil {
		return false
	}
	content, err := f.root.ReadFile(name)
	return err == nil && slices.Contains(f.ledger.Files[name], checksum.Of(content))
}

// Replace writes files, and removes edmlab's other files from the sub-folder
// scope. After an error the folder is as it was.
func (f *Folder) Replace(scope string, files Files) error {
	names := slices.Sorted(maps.Keys(files))
	if err := f.Vacant(names...); err != nil {
		return err
	}
	during, after := maps.Clone(f.ledger.Files), maps.Clone(f.ledger.Files)
	var moves [][2]string
	for i, name := range slices.Sorted(maps.Keys(f.ledger.Files)) {
		if _, renewed := files[name]; renewed || strings.HasPrefix(name, scope+"/") {
			delete(after, name)
			if f.ours(name) {
				moves = append(moves, [2]string{name, fmt.Sprintf("%s/old-%d", workName, i)})
			}
		}
	}
	for i, name := range names {
		staged, mode := fmt.Sprintf("%s/new-%d", workName, i), fs.FileMode(0o666)
		if files[name].Private {
			mode = 0o600
		}
		if err := errors.Join(f.root.WriteFile(staged, files[name].Content, mode), f.root.MkdirAll(path.Dir(name), 0o777)); err != nil {
			return err
		}
		moves = append(moves, [2]string{staged, name})
		after[name] = []string{checksum.Of(files[name].Content)}
		during[name] = slices.Concat(during[name], after[name])
	}
	if err := f.save(during); err != nil {
		return err
	}
	if err := f.move(moves); err != nil {
		return fmt.Errorf("nothing was replaced; is a result open in another program? %w", err)
	}
	return f.save(after)
}

// move makes every move or none.
func (f *Folder) move(moves [][2]string) error {
	for i, m := range moves {
		if err := f.root.Rename(m[0], m[1]); err != nil {
			for _, done := range slices.Backward(moves[:i]) {
				err = errors.Join(err, f.root.Rename(done[1], done[0]))
			}
			return err
		}
	}
	return nil
}

func (f *Folder) save(files map[string][]string) error {
	f.ledger.Files = files
	text, err := json.MarshalIndent(f.ledger, "", " ")
	if err != nil {
		return err
	}
	if err := f.root.WriteFile(workName+"/ledger", text, 0o666); err != nil {
		return err
	}
	return f.root.Rename(workName+"/ledger", ledgerName)
}
