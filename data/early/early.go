// Package early loads the files of the early-warning notebook. It stands apart from
// package data so that other notebooks do not link the models.
package early

import (
	"errors"
	"fmt"
	"slices"

	"edmlab/data"
	"edmlab/pkg/frame"
	"edmlab/pkg/tabfile"
	"edmlab/pkg/warning"
)

// Warning names the files of an early warning.
type Warning struct {
	File  string // past students; "" means those of [data.Students], unless Model is set
	Score string // this year's students
	Model string // a saved model, to use in place of learning from File

	Task       warning.Task
	Categories []string // columns of codes that look like numbers
	Options    tabfile.Options
	ScoreSheet string // the sheet of Score; Options.Sheet is that of File
}

// Warned is a model, and the students for it to rank.
type Warned struct {
	Origin  data.Origin
	Study   *warning.Study // nil for a saved model
	Model   *warning.Model
	Current *frame.Frame // nil if the past students are to be ranked
}

// Load reads the files, and fits the task or reads the saved model. The default
// students are judged on what is known after their first semester.
func (w Warning) Load() (result Warned, err error) {
	result.Origin = data.YourFile
	if w.Score != "" {
		options := w.Options
		options.Sheet = w.ScoreSheet
		if w.Score == w.File && w.ScoreSheet == "" && w.Options.Sheet != "" {
			return result, errors.New("file and score are the same workbook: set scoreSheet to the sheet with this year's students")
		}
		if result.Current, err = tabfile.Read(w.Score, options); err != nil {
			return result, fmt.Errorf("score: %w", err)
		}
	}
	switch {
	case w.Model != "" && w.Score == "":
		return result, errors.New("set score to the file of students for the saved model to rank")
	case w.Model != "" && w.File != "":
		return result, errors.New("set file to learn from past students, or model to use a saved model, but not both")
	case w.Model != "":
		result.Model, err = warning.Load(w.Model)
		return result, err
	case w.File == "" && w.Score != "":
		return result, errors.New("score needs file, the past students to learn from, or model, a saved model")
	}
	task := w.Task
	past, err := data.AllStudents(data.StudentFile{File: w.File, Outcome: task.Outcome, Options: w.Options}, task.Seed)
	if err != nil {
		return result, err
	}
	if past.Rows, err = past.Rows.AsCategory(w.Categories...); err != nil {
		return result, fmt.Errorf("categories: %w", err)
	}
	task.Outcome = past.Outcome
	if len(task.AtRisk) == 0 {
		task.AtRisk = past.AtRisk
	}
	if len(task.Protected) == 0 {
		task.Protected = past.Protected
	}
	if len(task.Ignore) == 0 {
		task.Ignore = slices.DeleteFunc(past.Late, func(name string) bool { return frame.Match(task.Keep, name) != nil })
	}
	if result.Study, err = task.Fit(past.Rows, result.Current); err != nil {
		return result, err
	}
	result.Origin, result.Model = past.Origin, result.Study.Model
	return result, nil
}

// Cautions returns what a reader must know before using the list.
func (w Warned) Cautions() []string {
	if w.Study == nil {
		return w.Model.Cautions()
	}
	return w.Study.Cautions()
}

// Rank lists the students, and marks so many to be called.
func (w Warned) Rank(calls int) (*warning.List, error) {
	if w.Study == nil {
		return w.Model.Rank(w.Current, calls)
	}
	return w.Study.Rank(w.Current, calls)
}
