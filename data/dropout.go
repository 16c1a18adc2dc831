package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"edmlab/data/simulate"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/survival"
	"edmlab/pkg/tabfile"
)

// Dropout says which students a study of time to dropout runs on. Without File it
// is OULAD, or else a simulated cohort, and roles left unset take that data's.
type Dropout struct {
	File    string
	Options tabfile.Options
	Layout  survival.Layout
	// Groups lists the columns to compare curves by. Unset, they are the first few
	// categories of a few values each.
	Groups []string
	// Focus is the value of the first of Groups to model apart. Unset, it is the
	// commonest if that has 200 rows, and otherwise everyone, as "all" means.
	Focus string
	// Predictors lists what was known at entry. Unset, it is every column with no
	// other role that passes [eval.Screen] and that a regression can afford.
	Predictors []string
	Seed       uint64
}

// DropoutStudy is a cohort with the roles of its columns settled.
type DropoutStudy struct {
	*survival.Cohort
	Origin             Origin
	Groups, Predictors []string
	// Strata is the column that divides the cohort into units modelled apart, or "".
	Strata string
	// Focus is the rows of the unit that is modelled, and FocusName says which.
	Focus     *frame.Frame
	FocusName string
	// Student is a column that keeps a student's several rows in one fold, or "".
	Student string
	// Screening lists the columns kept from the models. Where there are no
	// Predictors it may be nil, and Obstacle says why.
	Screening *eval.Screening
	Obstacle  string
}

// Load reads the students.
func (s Dropout) Load() (*DropoutStudy, error) {
	rows, account, origin, err := s.source()
	if err != nil {
		return nil, err
	}
	cohort, err := s.Layout.Cohort(rows)
	if err != nil {
		return nil, err
	}
	if cohort.Rows.Len() == 0 {
		return nil, fmt.Errorf("no student can be followed:\n%s", cohort.Account)
	}
	if account != nil {
		cohort.Account = account
	}
	study := &DropoutStudy{Cohort: cohort, Origin: origin}
	return study, errors.Join(study.choosePredictors(s), study.chooseGroups(s))
}

// source returns the rows, and gives s the roles that go with built-in ones.
func (s *Dropout) source() (rows, account *frame.Frame, origin Origin, err error) {
	if s.File != "" {
		rows, err = tabfile.Read(s.File, s.Options)
		return rows, nil, YourFile, err
	}
	if rows, account, err = ouladEnrolments(); err != nil {
		return nil, nil, origin, err
	}
	usual := Dropout{
		Layout: survival.Layout{Duration: "days", Status: "final_result", Dropout: []string{"Withdrawn"}, ID: "id_student"},
		Groups: []string{"code_module", "code_presentation"},
	}
	if origin = Public(ouladSet); rows == nil {
		const students = 6000
		rows, err = simulate.Cohort(students, s.Seed).Drop("time")
		origin, usual = Simulated, Dropout{
			Layout: survival.Layout{Duration: "years", Status: "status", Dropout: []string{"dropout"}},
			Groups: []string{"faculty", "programme"},
		}
	}
	s.Layout.Duration, s.Layout.Status = cmp.Or(s.Layout.Duration, usual.Layout.Duration), cmp.Or(s.Layout.Status, usual.Layout.Status)
	s.Layout.ID = cmp.Or(s.Layout.ID, usual.Layout.ID)
	if len(s.Layout.Dropout) == 0 {
		s.Layout.Dropout = usual.Layout.Dropout
	}
	if len(s.Groups) == 0 {
		s.Groups = usual.Groups
	}
	return rows, account, origin, err
}

// mostLevels is how many values a category may have without question.
const mostLevels = 20

func (study *DropoutStudy) chooseGroups(s Dropout) error {
	const mostGroups, fewestToFocusOn = 4, 200
	study.Focus, study.FocusName = study.Rows, "all students"
	groups, err := study.Rows.Select(s.Groups...)
	if err != nil {
		return fmt.Errorf("groups: %w", err)
	}
	for _, c := range groups.Columns() {
		values := c.Distinct()
		if present := c.Len() - c.MissingCount(); present == 0 {
			return fmt.Errorf("groups: column %q is empty", c.Name())
		} else if values > mostLevels && 3*values > present {
			return fmt.Errorf("groups: column %q has %d values in %d rows, too many to compare; name a column of categories", c.Name(), values, present)
		}
	}
	if study.Groups = groups.Names(); len(s.Groups) == 0 {
		for _, c := range study.Rows.Columns() {
			if c.Kind() == frame.Category && len(c.Counts()) <= mostLevels && slices.Contains(study.Predictors, c.Name()) && len(study.Groups) < mostGroups {
				study.Groups = append(study.Groups, c.Name())
			}
		}
	}
	if frame.Fold(s.Focus) == "all" || len(s.Groups) == 0 && s.Focus == "" {
		return nil
	}
	if len(s.Groups) == 0 {
		return errors.New("focus is a value of the first of groups, so set groups too")
	}
	unit := groups.Columns()[0]
	counts := unit.Counts()
	if study.Strata = unit.Name(); s.Focus == "" && slices.Max(counts) < fewestToFocusOn {
		return nil
	}
	_, levels := unit.Factor()
	level := cmp.Or(s.Focus, levels[slices.Index(counts, slices.Max(counts))])
	study.FocusName = fmt.Sprintf("%s %s", unit.Name(), level)
	study.Focus, err = study.Rows.Filter(frame.Col(unit.Name()).Is(level))
	return err
}

