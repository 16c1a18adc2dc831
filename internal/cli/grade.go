package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"edmlab/internal/course"
	"edmlab/internal/outdir"
	"edmlab/kernelext/session"
)

func gradeCommand(app App) *cobra.Command {
	var teacher, out string
	grading := course.Grading{Session: session.Options{Library: app.Library}}
	command := &cobra.Command{
		Use:   "grade DIR",
		Short: "Mark a folder of students' notebooks and write a marks sheet",
		Long: `Mark a folder of students' notebooks and write a marks sheet.

Each notebook's answers are run against the teacher's checks, not the student's
copy of them. A student is named by their sub-folder of DIR, or else by their file.

THIS RUNS STUDENTS' CODE WITH YOUR RIGHTS. Use an account or a container that
holds nothing that you would not let them read or change.`,
		Example: "  edmlab grade week-3\n  edmlab grade week-3 --lessons teacher/course/solutions --limit 2m",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if grading.Limit < time.Second {
				return errors.New("--limit must be at least a second, as in --limit 90s")
			}
			if grading.Lessons, err = lessonsIn(app, teacher); err != nil {
				return err
			}
			return grade(command, grading, args[0], out)
		},
	}
	command.Flags().StringVar(&teacher, "lessons", "", "take the checks from the solved notebooks in `DIR`, not from the shipped course")
	command.Flags().DurationVar(&grading.Limit, "limit", 2*time.Minute, "the time for each submission, of which one cell may take a quarter")
	command.Flags().StringVarP(&out, "out", "o", "marks", "write the marks to `DIR`")
	return command
}

// lessonsIn reads the solved notebooks in a folder or, given none, the shipped ones.
func lessonsIn(app App, dir string) ([]course.Lesson, error) {
	if dir == "" {
		return course.Lessons(app.Shelf)
	}
	folder, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	lessons, err := course.Lessons(folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return lessons, nil
}

func openFolder(dir string) (fs.FS, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	return os.DirFS(dir), nil
}

func grade(command *cobra.Command, grading course.Grading, dir, out string) (err error) {
	submissions, err := openFolder(dir)
	if err != nil {
		return err
	}
	results, err := outdir.Open(out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, results.Close()) }()
	if err := results.Vacant(course.Workbook, course.Table); err != nil {
		return err
	}
	// The terminal may be logged or projected, so it names no student.
	grading.Progress = func(done, total int) {
		if isTerminal(command.ErrOrStderr()) {
			command.PrintErrf("%d of %d\r", done, total)
		}
	}
	ctx, stop := interruptible(command)
	defer stop()
	scripts, err := grading.Grade(ctx, submissions)
	if err != nil {
		return err
	}
	files, err := course.Sheet(scripts)
	if err != nil {
		return err
	}
	if err := results.Replace("marks", files); err != nil {
		return err
	}
	marked := len(slices.DeleteFunc(slices.Clone(scripts), func(s course.Script) bool { return len(s.Marks) == 0 }))
	summary := fmt.Sprintf("%d marked", marked)
	if marked < len(scripts) {
		summary += fmt.Sprintf(", %d could not be (see the remarks)", len(scripts)-marked)
	}
	fmt.Fprintf(command.OutOrStdout(), "%s: %s\n", filepath.Join(out, course.Workbook), summary)
	return nil
}
