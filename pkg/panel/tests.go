package panel

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/regress"
)

// Tests says which estimator the data call for.
type Tests struct {
	// UnitEffects sets [Within] against [Pooled], and PeriodEffects sets [TwoWay]
	// against [Within]. Both take the rows to be independent.
	UnitEffects, PeriodEffects regress.Test
	// Hausman sets [Within] against [RandomEffects], as a χ² of F·DF1. It is NaN
	// where the difference of their covariances is not positive definite.
	Hausman regress.Test
	// Mundlak asks the same with clustered errors: whether the units' means of the
	// predictors add anything to a pooled regression.
	Mundlak regress.Test
}

// Tests compares the estimators on the outcome and predictors. It ignores
// m.Estimator, m.Effects and m.Classical.
func (m Model) Tests(d *frame.Frame, outcome string, predictors ...string) (*Tests, error) {
	m.Effects, m.Classical = nil, true
	fits := map[Estimator]*Fit{}
	for _, estimator := range []Estimator{Pooled, Within, TwoWay, RandomEffects} {
		fit, err := m.Using(estimator).FitColumns(d, outcome, predictors...)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", estimator, err)
		}
		fits[estimator] = fit
	}
	tests := &Tests{UnitEffects: compare(fits[Pooled], fits[Within]), PeriodEffects: compare(fits[Within], fits[TwoWay])}
	var err error
	if tests.Hausman, err = hausman(fits[Within], fits[RandomEffects]); err != nil {
		return nil, err
	}
	m.Estimator, m.Classical = Pooled, false
	tests.Mundlak, err = m.mundlak(d, design.Columns(outcome, predictors...))
	return tests, err
}

// compare is the F test of a model against a larger one.
func compare(small, large *Fit) regress.Test {
	df1, df2 := float64(small.ResidualDF-large.ResidualDF), float64(large.ResidualDF)
	return regress.FTest((small.SSR-large.SSR)/df1/(large.SSR/df2), df1, df2)
}

func hausman(fixed, random *Fit) (regress.Test, error) {
	var shared, places []int
	for j, term := range fixed.Terms {
		if at := slices.Index(random.Terms, term); at >= 0 {
			shared, places = append(shared, j), append(places, at)
		}
	}
	gap := regress.Estimates{Terms: slice.Pick(fixed.Terms, shared), Beta: slice.Pick(fixed.Beta, shared), DF: math.Inf(1)}
	floats.Sub(gap.Beta, slice.Pick(random.Beta, places))
	var a, b mat.SymDense
	a.SubsetSym(fixed.Covariance, shared)
	b.SubsetSym(random.Covariance, places)
	b.ScaleSym(-1, &b)
	a.AddSym(&a, &b)
	gap.Covariance = &a
	return gap.Wald(gap.Terms...)
}

func (m Model) mundlak(d *frame.Frame, f design.Formula) (regress.Test, error) {
	s, err := m.read(d, f)
	if err != nil {
		return regress.Test{}, err
	}
	// Beside a term, its deviation from the unit's mean says what that mean would.
	within, err := s.demeaned(s.units)
	if err != nil {
		return regress.Test{}, err
	}
	p := &problem{x: slices.Concat(s.X, within.x), y: s.y}
	solution, residuals := p.solve(nil)
	fit := &Fit{Estimates: regress.Estimates{Beta: solution.Beta, Covariance: solution.Bread(), N: len(s.y)}}
	var added []string
	for _, j := range solution.Kept {
		if fit.Terms = append(fit.Terms, strconv.Itoa(j)); j >= len(s.X) {
			added = append(added, strconv.Itoa(j))
		}
	}
	if added == nil {
		return regress.FTest(math.NaN(), 0, 0), nil
	}
	if err := fit.cluster(s, p, slice.Pick(p.x, solution.Kept), residuals, m.clusters()); err != nil {
		return regress.Test{}, err
	}
	return fit.Wald(added...)
}

// Table has a row for each test.
func (t *Tests) Table() *frame.Frame {
	rows := frame.Rows("test", "a small p says", "statistic", "df1", "df2", "p")
	rows.Add("F, unit effects", "units differ: do not pool", t.UnitEffects.F, t.UnitEffects.DF1, t.UnitEffects.DF2, t.UnitEffects.P)
	rows.Add("F, period effects", "periods differ: use two-way effects", t.PeriodEffects.F, t.PeriodEffects.DF1, t.PeriodEffects.DF2, t.PeriodEffects.P)
	rows.Add("Hausman, χ²", "random effects are biased", t.Hausman.F*t.Hausman.DF1, t.Hausman.DF1, nil, t.Hausman.P)
	rows.Add("Mundlak, F", "the same, with clustered errors", t.Mundlak.F, t.Mundlak.DF1, t.Mundlak.DF2, t.Mundlak.P)
	table := rows.Table("Which estimator?")
	if math.IsNaN(t.Hausman.P) {
		return table.Noted("Hausman's statistic does not exist here, as the two covariances do not differ in one direction; read Mundlak's.")
	}
	return table
}

// Parts shows the tests as their table.
func (t *Tests) Parts() []any { return []any{t.Table()} }
