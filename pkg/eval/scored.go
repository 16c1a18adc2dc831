package eval

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn"
	"edmlab/pkg/stats"
)

// Scored holds predictions beside what really happened.
type Scored struct {
	Rows []int // where each row stands in the frame that was scored or split
	// Students numbers the student of each row, for intervals and tests. Nil makes each row one.
	Students []int32

	Classes []string    // nil for a number target
	Actual  []int32     // each row's place in Classes
	Prob    [][]float64 // Prob[class][row]

	Observed, Fitted []float64 // for a number target
}

// Score predicts every row of d and sets the result beside target. A class
// that the model never saw has probability 0. The model is not shown target.
func Score(model learn.Model, d *frame.Frame, target string) (*Scored, error) {
	prediction, actual, err := predictBlind(model, d, target)
	if err != nil {
		return nil, err
	}
	return NewScored(prediction, actual)
}

func predictBlind(model learn.Model, d *frame.Frame, target string) (*learn.Prediction, *frame.Column, error) {
	actual, inputs, err := withoutOutcome(d, target)
	if err != nil {
		return nil, nil, err
	}
	prediction, err := model.Predict(inputs)
	return prediction, actual, err
}

func withoutOutcome(d *frame.Frame, target string) (outcome *frame.Column, inputs *frame.Frame, err error) {
	if outcome, err = d.Col(target); err != nil {
		return nil, nil, err
	}
	inputs, err = d.Drop(target)
	return outcome, inputs, err
}

// scoreFold scores test, the given rows of a frame whose target has these classes.
func scoreFold(model learn.Model, test *frame.Frame, target string, rows []int, classes []string) (*Scored, error) {
	prediction, actual, err := predictBlind(model, test, target)
	if err != nil {
		return nil, err
	}
	s, err := newScored(prediction, actual, classes)
	if err != nil {
		return nil, err
	}
	s.Rows = rows
	return s, nil
}

// NewScored sets a prediction beside the actual outcome of each row.
func NewScored(prediction *learn.Prediction, actual *frame.Column) (*Scored, error) {
	if prediction.Classes == nil {
		return newScored(prediction, actual, nil)
	}
	classes := slices.Clone(prediction.Classes)
	_, levels := actual.AsCategory().Compact().Factor()
	for _, level := range levels {
		if len(frame.Match(prediction.Classes, level)) != 1 {
			classes = append(classes, level)
		}
	}
	return newScored(prediction, actual, classes)
}

// errClassesForNumbers comes of a classifier that takes a number target for classes.
var errClassesForNumbers = errors.New("the model predicts classes, but the outcome is a number")

// newScored lays the prediction out under classes, which hold all of its own.
func newScored(prediction *learn.Prediction, actual *frame.Column, classes []string) (*Scored, error) {
	s := &Scored{Rows: slice.UpTo(actual.Len()), Classes: classes}
	switch {
	case prediction.Len() != s.Len() || s.Len() == 0:
		return nil, fmt.Errorf("there are %d predictions for %d rows", prediction.Len(), s.Len())
	case actual.MissingCount() > 0:
		return nil, fmt.Errorf("column %q, row %d: the outcome is missing; leave such rows out with Complete", actual.Name(), slices.IndexFunc(s.Rows, actual.Missing)+1)
	case slices.ContainsFunc(prediction.Values, func(v float64) bool { return math.IsNaN(v - v) }):
		return nil, errors.New("the model gave a missing or infinite prediction")
	case classes == nil && prediction.Classes != nil:
		return nil, errClassesForNumbers
	case prediction.Classes == nil && (classes != nil || actual.Floats() == nil):
		return nil, fmt.Errorf("the model predicts numbers, but %q holds classes", actual.Name())
	case classes == nil:
		s.Observed, s.Fitted = actual.Floats(), prediction.Values
		return s, nil
	}
	aligned, _, err := learn.Input{Name: actual.Name(), Kind: frame.Category, Levels: classes}.Align(actual)
	if err != nil {
		return nil, err
	}
	s.Actual, _ = aligned.Factor()
	s.Prob = slice.Map(classes, func(class string) []float64 {
		if k := slices.Index(prediction.Classes, class); k >= 0 {
			return slice.Map(s.Rows, func(row int) float64 { return prediction.Row(row)[k] })
		}
		return make([]float64, s.Len())
	})
	return s, nil
}

// Len is the number of rows.
func (s *Scored) Len() int { return len(s.Rows) }

// Take returns the rows at the given places, such as those of one group.
func (s *Scored) Take(places []int) *Scored {
	taken := &Scored{Rows: take(s.Rows, places), Students: take(s.Students, places), Classes: s.Classes, Actual: take(s.Actual, places),
		Observed: take(s.Observed, places), Fitted: take(s.Fitted, places)}
	for _, prob := range s.Prob {
		taken.Prob = append(taken.Prob, slice.Pick(prob, places))
	}
	return taken
}

