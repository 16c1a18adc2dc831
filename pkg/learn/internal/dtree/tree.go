// Package dtree is the binary tree that CART, forests and boosting share: its
// layout, the walk that predicts, exact TreeSHAP, and the grower that splits
// by Gini impurity or squared error.
package dtree

import (
	"slices"
	"sync"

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
		return Set(thresholds()[r:])
	}
	copy(s[:], t.Sets[r-thresholdWords:])
	return s
}

// Compact returns a copy of the tree that shares no memory with it.
func (t *Tree) Compact() Tree {
	return Tree{slices.Clone(t.Nodes), slices.Clone(t.Cover), slices.Clone(t.Sets), slices.Clone(t.Values)}
}

// Graft puts the root of branch in place of a leaf and appends its other nodes.
func (t *Tree) Graft(leaf int, branch *Tree) {
	shift := int32(len(t.Nodes) - 1)
	for i, n := range branch.Nodes {
		n.Left += shift
		n.Value += int32(len(t.Values))
		if n.Rule >= thresholdWords {
			n.Rule += Rule(len(t.Sets))
		}
		if i > 0 {
			t.Nodes = append(t.Nodes, n)
			continue
		}
		if n.Leaf() {
			n.Left = int32(leaf)
		}
		t.Nodes[leaf] = n
	}
	t.Cover[leaf] = branch.Cover[0]
	t.Cover = append(t.Cover, branch.Cover[1:]...)
	t.Sets = append(t.Sets, branch.Sets...)
	t.Values = append(t.Values, branch.Values...)
}
