package whatif

import (
	"cmp"
	"math"
	"strings"

	"edmlab/pkg/frame"
)

// Check says how far a causal answer can be leaned on.
type Check struct {
	Adjusted []string
	// Naive is the effect with no adjustment.
	Naive float64
	// Peers is the effective number of students whom the changed ones are compared
	// with, and Unmatched the share of the changed who have next to none.
	Peers, Unmatched float64
	// EValue is the risk ratio that a hidden confounder would need, with both the
	// change and the outcome, to explain the effect away (VanderWeele and Ding,
	// 2017). EValueBound is what it would need to bring the interval to zero.
	EValue, EValueBound float64
}

// Check is for a causal answer with a number, in which somebody changes.
func (a Answer) Check() (check Check, ok bool) {
	c, ok := a.comparison.(*influence)
	if !ok || a.Changed == 0 {
		return Check{}, false
	}
	risk := c.share(a.moved)
	ratio := func(effect float64) float64 { return max(0, 1+effect*float64(a.Rows)/float64(a.Changed)/risk) }
	check = Check{c.adjusted, c.naive, c.peers, c.unmatched, eValue(ratio(a.Effect)), 1}
	if a.Lower > 0 {
		check.EValueBound = eValue(ratio(a.Lower))
	} else if a.Upper < 0 {
		check.EValueBound = eValue(ratio(a.Upper))
	}
	return check, true
}

func eValue(riskRatio float64) float64 {
	riskRatio = max(riskRatio, 1/riskRatio)
	if math.IsInf(riskRatio, 0) {
		return math.NaN()
	}
	return riskRatio + math.Sqrt(riskRatio*(riskRatio-1))
}

// Checks has a row for each answer that has a [Check].
func (answers Answers) Checks() *frame.Frame {
	rows := frame.Rows("scenario", "effect", "unadjusted", "effective peers", "share unmatched", "E-value", "E-value of the interval", "adjusted for")
	for _, a := range answers {
		if c, ok := a.Check(); ok {
			rows.Add(a.Scenario, a.Effect, c.Naive, math.Round(c.Peers), math.Round(100*c.Unmatched)/100, c.EValue, c.EValueBound,
				cmp.Or(strings.Join(c.Adjusted, ", "), "nothing"))
		}
	}
	return rows.Table("Overlap, and sensitivity to a hidden confounder").Noted(
		"Peers are the students who already have the new values, counted by their weights. Unmatched students have next to no peer.",
		"E-values are risk ratios among the students changed. 1 means that no confounder is needed.")
}
