package analogy

import (
	"math"
	"slices"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
)

// Table has the columns method, mae, rmse, bias, mape, coverage and forecasts, best first.
func (t *Trial) Table() *frame.Frame {
	rows := frame.Rows("method", "mae", "rmse", "bias", "mape", "coverage", "forecasts")
	for _, s := range t.Scores {
		rows.Add(s.Method, s.MAE, s.RMSE, s.Bias, s.MAPE, s.Coverage, s.N)
	}
	units := slices.Repeat([]float64{float64(t.units())}, len(t.Scores))
	return rows.Table("Errors in forecasting " + t.panel.Columns.Outcome + " one period ahead").Behind(units).Noted(t.Notes...).
		Noted("Bias is forecast less actual. Coverage is the percentage inside the 90% interval made from earlier errors.")
}

// units counts those with a scored forecast.
func (t *Trial) units() int {
	return lsq.Renumber(slice.Pick(t.panel.unit, t.scored), len(t.panel.Units)).Count
}

// ByUnit has the columns unit, best, and each method's mean absolute error.
func (t *Trial) ByUnit() *frame.Frame {
	p := t.panel
	best, least, columns := make([]string, len(p.Units)), slice.NaNs(len(p.Units)), []*frame.Column{}
	for _, s := range t.Scores {
		errors, _ := summarise(t.maeBy(s.method, p.unit, len(p.Units)))
		for u, mae := range errors {
			if mae < least[u] || best[u] == "" && !math.IsNaN(mae) {
				best[u], least[u] = s.Method, mae
			}
		}
		columns = append(columns, frame.Numbers(s.Method, errors))
	}
	return singles(frame.Table("Mean absolute error by unit", append([]*frame.Column{frame.Texts("unit", p.Units), frame.Categories("best", best)}, columns...)...))
}

func summarise(means []mean) (values []float64, counts []int) {
	for _, m := range means {
		values, counts = append(values, m.value()), append(counts, m.n)
	}
	return values, counts
}

// Forecasts has a row for each unit and method in the target period, with the
// columns unit, method, prediction, lower, upper, actual and caution.
func (t *Trial) Forecasts() *frame.Frame {
	p, rows := t.panel, frame.Rows("unit", "method", "prediction", "lower", "upper", "actual", "caution")
	for _, row := range p.targets() {
		outside := p.outsideRange(row)
		for m, method := range t.methods {
			forecast, margin, caution := t.forecasts[m][row], t.margins[m][len(p.Periods)-1], outside
			if _, naive := method.(Naive); naive {
				caution = ""
			}
			if math.IsNaN(forecast) {
				caution = "no forecast: a cause is missing or past periods are too few"
			}
			rows.Add(p.Units[p.unit[row]], method.Name(), forecast, forecast-margin, forecast+margin, p.outcome[row], caution)
		}
	}
	return singles(rows.Table("Forecasts of " + p.Columns.Outcome + " for " + t.Target).Noted("90% intervals, from the method's absolute errors in earlier periods over all units."))
}

// Overall has each method's mean forecast for the target period, beside the mean
// outcome of the same units if that is known.
func (t *Trial) Overall() *frame.Frame {
	p, rows := t.panel, frame.Rows("method", "mean forecast", "mean actual", "margin for one unit", "n")
	for m, method := range t.methods {
		var forecast, actual mean
		for _, row := range p.targets() {
			if v := t.forecasts[m][row]; !math.IsNaN(v) {
				forecast.add(v)
				actual.add(p.outcome[row])
			}
		}
		rows.Add(method.Name(), forecast.value(), actual.value(), t.margins[m][len(p.Periods)-1], forecast.n)
	}
	return rows.Table("Forecasts for "+t.Target+", averaged over units").Counting("n").
		Noted("Nine in ten earlier forecasts were within the margin.", p.rangeNote())
}

// Plot draws each method's error overall and period by period.
func (t *Trial) Plot() *chart.Figure {
	if len(t.Scores) == 0 {
		return chart.New("Backtest", "", "", chart.Graph{Nodes: []chart.Node{{Label: "Too few periods to check a forecast"}}})
	}
	p, series := t.panel, chart.Series{Counts: slices.Repeat([]int{t.units()}, len(t.Scores))}
	first, last := p.period[t.scored[0]], p.period[t.scored[len(t.scored)-1]]+1
	var labels []string
	var lines []chart.Mark
	for _, s := range t.Scores {
		colour := chart.Palette(s.method)
		labels, series.Values, series.Colours = append(labels, s.Method), append(series.Values, s.MAE), append(series.Colours, colour)
		errors, counts := summarise(t.maeBy(s.method, p.period, len(p.Periods)))
		_, naive := t.methods[s.method].(Naive)
		lines = append(lines, chart.Line{Labels: p.Periods[first:last], Y: errors[first:last], Counts: counts[first:last], Name: s.Method, Colour: colour, Dots: true, Dashed: naive})
	}
	return chart.Grid("Which method forecasts "+p.Columns.Outcome+" best?", 2,
		chart.New("All periods", "Mean absolute error", "", chart.Bars{Labels: labels, Series: []chart.Series{series}, Horizontal: true, ShowValues: true}),
		chart.New("Period by period", p.Columns.Period, "Mean absolute error", lines...))
}
