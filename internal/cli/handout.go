package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"edmlab/internal/course"
)

func handoutCommand(app App) *cobra.Command {
	return &cobra.Command{
		Use:   "handout SOLVED-DIR DIR",
		Short: "Make students' copies of your own solved lessons",
		Long: `Make students' copies of your own solved lessons.

Solutions, hidden cases and outputs are taken out, and the right results in the
checks are sealed. No file is overwritten.`,
		Example: "  edmlab handout teacher/course/solutions class",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			lessons, err := lessonsIn(app, args[0])
			if err != nil {
				return err
			}
			var failures []error
			for _, lesson := range lessons {
				name := filepath.Join(args[1], lesson.Path)
				text, err := course.Handout(lesson.Notebook)
				if err == nil {
					err = createNew(name, text)
				}
				switch {
				case errors.Is(err, fs.ErrExist):
					failures = append(failures, fmt.Errorf("%s is already there: delete it, or choose another folder", name))
				case err != nil:
					failures = append(failures, fmt.Errorf("%s: %w", lesson.Path, err))
				default:
					fmt.Fprintln(command.OutOrStdout(), name)
				}
			}
			return errors.Join(failures...)
		},
	}
}
