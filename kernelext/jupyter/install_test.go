package jupyter_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"edmlab/kernelext/jupyter"
)

func ExampleInstallation_Install() {
	dir, err := os.MkdirTemp("", "jupyter") // jupyter.DataDir() is the user's own
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	names, err := jupyter.Installation{DataDir: dir, Executable: os.Args[0]}.Install()
	fmt.Println(names[0], err)
	// Output: edmlab <nil>
}

func TestInstallLeavesGoNBAlone(t *testing.T) {
	dir := t.TempDir()
	spec := filepath.Join(dir, "kernels", "gonb", "kernel.json")
	const theirs = `{"argv": ["gonb"]}`
	_ = os.MkdirAll(filepath.Dir(spec), 0o700)
	_ = os.WriteFile(spec, []byte(theirs), 0o600)
	names, err := jupyter.Installation{DataDir: dir, Executable: spec}.Install()
	if after, _ := os.ReadFile(spec); err != nil || !slices.Equal(names, []string{"edmlab"}) || string(after) != theirs {
		t.Errorf("registered %v (%v), and left %s", names, err, after)
	}
}
