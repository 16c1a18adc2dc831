package panel

import (
	"math"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
)

// Course is the mean of some columns in each period, among chosen units and the rest.
type Course struct {
	Period  string
	Periods []string
	Columns []string
	// Means and Counts go by column, then chosen or not, then period.
	Means  [][2][]float64
	Counts [][2][]int
}

var courseSides = [2]string{"chosen", "the rest"}

// Course follows the columns through the periods. units labels the chosen units.
func (p Data) Course(units []string, columns ...string) (*Course, error) {
	periods, places, err := p.Periods()
	if err != nil {
		return nil, err
	}
	unit, err := p.Rows.Col(p.Unit)
	if err != nil {
		return nil, err
	}
	chosen, _ := unit.WithLevels(units...).Factor()
	c := &Course{Period: p.Period, Periods: periods, Columns: columns}
	for _, name := range columns {
		values, err := p.Rows.Floats(name)
		if err != nil {
			return nil, err
		}
		means := [2][]float64{make([]float64, len(periods)), make([]float64, len(periods))}
		counts := [2][]int{make([]int, len(periods)), make([]int, len(periods))}
		for i, v := range values {
			if side := -min(0, chosen[i]); !math.IsNaN(v) {
				means[side][places[i]] += v
				counts[side][places[i]]++
			}
		}
		for side := range means {
			for t, n := range counts[side] {
				means[side][t] /= float64(n)
			}
		}
		c.Means, c.Counts = append(c.Means, means), append(c.Counts, counts)
	}
	return c, nil
}

// Table gives each column's first and last means, and its mean change from one
// period to the next: as a difference and, for positive values, as compound growth.
func (c *Course) Table() *frame.Frame {
	last := len(c.Periods) - 1
	rows := frame.Rows("variable", "units", "n", "in "+c.Periods[0], "in "+c.Periods[last], "change a period", "growth a period, %")
	for j, name := range c.Columns {
		for side, means := range c.Means[j] {
			growth := math.NaN()
			if means[0] > 0 && means[last] > 0 {
				growth = 100 * (math.Pow(means[last]/means[0], 1/float64(last)) - 1)
			}
			n := min(c.Counts[j][side][0], c.Counts[j][side][last])
			if n == 0 {
				n = max(c.Counts[j][side][0], c.Counts[j][side][last])
			}
			rows.Add(name, courseSides[side], n, means[0], means[last], (means[last]-means[0])/float64(last), growth)
		}
	}
	return rows.Table("From the first period to the last").Counting("n").
		Noted("n counts the units with a value, in whichever of the two periods has fewer.")
}

// Plot has a panel for each column.
func (c *Course) Plot() *chart.Figure {
	var panels []*chart.Figure
	for j, name := range c.Columns {
		figure := chart.New(name, c.Period, "Mean")
		for side, means := range c.Means[j] {
			figure = figure.With(chart.Line{Name: courseSides[side], Labels: c.Periods, Y: means, Counts: c.Counts[j][side], Dots: true})
		}
		panels = append(panels, figure)
	}
	return chart.Grid("The chosen units beside the rest", min(2, len(panels)), panels...)
}

// Parts shows the figure and the table.
func (c *Course) Parts() []any { return []any{c.Plot(), c.Table()} }
