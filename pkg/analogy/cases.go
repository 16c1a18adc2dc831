package analogy

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// Distance names a way to measure how far apart two cases are.
type Distance string

// The distances. The zero value is Euclidean.
const (
	Euclidean Distance = "euclidean"
	Manhattan Distance = "manhattan"
)

// Scale names a way to put causes on a common footing. It spans the past cases
// and the target, and uses no outcome.
type Scale string

// The scales. The zero value is MinMax. A constant cause becomes 0.
const (
	MinMax   Scale = "min-max"
	ZScore   Scale = "z-score"
	Unscaled Scale = "none"
)

// Similarity holds the settings of retrieval.
type Similarity struct {
	Distance Distance
	Scale    Scale
	Weights  []float64 // one for each cause, multiplying its absolute or squared gap; nil means equal
}

func (s Similarity) check(causes int) error {
	switch {
	case !slices.Contains([]Distance{"", Euclidean, Manhattan}, s.Distance):
		return fmt.Errorf("the distance is %q or %q, not %q", Euclidean, Manhattan, s.Distance)
	case !slices.Contains([]Scale{"", MinMax, ZScore, Unscaled}, s.Scale):
		return fmt.Errorf("the scale is %q, %q or %q, not %q", MinMax, ZScore, Unscaled, s.Scale)
	case s.Weights != nil && (len(s.Weights) != causes || !(floats.Sum(s.Weights) > 0 && floats.Min(s.Weights) >= 0 && floats.Max(s.Weights) < math.Inf(1))):
		return fmt.Errorf("give one weight for each of the %d causes, none negative and not all zero", causes)
	}
	return nil
}

// rescale changes values in place.
func (s Scale) rescale(values []float64) {
	centre, width := floats.Min(values), floats.Max(values)-floats.Min(values)
	if s == Unscaled {
		return
	} else if width <= 1e-12*math.Abs(centre) { // a spread of rounding noise must not be blown up
		clear(values)
		return
	} else if s == ZScore {
		centre, width = stat.MeanStdDev(values, nil)
	}
	for i, v := range values {
		values[i] = (v - centre) / width
	}
}

// Cases is a case base: past situations, oldest first, with their outcomes.
type Cases struct {
	Labels   []string
	Outcomes []float64
	Causes   []string
	Values   [][]float64 // by cause, then case
}

// NewCases takes one case from each row of d. roles.Unit is not used.
func NewCases(d *frame.Frame, roles Columns) (*Cases, error) {
	roles.Unit = ""
	p, err := NewPanel(d, roles)
	if err != nil {
		return nil, err
	}
	for row, label := range p.Periods {
		if p.lacksCause(row) || math.IsNaN(p.outcome[row]) {
			return nil, fmt.Errorf("case %s lacks its outcome or a cause; fill it in or leave the case out", label)
		}
	}
	return &Cases{Labels: p.Periods, Outcomes: p.outcome, Causes: p.Columns.Causes, Values: p.causes}, nil
}

// Ranking is a case base in order of nearness to a target.
type Ranking struct {
	Cases     *Cases
	Scaled    [][]float64 // by cause: each case, and last the target
	Distances []float64   // of each case
	Order     []int       // the cases, nearest first; of equals, the latest first
}

// tie is the difference below which two distances are equal.
const tie = 1e-10

// Rank measures every case's distance from a target with these causes.
func (c *Cases) Rank(s Similarity, target ...float64) (*Ranking, error) {
	if len(c.Labels) == 0 || len(c.Outcomes) != len(c.Labels) || len(c.Values) == 0 || len(c.Values) != len(c.Causes) ||
		slices.ContainsFunc(c.Values, func(v []float64) bool { return len(v) != len(c.Labels) }) {
		return nil, errors.New("a case base needs at least one case and one cause, with every value and outcome")
	} else if len(target) != len(c.Causes) || floats.HasNaN(target) {
		return nil, fmt.Errorf("the target needs a value for each of %v", c.Causes)
	} else if err := s.check(len(target)); err != nil {
		return nil, err
	}
	return c.rank(s, target), nil
}

