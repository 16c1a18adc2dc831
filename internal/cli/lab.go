package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// labSettings keeps JupyterLab on this machine, and from asking others for news and updates.
const labSettings = `{
	"ServerApp": {"ip": "127.0.0.1"},
	"LabApp": {"news_url": null, "check_for_updates_class": "jupyterlab.NeverCheckForUpdate", "extension_manager": "readonly"}
}`

func labCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lab [DIR] [-- ARG...]",
		Short: "Register the kernel and open JupyterLab",
		Long: `Register the kernel and open JupyterLab in DIR, or in the present folder.

JupyterLab listens on this machine only and asks for a fresh token, whatever your
own Jupyter server settings say. Arguments after -- are passed to it.`,
		Example: "  edmlab lab\n  edmlab lab my-course -- --no-browser --port 8899",
		RunE: func(command *cobra.Command, args []string) error {
			dirs, passed := args, []string(nil)
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				dirs, passed = args[:dash], args[dash:]
			}
			if len(dirs) > 1 {
				return errors.New("give one folder, and put JupyterLab's own arguments after --")
			}
			dir := filepath.Clean(strings.Join(dirs, ""))
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				return fmt.Errorf("%s is not a folder; `edmlab init DIR` makes one with the notebooks", dir)
			}
			lab, err := findLab()
			if err != nil {
				return fmt.Errorf("JupyterLab is not on PATH. To get it: %s.\n`edmlab run` executes notebooks without it", getLab)
			}
			if err := installCommand().RunE(command, nil); err != nil {
				return err
			}
			return serveLab(command, lab, dir, passed)
		},
	}
}

func serveLab(command *cobra.Command, lab, dir string, passed []string) error {
	scratch, err := os.MkdirTemp("", "edmlab-lab-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// Jupyter's usual settings files may switch the token off, so it is given others.
	settings := filepath.Join(scratch, "settings.json")
	if err := os.WriteFile(settings, []byte(labSettings), 0o600); err != nil {
		return err
	}
	args := []string{"--config=" + settings}
	if os.Geteuid() == 0 {
		args = append(args, "--allow-root") // as in most containers
	}
	ctx, stop := interruptible(command)
	defer stop()
	server := exec.CommandContext(ctx, lab, append(args, passed...)...)
	server.Dir, server.Stdout, server.Stderr = dir, command.OutOrStdout(), command.ErrOrStderr()
	server.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "JUPYTER_TOKEN") })
	server.Env = append(server.Env, "JUPYTER_CONFIG_DIR="+scratch)
	if home, err := os.UserHomeDir(); err == nil { // where the theme and the like are remembered
		server.Env = append([]string{"JUPYTERLAB_SETTINGS_DIR=" + filepath.Join(home, ".jupyter", "lab", "user-settings")}, server.Env...)
	}
	// Let it stop its kernels. Windows has no such signal, but has passed on the Ctrl-C.
	server.Cancel, server.WaitDelay = func() error { return server.Process.Signal(syscall.SIGTERM) }, 15*time.Second
	if err := server.Run(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab: %w", err)
	}
	return nil
}
