package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"edmlab/kernelext/notebook"
)

// A notebook is compiled when its first Go cell starts, which is within setUp.
// If no later cell has started by slowStart, the wait is explained.
const (
	setUp     = 500 * time.Millisecond
	slowStart = 6 * time.Second
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// showProgress keeps a line on a terminal up to date until stop clears it.
// Anywhere else it writes nothing.
func showProgress(w io.Writer, name string) (update func(notebook.Progress), stop func()) {
	if !isTerminal(w) {
		return nil, func() {}
	}
	bar := progressbar.NewOptions(-1, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(name),
		progressbar.OptionSetElapsedTime(true), progressbar.OptionClearOnFinish(), progressbar.OptionSetRenderBlankState(true))
	started := time.Now()
	explain := time.AfterFunc(slowStart, func() { bar.Describe(name + ": compiling takes minutes the first time") })
	update = func(p notebook.Progress) {
		if time.Since(started) > setUp {
			explain.Stop()
		}
		text := fmt.Sprintf("%s: step %d of %d", name, p.Cell, p.Cells)
		if p.Detail != "" {
			text += fmt.Sprintf(", %.36s", p.Detail)
		}
		bar.Describe(text)
	}
	return update, func() {
		explain.Stop()
		_ = bar.Finish() // a terminal that cannot be written to is no reason to fail a run
	}
}
