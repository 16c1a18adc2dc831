package panel

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/regress"
)

// problem is the least-squares problem that an estimator makes of a sample.
type problem struct {
	x [][]float64
	y []float64
	// rows is the sample's row that each row here is clustered with; nil means its own.
	rows     []int
	absorbed []bool // by column; nil if none is
	effects  []lsq.Groups
	rank     int // parameters that the effects take
	measures []regress.Measure
	notes    []string
}

func (m Model) transform(s *sample) (*problem, error) {
	switch m.Estimator {
	case TwoWay, Within:
		effects, err := groupsOf(s.Data, m.Effects...)
		if err != nil {
			return nil, err
		}
		if effects = append(effects, s.units); m.Estimator == TwoWay {
			effects = append(effects, s.periods)
		}
		s.DropIntercept()
		return s.demeaned(effects...)
	case Pooled:
		return &problem{x: s.X, y: s.y}, nil
	case Between:
		return s.unitMeans(), nil
	case FirstDifference:
		return s.differenced(m.Period)
	case RandomEffects:
		return s.quasiDemeaned()
	}
	return nil, fmt.Errorf("there is no estimator number %d", int(m.Estimator))
}

// columns returns the terms and then the outcome.
func (s *sample) columns() [][]float64 { return append(slices.Clip(s.X), s.y) }

func problemOf(columns [][]float64) *problem {
	return &problem{x: columns[:len(columns)-1], y: columns[len(columns)-1]}
}

func (s *sample) demeaned(effects ...lsq.Groups) (*problem, error) {
	a := newAbsorber(effects)
	columns, absorbed, err := a.residuals(s.columns())
	if err != nil {
		return nil, err
	}
	p := problemOf(columns)
	p.absorbed, p.effects, p.rank = absorbed[:len(s.X)], effects, a.rank()
	if absorbed[len(s.X)] {
		p.notes = []string{"The effects explain the outcome whole, so the tests mean nothing."}
	}
	return p, nil
}

func (s *sample) unitMeans() *problem {
	columns, sizes := s.columns(), sizesOf(s.units)
	for j, column := range columns {
		sums := make([]float64, s.units.Count)
		for i, unit := range s.units.Codes {
			sums[unit] += column[i]
		}
		columns[j] = floats.DivTo(sums, sums, sizes)
	}
	return problemOf(columns)
}

func (s *sample) differenced(period string) (*problem, error) {
	column, err := s.Data.Col(period)
	if err != nil {
		return nil, err
	}
	times, err := column.Periods()
	if err != nil {
		return nil, err
	}
	sorted, err := frame.Table("", frame.Ints("row", slice.UpTo(len(times))), frame.Coded("unit", s.units.Codes, make([]string, s.units.Count)), frame.Ints("time", times)).
		Sort(frame.Asc("unit"), frame.Asc("time"))
	if err != nil {
		return nil, err
	}
	var earlier, later []int
	order := sorted.Columns()[0].Floats()
	for k := 1; k < len(order); k++ {
		if a, b := int(order[k-1]), int(order[k]); s.units.Codes[a] == s.units.Codes[b] && times[b] == times[a]+1 {
			earlier, later = append(earlier, a), append(later, b)
		}
	}
	if later == nil {
		return nil, fmt.Errorf("no unit is seen in two periods running, so there are no first differences; if %s goes in steps of several years, number the periods 1, 2, 3", period)
	}
	columns := s.columns()
	absorbed := make([]bool, len(columns))
	for j, values := range columns {
		columns[j] = slice.Pick(values, later)
		if j > 0 { // the intercept stays, as the common trend
			floats.Sub(columns[j], slice.Pick(values, earlier))
			absorbed[j] = floats.Norm(columns[j], 1) == 0
		}
	}
	p := problemOf(columns)
	p.rows, p.absorbed = later, absorbed[:len(s.X)]
	p.notes = []string{fmt.Sprintf("%d rows give %d changes: a unit's first row, and one after a gap, give none.", len(times), len(later))}
	return p, nil
}

// quasiDemeaned takes from each row the share of its unit's mean that leaves
// errors uncorrelated, given estimates of the two variances.
func (s *sample) quasiDemeaned() (*problem, error) {
	within, err := s.demeaned(s.units)
	if err != nil {
		return nil, err
	}
	solution, residuals := within.solve(nil)
	withinDF := len(s.y) - s.units.Count - len(solution.Kept)
	noise := floats.Dot(residuals, residuals) / float64(withinDF)

	between, sizes := s.unitMeans(), sizesOf(s.units)
	roots := make([]float64, len(sizes))
	for g, size := range sizes {
		roots[g] = math.Sqrt(size)
	}
	solution, residuals = between.solve(roots)
	if withinDF < 1 || len(solution.Kept) == 0 || s.units.Count <= len(solution.Kept) || !(noise > 0) {
		return nil, errors.New("random effects need more units than terms, and variation left within the units")
	}
	floats.Mul(residuals, roots)
	var leverage mat.Dense
	leverage.Mul(solution.Bread(), lsq.Gram(slice.Pick(between.x, solution.Kept), sizes))
	variance := max(0, (floats.Dot(residuals, residuals)-float64(s.units.Count-len(solution.Kept))*noise)/(float64(len(s.y))-leverage.Trace()))

	shares := make([]float64, len(sizes))
	for g, size := range sizes {
		shares[g] = 1 - math.Sqrt(noise/(noise+size*variance))
	}
	columns, means := s.columns(), append(between.x, between.y)
	for j, values := range columns {
		columns[j] = make([]float64, len(values))
		for i, unit := range s.units.Codes {
			columns[j][i] = values[i] - shares[unit]*means[j][unit]
		}
	}
	p := problemOf(columns)
	p.measures = []regress.Measure{{Name: "sd between units", Value: math.Sqrt(variance)}, {Name: "sd within", Value: math.Sqrt(noise)}}
	return p, nil
}

// solve returns the fit and its unweighted residuals.
func (p *problem) solve(scale []float64) (lsq.Solution, []float64) {
	solution := lsq.Solve(p.x, p.y, scale)
	fitted := lsq.Combine(slice.Pick(p.x, solution.Kept), solution.Beta, len(p.y))
	return solution, floats.SubTo(fitted, p.y, fitted)
}
