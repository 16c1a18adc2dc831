package jupyter_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"edmlab/internal/nbtest"
	"edmlab/internal/testenv"
	"edmlab/kernelext/notebook"
)

var screenshot = flag.String("screenshot", "", "save JupyterLab's last screen in this PNG file")

const shipped = "03-dropout-survival.ipynb"

// installed registers the kernel with a Jupyter that sees none of the user's
// settings. It returns a way to run that Jupyter's programs in a folder that
// holds a shipped notebook without its outputs, and how many figures it had.
func installed(t *testing.T) (jupyter func(program string, args ...string) *exec.Cmd, figures int) {
	t.Helper()
	t.Parallel()
	lab, err := filepath.EvalSymlinks(testenv.Program(t, "jupyter-lab"))
	if err != nil {
		t.Fatal(err)
	}
	testenv.Program(t, "gopls")
	settings, dir := t.TempDir(), t.TempDir()
	install := nbtest.Command(t, "install")
	for _, name := range []string{"JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"} {
		install.Env = append(install.Env, name+"="+settings)
	}
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	n := read(t, filepath.Join(testenv.Root(t), "notebooks", shipped))
	figures = len(outputs(n, "image/svg+xml"))
	for i := range n.Cells {
		n.Cells[i].Outputs, n.Cells[i].Count = nil, nil
	}
	text, _ := n.Bytes()
	if err := os.WriteFile(filepath.Join(dir, shipped), text, 0o600); err != nil || figures == 0 {
		t.Fatal(figures, "figures;", err)
	}
	return func(program string, args ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(lab), program), args...)
		command.Dir, command.Env = dir, install.Env
		return command
	}, figures
}

func read(t *testing.T, name string) *notebook.Notebook {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	n, err := notebook.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func outputs(n *notebook.Notebook, mime string) (all []string) {
	for _, cell := range n.Cells {
		for _, out := range cell.Outputs {
			if content, ok := out.Data[mime]; ok {
				all = append(all, string(content))
			}
		}
	}
	return all
}

func TestJupytersConformanceSuite(t *testing.T) {
	jupyter, _ := installed(t)
	suite, _ := filepath.Abs("testdata/conformance.py")
	out, err := jupyter("python", suite).CombinedOutput()
	if strings.Contains(string(out), "No module named 'jupyter_kernel_test'") {
		testenv.Absent(t, "Jupyter's Python lacks jupyter_kernel_test")
	}
	if passed := strings.Count(string(out), "... ok"); err != nil || passed != 9 {
		t.Errorf("%d passed; %v\n%s", passed, err, out)
	}
}

func TestNbconvertRunsAShippedNotebook(t *testing.T) {
	jupyter, figures := installed(t)
	command := jupyter("jupyter", "nbconvert", "--execute", "--to=notebook", "--inplace", "--ExecutePreprocessor.iopub_timeout=300", shipped)
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	drawn := outputs(read(t, filepath.Join(command.Dir, shipped)), "image/svg+xml")
	if len(drawn) != figures || !strings.Contains(drawn[0], "</svg>") {
		t.Errorf("got %d figures, want %d", len(drawn), figures)
	}
}

// serveLab starts JupyterLab on a free loopback port, and returns the notebook's address.
func serveLab(t *testing.T, jupyter func(string, ...string) *exec.Cmd) string {
	t.Helper()
	token, runtime := rand.Text(), t.TempDir()
	lab := jupyter("jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--IdentityProvider.token="+token,
		"--expose-app-in-browser", "--LabApp.news_url=", "--LabApp.extension_manager=readonly",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--ServerApp.jpserver_extensions=jupyter_lsp=False")
	lab.Env = append(lab.Env, "JUPYTER_RUNTIME_DIR="+runtime)
	if err := lab.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = lab.Wait() }) // it is killed with the test's context, and its kernel notices
	var server struct{ Port int }
	eventually(t, "JupyterLab listens", func() bool {
		text, _ := os.ReadFile(filepath.Join(runtime, fmt.Sprintf("jpserver-%d.json", lab.Process.Pid)))
		return json.Unmarshal(text, &server) == nil
	})
	return fmt.Sprintf("http://127.0.0.1:%d/lab/tree/%s?token=%s", server.Port, shipped, token)
}

