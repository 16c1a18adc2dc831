package regress

import (
	"cmp"
	"math"
	"slices"
)

// Clearest returns the terms by the size of their test statistics, largest first.
func (e *Estimates) Clearest() []string {
	coefficients := e.Coefficients()
	slices.SortStableFunc(coefficients, func(a, b Coefficient) int { return cmp.Compare(math.Abs(b.Statistic), math.Abs(a.Statistic)) })
	terms := make([]string, len(coefficients))
	for j, c := range coefficients {
		terms[j] = c.Term
	}
	return terms
}
