package cli_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
	"time"

	"edmlab/internal/testenv"
)

func TestLabSaysHowToGetJupyter(t *testing.T) {
	d := newDesk(t)
	d.env = []string{"PATH=" + d.dir}
	d.has(d.edmlab(1, "lab"), "pip install jupyterlab")
	d.has(d.edmlab(1, "lab", "nowhere"), "edmlab init")
}

func TestLabAsksForATokenWhateverTheUsersSettings(t *testing.T) {
	testenv.Program(t, "jupyter-lab")
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot press Ctrl-C on Windows")
	}
	d := newDesk(t)
	for _, name := range []string{"jupyter_config.json", "jupyter_server_config.json", "jupyter_lab_config.json"} {
		d.write("config/"+name, `{"IdentityProvider": {"token": ""}, "ServerApp": {"token": ""}}`)
	}
	d.env = []string{"JUPYTER_CONFIG_DIR=" + filepath.Join(d.dir, "config"), "JUPYTER_DATA_DIR=" + filepath.Join(d.dir, "jupyter")}
	command := d.command("lab", "books", "--", "--no-browser", "--port=0")
	log, err := command.StderrPipe()
	d.check(err)
	d.check(command.Start())
	stop := func() { _ = command.Process.Signal(os.Interrupt) }
	defer time.AfterFunc(time.Minute, stop).Stop()
	defer func() {
		stop()
		_, _ = io.Copy(io.Discard, log)
		d.check(command.Wait())
	}()

	var address []string
	for lines := bufio.NewScanner(log); address == nil && lines.Scan(); {
		address = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/lab(\S*)`).FindStringSubmatch(lines.Text())
	}
	if address == nil {
		t.Fatal("JupyterLab gave no address")
	}
	get := func(path string) string {
		response, err := http.Get(address[1] + path)
		for tries := 0; err != nil && tries < 300; tries++ { // it prints the address before it listens
			time.Sleep(100 * time.Millisecond)
			response, err = http.Get(address[1] + path)
		}
		d.check(err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return response.Status + string(body)
	}
	d.has(get("/api/contents"), "403 Forbidden")
	d.has(get("/api/contents"+address[2]), "200 OK", "study.ipynb")
	d.has(get("/api/kernelspecs"+address[2]), `"edmlab"`)
}
