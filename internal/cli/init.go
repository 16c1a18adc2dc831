package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"
)

//go:embed welcome.md
var welcome []byte

func initCommand(app App) *cobra.Command {
	var solutions bool
	command := &cobra.Command{
		Use:   "init DIR",
		Short: "Make a working folder with copies of the notebooks",
		Long: `Make a working folder with copies of the notebooks.

A file that is already there is never overwritten, so running this again only
restores what is missing. The course's solutions are left out unless asked for,
so the folder can be handed to a class.`,
		Example: "  edmlab init my-course\n  edmlab init teacher --solutions",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			added, kept, err := copyShelf(app.Shelf, args[0], solutions)
			if err != nil {
				return err
			}
			noun := "files"
			if added == 1 {
				noun = "file"
			}
			fmt.Fprintf(command.OutOrStdout(), "%s: %d %s written", args[0], added, noun)
			if kept > 0 {
				fmt.Fprintf(command.OutOrStdout(), ", %d already there and left alone", kept)
			}
			fmt.Fprintf(command.OutOrStdout(), "\nOpen it with: edmlab lab %q\n", filepath.ToSlash(args[0]))
			return nil
		},
	}
	command.Flags().BoolVar(&solutions, "solutions", false, "include the course's solved notebooks")
	return command
}

func copyShelf(shelf fs.FS, dir string, solutions bool) (added, kept int, err error) {
	create := func(name string, content []byte) error {
		err := createNew(filepath.Join(dir, name), content)
		if errors.Is(err, fs.ErrExist) {
			kept++
			return nil
		}
		added++
		return err
	}
	if err := create("README.md", welcome); err != nil {
		return 0, 0, err
	}
	err = fs.WalkDir(shelf, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == "solutions" && !solutions):
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) == ".go" || name == "README.md":
			return nil
		}
		content, err := fs.ReadFile(shelf, name)
		if err != nil {
			return err
		}
		return create(name, content)
	})
	return added, kept, err
}

// createNew fails with fs.ErrExist rather than overwrite, and leaves no part of a file behind.
func createNew(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return fmt.Errorf("cannot make a folder: %s", err.Error())
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
