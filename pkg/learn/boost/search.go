package boost

import (
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
)

// How a category with more than fewLevels is held back.
const (
	fewLevels      = 4
	levelRows      = 10 // to leave the rest
	levelSmoothing = 10 // added to a level's weight in sorting
)

// levelSearch is scratch space for parting the levels of a category.
type levelSearch struct {
	keys  [256]float64
	order [256]uint8
	lefts [512]pair
}

// choice is the best split of a node so far.
type choice struct {
	score float32
	left  pair
	at    int // a threshold's place in the histogram, or -1
	// A category's split sends these bins left.
	input  int
	levels dtree.Set
}

// search finds a node's split and gain, and returns the sum of its left side.
func (g *grower) search(w *workspace, n *node, h histogram) (left pair, found bool) {
	j := judge{g: n.total.g(), h: n.total.h(), minWeight: g.minWeight(), l1: float32(g.L1 * g.gUnits), l2: float32(g.L2 * g.hUnits)}
	top, bottom := j.side(j.g, j.h)
	whole, unit := float64(top/bottom), g.hUnits/(g.gUnits*g.gUnits)
	// A gain within single precision's rounding is none.
	least := float32(whole*(1+1e-6) + g.MinGain/unit)
	best := choice{score: least}
	thresholds := func(from, to int) {
		if score, at := j.best(h[from:to]); score > best.score {
			best = choice{score: score, left: h[from+at], at: from + at}
		}
	}
	inputs := g.inputs
	if g.NodeShare < 1 {
		inputs = g.drawInputs(g.NodeShare, n.number)
	}
	if inputs == nil {
		thresholds(0, len(g.layout.owner))
		inputs = g.layout.categories
	}
	for _, input := range inputs {
		if s := &g.layout.spans[input]; s.category {
			g.searchLevels(&w.levelSearch, j, n, input, h[s.from:s.to], &best)
		} else {
			thresholds(s.from, s.to)
		}
	}
	if best.score == least {
		return 0, false
	}
	n.gain = (float64(best.score) - whole) * unit
	if best.at < 0 {
		n.split = dtree.Split{Input: best.input, Right: best.levels}
		n.split.Right.Invert()
		return best.left, true
	}
	input := int(g.layout.owner[best.at])
	s := &g.layout.spans[input]
	last, missingRight := best.at-s.from+s.lowest, best.left.h() < j.h-best.left.h()
	if s.lowest == bins.Missing {
		if missingRight = last >= s.size-1; missingRight {
			last -= s.size - 2
		}
	}
	n.split = dtree.Above(input, uint8(last), missingRight)
	return best.left, true
}

// searchLevels sorts the levels that have rows enough, and tries sending left
// those up to each place from either end. All other levels go right.
func (g *grower) searchLevels(w *levelSearch, j judge, n *node, input int, sums []pair, best *choice) {
	least, smoothing := int32(1), float64(j.l2)
	if len(sums) > fewLevels {
		least = max(1, int32(min(float64(j.h), float64(j.h)*levelRows/float64(n.to-n.from))))
		smoothing = levelSmoothing * g.hUnits
	}
	count := 0
	for bin, sum := range sums {
		w.order[uint8(count)] = uint8(bin)
		count += bins.Bit(sum.h() >= least)
	}
	if count == 0 {
		return
	}
	order := w.order[:count]
	charge := float32(0)
	if len(sums) > fewLevels {
		charge = float32(g.noise * float64(count-1))
		// No split in two scores more than giving every level its own leaf.
		ceiling, rest := float32(0), n.total
		for _, bin := range order {
			sum := sums[bin]
			ceiling, rest = ceiling+float32(sum.g())*float32(sum.g())/float32(sum.h()), rest-sum
		}
		if ceiling+float32(rest.g())*float32(rest.g())/float32(max(1, rest.h()))-charge <= best.score {
			return
		}
	}
	for _, bin := range order {
		w.keys[bin] = float64(sums[bin].g()) / (float64(sums[bin].h()) + smoothing)
	}
	dtree.SortBy(order, &w.keys)
	var low, high pair
	for i, bin := range order {
		low, high = low+sums[bin], high+sums[order[count-1-i]]
		w.lefts[2*i], w.lefts[2*i+1] = low, high
	}
	clear(w.lefts[2*count : max(8, 2*count)]) // a whole vector is quicker than part of one
	score, at := j.best(w.lefts[:max(8, 2*count)])
	if score -= charge; score <= best.score {
		return
	}
	*best = choice{score: score, left: w.lefts[at], at: -1, input: input}
	chosen := order[:at/2+1]
	if at%2 == 1 {
		chosen = order[count-1-at/2:]
	}
	lowest := uint8(g.layout.spans[input].lowest)
	for _, bin := range chosen {
		best.levels.Add(bin + lowest)
	}
	if lowest != bins.Missing && best.left.h() > j.h-best.left.h() {
		best.levels.Add(bins.Missing) // training had no gaps, so they join the heavier side
	}
}
