package feature

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
	"edmlab/pkg/prep"
)

// Subset searches for the set of columns with the highest measure; of equal
// sets it takes the smaller. A missing value counts as a value of its own.
//
// MutualInformation, Gini, RoughSet and RSquared never fall when a column
// is added, even one of noise, so set Keep with them.
type Subset struct {
	Search  Search
	Measure Measure
	Keep    int // the most columns to keep; 0 means no limit, or 10 for BestK
	Budget  int // the most subsets to score; 0 means 2,000, or 4 for each column if that is more
	Bands   int // that numbers are cut into, by prep.Discretise; 0 means 5
	// Raw leaves numbers uncut. Most rows then form a group alone, and the
	// measures reach their ceiling.
	Raw  bool
	Seed uint64
}

// Fit returns d with the chosen columns, and a [*Selection].
func (s Subset) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	selection, err := s.Select(d, target)
	return asStep(d, selection, err)
}

// Select runs the search.
func (s Subset) Select(d *frame.Frame, target string) (*Selection, error) {
	if !s.Search.known() || !s.Measure.known() {
		return nil, fmt.Errorf("cannot select by %v and %v: use the constants of package feature", s.Search, s.Measure)
	}
	t, members, err := space.Classes(d, target)
	if err != nil {
		return nil, err
	}
	columns, usualKeep := len(t.Inputs), len(t.Inputs)
	if s.Search == BestK {
		usualKeep = 10
	}
	if err := cmp.Or(
		space.Default("Keep", &s.Keep, usualKeep, math.MaxInt32),
		space.Default("Budget", &s.Budget, max(2000, 4*columns), 10_000_000),
	); err != nil {
		return nil, err
	}
	table, err := s.discretise(d, t)
	if err != nil {
		return nil, err
	}
	groupers := make([]grouper, parallel.Workers(s.Budget))
	j := &judge{
		columns: columns, keep: min(s.Keep, columns), budget: s.Budget, best: noSubset,
		random: rand.New(rand.NewPCG(s.Seed, 0)), scores: map[string]float64{},
		measure: func(worker int, columns []int) float64 {
			return table.score(s.Measure, groupers[worker].tally(table, columns))
		},
	}
	if s.Measure == RSquared {
		r := newRegressions(t, members)
		j.measure = func(_ int, columns []int) float64 { return r.determination(columns) }
	}
	s.Search.run(j)
	counts := groupers[0].tally(table, j.best.columns)
	chosen := newSelection(fmt.Sprintf("%v search on %v", s.Search, s.Measure), t.Schema, j.best.columns)
	chosen.Score, chosen.Evaluated, chosen.RanOut = j.best.score, len(j.scores), j.ranOut
	chosen.Groups, chosen.AtCeiling = len(counts)/table.classes, s.Measure != RSquared && table.score(RoughSet, counts) == 1
	if chosen.RanOut {
		chosen.Notes = append(chosen.Notes, fmt.Sprintf("The search ran out of its budget of %d subsets; a better one may exist.", s.Budget))
	}
	if chosen.AtCeiling {
		chosen.Notes = append(chosen.Notes, fmt.Sprintf("The measure is at its ceiling: the kept columns split %d rows into %d groups of one class each.", t.Len(), chosen.Groups))
	}
	return chosen, nil
}

func (s Subset) discretise(d *frame.Frame, t *learn.Training) (*discrete, error) {
	if !s.Raw {
		var err error
		if d, _, err = (prep.Discretise{Bands: s.Bands}).Fit(d, t.Schema.Target); err != nil {
			return nil, err
		}
	}
	inputs, err := d.Cols(t.Schema.Names()...)
	if err != nil {
		return nil, err
	}
	codes := make([][]int32, len(inputs))
	for j, c := range inputs {
		codes[j], _ = c.Ranks()
	}
	return newDiscrete(codes, t.Class, len(t.Schema.Classes)), nil
}
