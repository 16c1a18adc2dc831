// Package dtree is the binary tree that CART, forests and boosting share: its
// layout, the walk that predicts, exact TreeSHAP, and the grower that splits
// by Gini impurity or squared error.
package dtree

import (
	"slices"
	"sync"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
)

// Node is a split or a leaf. Children are neighbours and follow their parent.
type Node struct {
	Left  int32 // the left child; a leaf names itself
	Input int32
	Rule  Rule
	Value int32 // where the node's outputs start in Tree.Values
}

// Rule names the set of bins that go right, by its offset in a table of bit
// sets. The table starts with every possible threshold and goes on with the
// tree's own sets of categories, so one branch-free step serves every split.
// The zero Rule sends everything left and marks a leaf.
type Rule int32

const (
	setWords       = 4
	thresholdWords = 2 * 256 * setWords
)

// Threshold sends the bins above last right.
func Threshold(last uint8, missingRight bool) Rule {
	return Rule((2*int(^last) + bins.Bit(missingRight)) * setWords)
}

// Last returns the highest bin that a threshold sends left.
func (r Rule) Last() uint8 { return ^uint8(r / (2 * setWords)) }

// Set is a set of bins.
type Set [setWords]uint64

// Add puts bin in the set.
func (s *Set) Add(bin uint8) { s[bin>>6] |= 1 << (bin & 63) }

// Bit is 1 if bin is in the set, else 0.
func (s *Set) Bit(bin uint8) int { return int(s[bin>>6] >> (bin & 63) & 1) }

// Invert swaps members and non-members.
func (s *Set) Invert() { *s = Set{^s[0], ^s[1], ^s[2], ^s[3]} }

func (r Rule) thresholdSet() (s Set) {
	for word := range s {
		s[word] = ^uint64(0) << max(0, int(r.Last())+1-64*word)
	}
	s[0] |= uint64(r / setWords % 2)
	return s
}

var thresholds = sync.OnceValue(func() (words []uint64) {
	for r := Rule(0); r < thresholdWords; r += setWords {
		s := r.thresholdSet()
		words = append(words, s[:]...)
	}
	return words
})

// Tree is a binary tree with its root first.
type Tree struct {
	Nodes  []Node
	Cover  []float32 // by node, the weight of the training rows that reached it
	Sets   []uint64
	Values []float64
}

// Leaf reports whether the node has no children.
func (n Node) Leaf() bool { return n.Rule == 0 }

// Split is a way to part rows by one input.
type Split struct {
	Input int
	Rule  Rule // a threshold, or 0 for a category
	Right Set  // the bins that go right
}

// Above is the split of a number that sends the bins above last right.
func Above(input int, last uint8, missingRight bool) Split {
	rule := Threshold(last, missingRight)
	return Split{Input: input, Rule: rule, Right: Set(thresholds()[rule:])}
}

// AddLeaf appends a leaf.
func (t *Tree) AddLeaf() {
	t.Nodes = append(t.Nodes, Node{Left: int32(len(t.Nodes))})
	t.Cover = append(t.Cover, 0)
}

// Divide gives a leaf two new leaves as children and returns the left one.
// size is the number of bins of the split's input.
func (t *Tree) Divide(node int, s *Split, size int) (left int) {
	rule := s.Rule
	if rule == 0 {
		rule = Rule(thresholdWords + len(t.Sets))
		t.Sets = append(t.Sets, s.Right[:(size+63)/64]...)
	}
	left = len(t.Nodes)
	n := &t.Nodes[node]
	n.Left, n.Input, n.Rule = int32(left), int32(s.Input), rule
	t.AddLeaf()
	t.AddLeaf()
	return left
}

// Right returns the bins that a rule of this tree sends right. What it says of
// bins that the rule's input lacks means nothing.
func (t *Tree) Right(r Rule) (s Set) {
	if r < thresholdWords {
		return r.thresholdSet()
	}
	copy(s[:], t.Sets[r-thresholdWords:])
	return s
}

// Walker sends rows down trees. It is scratch space for one goroutine.
type Walker struct{ rules []uint64 }

// Leaves writes the leaf that each of the rows ends in.
func (w *Walker) Leaves(t *Tree, x bins.Matrix, rows, leaves []int32) {
	if w.rules == nil {
		w.rules = append(w.rules, thresholds()...)
	}
	w.rules = append(w.rules[:thresholdWords], t.Sets...)
	const block = 256
	for from := 0; from < len(rows); from += block {
		to := min(from+block, len(rows))
		walk(t.Nodes, w.rules, x, rows[from:to], leaves[from:to])
	}
}

// walk moves up to 256 rows down a level at a time, so that no step waits for
// the one before and nothing depends on a branch.
func walk(nodes []Node, rules []uint64, x bins.Matrix, rows, leaves []int32) {
	var (
		start  [256]int
		at     [256]int32
		active [256]uint8
	)
	for i, row := range rows {
		start[uint8(i)], active[uint8(i)] = int(row)*x.Stride, uint8(i)
	}
	codes := x.Codes
	for count := len(rows); count > 0; {
		moving := 0
		for _, i := range active[:count] {
			n := &nodes[at[i]]
			bin := codes[start[i]+int(n.Input)]
			at[i] = n.Left + int32(rules[int(n.Rule)+int(bin>>6)]>>(bin&63)&1)
			active[uint8(moving)] = i
			moving += bins.Bit(n.Rule != 0)
		}
		count = moving
	}
	copy(leaves, at[:])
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

// Average predicts each row of d by the mean of the trees' outputs.
func Average(trees []Tree, coder bins.Coder, d *frame.Frame) (*learn.Prediction, error) {
	x, notes, err := coder.Encode(d)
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
