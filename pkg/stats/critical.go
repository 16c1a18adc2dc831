package stats

import (
	"fmt"

	"edmlab/pkg/chart"
)

// Plot is a critical-difference diagram at the 5% level: the methods by mean
// rank, and a bar across each longest run that Nemenyi's test cannot tell apart.
func (c *Comparison) Plot() *chart.Figure {
	critical, order := c.CriticalDifference(0.05), c.order()
	ranks := chart.Intervals{Colour: chart.Black}
	for _, m := range order {
		ranks.Labels, ranks.Values = append(ranks.Labels, c.Methods[m]), append(ranks.Values, c.MeanRanks[m])
	}
	runs := chart.Intervals{Name: "Cannot be told apart", Colour: chart.Orange}
	for _, run := range alikeRuns(ranks.Values, critical) {
		low, high := ranks.Values[run[0]], ranks.Values[run[1]]
		runs.Labels = append(runs.Labels, ranks.Labels[run[0]]+" to "+ranks.Labels[run[1]])
		runs.Values, runs.Low, runs.High = append(runs.Values, (low+high)/2), append(runs.Low, low), append(runs.High, high)
	}
	f := chart.New("Critical-difference diagram", "Mean rank (1 is best)", "Method", ranks)
	if runs.Labels != nil {
		f = f.With(runs)
	}
	return f.Noted(fmt.Sprintf("By Nemenyi's test, mean ranks %.2f or more apart differ at the 5%% level.", critical))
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
