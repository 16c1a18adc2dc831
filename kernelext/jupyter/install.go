package jupyter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// The kernel's own name, and GoNB's, which the shipped notebooks record.
const (
	Name     = "edmlab"
	GoNBName = "gonb"
)

// DataDir returns the user's folder of Jupyter data.
func DataDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("APPDATA"), home), "jupyter"), err
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), err
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "jupyter"), err
}

// Installation says how Jupyter should start the kernel.
type Installation struct {
	DataDir    string
	Executable string // is copied, since "go run" deletes its own
	Checkout   string // optional: the library's source, for cells outside it to use
}

type kernelSpec struct {
	Argv          []string       `json:"argv"`
	DisplayName   string         `json:"display_name"`
	Language      string         `json:"language"`
	InterruptMode string         `json:"interrupt_mode"`
	Metadata      map[string]any `json:"metadata"`
}

// Install registers the kernel as "edmlab", and as "gonb" too unless another
// kernel has that name. It returns the names that it registered.
func (in Installation) Install() ([]string, error) {
	folder := func(name string) string { return filepath.Join(in.DataDir, "kernels", name) }
	program := filepath.Join(folder(Name), Name)
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	source, err := os.Open(in.Executable)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if err := replace(program, source, 0o755); err != nil {
		return nil, fmt.Errorf("%w (if a kernel is running, shut it down first)", err)
	}
	spec := kernelSpec{
		Argv: []string{program, "kernel", "{connection_file}"}, DisplayName: "Go (edmlab)",
		Language: "go", InterruptMode: "message", Metadata: map[string]any{Name: true, "debugger": false},
	}
	if in.Checkout != "" {
		spec.Argv = append(spec.Argv, "--checkout", in.Checkout)
	}
	// A Jupyter that starts from an icon may not have the user's PATH.
	if goCommand, err := exec.LookPath("go"); err == nil {
		spec.Argv = append(spec.Argv, "--go", filepath.Dir(goCommand))
	}
	names := []string{Name}
	if in.isFree(GoNBName) {
		names = append(names, GoNBName)
	}
	for _, name := range names {
		if name == GoNBName {
			spec.DisplayName = "Go (edmlab, for GoNB notebooks)"
		}
		text, _ := json.MarshalIndent(spec, "", " ")
		if err := replace(filepath.Join(folder(name), "kernel.json"), bytes.NewReader(text), 0o644); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// isFree reports whether a name is unused, or ours, wherever Jupyter looks.
func (in Installation) isFree(name string) bool {
	dirs := append(filepath.SplitList(os.Getenv("JUPYTER_PATH")), in.DataDir, "/usr/local/share/jupyter", "/usr/share/jupyter")
	if shared := os.Getenv("PROGRAMDATA"); shared != "" {
		dirs = append(dirs, filepath.Join(shared, "jupyter"))
	}
	if jupyter, err := exec.LookPath("jupyter"); err == nil {
		dirs = append(dirs, filepath.Join(jupyter, "..", "..", "share", "jupyter"))
	}
	for _, dir := range dirs {
		var spec kernelSpec
		text, err := os.ReadFile(filepath.Join(dir, "kernels", name, "kernel.json"))
		if err == nil && (json.Unmarshal(text, &spec) != nil || spec.Metadata[Name] != true) {
			return false
		}
	}
	return true
}

// replace writes a file by renaming, so that a kernel which is running it, or
// starting, never sees half of it.
func replace(name string, content io.Reader, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(name), ".installing-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = io.Copy(partial, content)
	if err := errors.Join(err, partial.Close(), os.Chmod(partial.Name(), mode)); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		// Windows lets a running program be renamed, but not replaced.
		_ = os.Rename(name, name+".old")
		defer os.Remove(name + ".old")
	}
	return os.Rename(partial.Name(), name)
}
