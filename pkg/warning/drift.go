package warning

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// The customary bounds of the population stability index.
const someDrift, largeDrift = 0.1, 0.25

// Shift is how one input differs between the past students and the listed ones.
type Shift struct {
	Input string
	// PSI is the population stability index over the past's tenths or categories,
	// with gaps as one more.
	PSI float64
	// Verdict is "large" from 0.25 and "some" from 0.1, unless chance gives as
	// much one time in a thousand. Otherwise it is "little".
	Verdict string

	pastMean, mean, pastGaps, gaps, strange float64
}

// Drift is the shift of every input, and of the columns that shifted too far to be
// one, greatest first.
type Drift struct {
	Shifts []Shift
	rows   int
}

// Drift compares this year's students with the past ones. It is nil if the list
// is of past students alone.
func (l *List) Drift() (*Drift, error) {
	if l.current == nil {
		return nil, nil
	}
	drift := &Drift{rows: l.current.Len()}
	for _, in := range slices.Concat(l.model.inputs, l.dropped) {
		given, err := l.current.Col(in.Name)
		if err != nil {
			return nil, err
		}
		c, err := in.conform(given)
		if err != nil {
			return nil, err
		}
		s := Shift{Input: in.Name, pastMean: math.NaN(), mean: math.NaN(),
			pastGaps: ratio(in.counts[0], in.rows()), gaps: ratio(given.MissingCount(), c.Len()), strange: ratio(in.strange(given, c), c.Len())}
		if in.Kind == frame.Number && min(c.Len()-c.MissingCount(), in.rows()-in.counts[0]) >= leastStep {
			s.pastMean, s.mean = in.mean, stat.Mean(slice.Known(c.Floats()), nil)
		}
		s.PSI, s.Verdict = stability(in.counts, in.tally(c))
		drift.Shifts = append(drift.Shifts, s)
	}
	slices.SortStableFunc(drift.Shifts, func(a, b Shift) int { return cmp.Compare(b.PSI, a.PSI) })
	return drift, nil
}

// stability adds a row's worth of the pooled shares to both sides, so that an
// empty cell has a finite term.
func stability(past, now []int) (psi float64, verdict string) {
	var before, after, cells float64
	for i := range past {
		before, after = before+float64(past[i]), after+float64(now[i])
	}
	for i := range past {
		if pooled := float64(past[i]+now[i]) / (before + after); pooled > 0 {
			p, q := (float64(past[i])+pooled)/(before+1), (float64(now[i])+pooled)/(after+1)
			psi, cells = psi+(q-p)*math.Log(q/p), cells+1
		}
	}
	switch {
	case psi < someDrift || psi < (1/before+1/after)*(distuv.ChiSquared{K: cells - 1}).Quantile(0.999):
		return psi, "little"
	case psi < largeDrift:
		return psi, "some"
	}
	return psi, "large"
}

// Large names the inputs that have shifted a lot.
func (d *Drift) Large() (names []string) {
	for _, s := range d.Shifts {
		if s.Verdict == "large" {
			names = append(names, s.Input)
		}
	}
	return names
}

// Table has a row for each input.
func (d *Drift) Table() *frame.Frame {
	rows := frame.Rows("column", "psi", "drift", "mean before", "mean now", "empty before", "empty now", "never seen")
	for _, s := range d.Shifts {
		rows.Add(s.Input, s.PSI, s.Verdict, s.pastMean, s.mean, s.pastGaps, s.gaps, s.strange)
	}
	return rows.Table("This year's students beside the past ones").Behind(slices.Repeat([]float64{float64(d.rows)}, len(d.Shifts))).Noted(
		"psi is the population stability index: under 0.1 is little and over 0.25 large, unless so few students could give it by chance.",
		"\"never seen\" is the share with a new category, which counts as empty, or a number beyond the past range, which counts as the end of it.")
}

// Plot draws the greatest shifts.
func (d *Drift) Plot() *chart.Figure {
	const mostShown = 12
	colours := map[string]chart.Colour{"little": chart.Grey, "some": chart.Orange, "large": chart.Red}
	var labels []string
	var series chart.Series
	for _, s := range d.Shifts[:min(mostShown, len(d.Shifts))] {
		labels, series.Values = append(labels, s.Input), append(series.Values, min(s.PSI, 1))
		series.Colours, series.Counts = append(series.Colours, colours[s.Verdict]), append(series.Counts, d.rows)
	}
	return chart.New("How far each column has drifted", "Population stability index, up to 1", "",
		chart.Bars{Labels: labels, Series: []chart.Series{series}, Horizontal: true}, chart.VLine{X: largeDrift},
	).Noted("Red is a large drift, from the dashed line on, and orange is some. Grey is little, or no more than chance gives so few students.")
}

// Parts shows the plot and the table.
func (d *Drift) Parts() []any { return []any{d.Plot(), d.Table()} }
