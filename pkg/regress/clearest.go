package regress

import (
	"cmp"
	"math"
	"slices"

	"edmlab/pkg/frame"
)

// Clearest returns the terms by the size of their test statistics, largest first.
// It leaves out those that rest on fewer than five rows, unless all do.
func (e *Estimates) Clearest() []string {
	coefficients := e.Coefficients()
	if support := e.support(); len(support) > 0 && slices.Max(support) >= frame.SmallestGroup {
		coefficients = slices.DeleteFunc(coefficients, func(c Coefficient) bool { return support[slices.Index(e.Terms, c.Term)] < frame.SmallestGroup })
	}
	slices.SortStableFunc(coefficients, func(a, b Coefficient) int { return cmp.Compare(math.Abs(b.Statistic), math.Abs(a.Statistic)) })
	terms := make([]string, len(coefficients))
	for j, c := range coefficients {
		terms[j] = c.Term
	}
	return terms
}
