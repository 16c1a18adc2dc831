package survival

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/chart"
	"edmlab/pkg/frame"
	"edmlab/pkg/stats"
)

// Ratio returns the hazard ratio for one more unit of the term.
func (c Coefficient) Ratio() stats.Estimate {
	if c.Unbounded {
		return unknown
	}
	return stats.Estimate{Value: math.Exp(c.Estimate), Lower: math.Exp(c.Estimate - stats.Z95*c.SE), Upper: math.Exp(c.Estimate + stats.Z95*c.SE)}
}

// P returns the two-sided p-value of Wald's test.
func (c Coefficient) P() float64 { return 2 * distuv.UnitNormal.CDF(-math.Abs(c.Estimate/c.SE)) }

// Table returns each term's coefficient and hazard ratio.
func (m *CoxModel) Table() *frame.Frame {
	rows := frame.Rows("term", "estimate", "se", "hazard ratio", "lower", "upper", "p")
	var support []float64
	var notes []string
	for _, c := range m.Coefficients {
		support = append(support, float64(c.support))
		if c.Unbounded {
			rows.Add(c.Term)
			notes = append(notes, "A term with no numbers has no finite estimate, as when nobody in a category left: merge that category with another.")
			continue
		}
		ratio := c.Ratio()
		rows.Add(c.Term, c.Estimate, c.SE, ratio.Value, ratio.Lower, ratio.Upper, c.P())
	}
	if len(m.Aliased) > 0 {
		notes = append(notes, "Not estimable, being constant or determined by other terms: "+strings.Join(m.Aliased, ", ")+".")
	}
	return rows.Table("Cox regression").Behind(support).Noted(
		fmt.Sprintf("%d rows, %d dropouts; %s's rule for tied times. Likelihood ratio χ² = %.4g, df = %d, p = %.3g.", m.N, m.Events, m.Ties, m.Ratio.Chi2, m.Ratio.DF, m.Ratio.P),
	).Noted(notes...).Noted(m.notes...)
}

// Plot draws the hazard ratios with their intervals. A number's is for one
// standard deviation more, so that terms in different units can be compared.
func (m *CoxModel) Plot() *chart.Figure {
	x, err := m.coder.Apply(m.rows)
	if err != nil {
		return chart.Failed(err)
	}
	var marks chart.Intervals
	for j, c := range m.Coefficients {
		if c.Unbounded {
			continue
		}
		label := c.Term
		if _, distinct := frame.Numbers("", x[j]).Ranks(); distinct > 2 {
			sd := stat.StdDev(x[j], nil)
			label, c.Estimate, c.SE = fmt.Sprintf("%s (+%.3g)", label, sd), c.Estimate*sd, c.SE*sd
		}
		ratio := c.Ratio()
		marks.Labels, marks.Values, marks.Counts = append(marks.Labels, label), append(marks.Values, ratio.Value), append(marks.Counts, c.support)
		marks.Lower, marks.Upper = append(marks.Lower, ratio.Lower), append(marks.Upper, ratio.Upper)
	}
	figure := chart.New("Dropout rate, other things equal", "Hazard ratio (above 1: leaves sooner)", "", chart.VLine{X: 1}, marks)
	figure.X.Log = true
	return figure.Noted("95% intervals. A category is set against its first level, and a number is raised by one standard deviation.")
}

// Parts shows the model as its table and plot.
func (m *CoxModel) Parts() []any { return []any{m.Table(), m.Plot()} }
