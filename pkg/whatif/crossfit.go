package whatif

import (
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/learn"
)

// A crossFit learns the chance of an event, and scores each row with models that
// saw no row of its student. Rows past those with an event are only scored.
type crossFit struct {
	inputs   *frame.Frame
	events   []bool
	fold     []int
	learners []learn.Learner // one, or two to be blended
}

// deal gives each row one of some folds, by student.
func deal(units lsq.Groups, folds int, seed uint64) []int {
	place, fold := rand.New(rand.NewPCG(seed, 8)).Perm(units.Count), make([]int, len(units.Codes))
	for row, unit := range units.Codes {
		fold[row] = place[unit] % folds
	}
	return fold
}

func (c crossFit) chances() ([]float64, error) {
	d, target, err := labelled(c.inputs, c.events)
	if err != nil {
		return nil, err
	}
	folds, each := 1+slices.Max(c.fold), make([][]float64, len(c.learners))
	for l := range each {
		each[l] = make([]float64, d.Len())
	}
	err = parallel.Try(folds*len(each), func(job int) error {
		fold, l := job%folds, job/folds
		var train, test []int
		events := 0
		for row, f := range c.fold {
			if f == fold {
				test = append(test, row)
			} else if row < len(c.events) {
				train, events = append(train, row), events+count(c.events[row])
			}
		}
		if events == 0 || events == len(train) {
			return refuse("there are too few students on one side of the comparison to learn from")
		} else if len(test) == 0 {
			return nil
		}
		model, err := c.learners[l].Fit(d.Take(train), target)
		if err != nil {
			return err
		}
		chances, err := chancesOf(model, c.inputs.Take(test))
		for i, chance := range chances {
			each[l][test[i]] = chance
		}
		return err
	})
	return blend(each[0], each[len(each)-1], c.events), err
}

// labelled adds events to inputs under a name that is free.
func labelled(inputs *frame.Frame, events []bool) (d *frame.Frame, target string, err error) {
	codes := make([]int32, inputs.Len())
	for i, event := range events {
		codes[i] = int32(count(event))
	}
	for target = "event"; inputs.Has(target); {
		target += "'"
	}
	d, err = inputs.With(frame.Coded(target, codes, []string{"no", "yes"}))
	return d, target, err
}

func chancesOf(model learn.Model, d *frame.Frame) ([]float64, error) {
	predicted, err := model.Predict(d)
	if err != nil {
		return nil, err
	}
	return predicted.Probability("yes")
}

// blend mixes two sets of chances by the weight, in tenths, with the least log loss.
func blend(a, b []float64, events []bool) []float64 {
	var best []float64
	least := math.Inf(1)
	for tenths := range 11 {
		mixed, loss := make([]float64, len(a)), 0.0
		for i := range mixed {
			mixed[i] = max(1e-9, min(1-1e-9, a[i]+(b[i]-a[i])*float64(tenths)/10))
		}
		for i, event := range events {
			loss -= math.Log(math.Abs(mixed[i] - indicator(!event)))
		}
		if loss < least {
			best, least = mixed, loss
		}
	}
	return best
}

// stacked returns some columns of some rows of a, followed by those of b.
func stacked(columns []string, a *frame.Frame, aRows []int, b *frame.Frame, bRows []int) *frame.Frame {
	both := make([]*frame.Column, len(columns))
	for j, name := range columns {
		both[j] = frame.Stack(columnOf(a, name).Take(aRows), columnOf(b, name).Take(bRows))
	}
	return frame.Table("", both...)
}
