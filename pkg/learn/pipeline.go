package learn

import (
	"errors"
	"fmt"
	"slices"

	"edmlab/pkg/frame"
)

// Pipeline is a [Learner] that prepares its rows first. Each step is fitted on
// the training rows as the one before left them, so cross-validating a Pipeline
// tells no step anything about the test rows.
type Pipeline struct {
	Steps   []Step
	Learner Learner
}

// Chain is a fitted [Pipeline].
type Chain struct {
	Transforms Transforms
	Model      Model
	// Notes says what the steps did to the training rows.
	Notes []string
}

// Fit returns a [*Chain].
func (p Pipeline) Fit(d *frame.Frame, target string) (Model, error) {
	if p.Learner == nil {
		return nil, errors.New("the pipeline has no learner")
	}
	train, transforms, err := Steps(p.Steps).Fit(d, target)
	if err != nil {
		return nil, err
	}
	model, err := p.Learner.Fit(train, target)
	if err != nil {
		return nil, err
	}
	return &Chain{transforms.(Transforms), model, addedNotes(d, train)}, nil
}

// Predict transforms d, which keeps every row, and scores it.
func (c *Chain) Predict(d *frame.Frame) (*Prediction, error) {
	ready, err := c.Transforms.Apply(d)
	if err != nil {
		return nil, err
	}
	prediction, err := c.Model.Predict(ready)
	if err != nil {
		return nil, err
	}
	prediction.Notes = append(addedNotes(d, ready), prediction.Notes...)
	return prediction, nil
}

func addedNotes(before, after *frame.Frame) []string {
	return slices.DeleteFunc(slices.Clone(after.Notes()), func(note string) bool { return slices.Contains(before.Notes(), note) })
}

// Steps is a [Step] made of several, taken in order. A nil step does nothing.
type Steps []Step

// Fit returns [Transforms].
func (s Steps) Fit(d *frame.Frame, target string) (*frame.Frame, Transform, error) {
	var transforms Transforms
	for _, step := range s {
		if step == nil {
			continue
		}
		train, transform, err := step.Fit(d, target)
		if err != nil {
			return nil, nil, err
		}
		d, transforms = train, append(transforms, transform)
	}
	return d, transforms, nil
}

// Transforms is a [Transform] made of several, taken in order.
type Transforms []Transform

// Apply refuses a transform that adds or removes rows.
func (t Transforms) Apply(d *frame.Frame) (*frame.Frame, error) {
	for _, transform := range t {
		next, err := transform.Apply(d)
		if err != nil {
			return nil, err
		}
		if next.Len() != d.Len() {
			return nil, fmt.Errorf("%T turned %d rows to be scored into %d: only training rows may be resampled", transform, d.Len(), next.Len())
		}
		d = next
	}
	return d, nil
}
