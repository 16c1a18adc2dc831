package main

import (
	"edmlab/data/simulate"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

const (
	studentTarget = "Target"
	heldOutRows   = 20_000
)

// classify is the work of fitting a learner to the simulated students, judged
// by its AUC on others. Peers read the tables "train" and "test".
func classify(w workspace, learner learn.Learner) (work, error) {
	return classifyRows(w, learner, simulate.Students(w.size.rows(), 1), simulate.Students(heldOutRows, 2))
}

func classifyRows(w workspace, learner learn.Learner, train, test *frame.Frame) (work, error) {
	if err := w.share("train", train); err != nil {
		return work{}, err
	}
	var model learn.Model
	return work{
		reset: func() (err error) {
			model = nil
			train, err = renewed(train)
			return err
		},
		run: func() (err error) {
			model, err = learner.Fit(train, studentTarget)
			return err
		},
		quality: func() (float64, error) { return heldOutAUC(model, test) },
	}, w.share("test", test)
}

func heldOutAUC(model learn.Model, test *frame.Frame) (float64, error) {
	scored, err := eval.Score(model, test, studentTarget)
	if err != nil {
		return 0, err
	}
	return scored.AUC(), nil
}

// renewed returns d's values in new columns, of which no learner remembers anything.
func renewed(d *frame.Frame) (*frame.Frame, error) {
	var columns []*frame.Column
	for _, c := range d.Columns() {
		if c.Kind() == frame.Number {
			columns = append(columns, frame.Numbers(c.Name(), c.Floats()))
		} else {
			codes, levels := c.Factor()
			columns = append(columns, frame.Coded(c.Name(), codes, levels))
		}
	}
	return frame.New(columns...)
}