func TestJupyterLab(t *testing.T) {
	chromium := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	jupyter, figures := installed(t)
	address := serveLab(t, jupyter)
	browser, closeBrowser := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.NoSandbox, chromedp.WindowSize(1200, 1000), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer closeBrowser()
	page, closePage := chromedp.NewContext(browser)
	defer closePage()
	defer func() {
		if *screenshot != "" {
			picture, err := chromedp.Run(page, chromedp.CaptureScreenshot())
			if err := errors.Join(err, os.WriteFile(*screenshot, picture, 0o600)); err != nil {
				t.Error(err)
			}
		}
	}()
	do := func(action chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(page, action); err != nil {
			t.Fatal(err)
		}
	}
	// Scripts call the open notebook's panel "panel".
	script := func(code string) string { return "(panel => " + code + ")(window.jupyterapp?.shell.currentWidget)" }
	holds := func(condition string) bool {
		yes, _ := chromedp.Run(page, chromedp.Evaluate[bool](script("!!("+condition+")")))
		return yes
	}
	until := func(condition string) {
		t.Helper()
		eventually(t, condition, func() bool { return holds(condition) })
	}
	command := func(name string) {
		do(chromedp.Evaluate[chromedp.Void](script("void jupyterapp.commands.execute('" + name + "')")))
	}
	typeCell := func(text string) {
		command("notebook:insert-cell-below")
		until("panel.content.activeCell.model.sharedModel.source == '' && panel.content.activeCell.editor")
		command("notebook:enter-edit-mode")
		until("panel.content.activeCell.editor.hasFocus()")
		do(chromedp.KeyEvent(text))
	}
	const results = "panel.content.model.toJSON().cells.flatMap(c => c.outputs ?? [])"

	eventually(t, "the page opens", func() bool { return chromedp.Do(page, chromedp.Navigate(address)) == nil })
	eventually(t, "the notebook has the focus", func() bool {
		return holds("document.querySelector('.jp-Notebook h1')") && chromedp.Do(page, chromedp.Click(".jp-Notebook h1")) == nil && holds("panel")
	})
	until("panel.sessionContext.session.kernel.status == 'idle' && !document.querySelector('.jp-Dialog')")
	command("notebook:run-all-cells")
	until(results + ".some(o => o.ename) || panel.content.model.toJSON().cells.findLast(c => c.outputs).execution_count")
	until("panel.sessionContext.session.kernel.status == 'idle'")
	if !holds(fmt.Sprintf("!%s.some(o => o.ename) && %[1]s.filter(o => o.data?.['image/svg+xml']).length == %d", results, figures)) {
		t.Fatal("the notebook failed, or lacks figures")
	}

	typeCell(`chart.New("Mine", "Term", "Share", chart.Bar([]string{"a", "b"}, []float64{1, 2}))`)
	command("notebook:run-cell")
	until("panel.content.activeCell.node.querySelector('.jp-RenderedSVG img')?.naturalWidth > 100")

	typeCell(`fmt.Println("looping"); for {}`)
	command("notebook:run-cell")
	until("panel.content.activeCell.outputArea.node.textContent.includes('looping')")
	command("notebook:interrupt-kernel")
	until("panel.content.activeCell.outputArea.node.textContent.includes('the cell was interrupted')")

	typeCell("survival.KaplanM")
	// JupyterLab gives up on an answer after a second, and gopls may still be starting.
	eventually(t, "Tab completes the name", func() bool {
		do(chromedp.KeyEvent(kb.Tab))
		time.Sleep(1500 * time.Millisecond)
		return holds("panel.content.activeCell.model.sharedModel.source == 'survival.KaplanMeier'") ||
			holds("document.querySelector('.jp-Completer:not(.lm-mod-hidden)')?.textContent.includes('KaplanMeier')")
	})
}
