// Package learn is the contract that every learner and preparation step keeps.
//
// A [Learner] holds settings only, and its zero value is usable. Fit returns a
// separate [Model], so an unfitted model cannot predict. Every column but the
// target is an input. A category or text target means classification, and a
// number target means regression.
//
// A model finds its inputs by name and their categories by label, so a row gets
// the same prediction alone, in a batch, or in a file with other columns. A
// category that training never saw counts as missing, and the prediction's notes
// say so.
package learn

import "edmlab/pkg/frame"

// Learner is the settings of a learning algorithm.
type Learner interface {
	// Fit learns target from the other columns and leaves d unchanged.
	Fit(d *frame.Frame, target string) (Model, error)
}

// Model is what a [Learner] learned. It is safe for concurrent use.
type Model interface {
	// Predict scores every row of d, which need not hold the target.
	Predict(d *frame.Frame) (*Prediction, error)
}

// Step is the settings of something done to the data before a learner sees it:
// imputing, selecting columns, balancing classes.
type Step interface {
	// Fit returns the training rows as the next step should see them, target
	// included, and what to do to other rows. A step that adds or removes rows
	// does so only here.
	Fit(d *frame.Frame, target string) (train *frame.Frame, t Transform, err error)
}

// Transform is what a [Step] learned. It is safe for concurrent use.
type Transform interface {
	// Apply keeps d's rows and their order, and never reads the target.
	Apply(d *frame.Frame) (*frame.Frame, error)
}

// Unchanged is the [Transform] of a step that touches training rows only.
type Unchanged struct{}

// Apply returns d.
func (Unchanged) Apply(d *frame.Frame) (*frame.Frame, error) { return d, nil }
