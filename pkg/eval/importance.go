package eval

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
)

// Permutation measures how much worse a model scores on held-out rows when an
// input is shuffled. It says what the model relies on, not what causes what.
type Permutation struct {
	Repeats int // shuffles of each input; 0 means 5
	By      Metric
	// Together lists sets of columns that are shuffled as one. Use it for
	// columns that can stand in for each other, which look unimportant alone.
	Together [][]string
	Seed     uint64
}

// Importance is the loss in a metric for each input, greatest first.
type Importance struct {
	By       Metric
	Inputs   []string   // a set of columns is named "a + b"
	Columns  [][]string // of each of Inputs
	Loss, SD []float64  // the mean and standard deviation over the shuffles
}

// Measure shuffles the inputs of test, rows that model was not fitted on.
func (p Permutation) Measure(model learn.Model, test *frame.Frame, target string) (*Importance, error) {
	sets, err := p.sets(test, target)
	if err != nil {
		return nil, err
	}
	by, losses, err := p.losses(model, test, target, sets, 0)
	if err != nil {
		return nil, err
	}
	return newImportance(by, sets, losses), nil
}

// CrossValidate measures importance on the test rows of every fold.
func (p Permutation) CrossValidate(learner learn.Learner, d *frame.Frame, target string, split Splitter) (*Importance, error) {
	inputs, plan, err := prepare(d, target, split)
	if err != nil {
		return nil, err
	}
	sets, err := p.sets(inputs, target)
	if err != nil {
		return nil, err
	}
	by, byFold := make([]Metric, len(plan.Folds)), make([][][]float64, len(plan.Folds))
	err = eachFold(learner, inputs, target, plan, func(i int, model learn.Model, test *frame.Frame) (err error) {
		by[i], byFold[i], err = p.losses(model, test, target, sets, i)
		return err
	})
	if err != nil {
		return nil, err
	}
	losses := make([][]float64, len(sets))
	for _, fold := range byFold {
		for set := range sets {
			losses[set] = append(losses[set], fold[set]...)
		}
	}
	return newImportance(by[0], sets, losses), nil
}

// sets returns Together under d's own names, and then each other input alone.
func (p Permutation) sets(d *frame.Frame, target string) ([][]string, error) {
	inputs, err := d.Drop(target)
	if err != nil {
		return nil, err
	}
	var sets [][]string
	for _, names := range p.Together {
		columns, err := inputs.Cols(names...)
		if err != nil {
			return nil, err
		}
		sets = append(sets, slice.Map(columns, (*frame.Column).Name))
	}
	joined := slices.Concat(sets...)
	for _, name := range inputs.Names() {
		if !slices.Contains(joined, name) {
			sets = append(sets, []string{name})
		}
	}
	return sets, nil
}

func (p Permutation) losses(model learn.Model, test *frame.Frame, target string, sets [][]string, fold int) (Metric, [][]float64, error) {
	repeats := cmp.Or(p.Repeats, 5)
	if repeats < 0 || repeats > mostFits {
		return "", nil, fmt.Errorf("%d shuffles will not do: use 1 to %d", repeats, mostFits)
	}
	whole, err := Score(model, test, target)
	if err != nil {
		return "", nil, err
	}
	by, err := p.By.resolve(whole.Classes)
	if err != nil {
		return "", nil, err
	}
	unshuffled, losses := by.Of(whole.Metrics()), make([]float64, len(sets)*repeats)
	err = parallel.Try(len(losses), func(job int) error {
		order := rand.New(rand.NewPCG(p.Seed, uint64(fold*repeats+job%repeats))).Perm(test.Len())
		columns, err := test.Select(sets[job/repeats]...)
		if err != nil {
			return err
		}
		shuffled, err := test.With(columns.Take(order).Columns()...)
		if err != nil {
			return err
		}
		scored, err := Score(model, shuffled, target)
		if err == nil {
			losses[job] = by.sign() * (unshuffled - by.Of(scored.Metrics()))
		}
		return err
	})
	return by, slices.Collect(slices.Chunk(losses, repeats)), err
}

func newImportance(by Metric, sets [][]string, losses [][]float64) *Importance {
	means := slice.Map(losses, definedMean)
	order := slice.UpTo(len(sets))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(means[b], means[a]) })
	names := slice.Map(sets, func(set []string) string { return strings.Join(set, " + ") })
	return &Importance{by, slice.Pick(names, order), slice.Pick(sets, order), slice.Pick(means, order), slice.Pick(slice.Map(losses, definedSD), order)}
}

// Table has the columns input, importance and sd.
func (m *Importance) Table() *frame.Frame {
	return frame.Table("Permutation importance", frame.Texts("input", m.Inputs), frame.Numbers("importance", m.Loss), frame.Numbers("sd", m.SD)).
		Noted(fmt.Sprintf("How much worse the held-out %s gets when the input is shuffled.", m.By))
}
