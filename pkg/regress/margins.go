package regress

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/design"
	"edmlab/pkg/internal/lsq"
)

// effect is an average change in probability and its gradient in the coefficients.
type effect struct {
	term     string
	value    float64
	gradient []float64
	support  int
}

// MarginalEffects returns the average change in the probability of the event
// over the rows fitted: for a number, the slope per unit of the column itself,
// through any transformations and products; for a category, the change from its
// first level. Standard errors are by the delta method.
func (l *Logistic) MarginalEffects() (*Estimates, error) {
	var effects []effect
	for _, name := range l.matrix.Formula().Predictors() {
		find := l.slopeEffect
		if l.matrix.Levels(name) != nil {
			find = l.levelEffects
		}
		found, err := find(name)
		if err != nil {
			return nil, fmt.Errorf("the marginal effect of %s: %w", name, err)
		}
		effects = append(effects, found...)
	}
	e := l.Estimates
	e.Title = fmt.Sprintf("Average change in the probability that %s is %s", l.matrix.Formula().Response(), l.Event)
	e.Terms, e.Beta, e.Support = nil, nil, nil
	var gradients []float64
	for _, found := range effects {
		if floats.Norm(found.gradient, 1) > 0 { // zero only if all its columns are aliased
			e.Terms, e.Beta, e.Support = append(e.Terms, found.term), append(e.Beta, found.value), append(e.Support, found.support)
			gradients = append(gradients, found.gradient...)
		}
	}
	if len(e.Terms) == 0 {
		return nil, errors.New("the model has no predictor to give an effect for")
	}
	var covariance mat.Dense
	jacobian := mat.NewDense(len(e.Terms), len(l.Beta), gradients)
	covariance.Product(jacobian, l.Covariance, jacobian.T())
	e.Covariance = mat.NewSymDense(len(e.Terms), covariance.RawMatrix().Data)
	return &e, nil
}

// recoded returns the model's columns after one column of the data is replaced.
func (l *Logistic) recoded(c *frame.Column) ([][]float64, error) {
	d, err := l.matrix.Data.With(c)
	if err != nil {
		return nil, err
	}
	return l.matrix.Apply(d)
}

func (l *Logistic) levelEffects(name string) ([]effect, error) {
	observed, err := l.matrix.Data.Col(name)
	if err != nil {
		return nil, err
	}
	codes, labels := observed.Factor()
	counts := map[string]int{}
	for _, code := range codes {
		counts[labels[code]]++
	}
	var means []effect
	for _, level := range l.matrix.Levels(name) {
		x, err := l.recoded(frame.Coded(observed.Name(), make([]int32, l.N), []string{level}))
		if err != nil {
			return nil, err
		}
		p := l.probabilities(x)
		mean := effect{term: name + "=" + level, value: stat.Mean(p, nil), support: counts[level]}
		for i := range p {
			p[i] *= (1 - p[i]) / float64(l.N)
		}
		for _, column := range x {
			mean.gradient = append(mean.gradient, floats.Dot(column, p))
		}
		if len(means) > 0 {
			mean.value, mean.support = mean.value-means[0].value, min(mean.support, means[0].support)
			floats.Sub(mean.gradient, means[0].gradient)
		}
		means = append(means, mean)
	}
	return means[1:], nil
}

func (l *Logistic) slopeEffect(name string) ([]effect, error) {
	values, err := design.Numbers(l.matrix.Data, name)
	if err != nil {
		return nil, err
	}
	floor := max(1e-3*stat.StdDev(values, nil), 1e-100)
	up, down := slices.Clone(values), slices.Clone(values)
	for i, v := range values {
		step := 1e-5 * max(math.Abs(v), floor)
		up[i], down[i] = v+step, v-step
	}
	above, errAbove := l.recoded(frame.Numbers(name, up))
	below, errBelow := l.recoded(frame.Numbers(name, down))
	if err := errors.Join(errAbove, errBelow); err != nil {
		return nil, err
	}
	// Only the columns are differenced; the logistic curve's own slope is exact.
	width, derivatives := floats.SubTo(make([]float64, l.N), up, down), make([][]float64, len(above))
	for j := range derivatives {
		derivatives[j] = floats.SubTo(make([]float64, l.N), above[j], below[j])
		floats.Div(derivatives[j], width)
	}
	slopes, density := lsq.Combine(derivatives, l.Beta, l.N), l.probabilities(l.matrix.X)
	bend := make([]float64, l.N)
	for i, p := range density {
		density[i] = p * (1 - p) / float64(l.N)
		bend[i] = density[i] * (1 - 2*p) * slopes[i]
	}
	found := effect{term: name, value: floats.Dot(density, slopes), support: l.N}
	if j := slices.Index(l.Terms, name); j >= 0 {
		found.support = l.Support[j]
	}
	for j, column := range l.matrix.X {
		found.gradient = append(found.gradient, floats.Dot(density, derivatives[j])+floats.Dot(bend, column))
	}
	return []effect{found}, nil
}
