package eval

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
)

// A Flaw is a reason to keep a column from a model.
type Flaw string

// The flaws that [Screen] finds.
const (
	Ignored    Flaw = "ignored"
	Identifier Flaw = "identifier"
	Giveaway   Flaw = "gives the outcome away"
	Constant   Flaw = "constant or empty"
)

// Screen finds the columns that a model should not be given. It is meant to be
// run once, before the rows are split: it only ever takes columns away, and
// never for being weak, so it cannot flatter a score.
//
// An identifier has a different label on most rows, or is a running number, or
// a long number of fixed width that hardly repeats, or has a name such as
// "student id" and many values, or has many values whose few rows each share a
// class, as one student's do. A giveaway by itself tells a
// class from the rest with a held-out AUC of 0.98 or more, or has values, being
// empty among them, that mean one minority class 99 times in 100 and cover half
// of that class. Such columns were usually recorded after the outcome.
type Screen struct {
	ID     string   // names the student; "" looks for such a column
	Omit   []string // classes whose rows are left out
	Ignore []string // left out whatever they hold
	Keep   []string // kept whatever they hold, though still named if flawed
}

// A Finding is one column's flaw.
type Finding struct {
	Column string
	Flaw   Flaw
	Detail string
	Kept   bool
}

// Screening is the result of a [Screen].
type Screening struct {
	// Clean is the target, as classes, the inputs that passed, and Group.
	Clean *frame.Frame
	// Inputs names the columns that passed.
	Inputs []string
	// Group names an identifier with repeated values, or else a new column that
	// numbers the [Copies], or is "". Split by it, as [Screening.Folds] does: that
	// keeps each student on one side of every split, and the column from the models.
	Group    string
	Findings []Finding

	target string
}

// Run screens every column of d but target, which must hold classes.
func (s Screen) Run(d *frame.Frame, target string) (*Screening, error) {
	d, err := s.classes(d, target)
	if err != nil {
		return nil, err
	}
	y, err := readStrata(d, target)
	if err != nil {
		return nil, err
	}
	_, inputs, err := withoutOutcome(d, target)
	if err != nil {
		return nil, err
	}
	ignored, err := d.Cols(s.Ignore...)
	if err != nil {
		return nil, fmt.Errorf("columns to ignore: %w", err)
	}
	kept, err := d.Cols(s.Keep...)
	if err != nil {
		return nil, fmt.Errorf("columns to keep: %w", err)
	}
	var id *frame.Column
	if s.ID != "" {
		if id, err = inputs.Col(s.ID); err != nil {
			return nil, fmt.Errorf("id: %w", err)
		}
	}
	columns := inputs.Columns()
	findings := make([]Finding, len(columns))
	parallel.For(len(columns), func(j int) { findings[j] = examine(columns[j], y) })

	result := &Screening{Group: studentColumn(columns, findings, id, y), target: y.Target}
	var leftOut []string
	for j, finding := range findings {
		c := columns[j]
		finding.Column, finding.Kept = c.Name(), slices.Contains(kept, c)
		if c == id {
			finding = Finding{Column: c.Name(), Flaw: Identifier, Detail: "it names the student"}
		}
		if slices.Contains(ignored, c) {
			finding = Finding{Column: c.Name(), Flaw: Ignored, Detail: "as asked"}
		}
		if finding.Kept && c.Name() == result.Group {
			result.Group = ""
		}
		if finding.Flaw != "" {
			result.Findings = append(result.Findings, finding)
		}
		if finding.Flaw != "" && !finding.Kept {
			leftOut = append(leftOut, c.Name())
		} else {
			result.Inputs = append(result.Inputs, c.Name())
		}
	}
	if result.Inputs == nil {
		return nil, fmt.Errorf("no column is left to learn %q from: %s", y.Target, result.reasons())
	}
	result.Clean, err = d.Drop(slices.DeleteFunc(leftOut, func(name string) bool { return name == result.Group })...)
	if err == nil && result.Group == "" {
		err = result.groupCopies()
	}
	return result, err
}

// classes returns d with its target as classes, less the omitted ones.
func (s Screen) classes(d *frame.Frame, target string) (*frame.Frame, error) {
	if len(s.Omit) > 0 {
		rest, err := d.Filter(frame.Not(frame.Col(target).Is(s.Omit...)))
		if err != nil {
			return nil, fmt.Errorf("omit: %w", err)
		}
		d = rest.Compact()
	}
	return learn.AsClasses(d, target)
}

// studentColumn names the column by which rows repeat a student, or returns "".
// The user's choice comes first, then a telling name, then the most values.
func studentColumn(columns []*frame.Column, findings []Finding, id *frame.Column, y strata) (name string) {
	repeats := func(c *frame.Column) bool { return c.Distinct() < c.Len()-c.MissingCount() }
	if id != nil && repeats(id) {
		return id.Name()
	}
	for _, fits := range []func(*frame.Column) bool{
		func(c *frame.Column) bool { return namesPerson(c.Name()) },
		func(c *frame.Column) bool { return holdsStudents(c, y) },
	} {
		most := 0
		for j, c := range columns {
			if findings[j].Flaw == Identifier && repeats(c) && c.Distinct() > most && fits(c) {
				name, most = c.Name(), c.Distinct()
			}
		}
		if name != "" {
			break
		}
	}
	return name
}

