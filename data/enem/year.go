package enem

import (
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/frame"
	"edmlab/pkg/panel"
)

// Counts is a year's size before and after the scope filters. "Before" is the
// candidates who name a school.
type Counts struct {
	Year, Candidates              int
	SchoolsBefore, StudentsBefore int
	Schools, Students, Teachers   int
}

// prepared is one year's part of the panel.
type prepared struct {
	Schools *frame.Frame
	Funnel  panel.Funnel
	Counts  Counts
}

const schoolYears = "school-years"

var (
	col      = frame.Col
	bySchool = []string{School}
)

// prepare turns a year's tables into a row for each school. Either census may be nil.
func prepare(year, leastStudents int, exam, census, teachers *table) (prepared, error) {
	p := prepared{Counts: Counts{Year: year}}
	err := p.readExam(exam, leastStudents)
	if err == nil && census != nil {
		err = p.joinCensus(census)
	}
	if err == nil && teachers != nil {
		err = p.joinTeachers(teachers)
	}
	if err != nil {
		return p, err
	}
	if p.Counts.Schools, p.Counts.Students = p.Schools.Len(), total(p.Schools, students); p.Schools.Len() == 0 {
		return p, fmt.Errorf("%s: no school is left after the scope filters:\n%s", exam.where, p.Funnel.Table())
	}
	if p.Schools, err = p.Schools.Derive(Year, frame.Num(float64(year))); err != nil {
		return p, err
	}
	p.Schools, err = frame.New(p.Schools.Columns()...) // the notes of its joins are in the funnel
	return p, err
}

func total(d *frame.Frame, name string) int {
	values, _ := d.Floats(name) // a count that this package made
	return int(floats.Sum(values))
}

func (p *prepared) readExam(exam *table, leastStudents int) error {
	if exam.Columns[School] == "" {
		return fmt.Errorf("%s: a panel of schools needs the school's code, which some releases leave out", exam.where)
	}
	q := exam.query()
	q.keep("the school is named", col(School).Present())
	q.summarise(bySchool)
	q.keep("state or municipal school", col("owner").Equals(2, 3))
	q.keep("in the last year", col("stage").Equals(2))
	q.keep("regular curriculum", col("curriculum").Equals(1))
	q.keep("aged 17 to 19", col("age").Between(17, 19))
	q.derive(Score, frame.RowMean("sciences", "humanities", "languages", "mathematics", "essay"))
	q.keep("all five scores", col(Score).Present())
	q.derive("per head", col("income").Over(col("household")))
	q.summarise(bySchool, frame.First(State).As(State), frame.Median(Score).As(Score), frame.Median("per head").As("income per capita"),
		frame.Mean("mother").As(MotherEducation), frame.Mean("father").As("father's education"),
		frame.Mean("age").As("age"), frame.Mean("sex").As("share girls"), frame.Share("share white", col("race").Equals(1)))
	tables, funnel, err := q.result("candidates")
	if err != nil {
		return err
	}
	p.Funnel, p.Counts.Candidates, p.Counts.StudentsBefore, p.Counts.SchoolsBefore = funnel, funnel[0].In, funnel[0].Out, tables[0].Len()
	if p.Schools, err = tables[1].Rename("n", students); err != nil {
		return err
	}
	p.Schools, err = p.Funnel.Keep(p.Schools, schoolYears, fmt.Sprintf("%d or more such students", leastStudents), col(students).AtLeast(float64(leastStudents)))
	return err
}

func (p *prepared) joinCensus(census *table) error {
	services := []string{"no water", "no power", "no sewage"}
	q := census.query()
	q.derive("student computers", col("desktops").Plus(col("laptops").Or(frame.Num(0))).Plus(col("tablets").Or(frame.Num(0))))
	var summaries []frame.Summary
	for _, name := range append(slices.Sorted(maps.Keys(census.Columns)), "student computers") {
		if !slices.Contains([]string{School, "desktops", "laptops", "tablets"}, name) {
			summaries = append(summaries, frame.First(name).As(name))
		}
	}
	q.keep("", col(School).Present())
	q.summarise(bySchool, summaries...)
	tables, _, err := q.result("")
	if err != nil {
		return err
	}
	if repeats := total(tables[0], "n") - tables[0].Len(); repeats > 0 {
		return fmt.Errorf("%s: %d rows repeat a school, where one row is expected: remove them", census.where, repeats)
	}
	if p.Schools, err = p.Schools.LeftJoin(tables[0], School); err != nil {
		return err
	}
	if p.Schools, err = p.Funnel.Keep(p.Schools, schoolYears, "in the census", col("n").Present()); err != nil {
		return err
	}
	var served []frame.Condition
	for _, name := range services {
		if census.Columns[name] != "" {
			served = append(served, col(name).Equals(0))
		}
	}
	if p.Schools, err = p.Funnel.Keep(p.Schools, schoolYears, "water, power and sanitation", served...); err != nil {
		return err
	}
	p.Schools, err = p.Schools.Drop(append(services, "n")...)
	return err
}
