package panel

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/regress"
)

func (m Model) estimate(s *sample, p *problem) (*Fit, error) {
	fit := &Fit{Units: s.units.Count, Periods: s.periods.Count, Rows: s.Data, coder: s.Coder}
	for j, absorbed := range p.absorbed {
		if absorbed {
			fit.Absorbed = append(fit.Absorbed, s.Discreet(j))
		}
	}
	if len(p.x) == 0 {
		return nil, errors.New("the model has no predictor")
	}
	solution, residuals := p.solve(nil)
	if len(solution.Kept) == 0 {
		return nil, fmt.Errorf("there is nothing to estimate: the effects explain every predictor whole (%s); a predictor must change within a %s, and not alike in all of them", strings.Join(s.Names, ", "), m.Unit)
	}
	n, k := len(p.y), len(solution.Kept)
	if fit.ResidualDF = n - k - p.rank; fit.ResidualDF < 1 {
		return nil, fmt.Errorf("%d rows are too few for %d coefficients and %d effects: use more periods or fewer predictors", n, k, p.rank)
	}
	fit.SSR = floats.Dot(residuals, residuals)
	fit.R2 = 1 - fit.SSR/spread(p.y)
	aliased := s.Keep(solution.Kept)
	fit.Estimates = regress.Estimates{
		Title: fmt.Sprintf("%s: %s", s.Formula().Response(), m.Estimator), Terms: s.Names, Beta: solution.Beta,
		Covariance: solution.Bread(), DF: float64(fit.ResidualDF), N: n, Support: s.Support(), Errors: "classical",
		Aliased:  slices.DeleteFunc(aliased, func(name string) bool { return slices.Contains(fit.Absorbed, name) }),
		Measures: append([]regress.Measure{{Name: "units", Value: float64(fit.Units)}, {Name: "periods", Value: float64(fit.Periods)}, {Name: "R²", Value: fit.R2}}, p.measures...),
		Notes:    slices.Concat(s.Notes, p.notes),
	}
	if p.effects != nil {
		fit.Measures[2].Name = "R² within"
		fit.nameSingletons(s, m.Unit)
	}
	if len(m.Effects) > 0 {
		fit.Notes = append(fit.Notes, "Also absorbs "+strings.Join(m.Effects, " and ")+".")
	}
	if fit.Absorbed != nil {
		fit.Notes = append(fit.Notes, "Not estimable, being absorbed by the effects: "+strings.Join(fit.Absorbed, ", ")+".")
	}
	if m.Classical || m.Estimator == Between {
		fit.Covariance.ScaleSym(fit.SSR/float64(fit.ResidualDF), fit.Covariance)
		return fit, nil
	}
	return fit, fit.cluster(s, p, slice.Pick(p.x, solution.Kept), residuals, m.clusters())
}

func (m Model) clusters() []string {
	if len(m.Cluster) == 0 {
		return []string{m.Unit}
	}
	return m.Cluster
}

func (f *Fit) nameSingletons(s *sample, unit string) {
	column, _ := s.Data.Col(unit) // the sample was read from it
	sizes := sizesOf(s.units)
	for i, code := range s.units.Codes {
		if sizes[code] == 1 {
			f.Singletons = append(f.Singletons, column.Label(i))
		}
	}
	if f.Singletons != nil {
		// The note gets forwarded, and a unit may be a student, so it only counts them.
		f.Notes = append(f.Notes, fmt.Sprintf("Units seen only once, which add nothing to the estimates: %d.", len(f.Singletons)))
	}
}

func (f *Fit) cluster(s *sample, p *problem, x [][]float64, residuals []float64, names []string) error {
	matrix := *s.Matrix
	if p.rows != nil {
		matrix.Data = matrix.Data.Take(p.rows)
	}
	clusters, df, cautions, err := matrix.Clusters(names)
	if err != nil {
		return err
	}
	// An effect that lies within the clusters costs their sums no freedom.
	parameters := len(x) + p.rank
	for _, effect := range p.effects {
		if slices.ContainsFunc(clusters, func(cluster lsq.Groups) bool { return nested(effect, cluster) }) {
			parameters -= effect.Count - 1
		}
	}
	parameters = max(parameters, len(x)+min(1, p.rank))
	covariance, repaired := lsq.Clustered(f.Covariance, x, residuals, clusters...)
	covariance.ScaleSym(float64(f.N-1)/float64(f.N-parameters), covariance)
	f.Covariance, f.DF, f.Notes = covariance, float64(df), append(f.Notes, cautions...)
	f.Errors = "clustered by " + strings.Join(names, " and ") + ", with the factor G/(G-1) · (n-1)/(n-K)"
	if repaired {
		f.Notes = append(f.Notes, "The two-way covariance had a negative variance, and was repaired by dropping its negative eigenvalues.")
	}
	return nil
}

// Change returns the mean change in the outcome that the model expects if rows
// like before had after's values instead, with the effects held as they are. It
// knows nothing of terms in Absorbed or Aliased.
func (f *Fit) Change(before, after *frame.Frame) (regress.Coefficient, error) {
	shift := make([]float64, len(f.Beta))
	for sign, d := range map[float64]*frame.Frame{-1: before, 1: after} {
		x, err := f.coder.Apply(d)
		if err != nil {
			return regress.Coefficient{}, err
		}
		for j, values := range x {
			shift[j] += sign * floats.Sum(values) / float64(len(values))
		}
	}
	if floats.HasNaN(shift) {
		return regress.Coefficient{}, errors.New("a change needs rows with a value for every predictor: start from the fit's Rows")
	}
	direction := mat.NewVecDense(len(shift), shift)
	change := regress.Estimates{
		Terms: []string{"change"}, Beta: []float64{floats.Dot(shift, f.Beta)}, DF: f.DF,
		Covariance: mat.NewSymDense(1, []float64{mat.Inner(direction, f.Covariance, direction)}),
	}
	return change.Coefficients()[0], nil
}

// Predictors returns the columns that the formula's right side reads.
func (f *Fit) Predictors() []string { return f.coder.Formula().Predictors() }

// Outcome returns the formula's left side as written.
func (f *Fit) Outcome() string { return f.coder.Formula().Response() }
