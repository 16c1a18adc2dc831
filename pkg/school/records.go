package school

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

// Records is a school's table with its columns sorted out.
type Records struct {
	Pupils  *frame.Frame  // a row for each pupil, with every column and the derived ones
	ID      *frame.Column // nil if there is none
	Repeats string        // says how many rows were left out for repeating a pupil; empty if none

	Status         string // the derived column of [Pass] and [Fail]
	Rule           string // how it was derived, as a sentence
	Passed, Failed int

	Marks, Absences, Background []string
	Numbers                     []string // every number column that describes the pupils
	Subjects                    []string // the marks that share Scale
	Scale, PassMark             float64  // 0 if unknown

	roles map[string]role
	order []string
}

// Topic returns the topic of the column with exactly this name.
func (s *Records) Topic(column string) Topic { return s.roles[column].topic }

// About returns the columns with any of the topics.
func (s *Records) About(topics ...Topic) []string {
	return slices.DeleteFunc(slices.Clone(s.order), func(name string) bool { return !slices.Contains(topics, s.Topic(name)) })
}

// NumbersAbout is [Records.About] for number columns alone.
func (s *Records) NumbersAbout(topics ...Topic) []string {
	return slices.DeleteFunc(s.About(topics...), func(name string) bool { return s.column(name).Kind() != frame.Number })
}

// Language returns the marks that are named for the language of teaching.
func (s *Records) Language() []string {
	return slices.DeleteFunc(slices.Clone(s.Marks), func(name string) bool { return !says(languageWords, name) })
}

// Changeable returns the absences, and the background that is not known to be
// [Topic.Given].
func (s *Records) Changeable() []string {
	return slices.DeleteFunc(slices.Concat(s.Absences, s.Background), func(name string) bool { return s.Topic(name).Given() })
}

// column takes a name that came from s itself.
func (s *Records) column(name string) *frame.Column {
	return s.Pupils.Columns()[slices.Index(s.Pupils.Names(), name)]
}

// CommonMarks returns the marks that at least half the pupils have all of,
// leaving out the rarest first, for methods that need complete rows.
func (s *Records) CommonMarks() []string {
	marks := slices.Clone(s.Marks)
	for len(marks) > 0 {
		columns, _ := s.Pupils.Cols(marks...)
		if rows, _ := frame.CompleteRows(columns...); 2*len(rows) >= s.Pupils.Len() {
			break
		}
		rarest := slices.Index(columns, slices.MaxFunc(columns, func(a, b *frame.Column) int { return a.MissingCount() - b.MissingCount() }))
		marks = slices.Delete(marks, rarest, rarest+1)
	}
	return marks
}

// Known returns the pupils who have a status, with it and the given columns.
func (s *Records) Known(columns ...string) (*frame.Frame, error) {
	d, err := s.Pupils.Select(append(slices.Clone(columns), s.Status)...)
	if err != nil {
		return nil, err
	}
	d, _, err = d.Complete(s.Status)
	return d, err
}

// KnownIDs returns an identifier for each row of [Records.Known]: the row's
// number in the table, from 1, if there is no ID.
func (s *Records) KnownIDs() *frame.Column {
	rows, _ := frame.CompleteRows(s.column(s.Status))
	if s.ID != nil {
		return s.ID.Take(rows)
	}
	for i := range rows {
		rows[i]++
	}
	return frame.Ints("row", rows)
}

// Years returns each row's school year, from 0, and how many there are. Rows
// without one form a year of their own; with no such column all are in one.
func (s *Records) Years() (years []int32, count int) {
	names := slices.DeleteFunc(s.About(Year), func(name string) bool { return s.column(name).Distinct() > 30 })
	groups, _ := s.Pupils.GroupBy(names[:min(1, len(names))]...)
	return groups.IDs(), groups.Len()
}

