package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// peer is another tool's way to do a task.
type peer struct {
	name string
	// script is a file in peers/, and function the name under which it passes
	// the work to the harness's main.
	script, function string
	// only limits the peer to one size, where at the other it is far behind the
	// fastest and would only make the run long.
	only size
	// measure stands in for a script.
	measure func(w workspace) (timing, error)
}

// errMissing marks a peer that is not installed.
var errMissing = errors.New("missing")

// missingStatus is the exit status by which a harness says so.
const missingStatus = 3

const peerDir = "internal/bench/peers"

// python returns the interpreter that has the Python peers.
func python() string { return cmp.Or(os.Getenv("EDMLAB_PYTHON"), "python3") }

func (p peer) time(w workspace) (timing, error) {
	if p.measure != nil {
		return p.measure(w)
	}
	interpreter := cmp.Or(os.Getenv("EDMLAB_RSCRIPT"), "Rscript")
	if filepath.Ext(p.script) == ".py" {
		interpreter = python()
	}
	command := exec.Command(interpreter, p.script, p.function, w.dir)
	command.Dir = peerDir
	// These pin OpenBLAS to an old kernel, which would flatter us.
	command.Env = slices.DeleteFunc(append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1"), func(setting string) bool {
		return strings.HasPrefix(setting, "OPENBLAS_")
	})
	result, err := reportedBy(command)
	if errors.Is(err, exec.ErrNotFound) || command.ProcessState.ExitCode() == missingStatus {
		return timing{}, errMissing
	}
	return result, err
}

// reportedBy runs a command whose last line of output is a timing.
func reportedBy(command *exec.Cmd) (timing, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return timing{}, fmt.Errorf("%s: %w\n%s", command, err, &stderr)
	}
	lines := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
	var result timing
	return result, json.Unmarshal(lines[len(lines)-1], &result)
}
