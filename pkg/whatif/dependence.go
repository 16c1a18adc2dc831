package whatif

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/chart"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// Dependence is how the predicted risk follows one column, the others being held
// at each student's own values.
type Dependence struct {
	Values *frame.Column // those tried, under the column's name
	// Curves has a row for each of up to 500 students, with a risk for each value.
	Curves [][]float64
	// Mean is the partial dependence. Lower and Upper hold the middle 80% of Curves.
	Mean, Lower, Upper []float64
}

// Dependences holds one Dependence for each of several columns.
type Dependences []Dependence

// Dependence tries up to twelve values of each column: the commonest, or an even
// grid between the 5th and 95th percentiles.
func (m *RiskModel) Dependence(columns ...string) (Dependences, error) {
	students := sample(m.main.rows, 500)
	var all Dependences
	for _, name := range columns {
		j, err := frame.Find("input", m.subject.inputs, name)
		if err != nil {
			return nil, err
		}
		column := columnOf(m.subject.rows, m.subject.inputs[j])
		if !m.subject.changes(column.Name()) {
			return nil, m.subject.unused(column.Name())
		}
		grid := newLimit(m.subject, column.Name()).grid(column.Kind())
		if len(grid) < 2 {
			continue
		}
		d := Dependence{Values: withValues(column, grid)}
		var versions []int
		for _, student := range students {
			versions = append(versions, slices.Repeat([]int{student}, len(grid))...)
		}
		risks, err := m.riskWith(versions, withValues(column, slices.Repeat(grid, len(students))))
		if err != nil {
			return nil, err
		}
		d.Curves = slices.Collect(slices.Chunk(risks, len(grid)))
		for v := range grid {
			at := slices.Sorted(slices.Values(slice.Map(d.Curves, func(curve []float64) float64 { return curve[v] })))
			d.Mean, d.Lower, d.Upper = append(d.Mean, stat.Mean(at, nil)), append(d.Lower, frame.SortedQuantile(at, 0.1)), append(d.Upper, frame.SortedQuantile(at, 0.9))
		}
		all = append(all, d)
	}
	return all, nil
}

func (l *limit) grid(kind frame.Kind) []float64 {
	if kind != frame.Number || l.distinct <= mostLevels {
		return l.common(mostLevels)
	}
	low, high := l.usual()
	low, high = max(low, frame.SortedQuantile(l.sorted, 0.05)), min(high, frame.SortedQuantile(l.sorted, 0.95))
	return slices.Compact(slice.Map(slice.UpTo(mostLevels), func(i int) float64 { return l.snap(low + (high-low)*float64(i)/(mostLevels-1)) }))
}

// Table has the columns variable, value, mean risk, low and high.
func (all Dependences) Table() *frame.Frame {
	rows := frame.Rows("variable", "value", "mean risk", "low", "high")
	for _, d := range all {
		for v, label := range d.Values.Labels() {
			rows.Add(d.Values.Name(), label, d.Mean[v], d.Lower[v], d.Upper[v])
		}
	}
	return rows.Table("Partial dependence").Noted("Low and high hold the middle 80% of the students' own curves.")
}

// Plot draws each mean with its band, over thirty students' own curves. Those are
// left out wherever single people are hidden.
func (all Dependences) Plot() *chart.Figure {
	grid := chart.Grid("Predicted risk as one column varies", 2, slice.Map(all, Dependence.plot)...)
	grid.SameY = true
	return grid.Noted("Predictions, not effects. The band holds the middle 80% of students.")
}

func (d Dependence) plot() *chart.Figure {
	figure, line := chart.New(d.Values.Name(), "", "Risk"), chart.Line{X: d.Values.Floats()}
	figure.Y.Percent, figure.Y.Zero = true, true
	if line.X == nil {
		return figure.With(chart.Intervals{Labels: d.Values.Labels(), Values: d.Mean, Lower: d.Lower, Upper: d.Upper, Upright: true, Colour: chart.Blue})
	}
	for _, student := range sample(slice.UpTo(len(d.Curves)), 30) {
		line.Y, line.Count, line.Colour = d.Curves[student], 1, chart.Grey.Tint(0.35)
		figure = figure.With(line)
	}
	return figure.With(chart.Line{X: line.X, Y: d.Mean, Lower: d.Lower, Upper: d.Upper, Dots: true, Colour: chart.Blue, Count: len(d.Curves)})
}

// Leading returns the model's inputs that the scenarios change, and then the most
// important others, up to most in all.
func (m *RiskModel) Leading(answers Answers, importance *eval.Importance, most int) []string {
	var names []string
	for _, a := range answers {
		names = append(names, a.columns...)
	}
	for _, set := range importance.Columns {
		names = append(names, set[0])
	}
	names = slices.DeleteFunc(distinct(names), func(name string) bool { return !m.subject.changes(name) })
	return names[:min(most, len(names))]
}
