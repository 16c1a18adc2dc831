package outdir

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func replace(dir, scope string, contents map[string]string) error {
	folder, err := Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	files := Files{}
	for name, content := range contents {
		files[name] = File{Content: []byte(content)}
	}
	return folder.Replace(scope, files)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != ledgerName {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			got[name] = string(content)
		}
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyOurOwnFilesAreReplacedOrRemoved(t *testing.T) {
	dir := t.TempDir()
	check(t, replace(dir, "a", map[string]string{"index": "1", "a/kept": "1", "a/stale": "1", "a/edited": "1"}))
	check(t, replace(dir, "ab", map[string]string{"ab/other": "1"}))
	check(t, os.WriteFile(filepath.Join(dir, "a", "notes"), []byte("mine"), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "a", "edited"), []byte("mine"), 0o600))
	before := map[string]string{"index": "1", "a/kept": "1", "a/stale": "1", "a/edited": "mine", "a/notes": "mine", "ab/other": "1"}

	for name, want := range map[string]string{"a/notes": "was not written by edmlab", "a/edited": "has been changed", "ab": "was not written", "a/notes/x": ""} {
		if err := replace(dir, "a", map[string]string{"index": "2", name: "2"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
		holds(t, dir, before)
	}
	check(t, replace(dir, "a", map[string]string{"index": "2", "a/kept": "2"}))
	holds(t, dir, map[string]string{"index": "2", "a/kept": "2", "a/edited": "mine", "a/notes": "mine", "ab/other": "1"})
}

func TestAFailureHalfWayIsUndone(t *testing.T) {
	dir := t.TempDir()
	check(t, replace(dir, "a", map[string]string{"a/b": "1", "a/z": "1"}))
	// a/c cannot be both a file and a folder, which shows only when it is moved into place.
	if replace(dir, "a", map[string]string{"a/b": "2", "a/c": "2", "a/c/d": "2"}) == nil {
		t.Fatal("no error")
	}
	holds(t, dir, map[string]string{"a/b": "1", "a/z": "1"})
	check(t, replace(dir, "a", map[string]string{"a/b": "3"}))
	holds(t, dir, map[string]string{"a/b": "3"})
}

func TestRunsTakeTurnsAndOutliveAKilledOne(t *testing.T) {
	dir := t.TempDir()
	lock, long := filepath.Join(dir, workName), time.Now().Add(-2*abandoned)
	check(t, os.Mkdir(lock, 0o700))
	check(t, os.Chtimes(lock, long, long))
	check(t, replace(dir, "a", nil))
	var runs sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		runs.Go(func() {
			if err := replace(dir, name, map[string]string{"index": name, name + "/x": name}); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	folder, err := Open(dir)
	check(t, err)
	defer folder.Close()
	if got := folder.Written("*/x"); len(got) != 4 {
		t.Error(got)
	}
}