func (study *DropoutStudy) choosePredictors(s Dropout) error {
	others, err := study.Rows.Select(study.Others...)
	if err != nil {
		return err
	}
	candidates, err := others.Select(s.Predictors...)
	if err != nil {
		return fmt.Errorf("predictors, which cannot include the time, status or id: %w", err)
	}
	if len(s.Predictors) == 0 {
		if candidates, err = others.Drop(slices.DeleteFunc(slices.Clone(s.Groups), func(name string) bool { return !others.Has(name) })...); err != nil {
			return err
		}
	}
	if id, err := study.Rows.Col(s.Layout.ID); err == nil && s.Layout.ID != "" && slices.Max(append(id.Counts(), 0)) > 1 {
		study.Student = id.Name()
	}
	dropped := frame.Col(study.Columns.Event).In(survival.StatusDropout)
	left, err := frame.If(dropped, frame.Word(survival.Left), frame.Word(survival.Stayed)).Eval(study.Rows)
	if err != nil {
		return err
	}
	if len(candidates.Columns()) == 0 {
		study.Obstacle = "every column has another role"
		return nil
	}
	judged, err := candidates.With(left.Named(study.Columns.Event))
	if err != nil {
		return err
	}
	if study.Screening, err = (eval.Screen{Keep: s.Predictors}).Run(judged, study.Columns.Event); err != nil {
		study.Obstacle = err.Error()
		return nil //nolint:nilerr // the curves need no predictor, so the study goes on
	}
	if len(s.Predictors) == 0 {
		dropouts, err := study.Rows.Filter(dropped)
		if err != nil {
			return err
		}
		leaveOutCostly(study.Screening, dropouts.Len())
	}
	if study.Predictors = study.Screening.Inputs; len(study.Predictors) == 0 {
		study.Obstacle = "every column has too many gaps or values"
	}
	study.Student = cmp.Or(study.Student, study.Screening.Group)
	return nil
}

// leaveOutCostly takes from the inputs what would ruin a regression, which needs
// complete rows and some dropouts for each term.
func leaveOutCostly(s *eval.Screening, dropouts int) {
	const dropoutsPerValue = 5
	leaveOut := func(c *frame.Column, flaw eval.Flaw, detail string) {
		s.Findings = append(s.Findings, eval.Finding{Column: c.Name(), Flaw: flaw, Detail: detail})
		s.Inputs = slices.DeleteFunc(s.Inputs, func(name string) bool { return name == c.Name() })
	}
	inputs := func() []*frame.Column {
		columns, _ := s.Clean.Cols(s.Inputs...) // Clean holds every input
		return columns
	}
	for _, c := range inputs() {
		if _, values := c.Ranks(); c.Floats() == nil && values > max(mostLevels, dropouts/dropoutsPerValue) {
			leaveOut(c, "too many values", fmt.Sprintf("%d values for %d dropouts", values, dropouts))
		}
	}
	for len(s.Inputs) > 0 {
		if complete, _ := frame.CompleteRows(inputs()...); 3*len(complete) >= 2*s.Clean.Len() {
			break
		}
		c := slices.MaxFunc(inputs(), func(a, b *frame.Column) int { return a.MissingCount() - b.MissingCount() })
		leaveOut(c, "too many gaps", fmt.Sprintf("empty in %d of %d rows", c.MissingCount(), c.Len()))
	}
}

// Inputs returns the predictors and target of some of the study's rows, to fit a model on.
func (study *DropoutStudy) Inputs(rows *frame.Frame, target string) (*frame.Frame, error) {
	return rows.Select(append(slices.Clone(study.Predictors), target)...)
}

// ForFolds is Inputs with the Student column, which [DropoutStudy.Folds] splits by
// and keeps from the models.
func (study *DropoutStudy) ForFolds(rows *frame.Frame, target string) (*frame.Frame, error) {
	names := append(slices.Clone(study.Predictors), target)
	if study.Student != "" && rows.Has(study.Student) && !slices.Contains(names, study.Student) {
		names = append(names, study.Student)
	}
	return rows.Select(names...)
}

// Folds returns five folds, repeated, that keep each student's rows together.
func (study *DropoutStudy) Folds(repeats int, seed uint64) eval.Splitter {
	if study.Student != "" {
		return eval.Grouped{Column: study.Student, Repeats: repeats, Seed: seed}
	}
	return eval.Stratified{Repeats: repeats, Seed: seed}
}
