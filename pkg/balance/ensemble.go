package balance

import (
	"cmp"
	"errors"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

func init() { learn.Register(&ensemble{}) }

// EasyEnsemble averages the probabilities of several models. Each trains on the
// whole of the smallest class and on as many rows of every other, drawn without
// replacement (Liu, Wu and Zhou, 2009).
type EasyEnsemble struct {
	Learner learn.Learner
	Models  int // 0 means 10
	Seed    uint64
}

// Wrap returns the ensemble with l as its Learner.
func (e EasyEnsemble) Wrap(l learn.Learner) learn.Learner { e.Learner = l; return e }

// Fit trains a model on each draw.
func (e EasyEnsemble) Fit(d *frame.Frame, target string) (learn.Model, error) {
	return fitEnsemble(e, false, d, target)
}

// Bagging is balanced bagging. Unlike [EasyEnsemble] it draws every class with
// replacement, so its models differ in the smallest class too.
type Bagging struct {
	Learner learn.Learner
	Models  int // 0 means 10
	Seed    uint64
}

// Wrap returns the ensemble with l as its Learner.
func (b Bagging) Wrap(l learn.Learner) learn.Learner { b.Learner = l; return b }

// Fit trains a model on each draw.
func (b Bagging) Fit(d *frame.Frame, target string) (learn.Model, error) {
	return fitEnsemble(EasyEnsemble(b), true, d, target)
}

type ensemble struct {
	schema learn.Schema
	models []learn.Model
}

func fitEnsemble(settings EasyEnsemble, replace bool, d *frame.Frame, target string) (learn.Model, error) {
	if settings.Learner == nil {
		return nil, errors.New("a balanced ensemble needs a Learner to train on each draw")
	}
	t, members, err := space.Classes(d, target)
	if err := cmp.Or(err, space.Default("Models", &settings.Models, 10, 10_000)); err != nil {
		return nil, err
	}
	if d, err = d.AsCategory(target); err != nil {
		return nil, err
	}
	e := &ensemble{t.Schema, make([]learn.Model, settings.Models)}
	err = parallel.Try(len(e.models), func(i int) (err error) {
		rows := drawEvenly(members, replace, rand.New(rand.NewPCG(settings.Seed, uint64(i))))
		e.models[i], err = settings.Learner.Fit(d.Take(rows), target)
		return err
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (e *ensemble) Predict(d *frame.Frame) (*learn.Prediction, error) {
	// The members' own notes would list categories that only their draw lacked.
	_, notes, err := e.schema.Align(d)
	if err != nil {
		return nil, err
	}
	mean := &learn.Prediction{Classes: e.schema.Classes, Values: make([]float64, d.Len()*len(e.schema.Classes)), Notes: notes}
	for _, m := range e.models {
		p, err := m.Predict(d)
		if err != nil {
			return nil, err
		}
		floats.Add(mean.Values, p.Values)
	}
	for i := range mean.Values {
		mean.Values[i] /= float64(len(e.models))
	}
	return mean, nil
}
