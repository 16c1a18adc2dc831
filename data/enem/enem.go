// Package enem turns Brazil's national exam (ENEM) and school census into a panel
// with a row for each school and year, as Silva Filho, Brito and Adeodato (2023) do.
//
// The steps are written once, as queries of package scan. [Folder.Build] runs them
// on the yearly files, and [Simulate] on a simulated exam held in memory. A column
// map, [Columns], says where each year keeps each variable.
package enem

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"edmlab/data/simulate"
	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/panel"
	"edmlab/pkg/scan"
	"edmlab/pkg/tabfile"
)

// Some of the panel's columns.
const (
	School           = "school"
	Year             = "year"
	State            = "state"
	Score            = "score"
	MotherEducation  = "mother's education"
	TeacherEducation = "teacher education"

	students     = "students"
	teacherCount = "teachers"
)

// paperLeast is the fewest students in one of the paper's schools.
const paperLeast = 10

// Exam is a panel of schools, with an account of the rows behind it.
type Exam struct {
	Schools *frame.Frame
	Funnel  panel.Funnel // summed over the years
	Years   []Counts
	Reused  bool // it was read from the Parquet file of an earlier run
}

func stack(years []prepared) (*Exam, error) {
	exam := &Exam{}
	var parts []*frame.Frame
	for _, year := range years {
		for _, stage := range year.Funnel {
			exam.Funnel.Add(stage)
		}
		exam.Years, parts = append(exam.Years, year.Counts), append(parts, year.Schools)
	}
	shared := slices.DeleteFunc(parts[0].Names(), func(name string) bool {
		return name == School || name == Year || slices.ContainsFunc(parts, func(d *frame.Frame) bool { return !d.Has(name) })
	})
	for i := range parts {
		parts[i], _ = parts[i].Select(append([]string{School, Year}, shared...)...) // all have these
	}
	all, err := frame.Concat(parts[0], parts[1:]...)
	if err != nil {
		return nil, err
	}
	columns := slices.DeleteFunc(slices.Clone(all.Columns()), func(c *frame.Column) bool { return c.MissingCount() == c.Len() })
	for j, c := range columns {
		if c.Name() == School {
			columns[j] = c.AsText()
		} else if c.Name() == State {
			columns[j] = c.AsText().AsCategory()
		}
	}
	exam.Schools, err = frame.New(columns...)
	return exam, err
}

// Degrees returns the columns with the share of teachers at each degree, if there are any.
func (e *Exam) Degrees() (names []string) {
	for _, degree := range degrees {
		if e.Schools.Has(degree.name) {
			names = append(names, degree.name)
		}
	}
	return names
}

// Panel gives the columns their roles. The predictors are the inputs that every
// year has.
func (e *Exam) Panel() (panel.Data, error) {
	p := panel.Data{Rows: e.Schools, Unit: School, Period: Year, Outcome: Score}
	if e.Schools.Has(State) {
		p.Group = State
	}
	others := append(e.Degrees(), School, Year, State, Score, teacherCount)
	p.Predictors = slices.DeleteFunc(e.Schools.Names(), func(name string) bool { return slices.Contains(others, name) })
	return p.Harmonised()
}

// Scope has a row for each year, like the paper's Table 1.
func (e *Exam) Scope() *frame.Frame {
	rows := frame.Rows("year", "candidates", "schools before", "students before", "schools after", "students after", "teachers after")
	for _, c := range e.Years {
		var teachers any
		if e.Schools.Has(teacherCount) {
			teachers = c.Teachers
		}
		rows.Add(fmt.Sprint(c.Year), c.Candidates, c.SchoolsBefore, c.StudentsBefore, c.Schools, c.Students, teachers)
	}
	return rows.Table("Each year before and after the scope filters").Noted("Before: the candidates who name a school.")
}

// Simulate prepares the years first to last of a simulated exam, in memory.
func Simulate(exam simulate.Exam, first, last int) (*Exam, error) {
	columns, err := readColumns("")
	if err != nil {
		return nil, err
	}
	years := make([]prepared, last-first+1)
	err = parallel.Try(len(years), func(i int) (err error) {
		tables := map[string]*table{}
		for name, write := range map[string]func(io.Writer, int) error{examTable: exam.WriteCandidates, schoolsTable: exam.WriteSchools, teachersTable: exam.WriteTeachers} {
			var text bytes.Buffer
			if err := write(&text, first+i); err != nil {
				return err
			}
			d, err := tabfile.Parse(name+".csv", text.Bytes(), tabfile.Options{})
			if err != nil {
				return err
			}
			b, err := columns.layout(name, first+i, d.Names())
			if err != nil {
				return err
			}
			tables[name] = &table{b, name, func(q scan.Query) (*scan.Result, error) { return q.On(d, b.Columns) }}
		}
		years[i], err = prepare(first+i, paperLeast, tables[examTable], tables[schoolsTable], tables[teachersTable])
		return err
	})
	if err != nil {
		return nil, err
	}
	return stack(years)
}

// Recovered sets the effects built into a simulated exam beside their estimates.
func Recovered(p panel.Data) (*frame.Frame, error) {
	pooled, err := p.Model().Using(panel.Pooled).FitColumns(p.Rows, p.Outcome, p.Predictors...)
	if err != nil {
		return nil, err
	}
	twoWay, err := p.Fit()
	if err != nil {
		return nil, err
	}
	rows := frame.Rows("input", "true effect", "pooled", "two-way effects", "lower", "upper")
	for i, term := range []string{MotherEducation, TeacherEducation, "science lab", "income per capita", "employees", "student computers"} {
		naive, err := pooled.Coefficient(term)
		if err != nil {
			return nil, err
		}
		c, err := twoWay.Coefficient(term)
		if err != nil {
			return nil, err
		}
		truth := [6]float64{simulate.ExamMotherEffect, simulate.ExamTeacherEffect, simulate.ExamLabEffect}[i]
		rows.Add(term, truth, naive.Estimate, c.Estimate, c.Lower, c.Upper)
	}
	return rows.Table("Known effects, and their estimates"), nil
}
