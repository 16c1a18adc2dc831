package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// liveKernel is a kernel behind Jupyter's own client.
type liveKernel struct {
	client   *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// buildProgram builds edmlab into the workspace, and registers it with a Jupyter folder there.
func buildProgram(w workspace) (path string, err error) {
	path = w.path("edmlab.exe")
	install := exec.Command(path, "install")
	install.Env = jupyterEnv(w)
	return path, runAll(exec.Command("go", "build", "-o", path, "."), install)
}

func runAll(commands ...*exec.Cmd) error {
	for _, command := range commands {
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", command, err, output)
		}
	}
	return nil
}

func jupyterEnv(w workspace) []string {
	return append(os.Environ(), "JUPYTER_DATA_DIR="+w.path("jupyter"), "PYTHONDONTWRITEBYTECODE=1")
}

// startKernel starts a registered kernel, and runs some cells on it one by one.
func startKernel(w workspace, name string, cells ...string) (*liveKernel, error) {
	client := exec.Command(python(), "kernel.py", name)
	client.Dir, client.Env, client.Stderr = peerDir, jupyterEnv(w), os.Stderr
	requests, inErr := client.StdinPipe()
	answers, outErr := client.StdoutPipe()
	if err := errors.Join(inErr, outErr, client.Start()); err != nil {
		return nil, err
	}
	k := &liveKernel{client, requests, bufio.NewReader(answers)}
	for _, cell := range cells {
		if _, err := k.execute(cell); err != nil {
			return nil, err
		}
	}
	return k, nil
}

func startOurKernel(w workspace, cells ...string) (*liveKernel, error) {
	if _, err := buildProgram(w); err != nil {
		return nil, err
	}
	return startKernel(w, "edmlab", cells...)
}

func (k *liveKernel) execute(cells ...string) (time.Duration, error) { return k.ask("cells", cells) }

func (k *liveKernel) complete(code string) (time.Duration, error) { return k.ask("complete", code) }

func (k *liveKernel) ask(kind string, content any) (time.Duration, error) {
	var milliseconds float64
	err := json.NewEncoder(k.requests).Encode(map[string]any{kind: content})
	if err == nil {
		_, err = fmt.Fscanln(k.answers, &milliseconds)
	}
	if err != nil {
		return 0, fmt.Errorf("the client stopped; $EDMLAB_PYTHON must have jupyter_client: %w", errors.Join(err, k.close()))
	}
	return time.Duration(milliseconds * float64(time.Millisecond)), nil
}

func (k *liveKernel) close() error { return errors.Join(k.requests.Close(), k.client.Wait()) }
