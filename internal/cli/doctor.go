package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	goversion "go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/modfile"

	"edmlab/data"
	"edmlab/internal/download"
	"edmlab/kernelext/build"
	"edmlab/kernelext/gopls"
)

// diagnosis is the outcome of one check. An empty fix means that all is well.
type diagnosis struct {
	found string
	fix   string
}

func doctorCommand(app App) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check Go, Jupyter, gopls, the cache and the data, with the fix for each",
		Long: `Check Go, Jupyter, gopls, the cache and the data, with the fix for each.

The exit status is 1 only if "edmlab run" cannot work. Nothing is downloaded.`,
		Example: "  edmlab doctor",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			ctx, out := command.Context(), command.OutOrStdout()
			for _, check := range []struct {
				name   string
				needed bool
				run    func() diagnosis
			}{
				{"Go", true, func() diagnosis { return checkGo(ctx, app.Library) }},
				{"Cache", true, checkCache},
				{"Modules", false, func() diagnosis { return checkModules(ctx, app.Library) }},
				{"JupyterLab", false, func() diagnosis { return checkLab(ctx) }},
				{"Kernel", false, func() diagnosis { return checkKernel(ctx) }},
				{"gopls", false, checkGopls},
				{"Data", false, checkData},
			} {
				d, state := check.run(), "ok"
				if d.fix != "" && check.needed {
					state, err = "PROBLEM", errors.New("notebooks cannot run until each PROBLEM is fixed")
				} else if d.fix != "" {
					state = "note"
				}
				fmt.Fprintf(out, "%-8s %-11s %s\n", state, check.name, d.found)
				if d.fix != "" {
					fmt.Fprintf(out, "%20s Fix: %s\n", "", d.fix)
				}
			}
			return err
		},
	}
}

// ask returns what a program prints, with the Go tools kept from downloading anything.
func ask(ctx context.Context, dir, name string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	text, err := command.Output()
	return strings.TrimSpace(string(text)), err
}

func checkGo(ctx context.Context, library fs.FS) diagnosis {
	text, _ := fs.ReadFile(library, "go.mod") // embedded
	module, _ := modfile.ParseLax("go.mod", text, nil)
	fix := "install Go " + module.Go.Version + " or later from https://go.dev/dl/, then open a new terminal"
	settings, err := ask(ctx, os.TempDir(), "go", "env", "GOVERSION", "GOTOOLCHAIN")
	if err != nil {
		return diagnosis{"no working go command is on PATH; every cell is compiled with it", fix}
	}
	installed, toolchain, _ := strings.Cut(settings, "\n")
	switch {
	case goversion.Compare(strings.Fields(installed + " ?")[0], "go"+module.Go.Version) >= 0:
		return diagnosis{found: installed}
	case strings.HasSuffix(toolchain, "auto"):
		return diagnosis{found: installed + ", which fetches Go " + module.Go.Version + " when first needed"}
	}
	return diagnosis{installed + " is too old", fix}
}

func checkCache() diagnosis {
	const fix = "make that folder writable, or point XDG_CACHE_HOME (Linux), HOME (macOS) or LocalAppData (Windows) at one that is"
	dir, err := os.UserCacheDir()
	if err != nil {
		return diagnosis{err.Error(), fix}
	}
	dir = filepath.Join(dir, "edmlab")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return diagnosis{err.Error(), fix}
	}
	probe, err := os.MkdirTemp(dir, "probe-")
	if err != nil || os.Remove(probe) != nil {
		return diagnosis{dir + " cannot be written to", fix}
	}
	return diagnosis{found: dir}
}

func checkModules(ctx context.Context, library fs.FS) diagnosis {
	dir := build.Checkout(".")
	var err error
	if dir == "" {
		dir, err = build.Unpack(library)
	}
	if err == nil {
		_, err = ask(ctx, dir, "go", "list", "-deps", "./pkg/...", "./data/...")
	}
	if err != nil {
		return diagnosis{"the Go modules that the library uses are not all here yet", "edmlab run, once, while online: Go then keeps them"}
	}
	return diagnosis{found: "the Go modules that the library uses are here"}
}

func checkLab(ctx context.Context) diagnosis {
	lab, err := findLab()
	if err != nil {
		return diagnosis{"not on PATH; only edmlab lab needs it", getLab}
	}
	installed, err := ask(ctx, "", lab, "--version")
	if err != nil {
		return diagnosis{lab + " does not start", getLab}
	}
	return diagnosis{found: installed}
}

// checkKernel asks Jupyter itself, since only it knows where it looks.
func checkKernel(ctx context.Context) diagnosis {
	const fix = "edmlab install (edmlab lab does this too)"
	var list struct {
		Kernelspecs map[string]struct{ Spec struct{ Argv []string } }
	}
	text, err := ask(ctx, "", "jupyter", "kernelspec", "list", "--json")
	if err != nil || json.Unmarshal([]byte(text), &list) != nil {
		return diagnosis{"there is no Jupyter to ask", "get JupyterLab, then " + fix}
	}
	argv := list.Kernelspecs["edmlab"].Spec.Argv
	if len(argv) == 0 {
		return diagnosis{"not registered with Jupyter", fix}
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return diagnosis{"registered as " + argv[0] + ", which is gone", fix}
	}
	return diagnosis{found: "registered as " + argv[0]}
}

func checkGopls() diagnosis {
	path := gopls.Find()
	if path == "" {
		return diagnosis{"not found; it completes code in JupyterLab", "go install golang.org/x/tools/gopls@latest"}
	}
	return diagnosis{found: path}
}

func checkData() diagnosis {
	sets := map[download.State][]string{}
	for _, set := range data.Catalogue() {
		state := download.StateOfSet(set, data.Dir())
		sets[state] = append(sets[state], set.Name)
	}
	found := fmt.Sprintf("%d of %d public data sets are in %s", len(sets[download.Present]), len(data.Catalogue()), data.Dir())
	switch {
	case sets[download.Changed] != nil:
		return diagnosis{found + "; the checksums differ for " + strings.Join(sets[download.Changed], ", "), "delete those folders, then edmlab data get"}
	case sets[download.Absent] != nil:
		return diagnosis{found + "; simulated data stand in for the rest", "edmlab data get"}
	}
	return diagnosis{found: found}
}

const getLab = "pip install jupyterlab (or conda install -c conda-forge jupyterlab), then open a new terminal"

func findLab() (string, error) { return exec.LookPath("jupyter-lab") }
