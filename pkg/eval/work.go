package eval

import (
	"fmt"
	"sync"
	"sync/atomic"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/resume"
)

// A Unit is one fit of a grid. Units may be done in any order, in any number of
// processes, with the same results.
type Unit struct {
	// Key is a resume.Key of the data, the fold's rows, and the settings and seeds
	// of the steps, balancer and classifier. It is the same in every grid.
	Key string

	Fold, Balancer, Classifier int // places in the plan and the grid
}

// A UnitResult is all that a unit leaves. It passes unchanged through
// encoding/json or encoding/gob.
type UnitResult struct {
	Key     string
	Prob    [][]float64 // by class, then by test row of the fold
	Problem string      // why there are no probabilities
}

// Work is a grid laid out on a data set.
type Work struct {
	// Units come fold by fold and then balancer by balancer, so that neighbours
	// share most of their preparation.
	Units []Unit

	grid   Grid
	d      *frame.Frame
	target string
	y      *learn.Training
	plan   *Plan
}

// Work checks the grid and the data, makes the folds and lists the units. A
// target of a few whole numbers is taken as classes.
func (g Grid) Work(d *frame.Frame, target string) (*Work, error) {
	g, err := g.checked()
	if err != nil {
		return nil, err
	}
	if d, err = learn.AsClasses(d, target); err != nil {
		return nil, err
	}
	w := &Work{grid: g, target: target}
	if w.d, w.plan, err = prepare(d, target, g.Split); err != nil {
		return nil, err
	}
	if w.y, err = learn.PrepareTarget(w.d, target); err != nil {
		return nil, err
	}
	if w.grid.By, err = g.By.resolve(w.y.Schema.Classes); err != nil {
		return nil, err
	}
	return w, w.listUnits()
}

func (w *Work) listUnits() error {
	dataKey, err := resume.Key(w.d.Columns(), w.y.Schema.Target, w.grid.Steps)
	if err != nil {
		return fmt.Errorf("the steps' settings: %w", err)
	}
	for f, fold := range w.plan.Folds {
		foldKey, err := resume.Key(dataKey, fold.Train, fold.Test)
		if err != nil {
			return err
		}
		for b, balancer := range w.grid.Balancers {
			for c, classifier := range w.grid.Classifiers {
				key, err := resume.Key(foldKey, balancer.Step, balancer.Wrapper, classifier.Learner)
				if err != nil {
					return fmt.Errorf("the settings of %s with %s: %w", balancer.Name, classifier.Name, err)
				}
				w.Units = append(w.Units, Unit{key, f, b, c})
			}
		}
	}
	return nil
}

// Do runs some of Units in parallel and hands each result to done, never
// concurrently. An error from done stops the work and is returned. A unit that
// fails is not an error: its result says why.
func (w *Work) Do(units []Unit, done func(UnitResult) error) error {
	return w.do(units, func(_ int, result UnitResult) error { return done(result) })
}

// do is Do, and also tells done the result's place in units.
func (w *Work) do(units []Unit, done func(int, UnitResult) error) error {
	folds, balanced := map[int]*stage{}, map[[2]int]*stage{}
	for _, unit := range units {
		if at := (unit.Fold*len(w.grid.Balancers)+unit.Balancer)*len(w.grid.Classifiers) + unit.Classifier; at < 0 || at >= len(w.Units) || w.Units[at] != unit {
			return fmt.Errorf("unit %.12s is not part of this grid on these data", unit.Key)
		}
		if folds[unit.Fold] == nil {
			folds[unit.Fold] = &stage{step: learn.Steps(w.grid.Steps), input: func() (Sets, error) {
				return w.plan.Folds[unit.Fold].sets(w.d), nil
			}}
		}
		at, fold := [2]int{unit.Fold, unit.Balancer}, folds[unit.Fold]
		if balanced[at] == nil {
			balanced[at] = &stage{step: learn.Steps{w.grid.Balancers[unit.Balancer].Step}, input: func() (Sets, error) { return fold.take(w.target) }}
			fold.users++
		}
		balanced[at].users++
	}
	var reporting sync.Mutex
	var stopped atomic.Bool
	return parallel.Try(len(units), func(i int) error {
		if stopped.Load() {
			return nil
		}
		result := UnitResult{Key: units[i].Key}
		prob, err := w.fit(units[i], balanced[[2]int{units[i].Fold, units[i].Balancer}])
		if result.Prob = prob; err != nil {
			result.Problem = err.Error()
		}
		reporting.Lock()
		defer reporting.Unlock()
		if stopped.Load() {
			return nil
		}
		err = done(i, result)
		stopped.Store(err != nil)
		return err
	})
}

func (w *Work) fit(unit Unit, rows *stage) (prob [][]float64, err error) {
	defer catch(&err)
	sets, err := rows.take(w.target)
	if err != nil {
		return nil, err
	}
	learner := w.grid.Balancers[unit.Balancer].around(w.grid.Classifiers[unit.Classifier].Learner)
	model, err := learner.Fit(sets.Train, w.target)
	if err != nil {
		return nil, err
	}
	scored, err := scoreFold(model, sets.Test, w.target, nil, w.y.Schema.Classes)
	if err != nil {
		return nil, err
	}
	return scored.Prob, nil
}

// catch turns a panic in somebody's learner or step into that unit's failure.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}

// A stage is a fold's rows after a step. Its first user does the step, and its
// last lets go of the rows, so memory holds only the folds in progress.
type stage struct {
	step  learn.Step
	input func() (Sets, error)

	lock  sync.Mutex
	users int
	done  bool
	sets  Sets
	err   error
}

func (s *stage) take(target string) (Sets, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if !s.done {
		s.sets, s.err = s.apply(target)
		s.done = true
	}
	sets := s.sets
	if s.users--; s.users == 0 {
		s.sets = Sets{}
	}
	return sets, s.err
}

// apply keeps the test rows' outcome from the transform, and puts it back after.
func (s *stage) apply(target string) (sets Sets, err error) {
	defer catch(&err)
	if sets, err = s.input(); err != nil {
		return Sets{}, err
	}
	actual, inputs, err := withoutOutcome(sets.Test, target)
	if err != nil {
		return Sets{}, err
	}
	train, transform, err := s.step.Fit(sets.Train, target)
	if err != nil {
		return Sets{}, err
	}
	if inputs, err = transform.Apply(inputs); err != nil {
		return Sets{}, err
	}
	test, err := inputs.With(actual)
	return Sets{Train: train, Test: test}, err
}
