package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"edmlab/kernelext/notebook"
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
	update = func(p notebook.Progress) {
		text := fmt.Sprintf("%s: step %d of %d", name, p.Cell, p.Cells)
		if p.Detail != "" {
			text += fmt.Sprintf(", %.40s", p.Detail)
		}
		bar.Describe(text)
	}
	return update, func() {
		_ = bar.Finish() // a terminal that cannot be written to is no reason to fail a run
	}
}
