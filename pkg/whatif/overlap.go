package whatif

import (
	"math"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/boost"
)

// overlap sets the changed rows beside their peers: the real rows that already
// have values like the new ones.
type overlap struct {
	peers []int
	// weights says how many changed rows each peer stands for: a density ratio.
	weights []float64
	// Of the changed rows that were checked, unmatched have next to no peer.
	checked, unmatched int
}

// peers leaves out the rows whose weight is zero by construction.
func (w *world) peers() ([]int, error) {
	changed := w.columns()
	// A peer has left the subgroup in so far as that is defined by a changed column.
	lasting := slices.DeleteFunc(slices.Clone(w.where), func(c frame.Condition) bool { return slices.Contains(changed, c.Uses()[0]) })
	peers, err := meeting(w.before, slice.UpTo(w.before.Len()), lasting)
	for _, c := range w.changes {
		const mostListed = 30
		old, arrivals := valuesOf(c.column), slice.Pick(valuesOf(columnOf(w.after, c.column.Name())), w.moved)
		slices.Sort(arrivals)
		arrivals = slices.CompactFunc(arrivals, same)
		peers = slices.DeleteFunc(peers, func(row int) bool {
			at, found := slices.BinarySearch(arrivals, old[row])
			return !found && (math.IsNaN(old[row]) || len(arrivals) <= mostListed && len(arrivals) < len(w.moved) || at == 0 || at == len(arrivals))
		})
	}
	return peers, err
}

// match trains classifiers to tell changed rows from peers by some columns. Their
// odds are the density ratio (Díaz, Williams, Hoffman and Schenck, 2021), which
// for a yes-or-no change is the odds of the propensity score.
func (w *world) match(moved, peers []int, columns []string, fold []int, learners ...learn.Learner) (overlap, error) {
	chances, err := crossFit{
		inputs:   stacked(columns, w.after, moved, w.before, peers),
		events:   slices.Concat(slices.Repeat([]bool{true}, len(moved)), make([]bool, len(peers))),
		fold:     slice.Pick(fold, slices.Concat(moved, peers)),
		learners: learners,
	}.chances()
	if err != nil {
		return overlap{}, err
	}
	o, average := overlap{peers: peers, checked: len(moved)}, float64(len(moved))/float64(len(peers))
	// Fifty to one is a propensity of 2%. Where changed rows are few among many
	// peers, or the reverse, odds of that size mean more, or less.
	tooHigh := max(10*average, min(50, 200*average), 10)
	for i, chance := range chances {
		if odds := chance / (1 - chance); i >= len(moved) {
			o.weights = append(o.weights, min(odds, 2*tooHigh))
		} else if odds > tooHigh {
			o.unmatched++
		}
	}
	return o, nil
}

func (o overlap) unmatchedShare() float64 { return float64(o.unmatched) / float64(o.checked) }

// checkResemblance finds new values that are usual in themselves, but never seen
// in students like these.
func (w *world) checkResemblance(inputs []string, units lsq.Groups) error {
	const mostRows, mostUnlike, fewestChecked = 2000, 0.3, 30
	peers, err := w.peers()
	if err != nil || min(len(w.moved), len(peers)) < fewestChecked {
		return err
	}
	o, err := w.match(sample(w.moved, mostRows), sample(peers, mostRows), inputs, deal(units, 2, 0), boost.XGBoost{Rounds: 40, Depth: 3, Rate: 0.25})
	switch {
	case err != nil:
		return err
	case o.unmatchedShare() > mostUnlike:
		return refuse("it is outside the data's support: %s of the changed students would be unlike any real one", percent(o.unmatched, o.checked))
	case o.unmatchedShare() > 0.05:
		w.note("After the change, %s of those changed are unlike any real student, so the model is guessing for them.", percent(o.unmatched, o.checked))
	}
	return nil
}
