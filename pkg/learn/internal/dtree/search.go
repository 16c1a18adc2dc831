package dtree

import (
	"math"
	"math/bits"
	"slices"

	"edmlab/pkg/learn/internal/bins"
)

// binOrder is the order in which the bins of an input are swept.
type binOrder struct {
	input    int
	bins     []uint8
	rank     *[256]uint8 // the inverse of bins
	after    []Set       // of a forest's category: by rank, the bins that follow
	category bool
}

var identity = func() (ranks [256]uint8) {
	for i := range ranks {
		ranks[i] = uint8(i)
	}
	return ranks
}()

func naturalOrder(input int, c *bins.Column) binOrder {
	return binOrder{input: input, bins: identity[:c.Size()], rank: &identity, category: c.Category}
}

// among lists, in order, bins that include all those of the samples. Where the
// samples are few it lists only theirs, in room.
func (o *binOrder) among(x bins.Matrix, samples []Sample, room *[256]uint8) []uint8 {
	if 2*len(samples)+48 >= len(o.bins) {
		return o.bins
	}
	var ranks Set
	for _, s := range samples {
		ranks.Add(o.rank[x.Codes[s.row()*x.Stride+o.input]])
	}
	count := 0
	for word, members := range ranks {
		for ; members != 0; members &= members - 1 {
			room[uint8(count)] = o.bins[word<<6+bits.TrailingZeros64(members)]
			count++
		}
	}
	return room[:count]
}

// choice is the best split of a node so far.
type choice struct {
	score, left float64 // left is that side's weight
	input       int

	// A sweep parts the bins between last and next.
	last, next                uint8
	missingLeft, missingRight bool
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
		g.searchSlots(samples, inputs)
	}
	return g.best.input >= 0
}

func (g *Grower) searchSlots(samples []Sample, inputs []int) {
	if g.random == nil {
		for slot, input := range inputs {
			if order := &g.orders[input]; order.category {
				if cells := g.tally.gather(slot, samples, order, 0, &g.found); cells >= 2 {
					g.searchLevels(input, cells)
				}
			}
		}
	}
	count, at := 0, 0
	for slot, input := range inputs {
		order := &g.orders[input]
		if order.category && g.random == nil {
			continue
		}
		cells := g.tally.gather(slot, samples, order, at, &g.found)
		r := run{input, at, at + cells}
		g.runs[count], count, at = r, count+1, r.to
		if g.found[r.from] == bins.Missing && !order.category && cells > 2 { // try them on the right too
			g.tally.repeat(r)
			rotate(g.found[:], r, 1)
			g.runs[count], count, at = run{input, at, at + cells}, count+1, at+cells
		}
	}
	if count == 0 {
		return
	}
	score, last, left := g.tally.sweep(g.runs[:count])
	if score <= g.best.score {
		return
	}
	winner := 0
	for _, r := range g.runs[:count] {
		winner += bins.Bit(r.to <= last)
	}
	r, b := g.runs[winner], &g.best
	b.score, b.left, b.input = score, left, r.input
	b.last, b.next = g.found[last], g.found[last+1]
	b.missingLeft, b.missingRight = g.found[r.from] == bins.Missing, g.found[r.to-1] == bins.Missing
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
	case !order.category && (b.last == bins.Missing || b.next == bins.Missing):
		return Above(b.input, bins.Missing, false)
	case !order.category:
		return Above(b.input, uint8(last), b.missingRight || !b.missingLeft && heavierRight)
	case g.random != nil:
		s.Right = order.after[last]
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
	output := samples[Below(g.random, len(samples))].class()
	total, _, _ := g.tally.begin(samples, g.mean)
	for inputs := range slices.Chunk(categories, slots) {
		g.tally.fill(samples, inputs)
		for slot, input := range inputs {
			order := &g.orders[input]
			if order.rank == &identity {
				order.bins, order.rank, order.after = make([]uint8, len(order.bins)), new([256]uint8), make([]Set, len(order.bins))
			}
			copy(order.bins, identity[:])
			*order.rank = identity
			cells := g.tally.gather(slot, samples, order, 0, &g.found)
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
			var later Set
			for rank, bin := range slices.Backward(order.bins) {
				order.rank[bin], order.after[rank] = uint8(rank), later
				later.Add(bin)
			}
		}
	}
}

// SortBy sorts items by their keys; ties, to twelve digits, go by item.
func SortBy(items []uint8, key *[256]float64) {
	const short = 32
	var room [short]int64
	keys := room[:0]
	for _, item := range items {
		k := int64(math.Float64bits(key[item]))
		keys = append(keys, (k^k>>63&math.MaxInt64)&^255|int64(item))
	}
	if len(keys) > short {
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
