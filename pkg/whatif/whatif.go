// Package whatif answers questions such as "what if every debtor's fees were
// settled?" with one call, [Ask], on any of five kinds of [Model]: [Risk],
// [Causal], [Retention], [Panel] and [Forecast].
//
// A scenario is one or more changes joined by "&", and optionally a subgroup:
//
//	units passed+1              add, or subtract with -
//	spending*1.1                multiply; spending+10% is the same
//	debtor=no                   set
//	attendance>=80              raise whoever is below 80; <= lowers
//	grant=yes & fees*0.5 where campus=North|South & age>=25
//
// An answer is a [Prediction], which is what a model would say of the changed
// rows, or an [Effect], which is what making the change would do if the
// adjustment set holds every common cause. A scenario that the data cannot speak
// to gets a reason in place of a number. Intervals are 95%.
//
// A [RiskModel] also gives partial dependence, permutation importance and the
// smallest changes that lower one student's risk. [Explore] puts a model's
// answers behind sliders.
package whatif

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// Kind says what an answer means.
type Kind string

// The kinds of answer.
const (
	Prediction Kind = "prediction"
	Effect     Kind = "causal"
)

// A Model answers scenarios about the rows that it was made from.
type Model interface {
	about() (subject, error)
	// compare may return a refusal.
	compare(w *world, level care) (comparison, error)
}

// care is how much work a comparison must do.
type care int

const (
	quick    care = iota
	checked       // with the costlier checks of support
	thorough      // and with an interval
)

// subject describes a model.
type subject struct {
	name     string
	kind     Kind
	measure  string         // what is averaged, such as "share at risk"
	interval string         // a sentence on how intervals are found
	rows     *frame.Frame   // to be changed
	seen     *frame.Frame   // what the model learned from
	inputs   []string       // the columns that can be changed
	students bool           // rows are students, and the measure is a share of them
	leftOut  []eval.Finding // why some columns are not among inputs
}

// changes reports whether a column is an input that can be given other values.
func (about subject) changes(column string) bool {
	return slices.Contains(about.inputs, column) && columnOf(about.rows, column).Kind() != frame.Date
}

// unused says why a column cannot be changed.
func (about subject) unused(column string) error {
	if slices.Contains(about.inputs, column) {
		return refuse("%s holds dates, which cannot be changed", column)
	}
	for _, f := range about.leftOut {
		if f.Column == column {
			return refuse("%s is kept out of the model (%s; see ignore and keep)", column, f.Flaw)
		}
	}
	return refuse("%s is not among the columns that the model uses", column)
}

// A comparison sets the rows as they are beside the rows as they would be.
type comparison interface {
	over(rows []int) (Impact, error)
}

// refusal is the reason why a well-formed scenario gets no number.
type refusal string

func (r refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

// Impact is the mean of a measure over some rows, and how a scenario moves it.
// What is not known is NaN.
type Impact struct {
	Before, Effect, Lower, Upper float64
}

func unknown() Impact { return Impact{math.NaN(), math.NaN(), math.NaN(), math.NaN()} }

// Answer is what one model says of one scenario. Its estimate is over all the
// model's rows, changed or not.
type Answer struct {
	Scenario string
	Kind     Kind
	Model    string
	Impact
	Rows, Changed int
	Refusal       string   // why there is no number, or ""
	Notes         []string // sentences on how the change was carried out

	model      Model
	subject    subject
	columns    []string
	after      *frame.Frame
	moved      []int
	comparison comparison // nil if there is no number
}

// Ask answers each scenario with each model. A scenario that cannot be read, or
// that names an unknown column or category, is an error.
func Ask(scenarios []string, models ...Model) (Answers, error) {
	if len(models) == 0 || slices.Contains(models, nil) {
		return nil, errors.New("a what-if needs a model")
	}
	answers := make(Answers, len(scenarios)*len(models))
	for m, model := range models {
		about, err := model.about()
		if err != nil {
			return nil, err
		}
		parsed, err := parseAll(scenarios, about.rows)
		if err != nil {
			return nil, err
		}
		bounds := limitsOf(about, parsed...)
		for s, scenario := range parsed {
			if answers[s*len(models)+m], err = answer(model, about, scenario, bounds, slice.UpTo(about.rows.Len()), thorough); err != nil {
				return nil, fmt.Errorf("change %q: %w", scenario.text, err)
			}
		}
	}
	return answers, nil
}

func answer(model Model, about subject, s scenario, bounds limits, rows []int, level care) (Answer, error) {
	a := Answer{Scenario: s.text, Kind: about.kind, Model: about.name, Impact: unknown(), Rows: len(rows), model: model, subject: about, columns: s.columns()}
	w, err := imagine(s, about, bounds, rows)
	if err == nil {
		a.Changed, a.after, a.moved = len(w.moved), w.after, w.moved
		err = a.estimate(w, rows, level)
	}
	if reason, refused := errors.AsType[refusal](err); refused {
		a.Impact, a.Refusal, a.comparison = unknown(), string(reason), nil
		return a, nil
	}
	return a, err
}

func (a *Answer) estimate(w *world, rows []int, level care) (err error) {
	if a.subject.students && a.Changed > 0 && a.Changed < frame.SmallestGroup {
		a.Changed, a.moved = 0, nil
		return refuse("it changes fewer than %d students, so a number would describe individuals", frame.SmallestGroup)
	}
	if a.comparison, err = a.model.compare(w, level); err != nil {
		return err
	}
	if a.Notes = w.notes; a.Changed == 0 {
		a.Notes = append(a.Notes, "No row would change.")
	}
	a.Impact, err = a.comparison.over(rows)
	return err
}

// sample returns at most limit of the rows, in order, and always the same ones.
func sample(rows []int, limit int) []int {
	if len(rows) <= limit {
		return rows
	}
	kept := rand.New(rand.NewPCG(0, 0)).Perm(len(rows))[:limit]
	slices.Sort(kept)
	return slice.Pick(rows, kept)
}

// percent words a share without letting a handful of people be counted from it.
func percent(part, whole int) string {
	switch {
	case part >= whole:
		return "all"
	case part < frame.SmallestGroup || 100*part < whole:
		return "a few"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(whole))
}
