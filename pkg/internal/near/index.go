package near

import (
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/simd"
	"edmlab/pkg/internal/vec"
)

// index is a k-d tree whose leaves are tiles.
type index struct {
	metric    Metric
	table     Table
	k         int
	root      *node
	leaves    [][]int // the rows in each tile
	tiles     [][]float32
	boxes     []float32 // tiles of the leaves' bounding boxes
	rowShape  simd.Shape
	stages    []stage
	boxShape  simd.Shape
	tolerance float64 // relative error of a single-precision sum
}

// stage is a run of coordinates, few enough for that part of a tile to stay in
// the nearest cache while a batch of queries meets it.
type stage struct {
	simd.Shape
	from int
}

func stagesOf(whole simd.Shape) (stages []stage) {
	const most = 64
	for from, width := 0, whole.Numbers+whole.Codes; from == 0 || from < width; from += most {
		s, size := stage{whole, from}, min(most, width-from)
		s.Numbers = min(size, max(0, whole.Numbers-from))
		s.Codes, s.Resume = size-s.Numbers, from > 0
		stages = append(stages, s)
	}
	return stages
}

// node splits on one coordinate, or is a leaf if it has no children.
type node struct {
	split
	below, above *node
	leaf         int
}

// split separates numbers above a value, or codes other than it, from the rest.
type split struct {
	coordinate int
	code       bool
	value      float64
}

// partition moves the items whose values belong below the split to the front,
// and counts them. The same values always give the same order.
func (s split) partition(items []int, values []float64) (below int) {
	floor := math.Inf(-1)
	if s.code {
		floor = s.value
	}
	for i, v := range values[:len(items)] {
		items[below], items[i] = items[i], items[below]
		below += bit(v <= s.value) & bit(v >= floor)
	}
	return below
}

// bit is 1 for true and 0 for false, without a branch.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func newIndex(metric Metric, t Table, candidates []int, k int) *index {
	x := &index{metric: metric, table: t, k: min(k, len(candidates)), tolerance: float64(t.Width()+8) * 0x1p-22}
	x.rowShape = simd.Shape{Term: simd.AboutSquared, Numbers: t.Numbers, Codes: t.Width() - t.Numbers, Mismatch: 1}
	x.boxShape = x.rowShape
	x.boxShape.Term = simd.SquaredToBox
	if metric == Manhattan {
		x.rowShape.Term, x.boxShape.Term = simd.Absolute, simd.AbsoluteToBox
	}
	x.stages = stagesOf(x.rowShape)
	if x.k == 0 {
		return x
	}
	x.root = x.grow(withoutSpareCopies(t, candidates, x.k+1), make([]float64, len(candidates)))
	collectIfLarge(t, candidates)
	x.tiles = make([][]float32, len(x.leaves))
	x.boxes = make([]float32, simd.Pad(len(x.leaves))/simd.Lanes*x.boxShape.TileSize())
	const sharingCacheLines = 16
	parallel.Blocks(len(x.leaves), sharingCacheLines, func(_, from, to int) {
		for leaf := from; leaf < to; leaf++ {
			x.pack(leaf)
		}
	})
	return x
}

// withoutSpareCopies keeps the first few copies of a repeated row. Later ones
// can never be chosen, and would make the search quadratic.
func withoutSpareCopies(t Table, rows []int, copies int) []int {
	hashes := make([]uint64, len(rows))
	for _, c := range t.Coordinates {
		for i, row := range rows {
			hashes[i] = (hashes[i] ^ hashes[i]>>32 ^ c.bits(row)) * 0x9e3779b97f4a7c15
		}
	}
	type seen struct{ at, count int32 }
	table := make([]seen, 2*len(rows))
	kept := make([]int, 0, len(rows))
	for i, row := range rows {
		slot := int((hashes[i] >> 32) * uint64(len(table)) >> 32)
		for table[slot].count > 0 && (hashes[table[slot].at] != hashes[i] || !t.same(rows[table[slot].at], row)) {
			slot = (slot + 1) % len(table)
		}
		if int(table[slot].count) < copies {
			table[slot] = seen{int32(i), table[slot].count + 1}
			kept = append(kept, row)
		}
	}
	return kept
}

