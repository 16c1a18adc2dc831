package warning

import (
	"errors"
	"fmt"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// The two classes of a [Model].
const (
	NotAtRisk = "not at risk"
	AtRisk    = "at risk"
)

var classes = []string{NotAtRisk, AtRisk}

const (
	outerFolds  = 5
	intakeDays  = 120 // the dates on which one cohort enters lie this close
	fewestCases = 10  // students with, and without, the outcome
)

// Task gives the roles of the columns in a table of past students. Every column
// without one is a possible input.
type Task struct {
	Outcome string
	// AtRisk lists the outcomes to warn of, or for numbers a bound such as "<10".
	AtRisk []string
	// Pending lists outcomes that, like an empty cell, mean "not known yet".
	Pending []string

	ID     string // names the student; "" looks for such a column
	Cohort string // the year or term of entry; if set, the latest is also held out

	Ignore    []string
	Protected []string // audited, and no input
	Keep      []string // inputs even if protected, or if they seem to give the outcome away

	Seed uint64
}

// Study is a fitted [Task].
type Study struct {
	Model *Model // fitted on all of Rows

	Rows   *frame.Frame // the rows with an outcome, with all their columns
	Events []bool       // whether each was at risk
	Risks  []float64    // each row's risk, by the model of its fold

	Fold       []int    // of each row
	FoldModels []*Model // FoldModels[Fold[i]] saw no row of row i's student

	Student   string // the column by which rows repeat a student, or ""
	Protected []string
	LeftOut   []eval.Finding // with the flawed columns that were kept as asked

	records records
	all     examples // of Rows
	trials  []trial  // the last is the nearest to real use
	notes   []string
}

// Fit learns from past. current is the table that will be ranked, or nil: a column
// that it lacks, or has not filled in yet, is kept out of the model. Without it,
// the rows of past that have no outcome play that part if they are many.
func (t Task) Fit(past, current *frame.Frame) (*Study, error) {
	t, err := t.resolved(past)
	if err != nil {
		return nil, err
	}
	records, err := t.readRecords(past)
	if err != nil {
		return nil, err
	}
	s := &Study{Rows: past.Take(records.known).Compact(), Events: records.events, Protected: t.Protected, records: records}
	if err := s.enoughCases(nil); err != nil {
		return nil, err
	}
	if current == nil {
		if current = records.waitingCohort(); current != nil {
			s.records.note = fmt.Sprintf("The %d rows with no outcome yet are taken for this year's students.", count(records.open))
		}
	} else if current.Len() == 0 {
		return nil, errNoRows
	}
	chosen, err := t.screen(s, current)
	if err != nil && s.records.note != "" {
		return nil, fmt.Errorf("%w. %s Delete them if they are not", err, s.records.note)
	} else if err != nil {
		return nil, err
	}
	s.LeftOut, s.Student = chosen.findings, chosen.student
	if err := s.gather(chosen.inputs, t.Seed); err != nil {
		return nil, err
	}
	if err := s.validate(t.Cohort); err != nil {
		return nil, err
	}
	s.describeModel(chosen.id, t.ID != "")
	return s, nil
}

// resolved returns t with each name as d spells it.
func (t Task) resolved(d *frame.Frame) (Task, error) {
	if t.Outcome == "" {
		return t, fmt.Errorf("set outcome to the column that says what became of each student, one of %q", d.Names())
	}
	type role struct {
		name    string
		columns []*string
	}
	roles := []role{{"outcome", []*string{&t.Outcome}}, {"id", []*string{&t.ID}}, {"cohort", []*string{&t.Cohort}}}
	for i, list := range []*[]string{&t.Ignore, &t.Protected, &t.Keep} {
		*list = slices.Clone(*list)
		r := role{name: []string{"ignore", "protected", "keep"}[i]}
		for j := range *list {
			r.columns = append(r.columns, &(*list)[j])
		}
		roles = append(roles, r)
	}
	taken := map[string]string{}
	for _, r := range roles {
		for _, name := range slices.DeleteFunc(r.columns, func(name *string) bool { return *name == "" }) {
			c, err := d.Col(*name)
			if err != nil {
				return t, fmt.Errorf("%s: %w", r.name, err)
			}
			*name = c.Name()
			switch earlier := taken[*name]; {
			case earlier == "":
				taken[*name] = r.name
			case r.name == "ignore" || earlier == r.name:
			case earlier == "outcome" || earlier == "id" || r.name == "keep" && earlier != "protected":
				return t, fmt.Errorf("column %q is named under both %s and %s: give it one role", *name, earlier, r.name)
			}
		}
	}
	return t, nil
}

// enoughCases counts students, or rows if students is nil.
func (s *Study) enoughCases(students []int32) error {
	with, without := cases(s.Events, students)
	if min(with, without) >= fewestCases {
		return nil
	}
	advice := "add earlier cohorts, or check atRisk"
	if waiting := len(s.records.waiting); waiting > 0 {
		advice += fmt.Sprintf(". Another %d rows have no outcome, or are in a cohort that mostly has none: if an empty outcome means that the student stayed, fill it in", waiting)
	}
	return fmt.Errorf("too few cases to learn from: %d students are at risk (%s) and %d are not, and it takes %d of each; %s", with, s.records.meaning, without, fewestCases, advice)
}

// validate fits the final model, and a model for each fold and for the latest cohort.
func (s *Study) validate(cohort string) error {
	all := s.all
	plan, err := eval.Grouped{Column: studentKey, Folds: outerFolds, Seed: all.seed}.Split(all.keys(), classKey)
	if err != nil {
		return err
	}
	folds := plan.Folds
	latest, err := s.latestCohort(cohort)
	if err != nil {
		return err
	}
	if latest != nil {
		folds = append(folds, latest.Fold)
	}
	held := make([]heldOut, len(folds))
	err = parallel.Try(len(folds)+1, func(job int) (err error) {
		if job == 0 {
			s.Model, err = all.fit()
		} else {
			held[job-1], err = all.holdOut(folds[job-1])
		}
		return err
	})
	if err != nil {
		return err
	}
	pooled := trial{name: fmt.Sprintf("%d folds", outerFolds), students: all.students, events: s.Events,
		risks: make([]float64, len(s.Events)), plain: make([]float64, len(s.Events)), baseRate: share(s.Events)}
	s.Fold = make([]int, len(s.Events))
	for f, h := range held[:outerFolds] {
		s.FoldModels, pooled.plainInputs = append(s.FoldModels, h.model), append(pooled.plainInputs, h.plainInput)
		for i, row := range folds[f].Test {
			s.Fold[row], pooled.risks[row], pooled.plain[row] = f, h.risks[i], h.plain[i]
		}
	}
	s.Risks, s.trials = pooled.risks, []trial{pooled}
	if latest != nil {
		h := held[outerFolds]
		s.trials = append(s.trials, trial{name: latest.name, students: slice.Pick(all.students, latest.Test), events: slice.Pick(s.Events, latest.Test),
			risks: h.risks, plain: h.plain, plainInputs: []string{h.plainInput}, baseRate: share(slice.Pick(s.Events, latest.Train))})
	}
	return nil
}

type namedFold struct {
	eval.Fold
	name string
}

// latestCohort returns nil, and notes why, if that cohort cannot be held out.
func (s *Study) latestCohort(cohort string) (*namedFold, error) {
	all := s.all
	if cohort == "" {
		return nil, nil
	}
	column, err := s.Rows.Col(cohort)
	if err != nil {
		return nil, err
	}
	order := column.Floats()
	if order == nil {
		dated, _ := frame.CompleteRows(column)
		periods, err := column.Take(dated).Periods()
		if err != nil {
			return nil, fmt.Errorf("cohort: %w", err)
		}
		order = make([]float64, column.Len())
		for i, row := range dated {
			order[row] = float64(periods[i])
		}
	}
	last := 0
	for row := range order {
		if !column.Missing(row) && (column.Missing(last) || order[row] > order[last]) {
			last = row
		}
	}
	from, name := order[last], cohort+" "+column.Label(last)
	if column.Kind() == frame.Date {
		from, name = from-intakeDays, fmt.Sprintf("%s in the %d days to %s", cohort, intakeDays, column.Label(last))
	}
	var fold eval.Fold
	tested := map[int32]bool{}
	for row := range order {
		if !column.Missing(row) && order[row] >= from {
			fold.Test, tested[all.students[row]] = append(fold.Test, row), true
		}
	}
	for row := range order {
		if !column.Missing(row) && !tested[all.students[row]] {
			fold.Train = append(fold.Train, row)
		}
	}
	for _, rows := range [][]int{fold.Train, fold.Test} {
		if with, without := cases(slice.Pick(s.Events, rows), slice.Pick(all.students, rows)); min(with, without) < fewestCases {
			s.notes = append(s.notes, fmt.Sprintf("The latest %s is not held out: it, and the students before it, each need %d at risk and %[2]d not.", cohort, fewestCases))
			return nil, nil
		}
	}
	return &namedFold{fold, name}, nil
}

// Labelled returns Rows with the outcome as [NotAtRisk] or [AtRisk].
func (s *Study) Labelled() *frame.Frame {
	labelled, _ := s.Rows.With(classColumn(s.records.outcome, s.Events)) // the lengths are equal
	return labelled
}

func classColumn(name string, events []bool) *frame.Column {
	codes := make([]int32, len(events))
	for i, event := range events {
		if event {
			codes[i] = 1
		}
	}
	return frame.Coded(name, codes, classes)
}

// cases counts the students with the event and without; nil makes each row a student.
func cases(events []bool, students []int32) (with, without int) {
	seen := map[bool]map[int32]bool{true: {}, false: {}}
	for i, event := range events {
		student := int32(i)
		if students != nil {
			student = students[i]
		}
		seen[event][student] = true
	}
	return len(seen[true]), len(seen[false])
}

func count(events []bool) (n int) {
	for _, event := range events {
		if event {
			n++
		}
	}
	return n
}

func share(events []bool) float64 { return ratio(count(events), len(events)) }

func ratio(part, whole int) float64 { return float64(part) / float64(whole) }

var errNoRows = errors.New("the file to score has no rows")

// Outcome names the outcome's column.
func (s *Study) Outcome() string { return s.records.outcome }

// IDs names each of Rows: by the identifier, or else by [Study.RowNumbers].
func (s *Study) IDs() *frame.Column {
	if ids, err := s.Rows.Col(s.Model.id); s.Model.id != "" && err == nil {
		return ids.AsText()
	}
	return s.RowNumbers()
}

// RowNumbers gives the place of each of Rows in the table, from 1.
func (s *Study) RowNumbers() *frame.Column {
	return frame.Ints("row", slice.Pick(slice.Span(1, s.records.all.Len()+1), s.records.known))
}
