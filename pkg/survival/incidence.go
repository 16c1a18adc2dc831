package survival

import (
	"fmt"
	"math"
	"sort"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

// IncidencePoint is how many had gone each way by a time.
type IncidencePoint struct {
	Time float64
	// Dropout and Graduation are cumulative shares, and SE is Dropout's error.
	Dropout, SE, Graduation float64
	// Naive is one minus the Kaplan-Meier estimate that censors graduates.
	Naive float64
}

// IncidenceCurve is one group's cumulative incidence.
type IncidenceCurve struct {
	Level  string
	N      int
	Points []IncidencePoint
}

// Incidences is the cumulative incidence for each group.
type Incidences struct {
	Variable, TimeName string
	Groups             []IncidenceCurve
	note               string
}

// Incidence estimates the share who have dropped out over time by Aalen and
// Johansen's method. A graduate can no longer drop out, so censoring graduates
// as [KaplanMeier] does overstates that share.
func Incidence(d *frame.Frame, c Columns) (*Incidences, error) {
	s, err := c.Within("").read(d)
	if err != nil {
		return nil, err
	}
	result := &Incidences{Variable: s.group.name, TimeName: s.timeName, note: s.note}
	for g, steps := range s.allSteps() {
		result.Groups = append(result.Groups, IncidenceCurve{s.group.levels[g], int(steps[0].atRisk), incidenceOf(steps, s.times)})
	}
	return result, nil
}

func incidenceOf(steps []step, times []float64) []IncidencePoint {
	points := make([]IncidencePoint, len(steps))
	var at IncidencePoint
	enrolled := 1.0
	// The delta-method variance is a quadratic in the current incidence, so its
	// three coefficients can be kept as running sums.
	var square, linear, constant float64
	for i, s := range steps {
		n, left, finished := float64(s.atRisk), float64(s.exits[dropout]), float64(s.exits[graduated])
		at.Time = times[s.time]
		at.Dropout += enrolled * left / n
		at.Graduation += enrolled * finished / n
		at.Naive += (1 - at.Naive) * left / n
		greenwood, cross := 0.0, enrolled*left/(n*n)
		if gone := left + finished; gone < n {
			greenwood = gone / (n * (n - gone))
		}
		square += greenwood
		linear -= 2 * (greenwood*at.Dropout + cross)
		constant += at.Dropout*(greenwood*at.Dropout+2*cross) + cross*enrolled*(n-left)/n
		at.SE = math.Sqrt(max(0, (square*at.Dropout+linear)*at.Dropout+constant))
		enrolled *= (n - left - finished) / n
		points[i] = at
	}
	return points
}

// At returns the curve at time t, held level past its end.
func (c IncidenceCurve) At(t float64) IncidencePoint {
	if after := sort.Search(len(c.Points), func(i int) bool { return c.Points[i].Time > t }); after > 0 {
		return c.Points[after-1]
	}
	return IncidencePoint{}
}

// Last returns the curve at the end of its follow-up.
func (c IncidenceCurve) Last() IncidencePoint { return c.Points[len(c.Points)-1] }

// Table returns each group's shares at the end of its follow-up.
func (c *Incidences) Table() *frame.Frame {
	rows := frame.Rows("level", "n", "time", "dropout", "lower", "upper", "graduation", "1 - Kaplan-Meier")
	for _, curve := range c.Groups {
		p := curve.Last()
		e := proportion(p.Dropout, p.SE)
		rows.Add(curve.Level, curve.N, p.Time, p.Dropout, e.Lower, e.Upper, p.Graduation, p.Naive)
	}
	return rows.Table(titled("Cumulative incidence", c.Variable)).Counting("n").Noted("Aalen-Johansen, with 95% limits on the log scale.", c.note)
}

// Plot draws each group's incidence of dropout. A single group is drawn beside
// its incidence of graduation and the estimate that censors graduates.
func (c *Incidences) Plot() *chart.Figure {
	figure := chart.New(titled("Cumulative incidence", c.Variable), c.TimeName, "Share of those who entered")
	figure.Y.Percent = true
	line := func(name string, curve IncidenceCurve, band bool, value func(IncidencePoint) float64) chart.Line {
		return stepLine(name, curve.N, 0, band, len(curve.Points), func(i int) (float64, stats.Estimate) {
			return curve.Points[i].Time, proportion(value(curve.Points[i]), curve.Points[i].SE)
		})
	}
	left := func(p IncidencePoint) float64 { return p.Dropout }
	if len(c.Groups) == 1 {
		only := c.Groups[0]
		naive := line("Dropout if graduates are censored", only, false, func(p IncidencePoint) float64 { return p.Naive })
		naive.Dashed = true
		return figure.With(line("Dropout", only, true, left), naive, line("Graduation", only, false, func(p IncidencePoint) float64 { return p.Graduation }))
	}
	shown := largest(c.Groups, func(curve IncidenceCurve) int { return curve.N })
	for _, curve := range shown {
		figure = figure.With(line(curve.Level, curve, len(shown) <= mostBands, left))
	}
	if len(shown) < len(c.Groups) {
		figure = figure.Noted(fmt.Sprintf("The %d largest of %d groups.", len(shown), len(c.Groups)))
	}
	return figure
}

// Parts shows the incidence as its plot and table.
func (c *Incidences) Parts() []any { return []any{c.Plot(), c.Table()} }
