package whatif

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/eval"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/boost"
	"edmlab/pkg/learn/linear"
	"edmlab/pkg/warning"
)

const (
	causalFolds = 5
	// mostUnmatched of the changed students may have no one to be compared with.
	mostUnmatched = 0.1
	// fewestPeers is the least effective number of students to compare with.
	fewestPeers = 20
)

type causalModel struct {
	study      *warning.Study
	adjustment Adjustment
	units      lsq.Groups
}

// Causal makes a [Model] of what a change would do to the share at risk. It uses
// the study's rows and outcomes, and not its model.
//
// The estimate is cross-fitted and doubly robust: a model of the outcome is
// corrected by its errors on the students who already look like the changed ones,
// weighted by a second model. It is consistent if either is right. Each is a blend
// of logistic regression and boosted trees. For a yes-or-no change this is the
// usual augmented inverse-probability estimate.
func Causal(study *warning.Study, adjustment Adjustment) (Model, error) {
	adjustment, err := adjustment.resolved(study)
	if err != nil {
		return nil, err
	}
	return &causalModel{study, adjustment, unitsOf(study.Rows, study.Student)}, nil
}

func (m *causalModel) about() (subject, error) {
	barred := slices.Concat(m.study.Without(eval.Giveaway), m.study.Without(eval.Identifier), m.study.Without(eval.Ignored), []string{m.study.Outcome()})
	return subject{
		name: "doubly robust", kind: Effect, measure: shareAtRisk,
		interval: "A causal answer holds only if the columns adjusted for include every common cause of the change and the outcome, and none of its consequences.",
		rows:     m.study.Rows, seen: m.study.Rows, students: true, leftOut: m.study.LeftOut,
		inputs: slices.DeleteFunc(m.study.Rows.Names(), func(name string) bool { return slices.Contains(barred, name) }),
	}, nil
}

func (m *causalModel) compare(w *world, _ care) (comparison, error) {
	adjusted, err := m.adjustment.setFor(w, m.study.Outcome())
	if err != nil {
		return nil, err
	}
	c := &influence{events: m.study.Events, units: m.units, adjusted: adjusted, terms: make([]float64, w.before.Len()), noise: make([]float64, w.before.Len())}
	if len(w.moved) == 0 {
		return c, nil
	}
	columns, fold := slices.Concat(w.columns(), adjusted), deal(m.units, causalFolds, m.adjustment.Seed)
	learners := []learn.Learner{linear.Logistic{}, boost.XGBoost{Rounds: 60, Depth: 3, Rate: 0.15, MinWeight: 2}}
	o, err := c.checkOverlap(w, columns, fold, learners)
	if err != nil {
		return nil, err
	}
	all := slice.UpTo(w.before.Len())
	outcome := crossFit{stacked(columns, w.before, all, w.after, w.moved), c.events, slices.Concat(fold, slice.Pick(fold, w.moved)), learners}
	risks, err := outcome.chances()
	if err != nil {
		return nil, err
	}
	weights := make([]float64, len(all)) // of each row's error
	for i, row := range w.moved {
		c.terms[row], weights[row] = risks[len(all)+i]-risks[row], -1
	}
	for i, row := range o.peers {
		weights[row] += o.weights[i]
	}
	for row, weight := range weights {
		c.terms[row] += weight * (indicator(c.events[row]) - risks[row])
		c.noise[row] = weight * weight * risks[row] * (1 - risks[row])
	}
	c.naive, err = naive(w, c.events)
	return c, err
}

// checkOverlap returns weights that add up to the number of changed rows.
func (c *influence) checkOverlap(w *world, columns []string, fold []int, learners []learn.Learner) (overlap, error) {
	peers, err := w.peers()
	if err != nil {
		return overlap{}, err
	} else if len(peers) < fewestPeers {
		return overlap{}, refuse("there is no overlap: fewer than %d students already have the new values, so there is nobody to compare with", fewestPeers)
	}
	o, err := w.match(w.moved, peers, columns, fold, learners...)
	if err != nil {
		return o, err
	}
	total := floats.Sum(o.weights)
	c.peers, c.unmatched = total*total/floats.Dot(o.weights, o.weights), o.unmatchedShare()
	// Weights that fall well short of the changed rows mean that many lie where no peer does.
	if stoodFor := total / float64(len(w.moved)); stoodFor < 0.5 {
		c.unmatched = max(c.unmatched, 1-stoodFor)
	}
	switch {
	case c.unmatched > mostUnmatched:
		return o, refuse("there is too little overlap: %.0f%% of the changed students would be outside the data's support, with no real student like them in %s",
			100*c.unmatched, strings.Join(columns, ", "))
	case c.peers < fewestPeers:
		return o, refuse("there is too little overlap: the comparison would rest on the equivalent of fewer than %d students", fewestPeers)
	}
	floats.Scale(float64(len(w.moved))/total, o.weights)
	return o, nil
}

// naive is the effect that the changed columns seem to have when nothing else is
// held fixed. For a yes-or-no change it comes from the plain difference in shares.
func naive(w *world, events []bool) (float64, error) {
	d, target, err := labelled(stacked(w.columns(), w.before, slice.UpTo(len(events)), w.after, nil), events)
	if err != nil {
		return 0, err
	}
	model, err := linear.Logistic{Penalty: 1e-3}.Fit(d, target)
	if err != nil {
		return 0, err
	}
	risks, err := chancesOf(model, stacked(w.columns(), w.before, w.moved, w.after, w.moved))
	if err != nil {
		return 0, err
	}
	return (floats.Sum(risks[len(w.moved):]) - floats.Sum(risks[:len(w.moved)])) / float64(len(events)), nil
}

// influence holds each row's term of the estimate, whose mean is the effect.
type influence struct {
	terms    []float64
	noise    []float64 // the variance that the outcome model expects of each term
	events   []bool
	units    lsq.Groups
	adjusted []string

	naive, peers, unmatched float64
}

func (c *influence) over(rows []int) (Impact, error) {
	e, n := Impact{Before: c.share(rows), Effect: meanOver(c.terms, rows)}, float64(len(rows))
	sums, present, students := make([]float64, c.units.Count), make([]bool, c.units.Count), 0
	for _, row := range rows {
		unit := c.units.Codes[row]
		sums[unit], present[unit], students = sums[unit]+c.terms[row]-e.Effect, true, students+count(!present[unit])
	}
	if students < 2 {
		return unknown(), nil
	}
	// Where a few peers weigh much and none happens to be at risk, the terms vary too little.
	variance := max(floats.Dot(sums, sums)*float64(students)/float64(students-1), n*meanOver(c.noise, rows))
	return e.within(math.Sqrt(variance)/n, min(students, max(fewestPeers, int(c.peers)))-1), nil
}

func (c *influence) share(rows []int) float64 {
	events := 0
	for _, row := range rows {
		events += count(c.events[row])
	}
	return float64(events) / float64(len(rows))
}
