package boost

import (
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
)

// workspace is one goroutine's scratch space.
type workspace struct {
	counters []counter
	free     []histogram
	levelSearch
}

func newWorkspace(l *layout) *workspace {
	return &workspace{counters: make([]counter, l.joined.Stride)}
}

func (w *workspace) histogram(l *layout) histogram {
	if len(w.free) == 0 {
		return make(histogram, l.length)
	}
	h := w.free[len(w.free)-1]
	w.free = w.free[:len(w.free)-1]
	return h
}

// release takes back a histogram. It may be another workspace's, so hoarding is capped.
func (w *workspace) release(h histogram) {
	if len(w.free) < 32 {
		w.free = append(w.free, h)
	}
}

// grower grows the trees of one output, one each round.
type grower struct {
	*run
	units
	output      int
	stream      uint64 // of random numbers: another for each tree
	inputs      []int  // that the tree may use; nil for all
	rows, spare []int32
	walker      dtree.Walker
	noise       float64

	tree dtree.Tree
	gain []float64 // by input
}

// node is a range of the grower's rows.
type node struct {
	from, to int
	number   uint64 // 1 for the root, and 2n and 2n+1 below n
	depth    int
	total    pair

	value, gain float64
	split       dtree.Split
	children    *[2]node
}

// growTree grows a tree and adds it to every row's prediction.
func (g *grower) growTree(r *run, output int, stream uint64) {
	g.run, g.output, g.stream, g.inputs = r, output, stream, nil
	g.units = r.differentiate(output)
	g.rows = append(g.rows[:0], r.sample...)
	g.spare = slices.Grow(g.spare[:0], len(g.rows))[:len(g.rows)]
	if r.ColumnShare < 1 {
		g.inputs = g.drawInputs(r.ColumnShare, 0)
	}
	root := &node{to: len(g.rows), number: 1}
	pairs := g.pairs[output]
	for _, row := range g.rows {
		root.total += pairs[row]
	}
	g.noise = noise(pairs, g.rows)
	w := r.scratch.Get().(*workspace)
	h := g.tally(w, g.rows)
	g.grow(w, root, h)
	w.release(h)
	r.scratch.Put(w)

	nodes := root.count()
	g.tree = dtree.Tree{Nodes: make([]dtree.Node, 0, nodes), Cover: make([]float32, 0, nodes), Values: make([]float64, nodes)}
	g.gain = make([]float64, len(g.x.Columns))
	g.tree.AddLeaf()
	g.record(root, 0)

	for _, rows := range [][]int32{r.rest, r.held} {
		if len(rows) > 0 {
			leaves := slices.Grow(g.spare[:0], len(rows))[:len(rows)]
			g.walker.Leaves(&g.tree, g.x.Matrix, rows, leaves)
			g.addByLeaf(output, rows, leaves, g.tree.Values)
			g.spare = leaves
		}
	}
}

// noise is what one free choice can be expected to score by chance: the
// gradients' mean square over the mean weight, from a sample of the rows.
func noise(pairs []pair, rows []int32) float64 {
	var squares, weight float64
	for i := 0; i < len(rows); i += len(rows)/2048 + 1 {
		p := pairs[rows[i]]
		squares, weight = squares+float64(int64(p.g())*int64(p.g())), weight+float64(p.h())
	}
	return squares / weight
}

// drawInputs returns a share of the inputs that the tree may use, in order.
func (g *grower) drawInputs(fraction float64, node uint64) []int {
	random := rand.New(rand.NewPCG(g.Seed, g.stream<<32|node))
	if g.inputs == nil {
		return slices.Sorted(slices.Values(random.Perm(len(g.x.Columns))[:share(fraction, len(g.x.Columns))]))
	}
	drawn := random.Perm(len(g.inputs))[:share(fraction, len(g.inputs))]
	for i, at := range drawn {
		drawn[i] = g.inputs[at]
	}
	slices.Sort(drawn)
	return drawn
}

// Work on more than this many bytes of rows is worth offering to an idle core.
const (
	forkBytes  = 50_000
	shareBytes = 500_000
)

