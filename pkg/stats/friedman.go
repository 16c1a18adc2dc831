package stats

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/frame"
)

// Comparison ranks several methods on several data sets, after Demšar (2006).
// Its tests assume that the data sets are independent, which folds or
// resamplings of one data set are not: for those, see [CorrectedT] and [DeLong].
type Comparison struct {
	Methods   []string
	Scores    [][]float64 // by method, then data set
	MeanRanks []float64   // 1 is the highest score; ties share their mean rank

	Chi2, P float64 // Friedman's statistic, corrected for ties as in R
	DF      int
	F, FP   float64 // Iman and Davenport's statistic, on DF and DF × (data sets − 1)
}

// Friedman compares the named number columns of d, or all of them, which hold a
// method each. Each row is a data set, and a higher score is better.
func Friedman(d *frame.Frame, methods ...string) (*Comparison, error) {
	if len(methods) == 0 {
		for _, column := range d.Columns() {
			if column.Kind() == frame.Number {
				methods = append(methods, column.Name())
			}
		}
	}
	if len(methods) < 2 || d.Len() < 2 {
		return nil, fmt.Errorf("the Friedman test needs two or more methods and data sets, and has %d and %d", len(methods), d.Len())
	}
	c := &Comparison{Methods: slices.Clone(methods), MeanRanks: make([]float64, len(methods)), DF: len(methods) - 1, P: 1, FP: 1}
	for _, method := range methods {
		scores, err := d.Floats(method)
		if err != nil {
			return nil, err
		}
		if row := slices.IndexFunc(scores, func(v float64) bool { return math.IsNaN(v - v) }); row >= 0 {
			return nil, fmt.Errorf("column %q, row %d: every method needs a finite score on every data set", method, row+1)
		}
		c.Scores = append(c.Scores, scores)
	}
	n, k := float64(d.Len()), float64(len(methods))
	losses, ties := make([]float64, len(methods)), 0.0
	for row := range d.Len() {
		for m := range losses {
			losses[m] = -c.Scores[m][row]
		}
		ranks, tied := midranks(losses, roundingNoise*floats.Norm(losses, math.Inf(1)))
		floats.Add(c.MeanRanks, ranks)
		ties += tied
	}
	spread := 0.0
	for m, sum := range c.MeanRanks {
		spread += (sum - n*(k+1)/2) * (sum - n*(k+1)/2)
		c.MeanRanks[m] = sum / n
	}
	if spread == 0 {
		return c, nil
	}
	c.Chi2 = 12 * spread / (n*k*(k+1) - ties/(k-1))
	c.P = distuv.ChiSquared{K: k - 1}.Survival(c.Chi2)
	c.F = (n - 1) * c.Chi2 / max(0, n*(k-1)-c.Chi2)
	c.FP = distuv.F{D1: (k - 1) * (n - 1), D2: k - 1}.CDF(1 / c.F) // the reciprocal keeps small tails exact
	return c, nil
}

// A Pair is the comparison of two methods.
type Pair struct {
	A, B string
	SignedRanks
	Holm    float64 // the signed-rank p-value, adjusted over all pairs
	Nemenyi float64 // the p-value of the gap in mean ranks
}

// Pairs tests each method, as A, against every one before it.
func (c *Comparison) Pairs(test Wilcoxon) ([]Pair, error) {
	var pairs []Pair
	var p []float64
	for a := range c.Methods {
		for b := range a {
			ranks, err := test.Test(c.Scores[a], c.Scores[b])
			if err != nil {
				return nil, err
			}
			gap := math.Abs(c.MeanRanks[a]-c.MeanRanks[b]) / c.rankScale()
			pairs = append(pairs, Pair{A: c.Methods[a], B: c.Methods[b], SignedRanks: ranks, Nemenyi: rangeTail(gap, len(c.Methods))})
			p = append(p, ranks.P)
		}
	}
	for i, adjusted := range Holm(p) {
		pairs[i].Holm = adjusted
	}
	return pairs, nil
}

// PairTable is Pairs as a table.
func (c *Comparison) PairTable(test Wilcoxon) (*frame.Frame, error) {
	pairs, err := c.Pairs(test)
	if err != nil {
		return nil, err
	}
	rows, rule := frame.Rows("a", "b", "z", "p", "holm", "nemenyi"), "Wilcoxon's signed ranks, exact."
	for _, pair := range pairs {
		rows.Add(pair.A, pair.B, pair.Z, pair.P, pair.Holm, pair.Nemenyi)
		if !pair.Exact {
			rule = "Wilcoxon's signed ranks, by the normal approximation corrected for ties."
		}
	}
	return rows.Table("Each pair of methods").Noted(rule), nil
}

func (c *Comparison) rankScale() float64 {
	k := float64(len(c.Methods))
	return math.Sqrt(k * (k + 1) / (12 * float64(len(c.Scores[0]))))
}

// CriticalDifference is the least gap in mean ranks that Nemenyi's test finds
// significant at level alpha.
func (c *Comparison) CriticalDifference(alpha float64) float64 {
	if !(alpha > 0 && alpha < 1) {
		return math.NaN()
	}
	low, high := 0.0, 20.0
	for high-low > 1e-11 {
		if middle := (low + high) / 2; rangeTail(middle, len(c.Methods)) > alpha {
			low = middle
		} else {
			high = middle
		}
	}
	return low * c.rankScale()
}

// rangeTail is the chance that k standard normal draws span more than q.
func rangeTail(q float64, k int) float64 {
	const reach, points = 10, 200
	others := float64(k - 1)
	return min(1, float64(k)*quad.Fixed(func(z float64) float64 {
		below := distuv.UnitNormal.CDF(z)
		return distuv.UnitNormal.Prob(z) * (math.Pow(below, others) - math.Pow(below-distuv.UnitNormal.CDF(z-q), others))
	}, -reach, reach, points, nil, 0))
}

// Table lists the methods by mean rank, with the tests in its notes.
func (c *Comparison) Table() *frame.Frame {
	rows := frame.Rows("method", "mean rank")
	for _, m := range c.order() {
		rows.Add(c.Methods[m], c.MeanRanks[m])
	}
	return rows.Table(fmt.Sprintf("Mean ranks over %d data sets", len(c.Scores[0]))).
		Noted(fmt.Sprintf("Friedman's χ²(%d) = %.4g, p = %.3g; Iman and Davenport's F = %.4g, p = %.3g.", c.DF, c.Chi2, c.P, c.F, c.FP))
}

func (c *Comparison) order() []int {
	order := make([]int, len(c.Methods))
	floats.ArgsortStable(slices.Clone(c.MeanRanks), order)
	return order
}
