package data_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"edmlab/data"
	"edmlab/pkg/frame"
	"edmlab/pkg/survival"
	"edmlab/pkg/tabfile"
)

func smallFaculty(t *testing.T) data.Dropout {
	t.Helper()
	rows := frame.Rows("terms", "status", "campus", "mark", "interview", "school", "name", "empty")
	for i := range 240 {
		var interview any
		if i%10 < 3 {
			interview = i % 13
		}
		status := []string{"Abandono", "Graduando", "Concluinte", "Graduado"}[i/7%4]
		rows.Add(1+i%8, status, []string{"north", "south", "south"}[i%3], i%11, interview, fmt.Sprint("school ", i%59), fmt.Sprint("pupil ", i))
	}
	path := filepath.Join(t.TempDir(), "students.csv")
	if err := tabfile.Write(path, rows.Table("")); err != nil {
		t.Fatal(err)
	}
	return data.Dropout{File: path, Groups: []string{"campus"}, Layout: survival.Layout{Duration: "terms", Status: "status", Dropout: []string{"abandono"}}}
}

func TestDropoutDefaultsSuitASmallFile(t *testing.T) {
	settings := smallFaculty(t)
	study, err := settings.Load()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(study.Predictors, []string{"mark"}) || len(study.Screening.Columns("too many gaps")) != 1 || len(study.Screening.Columns("too many values")) != 1 {
		t.Errorf("predictors %v:\n%s", study.Predictors, study.Screening.Table())
	}
	if study.Focus.Len() != 240 || study.Strata != "campus" {
		t.Errorf("the focus is %s, and the strata are %q", study.FocusName, study.Strata)
	}
	if graduates, err := study.Account.Filter(frame.Col("read as").Is(survival.StatusGraduated)); err != nil || graduates.Len() != 1 {
		t.Errorf("only Graduado has finished, %v:\n%s", err, study.Account)
	}
	settings.Predictors, settings.Focus = []string{"interview", "school"}, "north"
	if study, err = settings.Load(); err != nil || len(study.Predictors) != 2 || study.Focus.Len() != 80 {
		t.Errorf("what was asked for gave %+v, %v", study, err)
	}
}

func TestDropoutRefusesGroupsThatCannotBeCompared(t *testing.T) {
	settings := smallFaculty(t)
	for column, want := range map[string]string{"name": "240 values in 240 rows", "empty": "is empty"} {
		settings.Groups = []string{"campus", column}
		if _, err := settings.Load(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", column, err, want)
		}
	}
}