func (s *Screening) groupCopies() error {
	copies, err := Copies(s.Clean, s.target)
	if copies == nil {
		return err
	}
	for s.Group = "copies of a row"; s.Clean.Has(s.Group); {
		s.Group += "'"
	}
	s.Clean, err = s.Clean.With(frame.Numbers(s.Group, slice.Map(copies, func(number int32) float64 { return float64(number) })))
	return err
}

func examine(c *frame.Column, y strata) Finding {
	distinct, present := c.Distinct(), c.Len()-c.MissingCount()
	switch {
	case present == 0:
		return Finding{Flaw: Constant, Detail: "no row has a value"}
	case distinct == 1 && present == c.Len():
		return Finding{Flaw: Constant, Detail: "every row has the same value"}
	case identifies(c, distinct, present):
		return Finding{Flaw: Identifier, Detail: fmt.Sprintf("%d different values in %d rows", distinct, present)}
	case holdsStudents(c, y):
		return Finding{Flaw: Identifier, Detail: "rows that share a value share the outcome, as one student's do"}
	}
	if detail := givesAway(c, y); detail != "" {
		return Finding{Flaw: Giveaway, Detail: detail}
	}
	return Finding{}
}

// identifies needs a score of values, so that a small table's few labels pass.
func identifies(c *frame.Column, distinct, present int) bool {
	const fewest, mostRowsEach = 20, 20
	named := namesPerson(c.Name())
	switch {
	case !couldIdentify(c):
		return false
	case named && (distinct == present || distinct >= fewest && distinct*mostRowsEach >= present):
		return true
	case distinct < fewest:
		return false
	case c.Kind() != frame.Number:
		return 2*distinct > present
	}
	values := c.Sorted()
	if 10*distinct >= 9*present && serialWidth(values[0], values[present-1]) {
		return true
	}
	return distinct == present && (values[present-1]-values[0] < 1.25*float64(present) || slices.IsSorted(c.Floats()))
}

// serialWidth reports whether whole numbers from low to high are all as wide as
// a register's are. Amounts of five to seven digits spread further than that.
func serialWidth(low, high float64) bool {
	sameDigits := math.Floor(math.Log10(low)) == math.Floor(math.Log10(high))
	return sameDigits && (low >= 1e7 || low >= 1e4 && high < 1.5*low)
}

// namesPerson knows the English, Spanish and Portuguese names of identifiers.
func namesPerson(name string) bool {
	const (
		word   = `(^|[^\pL])(?i:id|identifier|identificador)($|[^\pL])|\p{Ll}I[dD]$|^(?i:id)\p{Lu}\p{Ll}`
		person = `(student|pupil|learner|user|alumn[oa]|estudiante|alun[oa]|estudante)`
		label  = `(id|no|nr|num|number|numero|code|cod|codigo|name|nombre|nome)(del?|d[oa])?`
		whole  = `^(` + label + `)?` + person + `(` + label + `)?$|^(codigo|code|dni|nie|nia|cpf|rut|cedula|matricula|expediente|legajo|boleta|carnet|prontuario|ra|inscricao|nuinscricao|e-?mail|correo|(full)?name|nombre|nome)$`
	)
	return regexp.MustCompile(word).MatchString(name) || regexp.MustCompile(whole).MatchString(frame.Fold(name))
}

// Columns returns the names of the columns with a flaw, kept or not.
func (s *Screening) Columns(flaw Flaw) (names []string) {
	for _, finding := range s.Findings {
		if finding.Flaw == flaw {
			names = append(names, finding.Column)
		}
	}
	return names
}

func (s *Screening) reasons() string {
	return fmt.Sprintf("%q", slice.Map(s.Findings, func(f Finding) string { return f.Column + ": " + string(f.Flaw) }))
}

// Table lists the findings.
func (s *Screening) Table() *frame.Frame {
	rows := frame.Rows("column", "finding", "detail", "used")
	for _, f := range s.Findings {
		rows.Add(f.Column, f.Flaw, f.Detail, map[bool]string{true: "yes, as asked", false: "no"}[f.Kept])
	}
	return rows.Table("Columns screened").Noted(fmt.Sprintf("The models are given %d inputs.", len(s.Inputs)))
}

// Display shows Table.
func (s *Screening) Display(minGroup int) (map[string]string, error) {
	return s.Table().Display(minGroup)
}

// String states the finding, and what became of the column, in a sentence.
func (f Finding) String() string {
	fate := "It is left out; name it under keep if it is known before the outcome and is no identifier."
	if f.Kept {
		fate = "It is used, as asked, so the scores may be too good."
	}
	return fmt.Sprintf("Column %q (%s): %s. %s", f.Column, f.Flaw, f.Detail, fate)
}
