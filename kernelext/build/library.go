package build

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

const libraryModule = "edmlab"

// Checkout returns the folder of the library's source that holds dir, or "".
func Checkout(dir string) string {
	dir, err := filepath.Abs(dir)
	for err == nil {
		if text, err := os.ReadFile(filepath.Join(dir, "go.mod")); err == nil && modfile.ModulePath(text) == libraryModule {
			return dir
		}
		if filepath.Dir(dir) == dir {
			break
		}
		dir = filepath.Dir(dir)
	}
	return ""
}

// Unpack copies the library's source to the user's cache, once for each
// version, and returns the folder.
func Unpack(source fs.FS) (string, error) {
	if source == nil {
		return "", errors.New("the edmlab library's source was not found: run inside its folder")
	}
	sum := sha256.New()
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(source, name)
		fmt.Fprintf(sum, "%s %d %s", name, len(content), content)
		return err
	})
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "edmlab", fmt.Sprintf("library-%x", sum.Sum(nil)[:8]))
	if Checkout(dir) == dir {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return "", err
	}
	// Renaming a finished copy keeps two kernels from seeing half of one.
	partial, err := os.MkdirTemp(filepath.Dir(dir), "unpacking-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	if err := os.CopyFS(partial, source); err != nil {
		return "", err
	}
	if err := os.Rename(partial, dir); err != nil && Checkout(dir) != dir {
		return "", err
	}
	return dir, nil
}
