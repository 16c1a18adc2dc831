package chart

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// The layout follows Sugiyama: rank the nodes, order each rank to lessen
// crossings, then space them. Nodes take the even ranks. Every edge has a bend
// in each rank that it crosses, and the middle bend holds room for its label.

type link struct {
	from, to int
	label    point // size
}

type plan struct {
	size   point
	nodes  []point   // centres
	routes [][]point // from one box's border to the other's
	labels []point
}

func (p *plan) each(change func(point) point) {
	for _, points := range append([][]point{p.nodes, p.labels}, p.routes...) {
		for i := range points {
			points[i] = change(points[i])
		}
	}
}

func (p *plan) shift(by point) {
	p.each(func(q point) point { return point{q.x + by.x, q.y + by.y} })
}

// A vertex is a node or a bend.
type vertex struct {
	size, at point
	loopRoom float64 // kept free on its right for an edge to itself
	rank     int
	up, down []*vertex
}

const (
	loopReach = 26
	maxBends  = 20_000
)

func layOut(sizes []point, links []link, sideways bool) (*plan, error) {
	turn := func(p point) point {
		if sideways {
			return point{p.y, p.x}
		}
		return p
	}
	nodes := make([]*vertex, len(sizes))
	for i, rank := range rankNodes(len(sizes), links) {
		nodes[i] = &vertex{size: turn(sizes[i]), rank: 2 * rank}
	}
	chains, bends := make([][]*vertex, len(links)), 0
	for i, l := range links {
		if l.from == l.to {
			nodes[l.from].loopRoom = max(nodes[l.from].loopRoom, loopReach+turn(l.label).x)
			continue
		}
		chains[i] = chain(nodes[l.from], nodes[l.to], turn(l.label))
		if bends += len(chains[i]); bends > maxBends {
			return nil, errors.New("the graph is too tangled to read; draw fewer edges")
		}
	}
	ranks := orderRanks(nodes)
	p := &plan{size: turn(position(ranks, len(links) < len(nodes)))}
	for _, v := range nodes {
		p.nodes = append(p.nodes, v.at)
	}
	for i, l := range links {
		route, label := loop(nodes[l.from], turn(l.label))
		if l.from != l.to {
			route, label = follow(chains[i]), chains[i][len(chains[i])/2].at
		}
		p.routes, p.labels = append(p.routes, route), append(p.labels, label)
	}
	p.each(turn)
	return p, nil
}

// rankNodes puts each node below those that point to it, ignoring the edges
// that close a cycle.
func rankNodes(n int, links []link) []int {
	next, pointedAt := make([][]int, n), make([]bool, n)
	for _, l := range links {
		next[l.from] = append(next[l.from], l.to)
		pointedAt[l.to] = pointedAt[l.to] || l.from != l.to
	}
	finished := make([]int, n) // 0 unseen, -1 open, else the order of finishing
	var order []int
	var visit func(v int)
	visit = func(v int) {
		if finished[v] != 0 {
			return
		}
		finished[v] = -1
		for _, w := range next[v] {
			visit(w)
		}
		order = append(order, v)
		finished[v] = len(order)
	}
	for v := range 2 * n { // sources first
		if v >= n || !pointedAt[v] {
			visit(v % n)
		}
	}
	ranks := make([]int, n)
	for _, v := range slices.Backward(order) {
		for _, w := range next[v] {
			if finished[w] < finished[v] {
				ranks[w] = max(ranks[w], ranks[v]+1)
			}
		}
	}
	for v := range n { // a source moves down to just above its nearest target
		nearest := math.MaxInt
		for _, w := range next[v] {
			if w != v {
				nearest = min(nearest, ranks[w])
			}
		}
		if !pointedAt[v] && nearest != math.MaxInt {
			ranks[v] = nearest - 1
		}
	}
	return ranks
}

// chain joins two nodes through a bend in each rank between them.
func chain(from, to *vertex, label point) []*vertex {
	if from.rank > to.rank {
		back := chain(to, from, label)
		slices.Reverse(back)
		return back
	}
	path := []*vertex{from}
	for rank := from.rank + 1; rank <= to.rank; rank++ {
		above, v := path[len(path)-1], to
		if rank < to.rank {
			v = &vertex{rank: rank}
		}
		above.down, v.up = append(above.down, v), append(v.up, above)
		path = append(path, v)
	}
	path[len(path)/2].size = label
	return path
}

func meanX(fallback float64, groups ...[]*vertex) float64 {
	sum, n := 0.0, 0
	for _, group := range groups {
		for _, v := range group {
			sum, n = sum+v.at.x, n+1
		}
	}
	if n == 0 {
		return fallback
	}
	return sum / float64(n)
}

