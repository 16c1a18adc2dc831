package data

import (
	"fmt"
	"math"
	"slices"

	"edmlab/data/simulate"
	"edmlab/pkg/frame"
	"edmlab/pkg/school"
	"edmlab/pkg/tabfile"
)

// PupilFile says where a school's records are, and what their columns mean.
type PupilFile struct {
	File    string // empty means the default data
	Options tabfile.Options
	Roles   school.Roles
	Seed    uint64 // for the simulated school
}

// Pupils is a school's records and their origin.
type Pupils struct {
	*school.Records
	Origin  Origin
	Lessons float64 // in each subject, if the default data say; else 0
}

const performanceSet = "uci-320-student-performance"

// Load reads the file. Without one it takes the pupils of UCI data set 320 who
// are in both of its courses, if that set is present, and otherwise a simulated
// school.
func (f PupilFile) Load() (*Pupils, error) {
	var (
		d   *frame.Frame
		err error
	)
	p := &Pupils{}
	if f.File != "" {
		p.Origin = YourFile
		d, err = tabfile.Read(f.File, f.Options)
	} else if maths, ok := Find(performanceSet, "student-mat.csv"); !ok {
		p.Origin = Simulated
	} else if portuguese, ok := Find(performanceSet, "student-por.csv"); !ok {
		p.Origin = Simulated
	} else {
		p.Origin = Public(performanceSet)
		d, err = bothCourses(maths, portuguese)
	}
	if p.Origin == Simulated {
		p.Lessons, d = 200, simulate.School(560, f.Seed)
	}
	if err != nil {
		return nil, err
	}
	p.Records, err = f.Roles.Read(d)
	return p, err
}

// bothCourses joins the two files of UCI 320. They share no identifier, so
// pupils are matched on all the answers that do not depend on the course.
func bothCourses(mathsPath, portuguesePath string) (*frame.Frame, error) {
	maths, keys, err := course(mathsPath, "Maths")
	if err != nil {
		return nil, err
	}
	portuguese, _, err := course(portuguesePath, "Portuguese")
	if err != nil {
		return nil, err
	}
	d, err := maths.InnerJoin(portuguese, keys...)
	if err != nil {
		return nil, err
	}
	passed := frame.All(frame.Col("Maths final").Or(frame.Num(0)).AtLeast(10), frame.Col("Portuguese final").Or(frame.Num(0)).AtLeast(10))
	if d, err = d.Derive("passed both courses", frame.If(passed, frame.Word("yes"), frame.Word("no"))); err != nil {
		return nil, err
	}
	names := map[string]string{
		"Medu": "mother's education", "Fedu": "father's education", "Mjob": "mother's job", "Fjob": "father's job",
		"famsize": "family size", "Pstatus": "living together", "reason": "reason for the school", "traveltime": "travel time",
		"studytime": "study time", "schoolsup": "school support", "famsup": "family support", "higher": "wants higher education",
		"famrel": "family relations", "freetime": "free time", "goout": "going out", "Dalc": "weekday alcohol", "Walc": "weekend alcohol",
	}
	columns := slices.Clone(d.Columns())
	for j, c := range columns {
		if name, known := names[c.Name()]; known {
			columns[j] = c.Named(name)
		}
	}
	renamed, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	return renamed.Noted(fmt.Sprintf("The %d pupils who took both courses, matched on their answers, of %d in Maths and %d in Portuguese.", d.Len(), maths.Len(), portuguese.Len()),
		"A mark of 0 is taken as no mark. Passing takes a final mark of 10 or more in both courses."), nil
}

// course reads one file, puts the subject in the names of its own columns, and
// returns the names of the others.
func course(path, subject string) (d *frame.Frame, shared []string, err error) {
	if d, err = tabfile.Read(path, tabfile.Options{}); err != nil {
		return nil, nil, err
	}
	own := map[string]string{
		"G1": subject + " period 1", "G2": subject + " period 2", "G3": subject + " final", "absences": subject + " absences",
		"failures": "past failures (" + subject + ")", "paid": "paid lessons (" + subject + ")",
	}
	columns := slices.Clone(d.Columns())
	for j, c := range columns {
		name, isOwn := own[c.Name()]
		if !isOwn {
			shared = append(shared, c.Name())
			continue
		}
		if columns[j] = c.Named(name); c.Name()[0] == 'G' {
			marks := slices.Clone(c.Floats())
			for i, mark := range marks {
				if mark == 0 {
					marks[i] = math.NaN()
				}
			}
			columns[j] = frame.Numbers(name, marks)
		}
	}
	d, err = frame.New(columns...)
	return d, shared, err
}
