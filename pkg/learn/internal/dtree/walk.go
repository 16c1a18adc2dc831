package dtree

import (
	"math/bits"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
)

// Walker sends rows down trees. It is scratch space for one goroutine.
type Walker struct {
	rules  []uint64
	moving [chunk]traveller

	// The crown is the top of a tree, with its nodes numbered afresh in one byte.
	crown  [256]int32
	splits []crownSplit
	at     []uint8 // by row
}

// traveller is a row on its way down a tree.
type traveller struct {
	start       int // of its bins
	node, place int32
}

// crownSplit moves the rows at one node of the crown to its children. The
// assembly relies on the order of its fields.
type crownSplit struct {
	right      Set
	node, left uint8
	input      int32
}

// Leaves writes the leaf that each of the rows ends in. The rows must ascend.
func (w *Walker) Leaves(t *Tree, x bins.Matrix, rows, leaves []int32) {
	leaves = leaves[:len(rows)]
	if !hasVectors() || x.ByColumn == nil || len(rows) < 64 {
		clear(leaves)
	} else if w.crossCrown(t, x, rows, leaves) {
		return
	}
	if w.rules == nil {
		w.rules = append(w.rules, thresholds()...)
	}
	w.rules = append(w.rules[:thresholdWords], t.Sets...)
	for from := 0; from < len(rows); from += chunk {
		to := min(from+chunk, len(rows))
		w.walk(t.Nodes, x, rows[from:to], leaves[from:to])
	}
}

// crossCrown takes the rows through the splits that many rows meet. Testing 64
// rows at a stroke is quicker there, though most of them are elsewhere. It reports
// whether that was the whole tree.
func (w *Walker) crossCrown(t *Tree, x bins.Matrix, rows, nodes []int32) (whole bool) {
	first, last := int(rows[0]), int(rows[len(rows)-1])
	least := t.Cover[0] / 128 * float32(last-first) / float32(len(rows))
	if len(t.Nodes) < len(w.crown) {
		least = 0
	}
	w.splits, w.crown[0] = w.splits[:0], 0
	size := 1
	for i := 0; i < size && size+2 <= len(w.crown); i++ {
		if n := t.Nodes[w.crown[i]]; !n.Leaf() && t.Cover[w.crown[i]] >= least {
			w.splits = append(w.splits, crownSplit{t.Right(n.Rule), uint8(i), uint8(size), n.Input})
			w.crown[size], w.crown[size+1] = n.Left, n.Left+1
			size += 2
		}
	}
	w.at = slices.Grow(w.at[:0], last+1-first)[:last+1-first]
	clear(w.at)
	const block = 8192
	for from := 0; from < len(w.at); from += block {
		at := w.at[from:min(from+block, len(w.at))]
		for i := range w.splits {
			advance(&w.splits[i], at, x.ByColumn[w.splits[i].input][first+from:][:len(at)])
		}
	}
	at, nodes := w.at, nodes[:len(rows)]
	for i, row := range rows {
		nodes[i] = w.crown[at[int(row)-first]]
	}
	return size == len(t.Nodes)
}

// walk moves a chunk of rows from their nodes to their leaves, a level at a time,
// so that no step waits for the one before and nothing depends on a branch. Every
// few levels it sets aside the rows that have arrived.
func (w *Walker) walk(nodes []Node, x bins.Matrix, rows, at []int32) {
	moving := w.moving[:len(rows)]
	for i, row := range rows {
		moving[i] = traveller{int(row) * x.Stride, at[i], int32(i)}
	}
	for len(moving) > 0 {
		for range 3 {
			step(moving, nodes, w.rules, x.Codes)
		}
		var onward [chunk / 64]uint64
		for word := 0; word<<6 < len(moving); word++ {
			var members uint64
			for i, t := range moving[word<<6 : min(word<<6+64, len(moving))] {
				members |= uint64(bins.Bit(!nodes[t.node].Leaf())) << (i & 63)
				at[t.place] = t.node
			}
			onward[word] = members
		}
		count := 0
		for word, members := range onward {
			for ; members != 0; members &= members - 1 {
				w.moving[uint8(count)] = w.moving[uint8(word<<6+bits.TrailingZeros64(members))]
				count++
			}
		}
		moving = moving[:count]
	}
}

// step is kept apart from walk so that its slices stay in registers.
//
//go:noinline
func step(moving []traveller, nodes []Node, rules []uint64, codes []uint8) {
	for i := range moving {
		t := &moving[i]
		n := &nodes[t.node]
		bin := codes[t.start+int(n.Input)]
		t.node = n.Left + int32(bins.Bit(rules[int(n.Rule)+int(bin>>6)]&(1<<(bin&63)) != 0))
	}
}

// Visit sends every row of x down every tree, and hands use the leaves of each
// run of rows that starts at from. Runs go in parallel; trees go in order.
func Visit(trees []Tree, x bins.Matrix, use func(tree, from int, leaves []int32)) {
	size := min(16384, max(256, x.Rows/(2*parallel.Workers(x.Rows))+1))
	parallel.Blocks(x.Rows, size, func(_, from, to int) {
		var w Walker
		rows, leaves := make([]int32, to-from), make([]int32, to-from)
		for i := range rows {
			rows[i] = int32(from + i)
		}
		for t := range trees {
			w.Leaves(&trees[t], x, rows, leaves)
			use(t, from, leaves)
		}
	})
}

// sum adds up the outputs of the trees, row after row.
func sum(trees []Tree, x bins.Matrix, outputs int) []float64 {
	sums := make([]float64, x.Rows*outputs)
	Visit(trees, x, func(tree, from int, leaves []int32) {
		nodes, values, sums := trees[tree].Nodes, trees[tree].Values, sums[from*outputs:]
		for i, leaf := range leaves {
			for k, v := range values[nodes[leaf].Value:][:outputs] {
				sums[i*outputs+k] += v
			}
		}
	})
	return sums
}

// usedInputs marks the inputs that a lone tree splits on. Several are taken to use all.
func usedInputs(trees []Tree, inputs int) []bool {
	used := slices.Repeat([]bool{len(trees) > 1}, inputs)
	for _, n := range trees[0].Nodes {
		if !n.Leaf() {
			used[n.Input] = true
		}
	}
	return used
}

// Average predicts each row of d by the mean of the trees' outputs.
func Average(trees []Tree, coder bins.Coder, d *frame.Frame) (*learn.Prediction, error) {
	x, notes, err := coder.EncodeOnly(d, usedInputs(trees, len(coder.Scales)))
	if err != nil {
		return nil, err
	}
	values := sum(trees, x, max(1, len(coder.Schema.Classes)))
	for i := range values {
		values[i] /= float64(len(trees))
	}
	return &learn.Prediction{Classes: coder.Schema.Classes, Values: values, Notes: notes}, nil
}

// ExplainAverage gives the Shapley values of one class of [Average].
func ExplainAverage(trees []Tree, coder bins.Coder, d *frame.Frame, class string) (*learn.Contributions, error) {
	output, err := coder.Schema.Output(class)
	if err != nil {
		return nil, err
	}
	return Explain(trees, slices.Repeat([]float64{1 / float64(len(trees))}, len(trees)), output, coder, d)
}
