package study

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestStampsSeeInputsAtAnyDepthButNotWhatARunWrites(t *testing.T) {
	dir := t.TempDir()
	for name, isInput := range map[string]bool{
		"2018.zip": true, "2019/DADOS/exam.csv": true, "edmlab-panel/schools.parquet": false, "out/index.html": false,
	} {
		before, path := stamps(dir, filepath.Join(dir, "out")), filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		if changed := stamps(dir, filepath.Join(dir, "out")) != before; changed != isInput || stamps(path, "out") == "" {
			t.Errorf("%s changed the stamps: %v", name, changed)
		}
	}
}
