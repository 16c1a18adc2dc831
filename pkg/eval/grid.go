package eval

import (
	"errors"
	"fmt"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/resume"
)

// A Wrapper builds a learner around another, as a balanced ensemble does.
type Wrapper interface {
	Wrap(learn.Learner) learn.Learner
}

// A Balancer is one row of a [Grid]: a step that resamples the training rows, a
// wrapper around the classifier, or neither.
type Balancer struct {
	Name    string
	Step    learn.Step
	Wrapper Wrapper
}

func (b Balancer) around(learner learn.Learner) learn.Learner {
	if b.Wrapper == nil {
		return learner
	}
	return b.Wrapper.Wrap(learner)
}

// Grid cross-validates every balancer with every classifier on the same folds.
// Each fold is prepared once, and balanced once by each balancer.
type Grid struct {
	Steps       []learn.Step // come before the balancer: imputing, selecting
	Balancers   []Balancer   // nil means one, "none", that does nothing
	Classifiers []Candidate
	Split       Splitter // nil means five stratified folds
	By          Metric
	Store       resume.Store
}

// Run does all the work, in parallel, and ranks the combinations. One that
// fails is reported in the ranking and costs none of the others. Each fit is
// recorded in Store, so a run that is cut short goes on from there. progress may
// be nil; otherwise it is called, never concurrently, after each fit.
func (g Grid) Run(d *frame.Frame, target string, progress func(done, total int)) (*Ranking, error) {
	work, err := g.Work(d, target)
	if err != nil {
		return nil, err
	}
	keys := slice.Map(work.Units, func(u Unit) string { return u.Key })
	results, err := resume.Run(g.Store, keys, func(todo []int, record func(int, UnitResult) error) error {
		done := len(keys) - len(todo)
		return work.do(slice.Pick(work.Units, todo), func(i int, result UnitResult) error {
			if err := record(todo[i], result); err != nil {
				return err
			}
			if done++; progress != nil {
				progress(done, len(keys))
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return work.Gather(results)
}

// Compare ranks whole learners, such as pipelines that differ in one step, on
// the same folds: see [Ranking.Brief]. It records nothing.
func Compare(candidates []Candidate, d *frame.Frame, target string, split Splitter) (*Ranking, error) {
	work, err := Grid{Classifiers: candidates, Split: split}.Work(d, target)
	if err != nil {
		return nil, err
	}
	var results []UnitResult
	err = work.Do(work.Units, func(result UnitResult) error {
		results = append(results, result)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return work.Gather(results)
}

func (g Grid) pipeline(balancer, classifier int) learn.Pipeline {
	b := g.Balancers[balancer]
	return learn.Pipeline{Steps: append(slices.Clip(g.Steps), b.Step), Learner: b.around(g.Classifiers[classifier].Learner)}
}

func (g Grid) balancerNames() []string {
	return slice.Map(g.Balancers, func(b Balancer) string { return b.Name })
}

func (g Grid) classifierNames() []string {
	return slice.Map(g.Classifiers, func(c Candidate) string { return c.Name })
}

// checked returns g with its defaults filled in.
func (g Grid) checked() (Grid, error) {
	if len(g.Balancers) == 0 {
		g.Balancers = []Balancer{{Name: noBalancer}}
	}
	if len(g.Classifiers) == 0 {
		return g, errors.New("the grid has no classifiers")
	}
	for _, c := range g.Classifiers {
		if c.Learner == nil {
			return g, fmt.Errorf("classifier %q has no learner", c.Name)
		}
	}
	for _, names := range [][]string{g.balancerNames(), g.classifierNames()} {
		for i, name := range names {
			if name == "" || slices.Contains(names[:i], name) {
				return g, fmt.Errorf("each balancer and each classifier needs a name of its own, and these are %q", names)
			}
		}
	}
	return g, nil
}

// ClassCounts shows what each balancer's step does to d: the rows of each class,
// and the imbalance ratio, the largest over the smallest. A step that fails is
// named in the notes.
func ClassCounts(balancers []Balancer, d *frame.Frame, target string) (*frame.Frame, error) {
	y, err := learn.PrepareClasses(d, target)
	if err != nil {
		return nil, err
	}
	rows := frame.Rows(slices.Concat([]string{"balancer"}, y.Schema.Classes, []string{"imbalance"})...)
	var smallest []float64
	var notes []string
	for _, b := range balancers {
		if b.Wrapper != nil && b.Step == nil {
			continue
		}
		balanced, _, err := learn.Steps{b.Step}.Fit(d, target)
		if err != nil {
			notes = append(notes, fmt.Sprintf("%s failed: %v.", b.Name, err))
			continue
		}
		outcome, err := balanced.Col(target)
		if err != nil {
			return nil, err
		}
		counts := outcome.WithLevels(y.Schema.Classes...).Counts()
		rows.Add(slices.Concat([]any{b.Name}, slice.Map(counts, func(n int) any { return n }), []any{ratio(slices.Max(counts), slices.Min(counts))})...)
		smallest = append(smallest, float64(slices.Min(counts)))
	}
	return rows.Table("Training rows of each class").Behind(smallest).Noted(notes...), nil
}
