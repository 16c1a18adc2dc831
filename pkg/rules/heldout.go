package rules

import (
	"math/rand/v2"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

// Check is the same rules counted on the rows that chose them, and on others.
type Check struct {
	Chosen, HeldOut Rules
	// P has each rule's held-out test, corrected for their number by Holm's method.
	P []float64
}

// HeldOut mines a random half of the rows, and counts the ten strongest of the
// [Rules.Best] on the other half. The cut of the outcome comes from the first too.
func (m Miner) HeldOut(d *frame.Frame, seed uint64, outcome string, inputs ...string) (*Check, error) {
	const mostChecked = 10
	order := rand.New(rand.NewPCG(seed, 0)).Perm(d.Len())
	found, err := m.Mine(d.Take(order[:len(order)/2]), outcome, inputs...)
	if err != nil {
		return nil, err
	}
	found = found.Best()
	c := &Check{Chosen: found[:min(mostChecked, len(found))]}
	if c.HeldOut, err = c.Chosen.On(d.Take(order[len(order)/2:])); err != nil {
		return nil, err
	}
	for _, r := range c.HeldOut {
		c.P = append(c.P, r.P())
	}
	c.P = stats.Holm(c.P)
	return c, nil
}

// Confirmed returns the held-out rules whose corrected p is below 0.05.
func (c *Check) Confirmed() (confirmed Rules) {
	for i, r := range c.HeldOut {
		if c.P[i] < 0.05 {
			confirmed = append(confirmed, r)
		}
	}
	return confirmed
}

// Table is that of the held-out rules, with the lift that chose each and its test.
func (c *Check) Table() *frame.Frame {
	chosen := c.Chosen.lifts("").Values
	columns := append(slices.Clone(c.HeldOut.Table().Columns()), frame.Numbers("lift when chosen", chosen), frame.Numbers("p (Holm)", c.P))
	return frame.Table("Rules on held-out rows", columns...).Counting("n")
}

// Plot sets each rule's two lifts side by side.
func (c *Check) Plot() *chart.Figure {
	return chart.New("Lift, with 95% intervals", "Lift", "", chart.VLine{X: 1},
		c.Chosen.lifts("On the rows that chose the rule"), c.HeldOut.lifts("On held-out rows"))
}

// Parts shows the table and, if there is a rule, the figure.
func (c *Check) Parts() []any {
	if len(c.Chosen) == 0 {
		return []any{c.Table()}
	}
	return []any{c.Table(), c.Plot()}
}
