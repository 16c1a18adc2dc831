package near

import (
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/simd"
)

// index is a k-d tree whose leaves are tiles.
type index struct {
	metric    Metric
	points    Points
	k         int
	root      *node
	leaves    [][]int // the rows in each tile
	tiles     []float32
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

// side is positive for a row that belongs above the split.
func (s split) side(row []float64) float64 {
	offset := row[s.coordinate] - s.value
	if s.code {
		return math.Abs(offset)
	}
	return offset
}

func newIndex(metric Metric, p Points, candidates []int, k int) *index {
	x := &index{metric: metric, points: p, k: min(k, len(candidates)), tolerance: float64(p.Width()+8) * 0x1p-22}
	x.rowShape = simd.Shape{Term: simd.Squared, Numbers: p.Numbers, Codes: p.Codes, Mismatch: 1}
	x.boxShape = x.rowShape
	x.boxShape.Term = simd.SquaredToBox
	if metric == Manhattan {
		x.rowShape.Term, x.boxShape.Term = simd.Absolute, simd.AbsoluteToBox
	}
	x.stages = stagesOf(x.rowShape)
	if x.k == 0 {
		return x
	}
	x.root = x.grow(withoutSpareCopies(p, candidates, x.k+1), make([]float64, 2*p.Width()))
	x.tiles = make([]float32, len(x.leaves)*x.rowShape.TileSize())
	x.boxes = make([]float32, simd.Pad(len(x.leaves))/simd.Lanes*x.boxShape.TileSize())
	parallel.Blocks(len(x.leaves), simd.Lanes, func(_, from, to int) {
		for leaf := from; leaf < to; leaf++ {
			x.pack(leaf)
		}
	})
	return x
}

// withoutSpareCopies keeps the first few copies of a repeated row. Later ones
// can never be chosen, and would make the search quadratic.
func withoutSpareCopies(p Points, rows []int, copies int) []int {
	type seen struct{ row, count int32 }
	table := make([]seen, 2*len(rows))
	kept := make([]int, 0, len(rows))
	for _, row := range rows {
		var hash uint64
		for _, v := range p.Row(row) {
			hash = (hash ^ hash>>32 ^ math.Float64bits(v)) * 0x9e3779b97f4a7c15
		}
		slot := int((hash >> 32) * uint64(len(table)) >> 32)
		for table[slot].count > 0 && !slices.Equal(p.Row(int(table[slot].row)), p.Row(row)) {
			slot = (slot + 1) % len(table)
		}
		if int(table[slot].count) < copies {
			table[slot] = seen{int32(row), table[slot].count + 1}
			kept = append(kept, row)
		}
	}
	return kept
}

func (x *index) grow(rows []int, scratch []float64) *node {
	if len(rows) <= simd.Lanes {
		x.leaves = append(x.leaves, rows)
		return &node{leaf: len(x.leaves) - 1}
	}
	n := &node{}
	cut := 0
	if x.points.Width() > 0 {
		n.split = x.widestSplit(rows, scratch)
		for i, row := range rows {
			if n.side(x.points.Row(row)) <= 0 {
				rows[cut], rows[i] = row, rows[cut]
				cut++
			}
		}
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
func (x *index) widestSplit(rows []int, scratch []float64) split {
	p := x.points
	clear(scratch)
	sums, squares := scratch[:p.Width()], scratch[p.Width():]
	pivot, count := p.Row(rows[len(rows)/2]), 0.0
	for i := 0; i < len(rows); i += max(len(rows)/128, 4) {
		count++
		for j, v := range p.Row(rows[i]) {
			offset := v - pivot[j]
			if j >= p.Numbers {
				offset = min(math.Abs(offset), 1)
			}
			sums[j] += offset
			squares[j] += offset * offset
		}
	}
	best, widest := 0, 0.0
	for j, sum := range sums {
		if spread := squares[j] - sum*sum/count; spread > widest {
			best, widest = j, spread
		}
	}
	if best >= p.Numbers {
		return split{best, true, pivot[best]}
	}
	return split{best, false, pivot[best] + sums[best]/count}
}

// pack fills a leaf's tile and its box. A box's code is NaN where rows differ.
func (x *index) pack(leaf int) {
	p, rows := x.points, x.leaves[leaf]
	tile := x.tiles[leaf*x.rowShape.TileSize():]
	for lane, row := range rows {
		p.place(tile, lane, row)
	}
	box := x.boxes[leaf/simd.Lanes*x.boxShape.TileSize():]
	lane := leaf % simd.Lanes
	for j := range p.Width() {
		values := tile[j*simd.Lanes:][:len(rows)]
		lower, upper := values[0], values[0]
		for _, v := range values {
			if v < lower {
				lower = v
			}
			if v > upper {
				upper = v
			}
		}
		switch {
		case j < p.Numbers:
			box[2*j*simd.Lanes+lane], box[(2*j+1)*simd.Lanes+lane] = lower, upper
		case lower == upper:
			box[(p.Numbers+j)*simd.Lanes+lane] = lower
		default:
			box[(p.Numbers+j)*simd.Lanes+lane] = float32(math.NaN())
		}
	}
}

// home returns the leaf that a row would have been sorted into.
func (x *index) home(row []float64) int {
	n := x.root
	for n.below != nil {
		if x.points.Width() > 0 && n.side(row) > 0 {
			n = n.above
		} else {
			n = n.below
		}
	}
	return n.leaf
}
