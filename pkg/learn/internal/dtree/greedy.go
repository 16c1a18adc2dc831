package dtree

import "edmlab/internal/parallel"

// Greedy grows the tree that takes the best split of any input at every node,
// and gives every node its mean outputs. It reorders samples, which each weigh 1.
func Greedy(p Problem, samples []Sample) *Grown {
	return greedy(p, samples, 0, max(1000, len(samples)/16))
}

// greedy grows the two sides of a node at once if it has more than alone samples.
func greedy(p Problem, samples []Sample, depth, alone int) *Grown {
	const deepestFork = 12
	g := NewGrower(p, len(samples))
	g.start()
	if len(samples) <= alone || depth >= deepestFork {
		g.grow(0, samples, depth)
		return &g.out
	}
	child, lefts := g.split(0, samples, depth)
	if child == 0 {
		return &g.out
	}
	sides := [2][]Sample{samples[:lefts], samples[lefts:]}
	var branches [2]*Grown
	parallel.For(2, func(side int) { branches[side] = greedy(p, sides[side], depth+1, alone) })
	for side, branch := range branches {
		g.out.Graft(child+side, &branch.Tree)
		g.out.Risk[child+side], g.out.Gain[child+side] = branch.Risk[0], branch.Gain[0]
		g.out.Risk = append(g.out.Risk, branch.Risk[1:]...)
		g.out.Gain = append(g.out.Gain, branch.Gain[1:]...)
	}
	return &g.out
}
