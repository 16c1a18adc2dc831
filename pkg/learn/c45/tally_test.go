package c45

import (
	"slices"
	"testing"

	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/learntest"
)

func TestTalliesHandedDownEqualFreshOnes(t *testing.T) {
	for _, gaps := range []float64{0, 0.1} {
		d, err := learn.Prepare(learntest.Students(6000, 3, gaps, 1), learntest.Target)
		if err != nil {
			t.Fatal(err)
		}
		x, _ := bins.Fit(d)
		g, cases := newGrower(x, 3, 2), make([]part, d.Len())
		for row, class := range d.Class {
			cases[row] = part{int32(row), class, 1}
		}
		sums := g.tally(cases)
		split, _ := g.choose(cases, sums, float64(len(cases)))
		if direct, _ := g.choose(cases, nil, float64(len(cases))); direct != split {
			t.Errorf("the split is %v from a tally and %v without", split, direct)
		}
		branches, handed := g.divide(cases, split), 0
		for b, got := range g.handDown(sums, cases, branches) {
			if got == nil {
				continue
			}
			if handed++; !slices.Equal(got, g.tally(branches[b])) {
				t.Errorf("branch %d has the wrong tally", b)
			}
		}
		if (handed > 0) != (gaps == 0) {
			t.Errorf("with a share %v missing, %d tallies were handed down", gaps, handed)
		}
	}
}