// WithinYears returns the derived means and the numeric background, each less
// the mean of the pupil's school year. Correlations in it compare pupils of one
// year, so that age does not stand in for the year.
func (s *Records) WithinYears() (*frame.Frame, error) {
	years, count := s.Years()
	var columns []*frame.Column
	for _, name := range slices.Concat(s.About(MeanMark, MeanAbsences), s.Background) {
		values := slices.Clone(s.column(name).Floats())
		if values == nil || s.Topic(name) == Year {
			continue
		}
		means, sizes := make([]float64, count), make([]float64, count)
		for i, v := range values {
			if !math.IsNaN(v) { // a running mean leaves exactly nothing of a constant
				sizes[years[i]]++
				means[years[i]] += (v - means[years[i]]) / sizes[years[i]]
			}
		}
		for i := range values {
			values[i] -= means[years[i]]
		}
		columns = append(columns, frame.Numbers(name, values))
	}
	return frame.New(columns...)
}

// Table says what each column was taken to be, and why.
func (s *Records) Table() *frame.Frame {
	var roles []role
	columns := map[role][]string{}
	for _, name := range s.order {
		if columns[s.roles[name]] == nil {
			roles = append(roles, s.roles[name])
		}
		columns[s.roles[name]] = append(columns[s.roles[name]], name)
	}
	rows := frame.Rows("taken as", "columns", "why")
	for _, role := range roles {
		for names := range slices.Chunk(columns[role], 12) {
			rows.Add(string(role.topic), strings.Join(names, ", "), role.why)
		}
	}
	table := rows.Table("What the columns were taken to be").Noted(s.Pupils.Notes()...).Noted(s.Repeats, s.Rule)
	if unknown := s.Pupils.Len() - s.Passed - s.Failed; unknown > 0 {
		return table.Noted(fmt.Sprintf("Rows with no outcome, left out of whatever needs one: %d.", unknown))
	}
	return table
}

func (s *Records) boxes(label string, names []string) *chart.Figure {
	boxes := chart.Boxes{Horizontal: true}
	for _, name := range names {
		boxes.Samples = append(boxes.Samples, chart.Sample{Name: name, Values: s.column(name).Floats()})
	}
	return chart.New("", label, "", boxes)
}

// SpreadPlot draws a box for each mark and each count of absences.
func (s *Records) SpreadPlot() *chart.Figure {
	figure := chart.Grid("The spread of marks and absences", 1)
	if len(s.Subjects) > 0 {
		marks := s.boxes("Marks", s.Subjects)
		if s.PassMark > 0 {
			marks = marks.With(chart.VLine{X: s.PassMark, Label: "Pass mark", Colour: chart.Red})
		}
		figure.Panels = append(figure.Panels, marks)
	}
	if others := slices.DeleteFunc(slices.Clone(s.Marks), func(name string) bool { return slices.Contains(s.Subjects, name) }); len(others) > 0 {
		figure.Panels = append(figure.Panels, s.boxes("Marks on another scale", others))
	}
	if len(s.Absences) > 0 {
		figure.Panels = append(figure.Panels, s.boxes("Absences", s.Absences))
	}
	return figure
}

// MarkPlot draws the mean mark against each of up to twelve columns: a scatter
// for a number with many values, and otherwise a box for each value.
func (s *Records) MarkPlot(title string, columns ...string) *chart.Figure {
	against, err := s.Pupils.Cols(columns[:min(12, len(columns))]...)
	if err != nil {
		return chart.Failed(err)
	}
	figure := chart.Grid(title, 0)
	for _, mean := range s.About(MeanMark) {
		marks := s.column(mean)
		for _, c := range against {
			panel := chart.New("", c.Name(), mean, chart.Points{X: c.Floats(), Y: marks.Floats()})
			if c.Floats() == nil || c.Distinct() <= 8 {
				groups, _ := s.Pupils.GroupBy(c.Name())
				var boxes chart.Boxes
				for g := range min(groups.Len(), 40) {
					if key := groups.Keys()[0]; !key.Missing(g) {
						boxes.Samples = append(boxes.Samples, chart.Sample{Name: key.Label(g), Values: marks.Take(groups.Rows(g)).Floats()})
					}
				}
				if panel.Marks[0] = boxes; groups.Len() > 40 {
					panel.Note = "The first 40 values of " + c.Name() + "."
				}
			}
			figure.Panels = append(figure.Panels, panel)
		}
	}
	figure.SameY = true
	return figure
}
