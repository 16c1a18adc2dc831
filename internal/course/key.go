package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"edmlab/kernelext/cell"
	"edmlab/kernelext/notebook"
	"edmlab/kernelext/session"
)

// Key is a teacher's lesson, taken apart for marking.
type Key struct {
	Name string

	title   string
	lesson  []string // the cells that are not checks, with their solutions
	checks  []string
	answers []string // the names of the functions that students write
	given   []string // every other name that the lesson declares
}

// Mark is the verdict on one exercise.
type Mark struct {
	Exercise string
	Remark   string // what is wrong; empty if nothing is
}

// Points is 1 for a right answer, and otherwise 0.
func (m Mark) Points() int {
	if m.Remark == "" {
		return 1
	}
	return 0
}

// NewKey takes a solved lesson apart.
func NewKey(lesson Lesson) *Key {
	k := &Key{Name: strings.TrimSuffix(path.Base(lesson.Path), ".ipynb"), title: lesson.Notebook.Title()}
	for i, c := range lesson.Notebook.Cells {
		if isCheck(c) {
			k.checks = append(k.checks, string(c.Source))
		} else if c.Type == notebook.Code {
			k.lesson = append(k.lesson, string(c.Source))
			parsed, _ := cell.Parse(i+1, string(c.Source)) // Prove reports a fault
			for _, d := range parsed.Decls {
				if solution.MatchString(d.Text()) {
					k.answers = append(k.answers, d.Names...)
				} else {
					k.given = append(k.given, d.Names...)
				}
			}
		}
	}
	return k
}

var checkCall = regexp.MustCompile(`(?m)^\s*exercise\.Check\("([^"\\]+)"`)

func exercisesIn(source string) (names []string) {
	for _, match := range checkCall.FindAllStringSubmatch(source, -1) {
		names = append(names, match[1])
	}
	return names
}

// Prove fails unless the lesson runs and its own solutions pass every check. It
// also compiles the library, which would otherwise take the first student's time.
func (k *Key) Prove(ctx context.Context, options session.Options) (err error) {
	names := exercisesIn(strings.Join(k.checks, "\n"))
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(names)))); distinct == 0 || distinct < len(names) {
		return fmt.Errorf(`%s needs one exercise.Check("NAME", …) for each exercise, with names that differ`, k.Name)
	}
	s, err := sit(options, time.Hour)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(ctx.Err(), errors.Join(err, s.close())) }()
	if err := cmp.Or(s.run(ctx, k.lesson)...); err != nil {
		return fmt.Errorf("the teacher's copy of %s does not run: %w", k.Name, err)
	}
	marks, err := s.mark(ctx, k.checks)
	for _, mark := range marks {
		if mark.Remark != "" {
			return fmt.Errorf("the teacher's own solution to exercise %s of %s fails: %s", mark.Exercise, k.Name, mark.Remark)
		}
	}
	return err
}

// Mark runs the teacher's lesson with a student's answers in place of the
// solutions, and then the teacher's checks. faults names the student's cells that
// could not be used.
func (k *Key) Mark(ctx context.Context, options session.Options, submission *notebook.Notebook, limit time.Duration) (marks []Mark, faults []string, err error) {
	s, err := sit(options, limit)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = cmp.Or(ctx.Err(), errors.Join(err, s.close())) }()
	lesson := make([]string, len(k.lesson))
	for i, source := range k.lesson {
		lesson[i] = blanked(source)
	}
	if err := cmp.Or(s.run(ctx, lesson)...); err != nil {
		return nil, nil, fmt.Errorf("%s itself does not run without its answers: %w", k.Name, err)
	}
	numbers, own, faults := k.ownWork(submission)
	for i, failure := range s.run(ctx, own) {
		if failure != nil && !errors.Is(failure, errTooLong) { // it may need a helper from further down
			failure = s.run(ctx, own[i:i+1])[0]
		}
		if failure != nil {
			faults = append(faults, fmt.Sprintf("cell %d: %v", numbers[i], failure))
		}
	}
	marks, err = s.mark(ctx, k.checks)
	return marks, faults, err
}

// ownWork returns a submission's answers and their helpers, cell by cell.
// Statements, commands and changes to what the lesson gives are left out, so that
// experiments neither cost nor gain marks.
func (k *Key) ownWork(submission *notebook.Notebook) (numbers []int, sources, faults []string) {
	isGiven := func(name string) bool { return slices.Contains(k.given, name) }
	for i, c := range submission.Cells {
		if c.Type != notebook.Code {
			continue
		}
		parsed, err := cell.Parse(i+1, string(c.Source))
		if err != nil {
			faults = append(faults, err.Error())
		}
		var source strings.Builder
		for _, d := range parsed.Decls {
			switch {
			case d.Kind == cell.Statements || d.Kind == cell.Main || d.Kind == cell.Init:
			case d.Kind == cell.Var && !d.HasValues(), slices.ContainsFunc(d.Names, isGiven):
			case d.Kind == cell.Import:
				fmt.Fprintln(&source, "import", d.Text())
			default:
				fmt.Fprintln(&source, d.Text())
			}
		}
		if source.Len() > 0 {
			numbers, sources = append(numbers, i+1), append(sources, source.String())
		}
	}
	return numbers, sources, faults
}

// likeness counts the lesson's answers that a notebook holds, and its title as one more.
func (k *Key) likeness(n *notebook.Notebook) (count int) {
	for _, name := range k.answers {
		if slices.ContainsFunc(n.Cells, func(c notebook.Cell) bool { return strings.Contains(string(c.Source), "func "+name+"(") }) {
			count++
		}
	}
	if k.title != "" && k.title == n.Title() {
		count++
	}
	return count
}
