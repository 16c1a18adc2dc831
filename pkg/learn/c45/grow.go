package c45

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
)

// tiny is the difference below which two weights or scores count as equal.
const tiny = 1e-6

// part is a training row, or the part of one that has come this way.
type part struct {
	row, class int32
	weight     float64
}

// test is a split: by level, or into the bins up to last and those above.
type test struct {
	input, branches int
	last            uint8 // 0 for a category
}

func (t test) branch(bin uint8) int {
	if t.last == 0 {
		return int(bin) - 1
	}
	return bins.Bit(bin > t.last)
}

type node struct {
	test
	children []*node
	counts   []float64 // by class
}

type grower struct {
	x        *bins.Table
	classes  int
	minCases float64
	// counted marks the inputs that count towards the mean gain: not categories
	// with nearly a level a row, unless all are so.
	counted []bool
	starts  []int     // of each input in a [tally], and then its length
	xLogXs  []float64 // at whole numbers

	table, known, left []float64 // weights by bin and class, and by class
	present            []uint8
	candidates         []candidate
}

func newGrower(x *bins.Table, classes, minCases int) *grower {
	g := &grower{x: x, classes: classes, minCases: float64(minCases), starts: []int{0}, xLogXs: make([]float64, min(x.Rows, 1<<14)+1)}
	for _, c := range x.Columns {
		g.starts = append(g.starts, g.starts[len(g.starts)-1]+c.Size()*classes)
		g.counted = append(g.counted, float64(len(c.Levels)) < 0.3*float64(x.Rows))
	}
	if !slices.Contains(g.counted, true) {
		g.counted = slices.Repeat([]bool{true}, len(x.Columns))
	}
	for i := 1; i < len(g.xLogXs); i++ {
		g.xLogXs[i] = xLogX(float64(i))
	}
	return g.fresh()
}

// fresh returns a grower with scratch space of its own.
func (g *grower) fresh() *grower {
	return &grower{x: g.x, classes: g.classes, minCases: g.minCases, counted: g.counted, starts: g.starts, xLogXs: g.xLogXs,
		table: make([]float64, 256*g.classes), known: make([]float64, g.classes), left: make([]float64, g.classes)}
}

// eachBranch visits the branches of the cases, in parallel if they are many.
func (g *grower) eachBranch(cases []part, branches [][]part, visit func(g *grower, branch int, cases []part)) {
	const many = 2000
	if len(cases) >= many {
		parallel.For(len(branches), func(b int) { visit(g.fresh(), b, branches[b]) })
		return
	}
	for b, cases := range branches {
		visit(g, b, cases)
	}
}

func xLogX(x float64) float64 {
	if x < tiny {
		return 0
	}
	return float64(x * math.Log(x) * math.Log2E)
}

func (g *grower) xLogX(x float64) float64 {
	if i := int(x); float64(i) == x && uint(i) < uint(len(g.xLogXs)) {
		return g.xLogXs[i]
	}
	return xLogX(x)
}

// information is the entropy of the counts, in bits, times their sum.
func (g *grower) information(counts []float64) float64 {
	var sum, parts float64
	for _, count := range counts {
		sum, parts = sum+count, parts+g.xLogX(count)
	}
	return g.xLogX(sum) - parts
}

func (g *grower) count(cases []part) []float64 {
	counts := make([]float64, g.classes)
	for _, c := range cases {
		counts[c.class] += c.weight
	}
	return counts
}

// grow takes the cases' tally if that is known already, or else nil.
func (g *grower) grow(cases []part, sums tally) *node {
	n := &node{counts: g.count(cases)}
	total := floats.Sum(n.counts)
	if total < 2*g.minCases-tiny || misclassified(n.counts) < tiny {
		return n
	}
	if sums == nil && g.worthTallying(cases) {
		sums = g.tally(cases)
	}
	if t, found := g.choose(cases, sums, total); found {
		n.test, n.children = t, make([]*node, t.branches)
		branches := g.divide(cases, t)
		handed := g.handDown(sums, cases, branches)
		g.eachBranch(cases, branches, func(g *grower, b int, cases []part) { n.children[b] = g.grow(cases, handed[b]) })
	}
	return n
}

type candidate struct {
	test
	gain, ratio float64
}

// choose takes the best gain ratio among the splits of at least mean gain.
func (g *grower) choose(cases []part, sums tally, total float64) (best test, found bool) {
	g.candidates = g.candidates[:0]
	var gains, counted float64
	for input := range g.x.Columns {
		if c, valid := g.try(g.fill(cases, sums, input), total, input); valid {
			g.candidates = append(g.candidates, c)
			if g.counted[input] {
				gains, counted = gains+c.gain, counted+1
			}
		}
	}
	ratio := 0.0
	for _, c := range g.candidates {
		if counted > 0 && c.gain >= gains/counted-1e-3 && c.ratio > ratio+tiny {
			best, ratio, found = c.test, c.ratio, true
		}
	}
	return best, found
}

func (g *grower) bin(b uint8) []float64 { return g.table[int(b)*g.classes:][:g.classes] }

