// Package cli is edmlab's command line. Each command has a file of its own and
// leaves the work to other packages.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"edmlab/internal/version"
)

// App holds what the program carries inside it.
type App struct {
	Library fs.FS // the module's source
	Shelf   fs.FS // the content of the notebooks folder
}

// Main runs the command on the command line and returns the exit status.
// notebooks holds a folder of that name.
func Main(library, notebooks fs.FS) int {
	shelf, _ := fs.Sub(notebooks, "notebooks") // the name is valid
	err := rootCommand(App{library, shelf}).Execute()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "edmlab: interrupted")
		return 130
	default:
		fmt.Fprintln(os.Stderr, "edmlab:", err)
		return 1
	}
}

func rootCommand(app App) *cobra.Command {
	root := &cobra.Command{
		Use:   "edmlab",
		Short: "Reproduce five educational-data-mining papers, and run their methods on your own file",
		Example: `  edmlab run                  rerun the five papers, then open out/index.html
  edmlab init my-course       copy the notebooks into a folder of your own
  edmlab lab my-course        open them in JupyterLab
  edmlab doctor               check this machine`,
		Version:           fmt.Sprintf("%s (%s, %s/%s)", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return anchorData() },
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})
	root.AddCommand(
		runCommand(app),
		listCommand(app),
		repeatCommand(app),
		initCommand(app),
		labCommand(),
		handoutCommand(app),
		gradeCommand(app),
		doctorCommand(app),
		dataCommand(),
		installCommand(),
		kernelCommand(app),
		serveFormatCommand(),
		slurmStepCommand(app),
	)
	return root
}

// anchorData makes a relative EDMLAB_DATA mean the same to cells that run in another folder.
func anchorData() error {
	dir := os.Getenv("EDMLAB_DATA")
	if dir == "" {
		return nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	return os.Setenv("EDMLAB_DATA", dir)
}

// interruptible returns a context that ends on Ctrl-C or a request to terminate,
// so that a command can tidy up. A second signal ends the program at once.
func interruptible(command *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
