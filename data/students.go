package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"edmlab/data/simulate"
	"edmlab/pkg/frame"
	"edmlab/pkg/tabfile"
)

// StudentFile names a table of students with an outcome to predict.
type StudentFile struct {
	File       string // "" means UCI data set 697 if it is present, or else a simulation of it
	Outcome    string
	Categories []string // columns of codes that look like numbers
	Options    tabfile.Options
}

// Labelled is students whose outcome is known.
type Labelled struct {
	Rows    *frame.Frame // its notes say what reading did, and what was left out
	Origin  Origin
	Outcome string // as Rows spells it

	// These roles are known for the default data and its own outcome only.
	AtRisk    []string // the outcomes that mean leaving
	Protected []string // columns to audit
	Late      []string // columns not known until the second semester ends
}

// Students reads a labelled table. Rows with no outcome are left out, with a
// note. seed is for the simulation.
func Students(file StudentFile, seed uint64) (Labelled, error) {
	students, err := AllStudents(file, seed)
	if err != nil {
		return Labelled{}, err
	}
	if students.Outcome == "" {
		return Labelled{}, fmt.Errorf("set outcome to the column to predict, one of: %s", strings.Join(students.Rows.Names(), ", "))
	}
	outcome, err := students.Rows.Col(students.Outcome)
	if err != nil {
		return Labelled{}, fmt.Errorf("outcome: %w", err)
	}
	if outcome.MissingCount() == outcome.Len() {
		return Labelled{}, fmt.Errorf("outcome: no row has a value in column %q", outcome.Name())
	}
	students.Outcome = outcome.Name()
	if students.Rows, err = students.Rows.AsCategory(file.Categories...); err != nil {
		return Labelled{}, fmt.Errorf("categories: %w", err)
	}
	students.Rows, _, err = students.Rows.Complete(students.Outcome)
	return students, err
}

// AllStudents is [Students] with every row, and with no check of the outcome
// or change to the categories.
func AllStudents(file StudentFile, seed uint64) (students Labelled, err error) {
	if file.File != "" {
		students = Labelled{Origin: YourFile, Outcome: file.Outcome}
		students.Rows, err = tabfile.Read(file.File, file.Options)
		return students, err
	}
	const set, simulatedRows = "uci-697-dropout", 3000
	if path, ok := Find(set, "data.csv"); ok {
		students.Origin = Public(set)
		if students.Rows, err = readUCI697(path); err != nil {
			return Labelled{}, err
		}
	} else {
		students = Labelled{Rows: simulate.Students(simulatedRows, seed), Origin: Simulated}
	}
	if students.Outcome = file.Outcome; file.Outcome == "" || frame.Fold(file.Outcome) == "target" {
		students.Outcome, students.AtRisk = "Target", []string{"Dropout"}
		students.Protected = []string{"Gender", "Age at enrollment", "Nacionality", "Educational special needs"}
		students.Late = slices.DeleteFunc(students.Rows.Names(), func(name string) bool { return !strings.Contains(name, "2nd sem") })
	}
	return students, nil
}

func readUCI697(path string) (*frame.Frame, error) {
	d, err := tabfile.Read(path, tabfile.Options{Decimal: "point"})
	if err != nil {
		return nil, err
	}
	d, err = d.AsCategory("Marital status", "Application mode", "Course", "Previous qualification", "Nacionality",
		"Mother's qualification", "Father's qualification", "Mother's occupation", "Father's occupation")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s is not UCI data set 697", path), err)
	}
	return d, nil
}
