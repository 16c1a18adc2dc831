package causal

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxListed = 10_000    // paths or sets in one answer
	maxSteps  = 5_000_000 // steps of one search for paths
)

// Path is a walk between two nodes that visits none twice and may go against the arrows.
type Path struct {
	Nodes   []string
	Forward []bool // whether the arrow after each node but the last points along the walk
	Open    bool   // whether it carries association, given the nodes held fixed
}

// Causal reports whether every arrow points along the path.
func (p Path) Causal() bool { return !slices.Contains(p.Forward, false) }

// BackDoor reports whether the path starts with an arrow into its first node.
func (p Path) BackDoor() bool { return len(p.Forward) > 0 && !p.Forward[0] }

// String writes the path as in "teachers ← spending → promotion".
func (p Path) String() string {
	var text strings.Builder
	for i, name := range p.Nodes {
		if i > 0 && p.Forward[i-1] {
			text.WriteString(" → ")
		} else if i > 0 {
			text.WriteString(" ← ")
		}
		text.WriteString(name)
	}
	return text.String()
}

// Paths is a list of paths, shortest first.
type Paths []Path

// Paths lists every path between two nodes, and says which are open when the
// given nodes are held fixed. It refuses to list more than 10,000.
func (g *Graph) Paths(from, to string, given ...string) (Paths, error) {
	a, b, fixed, err := g.question(from, to, given)
	if err != nil {
		return nil, err
	}
	paths, complete := g.search(a, b, fixed, false)
	if !complete {
		return nil, fmt.Errorf("too many paths join %s and %s to list (the limit is %d); Separated, Check and AdjustmentSets work without listing them", from, to, maxListed)
	}
	return paths, nil
}

// BackDoorPaths is Paths for those that start with an arrow into the exposure.
func (g *Graph) BackDoorPaths(exposure, outcome string, given ...string) (Paths, error) {
	paths, err := g.Paths(exposure, outcome, given...)
	return slices.DeleteFunc(paths, func(p Path) bool { return !p.BackDoor() }), err
}

// Separated reports whether the given nodes d-separate a and b: whether they
// block every path between them.
func (g *Graph) Separated(a, b string, given ...string) (bool, error) {
	from, to, fixed, err := g.question(a, b, given)
	return err == nil && g.separated(from, to, fixed), err
}

func (g *Graph) separated(a, b int, fixed set) bool {
	return !reach(g.moral(fixed.with(a).with(b)), only(a), fixed).has(b)
}

// moral returns the undirected graph on the ancestors of nodes in which parents
// of a common child are joined. Plain separation there is d-separation here.
func (g *Graph) moral(nodes set) []set {
	links := make([]set, len(g.names))
	for child := range reach(g.parents, nodes, set{}).all() {
		join(links, g.parents[child].with(child))
	}
	return links
}

func join(links []set, group set) {
	for node := range group.all() {
		links[node] = links[node].or(group.minus(only(node)))
	}
}

func (g *Graph) search(from, to int, fixed set, openOnly bool) (paths Paths, complete bool) {
	opensColliders := reach(g.parents, fixed, set{})
	var walk func(nodes []string, forward []bool, at int, seen set, open bool) bool
	steps := 0
	walk = func(nodes []string, forward []bool, at int, seen set, open bool) bool {
		nodes, seen = append(nodes, g.names[at]), seen.with(at)
		if steps++; at == to {
			paths = append(paths, Path{slices.Clone(nodes), slices.Clone(forward), open})
			return len(paths) <= maxListed
		}
		for next := range g.parents[at].or(g.children[at]).minus(seen).all() {
			along, passes := g.children[at].has(next), !fixed.has(at)
			if at != from && forward[len(forward)-1] && !along {
				passes = opensColliders.has(at)
			}
			if (passes || !openOnly) && !walk(nodes, append(forward, along), next, seen, open && passes) {
				return false
			}
		}
		return steps < maxSteps
	}
	complete = walk(nil, nil, from, set{}, true)
	slices.SortStableFunc(paths, func(p, q Path) int { return len(p.Nodes) - len(q.Nodes) })
	return paths, complete
}
