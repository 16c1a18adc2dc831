package cli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"edmlab/internal/version"
	"edmlab/kernelext/build"
	"edmlab/kernelext/jupyter"
	"edmlab/kernelext/proc"
	"edmlab/kernelext/session"
)

func kernelCommand(app App) *cobra.Command {
	var checkout, goDir string
	command := &cobra.Command{
		Use:    "kernel CONNECTION_FILE",
		Short:  "Serve as a Jupyter kernel (Jupyter runs this)",
		Hidden: true,
		Args:   cobra.MinimumNArgs(1), // "jupyter run" adds its own
		RunE: func(command *cobra.Command, args []string) error {
			connection, err := jupyter.ReadConnection(args[0])
			if err != nil {
				return err
			}
			if _, err := exec.LookPath("go"); err != nil && goDir != "" {
				_ = os.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+goDir)
			}
			ctx, stop := signal.NotifyContext(command.Context(), syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			ctx, orphaned := context.WithCancel(ctx)
			defer orphaned()
			if jupyterProcess := os.Getenv("JPY_PARENT_PID"); jupyterProcess != "" {
				go proc.WatchParent(jupyterProcess, orphaned)
			}
			interrupts := make(chan os.Signal, 1)
			signal.Notify(interrupts, os.Interrupt)
			return jupyter.Kernel{
				Connection: connection, Version: version.String(), Interrupts: interrupts,
				Session: session.Options{Checkout: checkout, Library: app.Library},
			}.Serve(ctx)
		},
	}
	command.Flags().StringVar(&checkout, "checkout", "", "folder of the library's source; the built-in copy serves if it is gone")
	command.Flags().StringVar(&goDir, "go", "", "folder of the go command, in case it is not on PATH")
	return command
}

func installCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "install",
		Short:   "Register the kernel with Jupyter",
		Example: "  edmlab install\n  jupyter lab",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			dir, err := jupyter.DataDir()
			if err != nil {
				return err
			}
			names, err := installKernel(dir)
			if err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), "Installed the kernel \"Go (edmlab)\" in %s.\n", dir)
			if len(names) == 1 {
				fmt.Fprintln(command.OutOrStdout(), "GoNB is installed too, and the shipped notebooks will open in it. To use this kernel, choose Kernel > Change Kernel.")
			}
			return nil
		},
	}
}

// installKernel registers this program in a folder of Jupyter data, and returns the kernel's names.
func installKernel(dataDir string) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return jupyter.Installation{DataDir: dataDir, Executable: self, Checkout: build.Checkout(".")}.Install()
}
