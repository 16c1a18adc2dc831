package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"edmlab/kernelext/notebook"
	"edmlab/kernelext/session"
)

// largestNotebook is far above a lesson with all its figures.
const largestNotebook = 100 << 20

// Notebooks returns the paths of the notebooks in a folder and those under it,
// apart from hidden ones such as Jupyter's checkpoints. others are the rest of the files.
func Notebooks(folder fs.FS) (paths, others []string, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case strings.EqualFold(path.Ext(name), ".ipynb"):
			paths = append(paths, name)
		default:
			others = append(others, name)
		}
		return nil
	})
	return paths, others, err
}

func read(folder fs.FS, name string) (*notebook.Notebook, error) {
	if info, err := fs.Stat(folder, name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > largestNotebook {
		return nil, fmt.Errorf("not a plain file of at most %d MB", largestNotebook>>20)
	}
	text, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, err
	}
	return notebook.Parse(text)
}

// Lesson is a solved notebook, and its path in the teacher's folder.
type Lesson struct {
	Path     string
	Notebook *notebook.Notebook
}

// Lessons returns the notebooks in a teacher's folder that hold solutions.
func Lessons(folder fs.FS) ([]Lesson, error) {
	paths, _, err := Notebooks(folder)
	if err != nil {
		return nil, err
	}
	var lessons []Lesson
	for _, p := range paths {
		n, err := read(folder, p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p, err)
		}
		if IsLesson(n) {
			lessons = append(lessons, Lesson{p, n})
		}
	}
	if len(lessons) == 0 {
		return nil, errors.New("no notebook there holds a solution; `edmlab init DIR --solutions` copies the course's")
	}
	return lessons, nil
}

// Grading says how to mark a folder of submissions.
type Grading struct {
	Lessons  []Lesson
	Session  session.Options
	Limit    time.Duration         // for each submission
	Progress func(done, total int) // called after each notebook
}

// Script is one marked submission.
type Script struct {
	File   string
	Lesson string // empty if it matches none
	Marks  []Mark
	Faults []string
}

// Student returns the submission's top folder or, if it has none, its file's name.
func (s Script) Student() string {
	if folder, _, ok := strings.Cut(s.File, "/"); ok {
		return folder
	}
	return strings.TrimSuffix(s.File, path.Ext(s.File))
}

// Score returns the number of right answers.
func (s Script) Score() (right int) {
	for _, mark := range s.Marks {
		right += mark.Points()
	}
	return right
}

// Grade returns a script for every file in the folder. Whatever is wrong with a
// submission is put on its script; an error is a fault of the teacher's lesson.
func (g Grading) Grade(ctx context.Context, folder fs.FS) ([]Script, error) {
	paths, others, err := Notebooks(folder)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, errors.New("there is no .ipynb file in that folder; unpack the submissions into it")
	}
	keys, proved := make([]*Key, len(g.Lessons)), map[*Key]bool{}
	for i, lesson := range g.Lessons {
		keys[i] = NewKey(lesson)
	}
	var scripts []Script
	for _, p := range paths {
		script := Script{File: p}
		submission, key, err := match(folder, p, keys)
		if err == nil {
			if !proved[key] {
				if err := key.Prove(ctx, g.Session); err != nil {
					return nil, err
				}
			}
			proved[key], script.Lesson = true, key.Name
			script.Marks, script.Faults, err = key.Mark(ctx, g.Session, submission, g.Limit)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			script.Marks, script.Faults = nil, []string{err.Error()}
		}
		scripts = append(scripts, script)
		g.Progress(len(scripts), len(paths))
	}
	for _, p := range others { // a student who handed in only these must not vanish from the sheet
		script := Script{File: p, Faults: []string{"not an .ipynb notebook"}}
		if !slices.ContainsFunc(scripts, func(s Script) bool { return s.Student() == script.Student() }) {
			scripts = append(scripts, script)
		}
	}
	return scripts, nil
}

// match knows a submission by its content, since students rename files.
func match(folder fs.FS, name string, keys []*Key) (*notebook.Notebook, *Key, error) {
	submission, err := read(folder, name)
	if err != nil {
		return nil, nil, err
	}
	keys = slices.SortedStableFunc(slices.Values(keys), func(a, b *Key) int { return cmp.Compare(b.likeness(submission), a.likeness(submission)) })
	best := keys[0].likeness(submission)
	if best == 0 {
		return nil, nil, errors.New("it has neither the title nor an answer of any lesson")
	}
	if len(keys) > 1 && keys[1].likeness(submission) == best {
		return nil, nil, fmt.Errorf("it fits both %s and %s; mark it with a --lessons folder that holds only one", keys[0].Name, keys[1].Name)
	}
	return submission, keys[0], nil
}
