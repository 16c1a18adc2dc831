package eval

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/internal/slice"
)

// ErrUndefined says that a metric does not exist for these rows.
var ErrUndefined = errors.New("undefined: the rows are all of one class")

// Risks pairs scores with whether an event happened. Rows with equal scores
// are always taken together, so no result depends on the order of the rows.
type Risks struct {
	Name   string
	Scores []float64
	Events []bool
}

// NewRisks checks that there is one score for each event.
func NewRisks(name string, scores []float64, events []bool) (*Risks, error) {
	if len(scores) != len(events) {
		return nil, fmt.Errorf("there are %d scores for %d outcomes", len(scores), len(events))
	}
	if row := slices.IndexFunc(scores, math.IsNaN); row >= 0 {
		return nil, fmt.Errorf("row %d has no score", row+1)
	}
	return &Risks{name, slices.Clone(scores), slices.Clone(events)}, nil
}

// AUC is the chance that a row with the event outscores one without, a tie
// counting a half. It is ErrUndefined unless there are rows of both kinds.
func AUC(scores []float64, events []bool) (float64, error) {
	r, err := NewRisks("", scores, events)
	if err != nil {
		return math.NaN(), err
	}
	area := r.AUC()
	if math.IsNaN(area) {
		return area, ErrUndefined
	}
	return area, nil
}

// Take returns the given rows, which may repeat.
func (r *Risks) Take(rows []int) *Risks {
	return &Risks{r.Name, take(r.Scores, rows), take(r.Events, rows)}
}

// A Cut counts the rows that score Threshold or more.
type Cut struct {
	Threshold    float64
	Hits, Alarms int // rows with the event, and without it
}

// Cuts has an entry for each distinct score, highest first.
func (r *Risks) Cuts() []Cut {
	var with, without []float64
	for i, score := range r.Scores {
		if r.Events[i] {
			with = append(with, score)
		} else {
			without = append(without, score)
		}
	}
	slices.Sort(with)
	slices.Sort(without)
	cuts := make([]Cut, 0, len(r.Scores))
	for w, o := len(with), len(without); w+o > 0; {
		threshold := math.Inf(-1)
		if w > 0 {
			threshold = with[w-1]
		}
		if o > 0 {
			threshold = max(threshold, without[o-1])
		}
		for w > 0 && !cmp.Less(with[w-1], threshold) {
			w--
		}
		for o > 0 && !cmp.Less(without[o-1], threshold) {
			o--
		}
		cuts = append(cuts, Cut{threshold, len(with) - w, len(without) - o})
	}
	return cuts
}

// AUC is the area under the ROC curve, or NaN for rows of one class.
func (r *Risks) AUC() float64 {
	var last Cut
	twiceWon := 0.0
	for _, cut := range r.Cuts() {
		twiceWon += float64(cut.Alarms-last.Alarms) * float64(cut.Hits+last.Hits)
		last = cut
	}
	return twiceWon / (2 * float64(last.Hits) * float64(last.Alarms))
}

// AveragePrecision is the mean precision at the rows with the event, without
// interpolation, or NaN if there are none.
func (r *Risks) AveragePrecision() float64 {
	found, sum := 0, 0.0
	for _, cut := range r.Cuts() {
		sum += float64(cut.Hits-found) * ratio(cut.Hits, cut.Hits+cut.Alarms)
		found = cut.Hits
	}
	return sum / float64(found)
}

// A Curve is a line through points, with the area that sums it up.
type Curve struct {
	Name string
	X, Y []float64
	Area float64
}

// ROC is the share of events found (Y) against the share of false alarms (X),
// from (0, 0) to (1, 1).
func (r *Risks) ROC() Curve {
	cuts := append([]Cut{{}}, r.Cuts()...)
	all := cuts[len(cuts)-1]
	curve := Curve{Name: r.Name, Area: r.AUC()}
	for _, cut := range cuts {
		curve.X, curve.Y = append(curve.X, ratio(cut.Alarms, all.Alarms)), append(curve.Y, ratio(cut.Hits, all.Hits))
	}
	return curve
}

// PrecisionRecall is precision (Y) against recall (X) at each distinct score.
// Its area is the average precision.
func (r *Risks) PrecisionRecall() Curve {
	cuts := r.Cuts()
	curve := Curve{Name: r.Name, Area: r.AveragePrecision()}
	for _, cut := range cuts {
		curve.X, curve.Y = append(curve.X, ratio(cut.Hits, cuts[len(cuts)-1].Hits)), append(curve.Y, ratio(cut.Hits, cut.Hits+cut.Alarms))
	}
	return curve
}

// Calibration sets predicted probabilities beside what happened, in bins.
type Calibration struct {
	Name                string
	N                   []int
	Predicted, Observed []float64
	Error               float64 // expected calibration error: the mean gap, weighted by bin size
	Brier               float64 // mean squared error of the probabilities
}

// Calibration uses bins of about equal size; 0 means 10. Equal scores share a
// bin, so there may be fewer.
func (r *Risks) Calibration(bins int) *Calibration {
	c, total := &Calibration{Name: r.Name}, len(r.Scores)
	if bins <= 0 {
		bins = 10
	}
	bins = min(bins, total)
	var start, last Cut
	sum := 0.0
	for _, cut := range r.Cuts() {
		hits, alarms, p := float64(cut.Hits-last.Hits), float64(cut.Alarms-last.Alarms), cut.Threshold
		sum += (hits + alarms) * p
		c.Brier += hits*(1-p)*(1-p) + alarms*p*p
		last = cut
		if from, to := start.Hits+start.Alarms, cut.Hits+cut.Alarms; to*bins/total > from*bins/total {
			c.N = append(c.N, to-from)
			c.Predicted = append(c.Predicted, sum/float64(to-from))
			c.Observed = append(c.Observed, ratio(cut.Hits-start.Hits, to-from))
			c.Error += math.Abs(sum - float64(cut.Hits-start.Hits))
			start, sum = cut, 0
		}
	}
	c.Error /= float64(total)
	c.Brier /= float64(total)
	slices.Reverse(c.N)
	slices.Reverse(c.Predicted)
	slices.Reverse(c.Observed)
	return c
}

func ratio(part, whole int) float64 { return float64(part) / float64(whole) }

// take leaves nil a field that is not in use.
func take[T any](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	return slice.Pick(values, rows)
}