// Against treats the named classes together as the event, and the sum of their
// probabilities as its score.
func (s *Scored) Against(classes ...string) (*Risks, error) {
	var chosen []int
	for _, class := range classes {
		k, err := frame.Find("class", s.Classes, class)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(chosen, k) {
			chosen = append(chosen, k)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("name one or more of the classes %q", s.Classes)
	}
	return s.against(chosen...), nil
}

func (s *Scored) against(classes ...int) *Risks {
	r := &Risks{Name: strings.Join(slice.Pick(s.Classes, classes), " or "), Scores: make([]float64, s.Len())}
	for _, k := range classes {
		floats.Add(r.Scores, s.Prob[k])
	}
	r.Events = slice.Map(s.Actual, func(k int32) bool { return slices.Contains(classes, int(k)) })
	return r
}

// oneAgainstRest has an entry for each class.
func (s *Scored) oneAgainstRest() []*Risks {
	all := make([]*Risks, len(s.Classes))
	for k := range all {
		all[k] = s.against(k)
	}
	return all
}

// Confusion predicts each row's likeliest class, the first if several tie.
func (s *Scored) Confusion() *Confusion {
	c := emptyConfusion(s.Classes)
	for row, actual := range s.Actual {
		c.Counts[actual][s.likeliest(row)]++
	}
	return c
}

func (s *Scored) likeliest(row int) (best int32) {
	for k, prob := range s.Prob {
		if prob[row] > s.Prob[best][row] {
			best = int32(k)
		}
	}
	return best
}

// Predicted returns each row's likeliest class, or its fitted number.
func (s *Scored) Predicted() *frame.Column {
	if s.Classes == nil {
		return frame.Numbers("predicted", s.Fitted)
	}
	codes := make([]int32, s.Len())
	for row := range codes {
		codes[row] = s.likeliest(row)
	}
	return frame.Coded("predicted", codes, s.Classes)
}

// AUC is the mean of each class's AUC against the rest, over the classes that
// these rows hold. It is NaN if they hold only one.
func (s *Scored) AUC() float64 { return definedMean(slice.Map(s.oneAgainstRest(), (*Risks).AUC)) }

// AUCInterval gives DeLong's 95% interval for AUC. It is NaN unless every class
// has two or more rows.
func (s *Scored) AUCInterval() (lower, upper float64) {
	_, lower, upper, _ = stats.DeLongInterval(s.Actual, s.Prob, s.Students...)
	return lower, upper
}

// DeLong tests the AUC of s less that of other, which scored the same rows.
func (s *Scored) DeLong(other *Scored) (stats.Contrast, error) {
	if !slices.Equal(s.Rows, other.Rows) || !slices.Equal(s.Actual, other.Actual) || !slices.Equal(s.Classes, other.Classes) {
		return stats.Contrast{}, fmt.Errorf("DeLong's test needs two models' scores on the same rows")
	}
	return stats.DeLong(s.Actual, s.Prob, other.Prob, s.Students...)
}

// HandTill is Hand and Till's AUC: the mean over ordered pairs of classes of
// the AUC on the rows of that pair alone. It does not depend on class sizes.
func (s *Scored) HandTill() float64 {
	rowsOf := make([][]int, len(s.Classes))
	for row, k := range s.Actual {
		rowsOf[k] = append(rowsOf[k], row)
	}
	var areas []float64
	for k, risks := range s.oneAgainstRest() {
		for other, rows := range rowsOf {
			if other != k {
				areas = append(areas, risks.Take(slices.Concat(rowsOf[k], rows)).AUC())
			}
		}
	}
	return definedMean(areas)
}

// Metrics gives every metric of these rows.
func (s *Scored) Metrics() Metrics {
	if s.Classes == nil {
		m, n := undefinedMetrics(s.Len()), float64(s.Len())
		m.RMSE = floats.Distance(s.Observed, s.Fitted, 2) / math.Sqrt(n)
		m.MAE = floats.Distance(s.Observed, s.Fitted, 1) / n
		if s.Len() > 0 && slices.Min(s.Observed) < slices.Max(s.Observed) {
			m.R2 = stat.RSquaredFrom(s.Fitted, s.Observed, nil)
		}
		return m
	}
	const leastProbability = 1e-15
	m := s.Confusion().Metrics()
	m.AUC, m.LogLoss = s.AUC(), 0
	for row, k := range s.Actual {
		m.LogLoss -= math.Log(max(leastProbability, s.Prob[k][row]))
	}
	m.LogLoss /= float64(s.Len())
	return m
}

// pool joins the predictions of a plan's first repeat, in the order of the
// frame's rows. A mean over repeats would be an ensemble's, and score too well.
func pool(plan *Plan, folds []*Scored) *Scored {
	all := &Scored{Classes: folds[0].Classes, Prob: make([][]float64, len(folds[0].Prob))}
	for i, fold := range folds {
		if plan.Folds[i].Repeat != plan.Folds[0].Repeat {
			continue
		}
		all.Rows = append(all.Rows, fold.Rows...)
		all.Actual = append(all.Actual, fold.Actual...)
		all.Observed = append(all.Observed, fold.Observed...)
		all.Fitted = append(all.Fitted, fold.Fitted...)
		for k, prob := range fold.Prob {
			all.Prob[k] = append(all.Prob[k], prob...)
		}
	}
	order := slice.UpTo(len(all.Rows))
	slices.SortFunc(order, func(a, b int) int { return all.Rows[a] - all.Rows[b] })
	return all.Take(order)
}
