package dtree

import "math/bits"

// exhaustiveLevels is the most levels whose every subset is tried.
const exhaustiveLevels = 6

// subset is a set of cells on the left, with its score.
type subset struct {
	left  Set
	score float64
}

// searchLevels finds the best way to part the levels of a category. Sorting by
// mean outcome is exact for regression and for two classes. With more classes,
// few levels are searched in full; otherwise the best of the sorts by each
// class is improved by moving single levels across.
func (g *Grower) searchLevels(input, cells int) {
	classes := make([]int, 0, 8)
	for output, share := range g.mean {
		if share > 0 || g.Y != nil {
			classes = append(classes, output)
		}
	}
	best := subset{score: -1}
	switch {
	case len(classes) <= 2:
		g.sweepSorted(&best, cells, classes[0])
	case cells <= exhaustiveLevels:
		g.tryAll(&best, cells)
	default:
		for _, class := range classes {
			g.sweepSorted(&best, cells, class)
		}
		g.improve(&best, cells)
	}
	if best.score <= g.best.score {
		return
	}
	g.best = choice{score: best.score, input: input}
	for i, bin := range g.found[:cells] {
		weight, _ := g.tally.cell(i, 0)
		isLeft := best.left.Bit(uint8(i))
		g.best.sides[1-isLeft].Add(bin)
		g.best.left += weight * float64(isLeft)
	}
}

func (g *Grower) sweepSorted(best *subset, cells, output int) {
	for i := range cells {
		weight, sum := g.tally.cell(i, output)
		g.keys[i] = sum / weight
	}
	order := g.visit[:copy(g.visit[:], identity[:cells])]
	SortBy(order, &g.keys)
	g.tally.reset()
	lefts := 0
	for i, cell := range order[:cells-1] {
		if score := g.tally.move(int(cell), 1); score > best.score {
			best.score, lefts = score, i+1
		}
	}
	if lefts > 0 {
		best.left = Set{}
		for _, cell := range order[:lefts] {
			best.left.Add(cell)
		}
	}
}

// tryAll runs through the subsets in Gray-code order, one move apart.
func (g *Grower) tryAll(best *subset, cells int) {
	g.tally.reset()
	var left uint64
	for step := uint(1); step < 1<<(cells-1); step++ {
		cell := bits.TrailingZeros(step)
		left ^= 1 << cell
		if score := g.tally.move(cell, int(left>>cell&1)*2-1); score > best.score {
			*best = subset{Set{left}, score}
		}
	}
}

func (g *Grower) improve(best *subset, cells int) {
	g.tally.reset()
	for cell := range cells {
		if best.left.Bit(uint8(cell)) == 1 {
			g.tally.move(cell, 1)
		}
	}
	for improved := true; improved; {
		improved = false
		for cell := range cells {
			sign := 1 - 2*best.left.Bit(uint8(cell))
			if score := g.tally.move(cell, sign); score > best.score {
				best.left[cell>>6] ^= 1 << (cell & 63)
				best.score, improved = score, true
			} else {
				g.tally.move(cell, -sign)
			}
		}
	}
}