// fill puts one input's weights in the table, and returns the bins that have any.
func (g *grower) fill(cases []part, sums tally, input int) (seen dtree.Set) {
	codes, stride, table, classes := g.x.Codes[input:], g.x.Stride, g.table, g.classes
	if sums != nil {
		size := copy(table, sums[g.starts[input]:g.starts[input+1]])
		for bin := 0; bin*classes < size; bin++ {
			if slices.ContainsFunc(g.bin(uint8(bin)), func(weight float64) bool { return weight > 0 }) {
				seen.Add(uint8(bin))
			}
		}
		return seen
	}
	for _, c := range cases {
		bin := codes[int(c.row)*stride]
		table[int(bin)*classes+int(c.class)] += c.weight
		seen.Add(bin)
	}
	return seen
}

// try finds the best split on the input in the table. Gain is scaled by the share of
// the weight whose value is known, and the rest counts as one more branch in the ratio.
func (g *grower) try(seen dtree.Set, total float64, input int) (c candidate, valid bool) {
	column := g.x.Columns[input]
	clear(g.bin(bins.Missing))
	seen[0] &^= 1 << bins.Missing
	g.present = g.present[:0]
	clear(g.known)
	known := 0.0
	for word, members := range seen {
		for ; members != 0; members &= members - 1 {
			b := uint8(word<<6 + bits.TrailingZeros64(members))
			g.present = append(g.present, b)
			for k, count := range g.bin(b) {
				g.known[k], known = g.known[k]+count, known+count
			}
		}
	}
	var after, branches float64 // Σ information, and Σ x·log x of the branches' weights
	if column.Category {
		c.test = test{input: input, branches: column.Size() - 1}
		after, branches, valid = g.byLevel()
	} else {
		c.test = test{input: input, branches: 2}
		after, branches, c.last, valid = g.byThreshold(known)
	}
	for _, b := range g.present {
		clear(g.bin(b))
	}
	c.gain = (g.information(g.known) - after) / total
	if spread := (g.xLogX(total) - branches - g.xLogX(total-known)) / total; spread > tiny {
		c.ratio = c.gain / spread
	}
	return c, valid && (column.Category || c.gain > tiny)
}

func (g *grower) byLevel() (after, branches float64, valid bool) {
	large := 0
	for _, b := range g.present {
		weight := floats.Sum(g.bin(b))
		after, branches = after+g.information(g.bin(b)), branches+g.xLogX(weight)
		large += bins.Bit(weight >= g.minCases-tiny)
	}
	return after, branches, large >= 2
}

// byThreshold charges the best threshold for the bits that name it among the others.
func (g *grower) byThreshold(known float64) (after, branches float64, last uint8, valid bool) {
	least := max(g.minCases, min(25, 0.1*known/float64(g.classes))) - tiny
	clear(g.left)
	after = math.Inf(1)
	left, tried := 0.0, 0
	for i := 0; i+1 < len(g.present); i++ {
		for k, count := range g.bin(g.present[i]) {
			g.left[k], left = g.left[k]+count, left+count
		}
		if left < least || known-left < least {
			continue
		}
		tried++
		sides := g.xLogX(left) + g.xLogX(known-left)
		information := sides
		for k, count := range g.left {
			information -= g.xLogX(count) + g.xLogX(g.known[k]-count)
		}
		if information < after-tiny {
			after, branches, last = information, sides, uint8((int(g.present[i])+int(g.present[i+1])-1)/2)
		}
	}
	if tried == 0 {
		return 0, 0, 0, false
	}
	return after + math.Log2(float64(tried)), branches, last, true
}

// divide deals the cases out to the branches. One with no value goes down each
// in proportion to the others' weight.
func (g *grower) divide(cases []part, t test) [][]part {
	// Parts of parts would otherwise multiply without limit.
	const lightest = 1e-4
	// Slot 0 is for the gaps, and the branches follow.
	codes, slots := g.x.Columns[t.input].Codes, make([]uint8, len(cases))
	weights, sizes := make([]float64, 1+t.branches), make([]int, 1+t.branches)
	for i, c := range cases {
		bin := codes[c.row]
		slot := (1 + t.branch(bin)) * bins.Bit(bin != bins.Missing)
		slots[i] = uint8(slot)
		sizes[slot]++
	}
	for i := 0; i < len(cases) && sizes[0] > 0; i++ { // only gaps need the weights
		weights[slots[i]] += cases[i].weight
	}
	weights, sizes, gaps := weights[1:], sizes[1:], sizes[0]
	known := floats.Sum(weights)
	branches, reached := make([][]part, t.branches), make([]int, 0, t.branches)
	for b, size := range sizes {
		if size > 0 {
			branches[b], reached, sizes[b] = make([]part, size+gaps), append(reached, b), 0
		}
	}
	for i, c := range cases {
		if b := int(slots[i]) - 1; b >= 0 {
			branches[b][sizes[b]] = c
			sizes[b]++
			continue
		}
		for _, b := range reached {
			share := c.weight * weights[b] / known
			branches[b][sizes[b]] = part{c.row, c.class, share}
			sizes[b] += bins.Bit(share >= lightest)
		}
	}
	for b, size := range sizes {
		branches[b] = branches[b][:size]
	}
	return branches
}
