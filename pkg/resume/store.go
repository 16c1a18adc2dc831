package resume

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"edmlab/internal/unitenv"
)

// A record is this line, a SHA-256 of the key and the result, and the result.
const heading = "edmlab unit 1\n"

// abandoned is the age at which a record in the user's cache is deleted.
const abandoned = 30 * 24 * time.Hour

// Store says where units are recorded.
//
// The zero value uses the folder in EDMLAB_RESUME, which `edmlab run` sets, and
// clears once the notebook has succeeded. Without that it uses the user's cache,
// and deletes the records of a piece of work when all of it is done.
type Store struct {
	Dir string // a folder whose records stay until you delete them
}

// folder is an opened Store.
type folder struct {
	dir     string
	passing bool // records go when their work is done
}

func (s Store) open() (folder, error) {
	f := folder{dir: cmp.Or(s.Dir, os.Getenv(unitenv.Folder))}
	if f.dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return f, cannotRecord(err)
		}
		f = folder{dir: filepath.Join(cache, unitenv.Mark), passing: true}
		f.sweep()
	}
	return f, cannotRecord(os.MkdirAll(f.dir, 0o700))
}

func cannotRecord(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot record finished work: %w; make room there and run this again to go on from what is recorded, or name another folder in %s", err, unitenv.Folder)
}

func (f folder) sweep() {
	entries, _ := os.ReadDir(f.dir) // there may be no folder yet
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.Remove(filepath.Join(f.dir, entry.Name())) // another run may have done so
		}
	}
}

func (f folder) path(key string) string { return filepath.Join(f.dir, key+"."+unitenv.Mark) }

func seal(key string, result []byte) []byte {
	sum := sha256.New()
	sum.Write([]byte(key))
	sum.Write(result)
	return sum.Sum([]byte(heading))
}

// read returns a result only from a record that is whole.
func (f folder) read(key string) (result []byte, whole bool) {
	const sealSize = len(heading) + sha256.Size
	record, err := os.ReadFile(f.path(key))
	if err != nil || len(record) < sealSize {
		return nil, false
	}
	return record[sealSize:], bytes.Equal(record[:sealSize], seal(key, record[sealSize:]))
}

// write needs neither a rename nor a sync: whatever a crash leaves fails the seal.
func (f folder) write(key string, result []byte) error {
	err := os.WriteFile(f.path(key), slices.Concat(seal(key, result), result), 0o600)
	if err != nil {
		_ = f.remove(key) // the first error says why
	}
	return cannotRecord(err)
}

func (f folder) remove(key string) error {
	if err := os.Remove(f.path(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
