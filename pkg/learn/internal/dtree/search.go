package dtree

import (
	"math"
	"math/bits"
	"slices"

	"edmlab/pkg/learn/internal/bins"
)

// binOrder is the order in which the bins of an input are swept.
type binOrder struct {
	bins     []uint8
	rank     *[256]uint8 // the inverse of bins
	category bool
}

var identity = func() (ranks [256]uint8) {
	for i := range ranks {
		ranks[i] = uint8(i)
	}
	return ranks
}()

func naturalOrder(c *bins.Column) binOrder {
	return binOrder{bins: identity[:c.Size()], rank: &identity, category: c.Category}
}

// choice is the best split of a node so far.
type choice struct {
	score, left float64 // left is that side's weight
	input       int

	// A sweep parts the bins between last and next.
	last, next            uint8
	missing, missingRight bool
	// A search of levels lists those seen on each side.
	sides [2]Set
}

// search looks for the best split of the node that the tally has begun.
func (g *Grower) search(samples []Sample, score float64) (found bool) {
	// A forest takes a split that gains nothing, as the next one may.
	g.best.score, g.best.input = -1, -1
	if g.random == nil {
		g.best.score = score * (1 + 1e-12)
	} else {
		for i := range g.try {
			j := i + Below(g.random, len(g.inputs)-i)
			g.inputs[i], g.inputs[j] = g.inputs[j], g.inputs[i]
		}
	}
	for from := 0; from < g.try; from += slots {
		inputs := g.inputs[from:min(from+slots, g.try)]
		g.tally.fill(samples, inputs)
		for slot, input := range inputs {
			cells := g.tally.gather(slot, g.binsToVisit(samples, input), &g.found)
			category := g.orders[input].category
			switch {
			case cells < 2:
			case category && g.random == nil:
				g.searchLevels(input, cells)
			default:
				g.sweep(input, 0, cells)
				if !category && g.found[0] == bins.Missing {
					g.sweep(input, 1, cells)
				}
			}
		}
	}
	return g.best.input >= 0
}

// binsToVisit lists, in order, bins that include all those with rows.
func (g *Grower) binsToVisit(samples []Sample, input int) []uint8 {
	order := &g.orders[input]
	if 2*len(samples)+24 >= len(order.bins) {
		return order.bins
	}
	var ranks Set
	codes, stride := g.X.Codes[input:], g.X.Stride
	for _, s := range samples {
		ranks.Add(order.rank[codes[int(s.Row)*stride]])
	}
	count := 0
	for word, members := range ranks {
		for ; members != 0; members &= members - 1 {
			g.visit[uint8(count)] = order.bins[word<<6+bits.TrailingZeros64(members)]
			count++
		}
	}
	return g.visit[:count]
}

// sweep tries each threshold. Starting from cell 1 leaves missing values right.
func (g *Grower) sweep(input, from, cells int) {
	if score, last, left := g.tally.sweep(from, cells); score > g.best.score {
		b := &g.best
		b.score, b.left, b.input = score, left, input
		b.last, b.next = g.found[last], g.found[last+1]
		b.missing, b.missingRight = g.found[0] == bins.Missing, from == 1
	}
}

// chosenSplit completes the best choice with what the node's rows did not show.
// A threshold falls midway across empty bins; absent missing values and absent
// levels that have no order go with the heavier side.
func (g *Grower) chosenSplit(weight float64) Split {
	b, order := &g.best, &g.orders[g.best.input]
	heavierRight := 2*b.left < weight
	last := (int(order.rank[b.last]) + int(order.rank[b.next]) - 1) / 2
	s := Split{Input: b.input}
	switch {
	case !order.category && b.last == bins.Missing:
		return Above(b.input, bins.Missing, false)
	case !order.category:
		return Above(b.input, uint8(last), b.missingRight || !b.missing && heavierRight)
	case g.random != nil:
		for _, bin := range order.bins[last+1:] {
			s.Right.Add(bin)
		}
	case heavierRight:
		s.Right = b.sides[0]
		s.Right.Invert()
	default:
		s.Right = b.sides[1]
	}
	return s
}

// orderLevels sorts each category's levels by their mean outcome in one tree's
// samples, after which they are split as numbers are. For classes the outcome
// is the class of a random sample. Out-of-bag rows play no part, and deep nodes
// cannot pick from the 2ⁿ subsets one that fits their few rows by chance.
func (g *Grower) orderLevels(samples []Sample) {
	var categories []int
	for input, order := range g.orders {
		if order.category {
			categories = append(categories, input)
		}
	}
	if len(categories) == 0 {
		return
	}
	output := int(samples[Below(g.random, len(samples))].Class)
	total, _, _ := g.tally.begin(samples, g.mean)
	for inputs := range slices.Chunk(categories, slots) {
		g.tally.fill(samples, inputs)
		for slot, input := range inputs {
			order := &g.orders[input]
			if order.rank == &identity {
				order.bins, order.rank = make([]uint8, len(order.bins)), new([256]uint8)
			}
			copy(order.bins, identity[:])
			cells := g.tally.gather(slot, order.bins, &g.found)
			mean := 0.0
			for i := range cells {
				_, sum := g.tally.cell(i, output)
				mean += sum / total
			}
			var excess [256]float64 // over the mean, so absent levels rank as average
			for i, bin := range g.found[:cells] {
				weight, sum := g.tally.cell(i, output)
				excess[bin] = (sum - float64(weight*mean)) / (weight + 1)
			}
			SortBy(order.bins, &excess)
			for rank, bin := range order.bins {
				order.rank[bin] = uint8(rank)
			}
		}
	}
}

// SortBy sorts items by their keys; ties, to twelve digits, go by item.
func SortBy(items []uint8, key *[256]float64) {
	const few = 32
	var room [few]int64
	keys := room[:0]
	for _, item := range items {
		k := int64(math.Float64bits(key[item]))
		keys = append(keys, (k^k>>63&math.MaxInt64)&^255|int64(item))
	}
	if len(keys) > few {
		slices.Sort(keys)
		for i, k := range keys {
			items[i] = uint8(k)
		}
		return
	}
	// Counting the smaller keys does more work than sorting, but never branches.
	for _, k := range keys {
		rank := 0
		for _, other := range keys {
			rank += bins.Bit(other < k)
		}
		items[rank] = uint8(k)
	}
}
