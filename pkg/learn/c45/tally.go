package c45

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
)

// tally holds the weight of a node's cases by input, bin and class.
type tally []float64

// worthTallying reports whether the cases have more values than a tally has cells.
func (g *grower) worthTallying(cases []part) bool {
	return len(cases)*len(g.x.Columns) > 2*g.starts[len(g.x.Columns)]
}

// tally reads the bins row by row, which spares a large node most of its cache misses.
func (g *grower) tally(cases []part) tally {
	const band, valuesPerJob = 18, 1 << 16 // a band is the fewest inputs that share a pass
	classes, stride, inputs := g.classes, g.x.Stride, len(g.x.Columns)
	sums := make(tally, g.starts[inputs])
	parallel.Blocks(inputs, max(band, valuesPerJob/(1+len(cases))), func(_, from, to int) {
		starts := g.starts[from:to]
		for _, c := range cases {
			own, row := sums[c.class:], g.x.Codes[int(c.row)*stride+from:][:len(starts)]
			for j, start := range starts {
				own[start+int(row[j])*classes] += c.weight
			}
		}
	})
	return sums
}

// handDown uses up a node's tally to make its branches'. Gain ratio often peels a
// few cases off many, and the tally of the many is then what the others leave. That
// is exact only for whole cases; a branch with no tally gets nil.
func (g *grower) handDown(sums tally, parent []part, branches [][]part) []tally {
	handed, largest, dealt := make([]tally, len(branches)), 0, 0
	for b, cases := range branches {
		if sums == nil || slices.ContainsFunc(cases, func(c part) bool { return c.weight != 1 }) {
			return handed
		}
		if dealt += len(cases); len(cases) > len(branches[largest]) {
			largest = b
		}
	}
	if dealt != len(parent) || !g.worthTallying(branches[largest]) {
		return handed
	}
	var few []part
	for b, cases := range branches {
		if !g.worthTallying(cases) {
			few = append(few, cases...)
		} else if b != largest {
			handed[b] = g.tally(cases)
			floats.Sub(sums, handed[b])
		}
	}
	floats.Sub(sums, g.tally(few))
	handed[largest] = sums
	return handed
}
