package c45

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

func misclassified(counts []float64) float64 { return floats.Sum(counts) - floats.Max(counts) }

// collapse removes the splits that mend no training error, and returns the errors left.
func (n *node) collapse() float64 {
	own, below := misclassified(n.counts), 0.0
	for _, child := range n.children {
		below += child.collapse()
	}
	if n.children == nil || below >= own-1e-3 {
		n.children = nil
		return own
	}
	return below
}

type pruner struct {
	*grower
	confidence, z float64
}

// prune replaces a subtree by a leaf, or by its largest branch, if that is
// expected to make at most a tenth of an error more. It returns the errors expected.
func (p pruner) prune(n *node, cases []part) float64 {
	const slack = 0.1 + tiny
	n.counts = p.count(cases)
	asLeaf := p.expected(n.counts)
	if n.children == nil {
		return asLeaf
	}
	errors := make([]float64, len(n.children))
	p.eachBranch(cases, p.divide(cases, n.test), func(_ *grower, b int, cases []part) { errors[b] = p.prune(n.children[b], cases) })
	asTree, largest := 0.0, n.children[0]
	for i := range n.children {
		asTree += errors[i]
		if floats.Sum(n.children[i].counts) >= floats.Sum(largest.counts)-tiny {
			largest = n.children[i]
		}
	}
	raised := p.errorsOn(largest, cases)
	switch {
	case asLeaf <= min(asTree, raised)+slack:
		n.children = nil
		return asLeaf
	case raised <= asTree+slack:
		n.test, n.children = largest.test, largest.children
		return p.prune(n, cases)
	}
	return asTree
}

// errorsOn returns the errors expected of a subtree if it had all these cases.
func (p pruner) errorsOn(n *node, cases []part) (errors float64) {
	if n.children == nil {
		return p.expected(p.count(cases))
	}
	for i, branch := range p.divide(cases, n.test) {
		errors += p.errorsOn(n.children[i], branch)
	}
	return errors
}

func (p pruner) expected(counts []float64) float64 {
	total := floats.Sum(counts)
	if total < tiny {
		return 0
	}
	return p.upperLimit(total, misclassified(counts))
}

// upperLimit is the upper confidence limit for the errors among n cases: exact
// for none seen, Wilson's with a continuity correction from one on, and a
// straight line between.
func (p pruner) upperLimit(n, errors float64) float64 {
	switch {
	case errors < 1:
		none := n * (1 - math.Pow(p.confidence, 1/n))
		return none + errors*(p.upperLimit(n, 1)-none)
	case errors+0.5 >= n:
		return max(n, errors)
	}
	f, zz := (errors+0.5)/n, p.z*p.z
	return n * (f + zz/(2*n) + p.z*math.Sqrt(f*(1-f)/n+zz/(4*n*n))) / (1 + zz/n)
}