func (g *grower) tally(w *workspace, rows []int32) histogram {
	if len(rows)*g.layout.joined.Stride < shareBytes || len(rows) < 1024 {
		h := w.histogram(g.layout)
		accumulate(w.counters, g.layout.joined, rows, g.pairs[g.output])
		g.layout.drain(w.counters, h)
		return h
	}
	var halves [2]histogram
	g.both(w, func(w *workspace, i int) { halves[i] = g.tally(w, rows[i*len(rows)/2:(i+1)*len(rows)/2]) })
	for i, p := range halves[1] {
		halves[0][i] += p
	}
	w.release(halves[1])
	return halves[0]
}

// both runs two jobs at once if a core is free.
func (g *grower) both(w *workspace, job func(w *workspace, i int)) {
	parallel.ForWorker(2, func(worker, i int) {
		w := w
		if worker > 0 {
			w = g.scratch.Get().(*workspace)
			defer g.scratch.Put(w)
		}
		job(w, i)
	})
}

// grow splits a node as far as it should go, and may overwrite its histogram.
func (g *grower) grow(w *workspace, n *node, h histogram) {
	rows := g.rows[n.from:n.to]
	left, found := pair(0), false
	if g.splittable(n) {
		left, found = g.search(w, n, h)
	}
	if !found {
		n.value = g.leafValue(n.total, rows)
		g.add(g.output, rows, n.value)
		return
	}
	middle := n.from + dtree.Partition(rows, g.spare[n.from:n.to], g.x.Columns[n.split.Input].Codes, 1, &n.split.Right)
	children := &[2]node{
		{from: n.from, to: middle, number: 2 * n.number, depth: n.depth + 1, total: left},
		{from: middle, to: n.to, number: 2*n.number + 1, depth: n.depth + 1, total: n.total - left},
	}
	n.children = children
	if !g.splittable(&children[0]) && !g.splittable(&children[1]) {
		g.grow(w, &children[0], nil)
		g.grow(w, &children[1], nil)
		return
	}
	smaller := bins.Bit(n.to-middle < middle-n.from)
	histograms := [2]histogram{h, h}
	histograms[smaller] = g.tally(w, g.rows[children[smaller].from:children[smaller].to])
	subtract(h, histograms[smaller])
	if n.depth < 2 && len(rows)*g.layout.joined.Stride > forkBytes {
		forked := histograms
		g.both(w, func(w *workspace, i int) { g.grow(w, &children[i], forked[i]) })
	} else {
		g.grow(w, &children[0], histograms[0])
		g.grow(w, &children[1], histograms[1])
	}
	w.release(histograms[smaller])
}

func (g *grower) splittable(n *node) bool {
	return n.depth < g.Depth && n.total.h()/2 >= g.minWeight()
}

func (g *grower) minWeight() int32 {
	return int32(min(math.MaxInt32, max(1, math.Ceil(g.MinWeight*g.hUnits))))
}

func (g *grower) leafValue(total pair, rows []int32) float64 {
	sum := float64(total.g()) / g.gUnits
	step := -math.Copysign(max(0, math.Abs(sum)-g.L1), sum) / (float64(total.h())/g.hUnits + g.L2)
	if g.class == nil {
		return g.Rate * step
	}
	if g.settings.firstOrder {
		step = g.newtonStep(g.output, rows)
	}
	// Without a penalty, a leaf of rows that are all but certain can ask for any step.
	const longestStep = 20
	return g.Rate * max(-longestStep, min(longestStep, step))
}

func (n *node) count() int {
	if n.children == nil {
		return 1
	}
	return 1 + n.children[0].count() + n.children[1].count()
}

// record writes a node and those below it to the tree.
func (g *grower) record(n *node, at int) {
	t := &g.tree
	t.Nodes[at].Value, t.Cover[at], t.Values[at] = int32(at), float32(n.to-n.from), n.value
	if n.children != nil {
		g.gain[n.split.Input] += n.gain
		left := t.Divide(at, &n.split, g.x.Columns[n.split.Input].Size())
		g.record(&n.children[0], left)
		g.record(&n.children[1], left+1)
	}
}
