package eval

import (
	"errors"
	"fmt"
	"math"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// A Candidate is a learner with a name for the tables.
type Candidate struct {
	Name    string
	Learner learn.Learner
}

// Tuned is a learner that cross-validates its candidates on the training rows
// and refits the best on all of them. Cross-validating it is therefore nested:
// the rows that score the choice take no part in making it.
type Tuned struct {
	Candidates []Candidate
	// Split makes the inner folds. Nil means five stratified folds or, inside
	// grouped or by-time folds, more folds of that kind.
	Split Splitter
	By    Metric

	hidden []string // columns that only Split may read
}

// Choice is the model that [Tuned] chose, with the inner scores that chose it.
// The best of several scores is optimistic, so score a Choice on other rows.
type Choice struct {
	learn.Model
	Name       string
	By         Metric
	Candidates []string
	Scores     []float64
}

func init() { learn.Register(&Choice{}) }

// Fit returns a [*Choice]. The first of equally good candidates wins.
func (t Tuned) Fit(d *frame.Frame, target string) (learn.Model, error) {
	if len(t.Candidates) == 0 {
		return nil, errors.New("there are no candidates to choose from")
	}
	inputs, plan, err := prepare(d, target, t.Split, t.hidden...)
	if err != nil {
		return nil, fmt.Errorf("inner folds: %w", err)
	}
	choice, best, bestScore := &Choice{}, -1, math.Inf(-1)
	for i, candidate := range t.Candidates {
		v, err := CrossValidate(candidate.Learner, inputs, target, &Plan{Folds: plan.Folds})
		if err != nil {
			return nil, fmt.Errorf("%s: inner %w", candidate.Name, err)
		}
		if choice.By, err = t.By.resolve(v.OutOfFold.Classes); err != nil {
			return nil, err
		}
		score := choice.By.Of(v.Mean)
		choice.Candidates, choice.Scores = append(choice.Candidates, candidate.Name), append(choice.Scores, score)
		if score*choice.By.sign() > bestScore {
			best, bestScore = i, score*choice.By.sign()
		}
	}
	if best < 0 {
		return nil, fmt.Errorf("%s is undefined in every inner fold, so it cannot choose", choice.By)
	}
	choice.Name = t.Candidates[best].Name
	if choice.Model, err = t.Candidates[best].Learner.Fit(inputs, target); err != nil {
		return nil, err
	}
	return choice, nil
}

// inside returns t for use within outer folds, whose reserved columns its
// training rows still hold.
func (t Tuned) inside(outer Splitter, plan *Plan) Tuned {
	t.hidden = plan.Reserved
	if t.Split != nil {
		return t
	}
	switch outer := outer.(type) {
	case Grouped:
		t.Split = Grouped{Column: outer.Column, Seed: outer.Seed}
	case ByTime:
		t.Split = ByTime{Column: outer.Column, Group: outer.Group}
	case HoldOut:
		if outer.Group != "" {
			t.Split = Grouped{Column: outer.Group, Seed: outer.Seed}
		}
	}
	return t
}

// Table lists the candidates' inner scores.
func (c *Choice) Table() *frame.Frame {
	return frame.Table("Candidates", frame.Texts("candidate", c.Candidates), frame.Numbers(string(c.By), c.Scores)).
		Noted("Chosen: " + c.Name + ". These scores made the choice, so the best of them is optimistic.")
}