func (c *Cases) rank(s Similarity, target []float64) *Ranking {
	n := len(c.Labels)
	r := &Ranking{Cases: c, Distances: make([]float64, n), Order: slice.UpTo(n)}
	for j, values := range c.Values {
		scaled, weight := append(values[:n:n], target[j]), 1.0
		if s.Scale.rescale(scaled); s.Weights != nil {
			weight = s.Weights[j]
		}
		for i := range n {
			gap := math.Abs(scaled[i] - scaled[n])
			if s.Distance != Manhattan {
				gap *= gap
			}
			r.Distances[i] += weight * gap
		}
		r.Scaled = append(r.Scaled, scaled)
	}
	for i := 0; i < n && s.Distance != Manhattan; i++ {
		r.Distances[i] = math.Sqrt(r.Distances[i])
	}
	slices.SortFunc(r.Order, func(a, b int) int {
		if gap := r.Distances[a] - r.Distances[b]; math.Abs(gap) > tie {
			return int(math.Copysign(1, gap))
		}
		return b - a
	})
	return r
}

// Nearest returns the labels of the cases that tie for nearest, oldest first.
func (r *Ranking) Nearest() (labels []string) {
	for i, distance := range r.Distances {
		if distance <= r.Distances[r.Order[0]]+tie {
			labels = append(labels, r.Cases.Labels[i])
		}
	}
	return labels
}

// Baseline returns the outcome of the nearest case.
func (r *Ranking) Baseline() float64 { return r.Cases.Outcomes[r.Order[0]] }

// Levels returns the mean scaled cause of the past and of the target. A wide
// gap marks an unusual target.
func (r *Ranking) Levels() (past, target float64) {
	n, causes := len(r.Order), float64(len(r.Scaled))
	for _, scaled := range r.Scaled {
		past, target = past+stat.Mean(scaled[:n], nil)/causes, target+scaled[n]/causes
	}
	return past, target
}

// Table lists the cases from the nearest, with their scaled causes, below the target.
func (r *Ranking) Table() *frame.Frame {
	rows, n := frame.Rows(append([]string{"case", "distance", "similarity", "outcome"}, r.Cases.Causes...)...), len(r.Order)
	for _, i := range append([]int{n}, r.Order...) {
		cells := []any{"target", nil, nil, nil}
		if i < n {
			cells = []any{r.Cases.Labels[i], r.Distances[i], 1 / r.Distances[i], r.Cases.Outcomes[i]}
		}
		for _, scaled := range r.Scaled {
			cells = append(cells, scaled[i])
		}
		rows.Add(cells...)
	}
	return singles(rows.Table("Past cases, nearest first").Noted("Causes are scaled, and similarity is 1/distance."))
}

// Plot draws the cases and the target on the first and last causes, beside the
// distances of the twelve nearest.
func (r *Ranking) Plot() *chart.Figure {
	n, best, last := len(r.Order), r.Order[0], len(r.Scaled)-1
	bars := chart.Bars{Horizontal: true, ShowValues: true, Series: make([]chart.Series, 1)}
	for _, i := range r.Order[:min(n, 12)] {
		series := &bars.Series[0]
		bars.Labels, series.Values = append(bars.Labels, r.Cases.Labels[i]), append(series.Values, r.Distances[i])
		series.Counts, series.Colours = append(series.Counts, 1), append(series.Colours, chart.Grey)
	}
	bars.Series[0].Colours[0] = chart.Green
	x, y, yLabel := r.Scaled[0], r.Scaled[last], r.Cases.Causes[last]+", scaled"
	points := func(name string, from, to int, colour chart.Colour) chart.Points {
		p := chart.Points{Name: name, X: x[from:to], Y: y[from:to], Colour: colour, Counts: slices.Repeat([]int{1}, to-from)}
		if to-from == n && to == n && n <= 15 {
			p.Labels = r.Cases.Labels
		}
		return p
	}
	return chart.Grid("Which past case is most like the target?", 2,
		chart.New("Cases and target", r.Cases.Causes[0]+", scaled", yLabel, points("past", 0, n, chart.Grey), points("nearest", best, best+1, chart.Green), points("target", n, n+1, chart.Red)),
		chart.New("Distance over all causes", "Distance", "", bars))
}

// Times returns the cases with each cause multiplied by its factor, as for a change of scale.
func (c *Cases) Times(factors ...float64) (*Cases, error) {
	if len(factors) != len(c.Values) {
		return nil, fmt.Errorf("give one factor for each of %v", c.Causes)
	}
	changed := *c
	changed.Values = nil
	for j, values := range c.Values {
		changed.Values = append(changed.Values, floats.ScaleTo(make([]float64, len(values)), factors[j], values))
	}
	return &changed, nil
}
