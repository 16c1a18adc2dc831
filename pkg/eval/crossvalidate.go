package eval

import (
	"errors"
	"fmt"
	"math"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/stats"
)

// Validation is the result of cross-validating one learner.
type Validation struct {
	Plan      *Plan
	Folds     []Metrics // one for each fold of Plan
	Mean, SD  Metrics   // over the folds for which each metric exists
	Baseline  Metrics   // the mean for learn.Majority on the same folds
	OutOfFold *Scored   // each row once, in the frame's order, from the first repeat
}

// CrossValidate fits learner on each fold's training rows and scores its test
// rows. Put imputing, selecting and balancing in a learn.Pipeline, so that they
// too see training rows only. A nil split means five stratified folds.
func CrossValidate(learner learn.Learner, d *frame.Frame, target string, split Splitter) (*Validation, error) {
	inputs, plan, err := prepare(d, target, split)
	if err != nil {
		return nil, err
	}
	fitted := learner
	if tuned, ok := learner.(Tuned); ok {
		fitted, inputs = tuned.inside(split, plan), d
	}
	folds, err := scoreFolds(fitted, inputs, target, plan)
	if errors.Is(err, errClassesForNumbers) {
		if d, err = learn.AsClasses(d, target); err == nil {
			return CrossValidate(learner, d, target, split)
		}
	}
	if err != nil {
		return nil, err
	}
	baseline, err := baselineOf(d, target, plan)
	if err != nil {
		return nil, err
	}
	return newValidation(plan, folds, baseline.Mean), nil
}

func baselineOf(d *frame.Frame, target string, plan *Plan) (*Validation, error) {
	outcome, err := d.Select(target)
	if err != nil {
		return nil, err
	}
	folds, err := scoreFolds(learn.Majority{}, outcome, target, plan)
	if err != nil {
		return nil, err
	}
	v := newValidation(plan, folds, Metrics{})
	v.Baseline = v.Mean
	return v, nil
}

func scoreFolds(learner learn.Learner, d *frame.Frame, target string, plan *Plan) ([]*Scored, error) {
	y, err := learn.PrepareTarget(d, target)
	if err != nil {
		return nil, err
	}
	folds := make([]*Scored, len(plan.Folds))
	return folds, eachFold(learner, d, target, plan, func(i int, model learn.Model, test *frame.Frame) (err error) {
		folds[i], err = scoreFold(model, test, target, plan.Folds[i].Test, y.Schema.Classes)
		return err
	})
}

// eachFold hands use the model and the test rows of every fold, in parallel.
func eachFold(learner learn.Learner, d *frame.Frame, target string, plan *Plan, use func(i int, model learn.Model, test *frame.Frame) error) error {
	if learner == nil {
		return fmt.Errorf("there is no learner to fit")
	}
	return parallel.Try(len(plan.Folds), func(i int) error {
		model, err := learner.Fit(d.Take(plan.Folds[i].Train), target)
		if err == nil {
			err = use(i, model, d.Take(plan.Folds[i].Test))
		}
		if err != nil {
			return fmt.Errorf("fold %d: %w", i+1, err)
		}
		return nil
	})
}

func newValidation(plan *Plan, folds []*Scored, baseline Metrics) *Validation {
	v := &Validation{Plan: plan, Folds: slice.Map(folds, (*Scored).Metrics), Baseline: baseline, OutOfFold: pool(plan, folds)}
	v.Mean = summarise(v.Folds, v.OutOfFold.Len(), definedMean)
	v.SD = summarise(v.Folds, v.OutOfFold.Len(), definedSD)
	return v
}

// Undefined lists the folds, counted from 1, that have no value of a metric and
// are left out of its mean.
func (v *Validation) Undefined(by Metric) (folds []int) {
	for i, fold := range v.Folds {
		if math.IsNaN(by.Of(fold)) {
			folds = append(folds, i+1)
		}
	}
	return folds
}

// CorrectedT tests v's mean of a metric less that of other, which was scored on
// the same folds.
func (v *Validation) CorrectedT(other *Validation, by Metric) (stats.Contrast, error) {
	by, err := by.resolve(v.OutOfFold.Classes)
	if err != nil {
		return stats.Contrast{}, err
	}
	if !v.Plan.sameFolds(other.Plan) {
		return stats.Contrast{}, fmt.Errorf("the corrected t-test needs two learners' scores on the same folds")
	}
	var ours, theirs []float64
	for i, fold := range v.Folds {
		if a, b := by.Of(fold), by.Of(other.Folds[i]); !math.IsNaN(a - b) {
			ours, theirs = append(ours, a), append(theirs, b)
		}
	}
	return stats.CorrectedT(ours, theirs, v.Plan.testToTrain())
}
