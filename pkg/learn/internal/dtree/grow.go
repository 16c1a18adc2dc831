package dtree

import (
	"math/bits"
	"math/rand/v2"

	"edmlab/pkg/learn/internal/bins"
)

// Grown is a tree with what its nodes were worth on the training rows.
type Grown struct {
	Tree
	Risk []float64 // weight misclassified, or squared error
	Gain []float64 // fall in Gini impurity times weight, or in squared error
}

// Grower grows one tree after another. It is scratch space for one goroutine.
type Grower struct {
	Problem
	tally tally
	out   Grown

	// random is set for a forest's trees, which try only some inputs a node.
	random *rand.PCG
	try    int

	inputs []int
	orders []binOrder
	spare  []Sample
	mean   []float64
	found  [mostCells]uint8
	visit  [256]uint8
	runs   [2 * slots]run
	keys   [256]float64
	best   choice
}

// NewGrower returns a grower for samples that weigh at most weight in all.
func NewGrower(p Problem, weight int) *Grower {
	g := &Grower{Problem: p, mean: make([]float64, p.Outputs), orders: make([]binOrder, len(p.X.Columns))}
	g.MinSplit = max(p.MinSplit, 2*p.MinLeaf)
	g.tally = p.newTally(weight)
	for input, column := range p.X.Columns {
		g.inputs = append(g.inputs, input)
		g.orders[input] = naturalOrder(input, column)
	}
	g.try = len(g.inputs)
	return g
}

// Random grows a forest's tree, trying try inputs at each node. Only its leaves
// have values. It reorders samples, and the next call overwrites the result.
func (g *Grower) Random(samples []Sample, try int, random *rand.PCG) *Grown {
	g.random, g.try = random, try
	for input := range g.inputs {
		g.inputs[input] = input
	}
	g.orderLevels(samples)
	g.start()
	if g.Y == nil { // pure leaves, which are most, share these values
		for k := range g.Outputs * g.Outputs {
			g.out.Values = append(g.out.Values, float64(bins.Bit(k%(g.Outputs+1) == 0)))
		}
	}
	g.grow(0, samples, 0)
	return &g.out
}

func (g *Grower) start() {
	t := &g.out
	t.Tree = Tree{t.Nodes[:0], t.Cover[:0], t.Sets[:0], t.Values[:0]}
	t.AddLeaf()
	t.Risk, t.Gain = append(t.Risk[:0], 0), append(t.Gain[:0], 0)
}

func (g *Grower) grow(node int, samples []Sample, depth int) {
	for ; ; depth++ {
		child, lefts := g.split(node, samples, depth)
		if child == 0 {
			return
		}
		// Recursing only into the smaller side keeps the stack shallow.
		if 2*lefts < len(samples) {
			g.grow(child, samples[:lefts], depth+1)
			node, samples = child+1, samples[lefts:]
		} else {
			g.grow(child+1, samples[lefts:], depth+1)
			node, samples = child, samples[:lefts]
		}
	}
}

// split describes a node and divides it if it can. It returns the left child,
// or 0 for a leaf, and moves that child's samples to the front.
func (g *Grower) split(node int, samples []Sample, depth int) (child, lefts int) {
	t := &g.out
	weight, risk, score := g.tally.begin(samples, g.mean)
	t.Cover[node], t.Risk[node] = float32(weight), risk
	divides := risk > g.MinRisk && weight >= float64(g.MinSplit) && depth < g.MaxDepth && g.search(samples, score)
	if g.random != nil && g.Y == nil && risk == 0 {
		t.Nodes[node].Value = int32(samples[0].class()) * int32(g.Outputs)
	} else if g.random == nil || !divides {
		t.Nodes[node].Value = int32(len(t.Values))
		t.Values = append(t.Values, g.mean...)
	}
	if !divides {
		return 0, 0
	}
	s := g.chosenSplit(weight)
	t.Gain[node] = max(0, g.best.score-score)
	t.Risk, t.Gain = append(t.Risk, 0, 0), append(t.Gain, 0, 0)
	if len(g.spare) < len(samples) {
		g.spare = make([]Sample, len(samples)+len(samples)/8)
	}
	column := g.X.Columns[s.Input]
	codes, stride := column.Codes, 1
	if scattered(&g.X.Matrix, samples) {
		codes, stride = g.X.Codes[s.Input:], g.X.Stride
	}
	return t.Divide(node, &s, column.Size()), Partition(samples, g.spare, codes, stride, &s.Right)
}

// scattered reports whether the samples are so far apart in a column that their
// rows take fewer cache lines.
func scattered(x *bins.Matrix, samples []Sample) bool { return len(samples) < x.Rows/32 }

// Below returns a random number from 0 to n-1. It skips rand.Rand, whose call
// through an interface is felt here, and a bias of n in 2⁶⁴.
func Below(random *rand.PCG, n int) int {
	high, _ := bits.Mul64(random.Uint64(), uint64(n))
	return int(high)
}
