package warning

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"edmlab/pkg/chart"
	"edmlab/pkg/dashboard"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
)

// leastStep keeps two rows of a capacity table from differing by a few students.
const leastStep = 5

// Reach is what comes of calling the students with the highest risks.
type Reach struct {
	Calls, Of int
	// Expected sums the risks of those called, and AtRisk those of everyone.
	Expected, AtRisk float64
	// Found is the share of held-out students at risk who were reached by calling
	// the same share of them, Right the share of those calls that reached one, and
	// Plain is Found for the best single column. They are NaN for a saved model.
	Found, Right, Plain float64
}

// AtRandom is how many students at risk as many calls would reach by lot.
func (r Reach) AtRandom() float64 { return r.AtRisk * ratio(r.Calls, r.Of) }

// String answers "whom do we reach?" in a sentence or two.
func (r Reach) String() string { return strings.TrimSpace(r.expectation() + " " + r.evidence()) }

func (r Reach) expectation() string {
	return fmt.Sprintf("Calling the first %d of %d students should reach about %.0f of the %.0f expected to be at risk; calling at random would reach %.0f.",
		r.Calls, r.Of, r.Expected, r.AtRisk, r.AtRandom())
}

func (r Reach) evidence() string {
	if math.IsNaN(r.Found) {
		return ""
	}
	return fmt.Sprintf("Among held-out students, calling the same share reached %.0f%% of those at risk, and %.0f%% of the calls were right.", 100*r.Found, 100*r.Right)
}

// Capacity is a list's [Reach] for a range of numbers of calls.
type Capacity struct {
	Steps  []Reach // from few calls to everyone
	Chosen Reach   // at the list's own number of calls; one of Steps

	heldOut string
}

// Capacity works out what more or fewer calls would reach.
func (l *List) Capacity() *Capacity {
	sums := make([]float64, len(l.queue)+1)
	for i, row := range l.queue {
		sums[i+1] = sums[i] + l.Risks[row]
	}
	c := &Capacity{}
	var cuts, plainCuts []eval.Cut
	if t := l.trial; t != nil {
		c.heldOut, cuts, plainCuts = t.name, t.scored("", t.risks).Cuts(), t.scored("", t.plain).Cuts()
	}
	for _, calls := range ladder(l.Calls, len(l.queue)) {
		r := Reach{Calls: calls, Of: len(l.queue), Expected: sums[calls], AtRisk: sums[len(l.queue)], Found: math.NaN(), Right: math.NaN(), Plain: math.NaN()}
		if cuts != nil {
			called, events := ratio(calls, r.Of)*float64(len(l.trial.events)), float64(cuts[len(cuts)-1].Hits)
			hits := hitsAmong(cuts, called)
			r.Found, r.Right, r.Plain = hits/events, hits/called, hitsAmong(plainCuts, called)/events
		}
		if c.Steps = append(c.Steps, r); calls == l.Calls {
			c.Chosen = r
		}
	}
	return c
}

// ladder returns round numbers of calls, with chosen and everyone.
func ladder(chosen, everyone int) []int {
	steps := []int{chosen, everyone}
	for unit := leastStep; unit < everyone; unit *= 10 {
		for _, multiple := range []int{2, 3, 4, 6, 8, 10, 15} {
			if calls := unit * multiple; calls >= everyone/200 && calls+leastStep <= everyone && max(calls-chosen, chosen-calls) >= leastStep {
				steps = append(steps, calls)
			}
		}
	}
	slices.Sort(steps)
	return slices.Compact(steps)
}

// hitsAmong is the number of events among the rows with the highest scores.
// Rows that tie at the edge count in proportion, as if drawn by lot.
func hitsAmong(cuts []eval.Cut, rows float64) float64 {
	size := func(c eval.Cut) float64 { return float64(c.Hits + c.Alarms) }
	at := sort.Search(len(cuts)-1, func(i int) bool { return size(cuts[i]) >= rows })
	var before eval.Cut
	if at > 0 {
		before = cuts[at-1]
	}
	return float64(before.Hits) + float64(cuts[at].Hits-before.Hits)*(rows-size(before))/(size(cuts[at])-size(before))
}

// Table has a row for each step.
func (c *Capacity) Table() *frame.Frame {
	names := []string{"calls", "expected to reach", "at random", "share found", "share of calls right", "found by best column"}
	note := "The three shares are measured on held-out students (" + c.heldOut + "), calling the same share of them."
	if c.heldOut == "" {
		names, note = names[:3], ""
	}
	rows := frame.Rows(names...)
	for _, r := range c.Steps {
		rows.Add(r.Calls, r.Expected, r.AtRandom(), r.Found, r.Right, r.Plain)
	}
	return rows.Table("Students at risk reached, by the number of calls").Counting("calls").Noted("Expected numbers are sums of the listed students' risks.", note)
}

// Plot draws the capacity curve: as measured on held-out students or, for a
// saved model, as expected from the risks.
func (c *Capacity) Plot() *chart.Figure {
	curve := func(name string, colour chart.Colour, y func(Reach) float64) chart.Line {
		line := chart.Line{Name: name, Colour: colour, X: []float64{0}, Y: []float64{0}, Count: c.Chosen.Of, Dashed: colour == chart.Grey}
		for _, r := range c.Steps {
			line.X, line.Y = append(line.X, float64(r.Calls)), append(line.Y, y(r))
		}
		return line
	}
	f := chart.New("Whom do the calls reach?", "Students called, highest risk first", "Share of those at risk reached")
	f.Y.Percent, f.Y.Max = true, 1
	if c.heldOut == "" {
		f = f.With(curve("expected from the risks", chart.Blue, func(r Reach) float64 { return r.Expected / r.AtRisk }))
	} else {
		f = f.With(curve(modelName, chart.Blue, func(r Reach) float64 { return r.Found }),
			curve(plainName, chart.Orange, func(r Reach) float64 { return r.Plain })).Noted("Held out: " + c.heldOut + ".")
	}
	return f.With(curve("at random", chart.Grey, func(r Reach) float64 { return ratio(r.Calls, r.Of) }),
		chart.VLine{X: float64(c.Chosen.Calls), Label: fmt.Sprintf("%d calls", c.Chosen.Calls)})
}

// Explorer has a slider for the number of calls.
func (c *Capacity) Explorer() (*dashboard.Explorer, error) {
	slider := dashboard.Control{Label: "Students called", Slider: true}
	for i, r := range c.Steps {
		if slider.Options = append(slider.Options, fmt.Sprint(r.Calls)); r.Calls == c.Chosen.Calls {
			slider.Start = i
		}
	}
	return dashboard.New("How many can you call?", []dashboard.Control{slider}, func(chosen []int) (dashboard.View, error) {
		r := c.Steps[chosen[0]]
		bar := func(label string, students float64) dashboard.Bar {
			return dashboard.Bar{Label: label, Value: students, Text: fmt.Sprintf("%.0f", students)}
		}
		reached := math.Round(r.Expected) // so that the bars add up as shown
		return dashboard.View{Headline: r.expectation(), Note: r.evidence(), People: r.Calls, Bars: []dashboard.Bar{
			bar("At risk, and called", reached), bar("At risk, and missed", math.Round(r.AtRisk)-reached), bar("Called, but not at risk", float64(r.Calls)-reached),
		}}, nil
	})
}
