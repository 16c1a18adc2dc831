package analogy

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/regress"
)

const (
	mostPanels = 6  // causes drawn in a dashboard
	mostNamed  = 25 // units named in a figure or a cell
)

func meansBy(values []float64, group []int32, groups int) (means []float64, counts []int) {
	sums := make([]mean, groups)
	for row, v := range values {
		sums[group[row]].add(v)
	}
	return summarise(sums)
}

// ByPeriod has each period's unweighted means over units. n counts the units
// behind the mean that rests on fewest.
func (p *Panel) ByPeriod() *frame.Frame {
	columns, fewest := []*frame.Column{frame.Texts(p.Columns.Period, p.Periods)}, make([]int, len(p.Periods))
	names := append([]string{p.Columns.Outcome}, p.Columns.Causes...)
	for j, values := range append([][]float64{p.outcome}, p.causes...) {
		means, counts := meansBy(values, p.period, len(p.Periods))
		columns = append(columns, frame.Numbers(names[j], means))
		for t, n := range counts {
			if n > 0 && (fewest[t] == 0 || n < fewest[t]) {
				fewest[t] = n
			}
		}
	}
	table := frame.Table("Means by "+p.Columns.Period, append(columns, frame.Ints("n", fewest))...)
	return table.Counting(table.Names()[len(columns)]).Noted(p.Notes...)
}

// meanOutcomes returns the periods that have an outcome, with its mean and the units behind that.
func (p *Panel) meanOutcomes() (periods []int, means []float64, counts []int) {
	means, counts = meansBy(p.outcome, p.period, len(p.Periods))
	periods = slices.DeleteFunc(slice.UpTo(len(means)), func(t int) bool { return counts[t] == 0 })
	return periods, slice.Pick(means, periods), slice.Pick(counts, periods)
}

// Unusual returns the periods whose mean outcome is far off the straight line
// through the others: a deleted residual beyond Bonferroni's 5% bound. They stay
// in the case base.
func (p *Panel) Unusual() (labels []string) {
	periods, means, _ := p.meanOutcomes()
	fit, err := regress.OLS{}.Fit(frame.Table("", frame.Numbers("x", slice.Pick(p.times, periods)), frame.Numbers("y", means)), "y ~ x")
	if err != nil || len(periods) < 5 || !(fit.R2 < 1-1e-12) {
		return nil // too few periods, or too exact a line, to call one unusual
	}
	n := float64(len(periods))
	bound := distuv.StudentsT{Sigma: 1, Nu: n - 3}.Quantile(1 - 0.025/n)
	for i, z := range fit.Influence().Standardised {
		if math.Abs(z)*math.Sqrt(n-3) > bound*math.Sqrt(max(0, n-2-z*z)) {
			labels = append(labels, p.Periods[periods[i]])
		}
	}
	return labels
}

// TrendPlot draws the mean outcome by period as bars, under its straight line.
func (p *Panel) TrendPlot() *chart.Figure {
	means, counts := meansBy(p.outcome, p.period, len(p.Periods))
	figure := chart.New("Mean "+p.Columns.Outcome+" and its trend", p.Columns.Period, p.Columns.Outcome,
		chart.Bars{Labels: p.Periods, Series: []chart.Series{{Values: means, Counts: counts, Colour: chart.Sky}}})
	periods, known, behind := p.meanOutcomes()
	curve, err := regress.Straight.Fit(slice.Pick(p.times, periods), known)
	if err != nil {
		return figure.Noted("One period makes no trend.")
	}
	line := chart.Line{Name: "linear trend", Labels: p.Periods, Colour: chart.Red, Dashed: true, Count: slices.Min(behind)}
	for _, time := range p.times {
		line.Y = append(line.Y, curve.At(time))
	}
	return figure.With(line)
}

// Dashboard draws two charts for each cause: its mean by period, and each unit's
// mean beside its mean outcome, with the atypical units coloured.
func (p *Panel) Dashboard() *chart.Figure {
	g, shown := p.Grouping(), min(len(p.causes), mostPanels)
	outcomes, _ := meansBy(p.outcome, p.unit, len(p.Units))
	var panels []*chart.Figure
	for j, name := range p.Columns.Causes[:shown] {
		means, counts := meansBy(p.causes[j], p.period, len(p.Periods))
		panels = append(panels, chart.New(name+" by "+p.Columns.Period, p.Columns.Period, name, chart.Line{Labels: p.Periods, Y: means, Counts: counts, Dots: true, Colour: chart.Blue}))
		if len(p.Units) == 1 {
			continue
		}
		causes, _ := meansBy(p.causes[j], p.unit, len(p.Units))
		byUnit := chart.New(name+" by "+p.Columns.Unit, name+map[bool]string{true: " (more is favourable)", false: " (less is favourable)"}[g.helps[j]], p.Columns.Outcome)
		good, bad := g.atypical(j)
		typical := slices.DeleteFunc(slice.UpTo(len(p.Units)), func(u int) bool { return g.against(j, u, true) || g.against(j, u, false) })
		for k, units := range [][]int{typical, good, bad} {
			points := chart.Points{Name: []string{"typical", "better than the cause suggests", "worse than it suggests"}[k],
				Colour: []chart.Colour{chart.Grey, chart.Green, chart.Red}[k], X: slice.Pick(causes, units), Y: slice.Pick(outcomes, units)}
			if k > 0 && len(p.Units) <= mostNamed {
				points.Labels = slice.Pick(p.Units, units)
			}
			byUnit.Marks = append(byUnit.Marks, points)
		}
		panels = append(panels, byUnit)
	}
	figure := chart.Grid("The causes of "+p.Columns.Outcome, 2, panels...)
	if shown < len(p.causes) {
		return figure.Noted(fmt.Sprintf("The first %d of %d causes are shown.", shown, len(p.causes)))
	}
	return figure
}

// Regress fits the outcome to the causes over all rows by least squares, with
// errors clustered by unit if there are several. It describes the panel; the
// Method for forecasting is [Regression].
func (p *Panel) Regress() (*regress.Linear, error) {
	columns, settings := []*frame.Column{frame.Numbers(p.Columns.Outcome, p.outcome)}, regress.OLS{}
	for j, name := range p.Columns.Causes {
		columns = append(columns, frame.Numbers(name, p.causes[j]))
	}
	if len(p.Units) > 1 {
		columns, settings.Cluster = append(columns, frame.Coded(p.Columns.Unit, p.unit, p.Units)), []string{p.Columns.Unit}
	}
	d, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	fit, err := settings.Fit(d, regress.Formula(p.Columns.Outcome, p.Columns.Causes...))
	if err != nil {
		return nil, err
	}
	units := lsq.Renumber(slice.Pick(p.unit, fit.Rows), len(p.Units)).Count
	for j := range fit.Support {
		fit.Support[j] = min(fit.Support[j], units) // a unit's periods are not separate people
	}
	return fit, nil
}
