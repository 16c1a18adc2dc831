package survival

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"edmlab/pkg/frame"
)

// ProportionalHazards tests, for each predictor and for all together, whether its
// effect changes over time. It is the score test of R's cox.zph, with time
// measured by the share who have left.
func (m *CoxModel) ProportionalHazards() (*frame.Frame, error) {
	s, err := m.columns.read(m.rows)
	if err != nil {
		return nil, err
	}
	x, err := m.coder.Apply(m.rows)
	if err != nil {
		return nil, err
	}
	gone := make([]float64, len(s.times))
	for i, p := range curveOf(everyone, s.allSteps()[0], s.times).Points[:len(gone)-1] {
		gone[i+1] = 1 - p.Survival
	}
	l := newLikelihood(s, x, m.Ties)
	l.evaluate(m.estimates())
	_, plain := l.derivatives(unweighted)
	score, cross := l.derivatives(func(at moment) float64 { return gone[at.time] })
	_, squared := l.derivatives(func(at moment) float64 { return gone[at.time] * gone[at.time] })

	// What the slopes' scores say beyond the model's own coefficients.
	covariance, _, _ := invert(plain)
	var explained mat.Dense
	explained.Product(cross, covariance, cross)
	rows := frame.Rows("predictor", "chi2", "df", "p")
	test := func(name string, includes func(term string) bool) {
		var columns []int
		for j, term := range m.coder.Terms {
			if includes(term) && !m.Coefficients[j].Unbounded {
				columns = append(columns, j)
			}
		}
		t := chiSquare(0, 0)
		if len(columns) > 0 {
			u, variance := make([]float64, len(columns)), mat.NewSymDense(len(columns), nil)
			for a, j := range columns {
				u[a] = score[j]
				for b, k := range columns {
					variance.SetSym(a, b, squared.At(j, k)-explained.At(j, k))
				}
			}
			t = chiSquare(quadratic(u, variance))
		}
		rows.Add(name, t.Chi2, t.DF, t.P)
	}
	for _, name := range slices.Compact(slices.Clone(m.coder.Terms)) {
		test(name, func(term string) bool { return term == name })
	}
	test("all together", func(string) bool { return true })
	return rows.Table("Test of proportional hazards").Noted("A small p says that the effect changes over time; its hazard ratio is then an average."), nil
}
