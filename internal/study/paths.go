package study

import (
	"os"
	"path/filepath"
)

// relative returns target as a path from dir, or as an absolute one if there is none.
func relative(dir, target string) string {
	if p, err := filepath.Rel(absolute(dir), absolute(target)); err == nil {
		return filepath.ToSlash(p)
	}
	return absolute(target)
}

// absolute returns a path from the root with no link among its folders, so that
// ".." means the same in the text as it does to the system.
func absolute(p string) string {
	if !filepath.IsAbs(p) {
		here, _ := os.Getwd() // without it the path stays relative, and works from here
		p = filepath.Join(withoutLinks(here), p)
	}
	return withoutLinks(p)
}

// withoutLinks resolves the links among the folders of an absolute path, as far as they exist.
func withoutLinks(p string) string {
	if resolved, err := filepath.EvalSymlinks(p); err == nil && !isFile(p) {
		return resolved
	}
	if filepath.Dir(p) == p {
		return p
	}
	return filepath.Join(withoutLinks(filepath.Dir(p)), filepath.Base(p))
}

// from returns what a path means to a program working in dir.
func from(dir, p string) string {
	if filepath.IsAbs(p) {
		return p
	}
	return dir + string(filepath.Separator) + filepath.FromSlash(p) // Join would undo ".." without following links
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
