package study

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Shipped returns the paths of the notebooks on a shelf, which is laid out like
// the notebooks folder: first the papers, then those in each sub-folder.
func Shipped(shelf fs.FS) []string {
	var paths []string
	for _, pattern := range []string{"*.ipynb", "*/*.ipynb", "*/*/*.ipynb"} {
		found, _ := fs.Glob(shelf, pattern) // the patterns are well formed
		paths = append(paths, slices.DeleteFunc(found, func(p string) bool { return strings.Contains("/"+p, "/.") })...)
	}
	return paths
}

// ShortName returns a notebook's file name without its number and extension.
func ShortName(slashPath string) string {
	base := strings.TrimSuffix(path.Base(slashPath), ".ipynb")
	return cmp.Or(regexp.MustCompile(`^\d\d-`).ReplaceAllString(base, ""), base)
}

// ShortNames returns the names by which the notebooks on a shelf can be run.
func ShortNames(shelf fs.FS) []string {
	var names []string
	for _, p := range Shipped(shelf) {
		if !slices.Contains(names, ShortName(p)) {
			names = append(names, ShortName(p))
		}
	}
	return names
}

// Locate returns the path on the shelf of the notebook with this short name,
// file name or path. Of several, it takes the one nearest the top.
func Locate(shelf fs.FS, name string) (string, error) {
	for _, p := range Shipped(shelf) {
		bare := strings.TrimSuffix(p, ".ipynb")
		if name == ShortName(p) || name == bare || name == path.Base(bare) || name == path.Join(path.Dir(p), ShortName(p)) {
			return p, nil
		}
	}
	return "", fmt.Errorf("there is no notebook %q: give the path of an .ipynb file, or one of %s", name, strings.Join(ShortNames(shelf), ", "))
}
