package warning

import (
	"fmt"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
)

// The reasons for leaving a column out, beside those of [eval.Screen].
const (
	Protected   eval.Flaw = "protected"
	Calendar    eval.Flaw = "tied to the calendar"
	Unavailable eval.Flaw = "not usable this year"
)

// mostLevels is the most categories that an input may have.
const mostLevels = 2000

// screened is what became of a table's columns.
type screened struct {
	inputs      []string
	findings    []eval.Finding
	id, student string
}

// screen only ever takes columns away, and never for being weak, so running it
// before the rows are split cannot flatter a score.
func (t Task) screen(s *Study, current *frame.Frame) (screened, error) {
	found, student, err := t.generalFlaws(s)
	if err != nil {
		return screened{}, err
	}
	result := screened{id: t.ID, student: student}
	columns := slices.DeleteFunc(slices.Clone(s.Rows.Columns()), func(c *frame.Column) bool { return c.Name() == t.Outcome })
	findings := make([]eval.Finding, len(columns))
	err = parallel.Try(len(columns), func(j int) (err error) {
		c := columns[j]
		f := t.flawOf(c, found[c.Name()], s)
		if f.Kept = slices.Contains(t.Keep, c.Name()); current != nil && (f.Flaw == "" || f.Kept) {
			var why string
			if why, err = describe(c).unusable(current, s.Rows.Names()); why != "" {
				f = eval.Finding{Flaw: Unavailable, Detail: why}
			}
		}
		f.Column = c.Name()
		findings[j] = f
		return err
	})
	if err != nil {
		return screened{}, fmt.Errorf("this year's file: %w", err)
	}
	var reasons []string
	for _, f := range findings {
		if f.Flaw != "" {
			result.findings, reasons = append(result.findings, f), append(reasons, f.Column+": "+f.Detail)
		}
		if f.Flaw == "" || f.Kept {
			result.inputs = append(result.inputs, f.Column)
		} else if result.id == "" && f.Flaw == eval.Identifier {
			result.id = f.Column
		}
	}
	if result.inputs == nil {
		return screened{}, fmt.Errorf("no column is left to learn from: %q", reasons)
	}
	if t.ID == "" && student != "" {
		result.id = student
	}
	return result, nil
}

// generalFlaws screens against the two classes, and against the outcome's own:
// a date of graduation gives the outcome away too. It also finds the column, if
// any, by which rows repeat a student.
func (t Task) generalFlaws(s *Study) (found map[string]eval.Finding, student string, err error) {
	const mostOutcomes = 12
	tables := []*frame.Frame{s.Labelled()}
	if outcome, _ := s.Rows.Col(t.Outcome); outcome.Kind() == frame.Category {
		if _, distinct := outcome.Ranks(); distinct > 2 && distinct <= mostOutcomes {
			tables = append(tables, s.Rows)
		}
	}
	found = map[string]eval.Finding{}
	for _, d := range slices.Backward(tables) {
		screening, err := eval.Screen{Keep: t.Keep}.Run(d, t.Outcome)
		if err != nil {
			return nil, "", err
		}
		for _, f := range screening.Findings {
			found[f.Column] = f
		}
		if d.Has(screening.Group) { // copies are judged later, on fewer inputs
			student = screening.Group
		}
	}
	if t.ID != "" {
		id, _ := s.Rows.Col(t.ID)
		if id.Distinct() < id.Len()-id.MissingCount() {
			student = t.ID
		}
	}
	return found, student, nil
}

func (t Task) flawOf(c *frame.Column, general eval.Finding, s *Study) eval.Finding {
	switch name := c.Name(); {
	case name == t.ID:
		return eval.Finding{Flaw: eval.Identifier, Detail: "it names the student"}
	case slices.Contains(t.Protected, name):
		return eval.Finding{Flaw: Protected, Detail: "audited for fairness"}
	case name == t.Cohort:
		return eval.Finding{Flaw: Calendar, Detail: "it is the cohort"}
	case slices.Contains(t.Ignore, name):
		return eval.Finding{Flaw: eval.Ignored, Detail: "as asked"}
	case general.Flaw != "":
		return general
	}
	_, distinct := c.Ranks()
	if detail := partlyGivesAway(c, distinct, s.Events); detail != "" {
		return eval.Finding{Flaw: eval.Giveaway, Detail: detail}
	}
	if c.Kind() == frame.Date || holdsYears(c) {
		return eval.Finding{Flaw: Calendar, Detail: "later students will have new values; turn it into an age or a length of time"}
	}
	if c.Floats() == nil && distinct > mostLevels {
		return eval.Finding{Flaw: eval.Identifier, Detail: fmt.Sprintf("%d different values, and the limit is %d", distinct, mostLevels)}
	}
	for _, name := range t.Protected {
		if other, _ := s.Rows.Col(name); !slices.Contains(t.Keep, name) && follows(c, other) {
			return eval.Finding{Flaw: Protected, Detail: "it follows from " + name}
		}
	}
	return eval.Finding{}
}

// Columns lists the columns that the model does not use, and why.
func (s *Study) Columns() *frame.Frame {
	rows := frame.Rows("column", "finding", "detail", "used")
	for _, f := range s.LeftOut {
		used := "no"
		if f.Kept {
			used = "yes, as asked"
		}
		rows.Add(f.Column, f.Flaw, f.Detail, used)
	}
	return rows.Table("Columns kept out of the model").Noted(fmt.Sprintf("The model has %d inputs.", len(s.Model.inputs)))
}

// Without returns the columns that were left out for a flaw.
func (s *Study) Without(flaw eval.Flaw) (names []string) {
	for _, f := range s.LeftOut {
		if f.Flaw == flaw && !f.Kept {
			names = append(names, f.Column)
		}
	}
	return names
}
