package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"edmlab/internal/atomicfile"
	"edmlab/internal/testenv"
)

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "marks.csv")
	if err := errors.Join(os.WriteFile(path, nil, 0o644), atomicfile.WriteBytes(path, 0o600, []byte("old"))); err != nil {
		t.Fatal(err)
	}
	if mode := testenv.Must(os.Stat(path)).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the mode is %v", mode)
	}
	err := atomicfile.Write(path, 0o600, func(w io.Writer) error {
		testenv.Must(io.WriteString(w, "half"))
		return io.ErrShortWrite
	})
	content, entries := testenv.Must(os.ReadFile(path)), testenv.Must(os.ReadDir(dir))
	if !errors.Is(err, io.ErrShortWrite) || string(content) != "old" || len(entries) != 1 {
		t.Errorf("got %v, with %q in one of %v", err, content, entries)
	}
}
