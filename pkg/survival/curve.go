package survival

import (
	"math"
	"slices"
	"sort"

	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

var unknown = stats.Estimate{Value: math.NaN(), Lower: math.NaN(), Upper: math.NaN()}

// proportion returns p with its interval on the log scale, as R's survfit does.
func proportion(p, se float64) stats.Estimate {
	if p == 0 {
		return stats.Estimate{Value: 0, Lower: math.NaN(), Upper: math.NaN()}
	}
	spread := math.Exp(stats.Z95 * se / p)
	return stats.Estimate{Value: p, Lower: p / spread, Upper: min(1, p*spread)}
}

// Point is a curve at a time when somebody left or was last seen.
type Point struct {
	Time                     float64
	AtRisk, Events, Censored int
	// Survival is the share still there after Time, and SE is Greenwood's error.
	Survival, SE float64
}

// Estimate returns Survival with its interval.
func (p Point) Estimate() stats.Estimate { return proportion(p.Survival, p.SE) }

// Curve is one group's Kaplan-Meier estimate.
type Curve struct {
	Level     string
	N, Events int
	Points    []Point
}

// Curves is a Kaplan-Meier curve for each group.
type Curves struct {
	Variable string // the Group column, or ""
	TimeName string
	Groups   []Curve
	steps    [][]step
	note     string
}

// KaplanMeier estimates the share still there over time, for each value of
// c.Group. Graduates count as censored.
func KaplanMeier(d *frame.Frame, c Columns) (*Curves, error) {
	s, err := c.Within("").read(d)
	if err != nil {
		return nil, err
	}
	curves := &Curves{Variable: s.group.name, TimeName: s.timeName, steps: s.allSteps(), note: s.note}
	for g, steps := range curves.steps {
		curves.Groups = append(curves.Groups, curveOf(s.group.levels[g], steps, s.times))
	}
	return curves, nil
}

func curveOf(level string, steps []step, times []float64) Curve {
	curve := Curve{Level: level, N: int(steps[0].atRisk), Points: make([]Point, len(steps))}
	survival, greenwood := 1.0, 0.0
	for i, s := range steps {
		n, events := float64(s.atRisk), float64(s.exits[dropout])
		survival *= (n - events) / n
		greenwood += events / (n * (n - events))
		curve.Events += int(events)
		curve.Points[i] = Point{times[s.time], int(n), int(events), int(s.gone() - s.exits[dropout]), survival, survival * math.Sqrt(greenwood)}
	}
	return curve
}

// End returns the last time at which anybody was followed.
func (c Curve) End() float64 { return c.Points[len(c.Points)-1].Time }

// upTo returns the points at or before t.
func (c Curve) upTo(t float64) []Point {
	return c.Points[:sort.Search(len(c.Points), func(i int) bool { return c.Points[i].Time > t*(1+tolerance) })]
}

// held returns the curve at t, held level past its end.
func (c Curve) held(t float64) Point {
	if points := c.upTo(t); len(points) > 0 {
		return points[len(points)-1]
	}
	return Point{Survival: 1}
}

// covers reports whether the curve is known at t.
func (c Curve) covers(t float64) bool { return t <= c.End()*(1+tolerance) || c.held(t).Survival == 0 }

// At returns the share still there after time t, which is unknown once nobody
// is followed any longer.
func (c Curve) At(t float64) stats.Estimate {
	if !c.covers(t) {
		return unknown
	}
	return c.held(t).Estimate()
}

// AtRisk returns how many were followed until t or later.
func (c Curve) AtRisk(t float64) int {
	if i := sort.Search(len(c.Points), func(i int) bool { return c.Points[i].Time >= t }); i < len(c.Points) {
		return c.Points[i].AtRisk
	}
	return 0
}

// Quantile returns the time by which the share p has left, NaN where that is not
// reached. Where the curve rests exactly on 1-p it is the middle of that stretch,
// or its start if there is no later drop. The bounds are where the curve's own
// bounds cross.
func (c Curve) Quantile(p float64) stats.Estimate {
	crossing := func(height func(Point) float64) float64 {
		first := slices.IndexFunc(c.Points, func(point Point) bool { return height(point) < 1-p+tolerance })
		if first < 0 {
			return math.NaN()
		}
		start, rest := c.Points[first], c.Points[first:]
		next := slices.IndexFunc(rest, func(point Point) bool { return height(point) < height(start) })
		if next >= 0 && height(start) > 1-p-tolerance {
			return (start.Time + rest[next].Time) / 2
		}
		return start.Time
	}
	return stats.Estimate{
		Value: crossing(func(p Point) float64 { return p.Survival }),
		Lower: crossing(func(p Point) float64 { return p.Estimate().Lower }),
		Upper: crossing(func(p Point) float64 { return p.Estimate().Upper }),
	}
}

// RestrictedMean returns the mean time stayed out of the first horizon, which is
// the area under the curve, with its standard error.
func (c Curve) RestrictedMean(horizon float64) (mean, se float64) {
	if !c.covers(horizon) {
		return math.NaN(), math.NaN()
	}
	variance, until := 0.0, horizon
	for _, p := range slices.Backward(c.upTo(horizon)) {
		mean, until = mean+p.Survival*(until-p.Time), p.Time
		if n, events := float64(p.AtRisk), float64(p.Events); n > events {
			variance += mean * mean * events / (n * (n - events))
		}
	}
	return mean + until, math.Sqrt(variance)
}

// Horizon returns a time at which to compare groups: that by which three
// quarters of the dropouts seen had happened, or the end if there were none.
func (c Curve) Horizon() float64 {
	events := 0
	for _, p := range c.Points {
		if events += p.Events; events > 0 && p.Time > 0 && 4*events >= 3*c.Events {
			return p.Time
		}
	}
	return c.End()
}