// bits returns a row's value as it is stored.
func (c *Coordinate) bits(row int) uint64 {
	if c.Codes != nil {
		return uint64(c.Codes[row])
	}
	return math.Float64bits(c.Values[row])
}

func (t Table) same(a, b int) bool {
	return !slices.ContainsFunc(t.Coordinates, func(c Coordinate) bool { return c.bits(a) != c.bits(b) })
}

func (x *index) grow(rows []int, scratch []float64) *node {
	if len(rows) <= simd.Lanes {
		x.leaves = append(x.leaves, rows)
		return &node{leaf: len(x.leaves) - 1}
	}
	n := &node{}
	cut := 0
	if x.table.Width() > 0 {
		n.split = x.widestSplit(rows)
		x.table.Coordinates[n.coordinate].Read(scratch, rows)
		cut = n.partition(rows, scratch)
	}
	if cut == 0 || cut == len(rows) {
		cut = len(rows) / 2
	}
	// Near the leaves, full tiles save more than tight boxes do.
	if len(rows) <= 8*simd.Lanes {
		tiles := simd.Pad(len(rows)) / simd.Lanes
		cut = min(max((cut+simd.Lanes/2)/simd.Lanes, 1), tiles-1) * simd.Lanes
	}
	n.below, n.above = x.grow(rows[:cut], scratch), x.grow(rows[cut:], scratch)
	return n
}

// widestSplit picks the coordinate that varies most in a sample of the rows.
func (x *index) widestSplit(rows []int) (best split) {
	const most = 128
	var room [most]int
	var values [most]float64
	sample := room[:min(most, len(rows)/6)]
	for i := range sample {
		sample[i] = rows[i*len(rows)/len(sample)]
	}
	count, widest := float64(len(sample)), -1.0
	for j := range x.table.Coordinates {
		x.table.Coordinates[j].Read(values[:], sample)
		pivot, code := values[len(sample)/2], j >= x.table.Numbers
		var sum, squares float64
		for _, v := range values[:len(sample)] {
			offset := v - pivot
			if code {
				offset = float64(bit(offset != 0))
			}
			sum, squares = sum+offset, squares+offset*offset
		}
		if spread := squares - sum*sum/count; spread > widest {
			if best, widest = (split{j, code, pivot}), spread; !code {
				best.value += sum / count
			}
		}
	}
	return best
}

// pack fills a leaf's tile and its box. A box's code is NaN where rows differ.
func (x *index) pack(leaf int) {
	t, rows := x.table, x.leaves[leaf]
	tile := make([]float32, x.rowShape.TileSize())
	x.tiles[leaf] = tile
	box := x.boxes[leaf/simd.Lanes*x.boxShape.TileSize():]
	lane := leaf % simd.Lanes
	var values [simd.Lanes]float64
	for j := range t.Coordinates {
		t.Coordinates[j].Read(values[:], rows)
		lower, upper := vec.Narrow(tile[j*simd.Lanes:], values[:len(rows)])
		switch {
		case j < t.Numbers:
			box[2*j*simd.Lanes+lane], box[(2*j+1)*simd.Lanes+lane] = lower, upper
		case lower == upper:
			box[(t.Numbers+j)*simd.Lanes+lane] = lower
		default:
			box[(t.Numbers+j)*simd.Lanes+lane] = float32(math.NaN())
		}
	}
}

// route sorts queries, given as rows of from and as positions, by the leaf that
// each would have been put in, and writes that leaf to homes.
func (n *node) route(from Table, rows, positions, homes []int, scratch []float64) {
	if n.below == nil || len(rows) == 0 || from.Width() == 0 {
		for i := range rows {
			homes[i] = n.leaf
		}
		return
	}
	from.Coordinates[n.coordinate].Read(scratch, rows)
	n.partition(positions, scratch)
	cut := n.partition(rows, scratch)
	n.below.route(from, rows[:cut], positions[:cut], homes[:cut], scratch)
	n.above.route(from, rows[cut:], positions[cut:], homes[cut:], scratch)
}