// orderRanks starts from depth-first order, which suits a tree as it is, and
// keeps the best of some sweeps that sort each rank by its neighbours' places.
func orderRanks(nodes []*vertex) [][]*vertex {
	var ranks [][]*vertex
	seen := map[*vertex]bool{}
	var visit func(v *vertex)
	visit = func(v *vertex) {
		if seen[v] {
			return
		}
		seen[v] = true
		for len(ranks) <= v.rank {
			ranks = append(ranks, nil)
		}
		v.at.x = float64(len(ranks[v.rank]))
		ranks[v.rank] = append(ranks[v.rank], v)
		for _, w := range v.down {
			visit(w)
		}
	}
	for _, v := range nodes {
		if len(v.up) == 0 {
			visit(v)
		}
	}
	var best [][]*vertex
	fewest := math.MaxInt
	for sweep := 0; sweep < 12 && fewest > 0; sweep++ {
		if n := crossings(ranks); n < fewest {
			fewest, best = n, nil
			for _, rank := range ranks {
				best = append(best, slices.Clone(rank))
			}
		}
		for r := range ranks {
			neighbours := func(v *vertex) []*vertex { return v.up }
			if sweep%2 == 1 {
				r, neighbours = len(ranks)-1-r, func(v *vertex) []*vertex { return v.down }
			}
			slices.SortStableFunc(ranks[r], func(a, b *vertex) int {
				return cmp.Compare(meanX(a.at.x, neighbours(a)), meanX(b.at.x, neighbours(b)))
			})
			for i, v := range ranks[r] {
				v.at.x = float64(i)
			}
		}
	}
	return best
}

func crossings(ranks [][]*vertex) int {
	n := 0
	for _, rank := range ranks {
		var ends []float64 // of the edges that leave earlier vertices, sorted
		for _, v := range rank {
			for _, w := range v.down {
				upTo, _ := slices.BinarySearch(ends, w.at.x+0.5)
				n += len(ends) - upTo
			}
			for _, w := range v.down {
				at, _ := slices.BinarySearch(ends, w.at.x)
				ends = slices.Insert(ends, at, w.at.x)
			}
		}
	}
	return n
}

// space moves a rank's vertices as near to where they want to be as their
// order and widths allow, by pooling adjacent violators.
func space(rank []*vertex, want func(v *vertex) float64) {
	type pool struct {
		sum float64
		n   int
	}
	const gap = 14
	var pools []pool
	offsets := make([]float64, len(rank))
	for i, v := range rank {
		if i > 0 {
			offsets[i] = offsets[i-1] + rank[i-1].size.x/2 + rank[i-1].loopRoom + gap + v.size.x/2
		}
		p := pool{want(v) - offsets[i], 1}
		for len(pools) > 0 {
			before := pools[len(pools)-1]
			if before.sum/float64(before.n) <= p.sum/float64(p.n) {
				break
			}
			p, pools = pool{p.sum + before.sum, p.n + before.n}, pools[:len(pools)-1]
		}
		pools = append(pools, p)
	}
	i := 0
	for _, p := range pools {
		for range p.n {
			rank[i].at.x = p.sum/float64(p.n) + offsets[i]
			i++
		}
	}
}

// position gives every vertex its pixels and returns the size of the whole.
func position(ranks [][]*vertex, treeLike bool) point {
	between := func(v *vertex) float64 { return meanX(v.at.x, v.up, v.down) }
	for _, rank := range ranks {
		space(rank, func(*vertex) float64 { return 0 })
	}
	for range 60 {
		for _, rank := range ranks {
			space(rank, between)
		}
	}
	if treeLike { // centre parents over their children, then straighten the edges
		for _, rank := range slices.Backward(ranks) {
			space(rank, func(v *vertex) float64 { return meanX(v.at.x, v.down) })
		}
		for r := 1; r < len(ranks); r += 2 {
			space(ranks[r], between)
		}
	}
	var across span
	y := 2.0
	for r, rank := range ranks {
		depth, run := 0.0, 0.0
		for _, v := range rank {
			depth = max(depth, v.size.y)
			across.cover(v.at.x-v.size.x/2, v.at.x+v.size.x/2+v.loopRoom)
			if r%2 == 1 {
				run = max(run, math.Abs(v.up[0].at.x-v.down[0].at.x))
			}
		}
		if r%2 == 1 { // long sideways edges need more depth to stay apart
			depth += clamp(run/5, 34, 80)
		}
		for _, v := range rank {
			v.at.y = y + depth/2
		}
		y += depth
	}
	for _, v := range slices.Concat(ranks...) {
		v.at.x += 4 - across.low
	}
	return point{across.high - across.low + 8, y + 4}
}

// port is where an edge from the given point meets the node: on the side that
// faces it, spread so that arrowheads stay apart.
func (v *vertex) port(from point) point {
	dx := from.x - v.at.x
	return point{v.at.x + 0.36*v.size.x*dx/(math.Abs(dx)+v.size.x/2), v.at.y + math.Copysign(v.size.y/2, from.y-v.at.y)}
}

func follow(chain []*vertex) []point {
	route := make([]point, len(chain))
	for i, v := range chain {
		route[i] = v.at
	}
	last := len(chain) - 1
	route[0], route[last] = chain[0].port(route[1]), chain[last].port(route[last-1])
	return route
}

func loop(v *vertex, label point) (route []point, labelAt point) {
	x, y, half := v.at.x+v.size.x/2, v.at.y, min(v.size.y/2, 13)
	route = []point{{x, y - half/2}, {x + loopReach - 4, y - half}, {x + loopReach - 4, y + half}, {x, y + half/2}}
	return route, point{x + loopReach + label.x/2, y}
}
