package causal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Effect names the effect to be estimated.
type Effect struct {
	Exposure, Outcome string
	// Direct asks for the arrow from exposure to outcome alone, by Pearl's
	// single-door criterion. Otherwise the effect is the total over all causal
	// paths, by the adjustment criterion of Shpitser, VanderWeele and Robins,
	// which accepts every back-door set.
	Direct bool
}

func (e Effect) String() string {
	kind := "total"
	if e.Direct {
		kind = "direct"
	}
	return fmt.Sprintf("%s effect of %s on %s", kind, e.Exposure, e.Outcome)
}

// Verdict says whether adjusting for a set of nodes identifies an effect.
type Verdict struct {
	Effect     Effect
	Set        []string
	Sufficient bool
	Open       Paths    // biasing paths left open; in a very dense graph, only some
	Forbidden  []string // members of Set that lie on or after the effect's own paths
	Hidden     []string // members of Set that are not measured; they still count towards Sufficient
}

// String gives the verdict with its reason.
func (v Verdict) String() string {
	switch {
	case len(v.Forbidden) > 0:
		return "insufficient: " + strings.Join(v.Forbidden, ", ") + " must not be adjusted for, being on or after the effect's own paths"
	case len(v.Open) > 0:
		return "insufficient: " + v.Open[0].String() + " stays open"
	case !v.Sufficient:
		return "insufficient"
	case len(v.Hidden) > 0:
		return "sufficient, but " + strings.Join(v.Hidden, ", ") + " would have to be measured"
	}
	return "sufficient"
}

// Check tests whether adjusting for these nodes identifies the effect.
func (g *Graph) Check(e Effect, adjust ...string) (Verdict, error) {
	x, y, fixed, err := g.question(e.Exposure, e.Outcome, adjust)
	if err != nil {
		return Verdict{}, err
	}
	biasing, forbidden := g.withoutEffect(x, y, e.Direct)
	v := Verdict{Effect: e, Set: g.named(fixed), Forbidden: g.named(fixed.and(forbidden)), Hidden: g.named(fixed.and(g.hidden))}
	blocked := biasing.separated(x, y, fixed)
	if !blocked {
		v.Open, _ = biasing.search(x, y, fixed, true)
	}
	v.Sufficient = blocked && len(v.Forbidden) == 0
	return v, nil
}

// withoutEffect cuts the first arrow of each path that makes up the effect, so
// that whatever still joins x and y is bias. It also returns the nodes that
// would distort the effect if held fixed.
func (g *Graph) withoutEffect(x, y int, direct bool) (*Graph, set) {
	onPaths := only(y)
	if !direct {
		onPaths = reach(g.children, only(x), set{}).and(reach(g.parents, only(y), set{})).minus(only(x))
	}
	cut := &Graph{names: g.names, parents: slices.Clone(g.parents), children: slices.Clone(g.children)}
	cut.children[x] = cut.children[x].minus(onPaths)
	for node := range onPaths.all() {
		cut.parents[node] = cut.parents[node].minus(only(x))
	}
	return cut, reach(g.children, onPaths, set{})
}

// Sets is a list of adjustment sets, smallest first. No sets means that
// adjustment cannot identify the effect; one empty set, that none is needed.
type Sets [][]string

// String writes the sets as in "{a, b} or {c}".
func (s Sets) String() string {
	if len(s) == 0 {
		return "no set of measured nodes is enough"
	}
	written := make([]string, len(s))
	for i, names := range s {
		written[i] = "{" + strings.Join(names, ", ") + "}"
	}
	return strings.Join(written, " or ")
}

// AdjustmentSets lists every sufficient set of measured nodes from which no
// node can be dropped. It refuses to list more than 10,000.
func (g *Graph) AdjustmentSets(e Effect) (Sets, error) {
	x, y, _, err := g.question(e.Exposure, e.Outcome, nil)
	if err != nil {
		return nil, err
	}
	biasing, forbidden := g.withoutEffect(x, y, e.Direct)
	ends := only(x).with(y)
	links := biasing.moral(ends)
	for node := range forbidden.or(g.hidden).minus(ends).all() {
		bypass(links, node)
	}
	found := minimalSeparators(links, x, y)
	if len(found) > maxListed {
		return nil, fmt.Errorf("the %s has more than %d minimal adjustment sets; hide the nodes that you cannot measure, or Check one set", e, maxListed)
	}
	sets := make(Sets, len(found))
	for i, nodes := range found {
		sets[i] = g.named(nodes)
	}
	slices.SortFunc(sets, func(a, b []string) int { return cmp.Or(len(a)-len(b), slices.Compare(a, b)) })
	return sets, nil
}

// bypass removes a node that cannot block anything, and joins its neighbours.
func bypass(links []set, node int) {
	join(links, links[node])
	for other := range links[node].all() {
		links[other] = links[other].minus(only(node))
	}
	links[node] = set{}
}

// minimalSeparators starts from the separator nearest to a and pushes it
// towards b one node at a time (Kloks and Kratsch), stopping past maxListed.
func minimalSeparators(links []set, a, b int) []set {
	if links[a].has(b) {
		return nil
	}
	facingB := func(barred set) set { return border(links, reach(links, only(b), barred)) }
	found := []set{facingB(links[a])}
	seen := map[set]bool{found[0]: true}
	for i := 0; i < len(found) && len(found) <= maxListed; i++ {
		for node := range found[i].minus(links[b]).all() {
			if next := facingB(found[i].or(links[node])); !seen[next] {
				seen[next], found = true, append(found, next)
			}
		}
	}
	return found
}
