package svm

import (
	"sync"

	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/simd"
)

// kernel works on category codes directly, with the results that indicator
// columns would give: a mismatch adds 2 to a squared distance and takes 1 from
// an inner product.
type kernel struct {
	shape  simd.Shape
	gamma  float32
	degree int // 0 for the radial kernel
}

func newKernel(p near.Points, gamma float64, degree int) kernel {
	k := kernel{simd.Shape{Term: simd.Squared, Numbers: p.Numbers, Codes: p.Codes, Mismatch: 2}, float32(gamma), degree}
	if degree > 0 {
		k.shape.Term, k.shape.Mismatch = simd.Product, -1
	}
	return k
}

// row writes the kernel between the query and every point in the tiles.
func (k *kernel) row(out, query, tiles []float32) {
	k.shape.Compare(out, query, tiles, 0)
	k.finish(out)
}

func (k *kernel) finish(sums []float32) {
	if k.degree == 0 {
		simd.Decay(sums, k.gamma)
		return
	}
	simd.Power(sums, k.gamma, float32(k.gamma*float32(k.shape.Codes))+1, k.degree)
}

// diagonal returns the kernel between each of the rows and itself.
func (k *kernel) diagonal(p near.Points, rows []int) []float32 {
	out := make([]float32, simd.Pad(len(rows)))
	if k.degree > 0 {
		for i, row := range rows {
			for _, v := range p.Row(row)[:p.Numbers] {
				out[i] += float32(float32(v) * float32(v))
			}
		}
	}
	k.finish(out)
	return out
}

// slab is memory for cached rows. Fresh pages cost as much as the kernel values
// written to them, so slabs are passed from one fit to the next.
type slab [1 << 19]float32

var slabs = sync.Pool{New: func() any { return new(slab) }}

// gram computes rows of the kernel matrix on demand, and forgets the oldest
// when its memory is used up.
type gram struct {
	kernel
	points       near.Points
	rows         []int
	tiles, query []float32
	cached       [][]float32
	queue        []int // cached rows, oldest first
	capacity     int
	latest       int
	free         []float32
	slabs        []*slab
}

func newGram(k kernel, p near.Points, rows []int, bytes int) *gram {
	return &gram{
		kernel: k, points: p, rows: rows, tiles: p.Tiles(rows), query: make([]float32, p.Width()),
		cached: make([][]float32, len(rows)), capacity: max(2, bytes/4/simd.Pad(len(rows))),
	}
}

// at returns row i, which stays valid through the next call.
func (g *gram) at(i int) []float32 {
	if g.cached[i] == nil {
		g.cached[i] = g.space()
		g.queue = append(g.queue, i)
		g.points.Single(g.query, g.rows[i])
		g.row(g.cached[i], g.query, g.tiles)
	}
	g.latest = i
	return g.cached[i]
}

func (g *gram) space() (row []float32) {
	if len(g.queue) == g.capacity {
		if g.queue[0] == g.latest {
			g.queue = append(g.queue[1:], g.latest)
		}
		row, g.cached[g.queue[0]] = g.cached[g.queue[0]], nil
		g.queue = g.queue[1:]
		return row
	}
	size := simd.Pad(len(g.rows))
	if len(g.free) < size {
		s := slabs.Get().(*slab)
		g.slabs, g.free = append(g.slabs, s), s[:]
	}
	row, g.free = g.free[:size], g.free[size:]
	return row
}

func (g *gram) release() {
	for _, s := range g.slabs {
		slabs.Put(s)
	}
}
