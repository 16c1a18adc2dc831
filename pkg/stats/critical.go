package stats

import (
	"fmt"
	"slices"

	"edmlab/pkg/chart"
)

// Plot is a critical-difference diagram at the 5% level: the methods by mean
// rank, and a bar across each longest run that Nemenyi's test cannot tell apart.
func (c *Comparison) Plot() *chart.Figure {
	critical, order := c.CriticalDifference(0.05), c.order()
	ranks := chart.Intervals{}
	for _, m := range order {
		ranks.Labels, ranks.Values = append(ranks.Labels, c.Methods[m]), append(ranks.Values, c.MeanRanks[m])
	}
	ranks.Lower, ranks.Upper = ranks.Values, slices.Clone(ranks.Values)
	for _, run := range alikeRuns(ranks.Values, critical) {
		ranks.Upper[run[0]] = ranks.Values[run[1]]
	}
	return chart.New("Critical-difference diagram", "Mean rank (1 is best)", "Method", ranks).
		Noted(fmt.Sprintf("Methods whose ranks lie along one bar cannot be told apart. By Nemenyi's test, ranks %.2f or more apart differ at the 5%% level.", critical))
}

// alikeRuns returns the first and last place of each longest run of ascending
// ranks that spans less than critical.
func alikeRuns(ranks []float64, critical float64) (runs [][2]int) {
	last := 0
	for first := range ranks {
		reached := max(last, first)
		for last = reached; last+1 < len(ranks) && ranks[last+1]-ranks[first] < critical; {
			last++
		}
		if last > reached {
			runs = append(runs, [2]int{first, last})
		}
	}
	return runs
}
