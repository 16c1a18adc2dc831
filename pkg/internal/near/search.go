package near

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/simd"
)

// batchSize is how many similar queries visit a tile while it is in cache.
const batchSize = 64

type candidate struct {
	distance float64
	row      int32
}

// query is the state of one search.
type query struct {
	single []float32
	self   int // the row to pass over, or -1
	home   int
	slack  float64     // bounds the error from rounding the coordinates
	limit  float32     // nothing measured as further can be among the k nearest
	found  []candidate // nearest first
	// The distances to the boxes of a group of leaves, and to the rows of one leaf.
	boxes, distances [simd.Lanes]float32
}

func (x *index) search(from Points, rows []int, skipSelf bool) Neighbours {
	result := Neighbours{x.k, make([]int32, len(rows)*x.k), make([]int32, len(rows))}
	if x.k == 0 {
		return result
	}
	order := make([]uint64, len(rows)) // home leaf, then position
	for i, row := range rows {
		order[i] = uint64(x.home(from.Row(row)))<<32 | uint64(i)
	}
	slices.Sort(order)
	batches := (len(rows) + batchSize - 1) / batchSize
	scratch := make([][batchSize]query, parallel.Workers(batches))
	parallel.ForWorker(batches, func(worker, b int) {
		keys := order[b*batchSize : min(len(order), (b+1)*batchSize)]
		batch := scratch[worker][:len(keys)]
		if batch[0].single == nil {
			x.equip(scratch[worker][:])
		}
		for i, key := range keys {
			x.begin(&batch[i], from, rows[uint32(key)], int(key>>32), skipSelf)
			x.scan(batch, 1<<i, batch[i].home)
		}
		x.sweep(batch)
		for i, key := range keys {
			at := int(uint32(key))
			result.counts[at] = x.finish(&batch[i], from.Row(rows[at]), result.rows[at*x.k:][:x.k])
		}
	})
	return result
}

func (x *index) equip(batch []query) {
	width, room := x.points.Width(), x.k+4
	singles, found := make([]float32, len(batch)*width), make([]candidate, len(batch)*room)
	for i := range batch {
		batch[i].single, batch[i].found = singles[i*width:][:width], found[i*room:][:0:room]
	}
}

func (x *index) begin(q *query, from Points, row, home int, skipSelf bool) {
	from.Single(q.single, row)
	q.self, q.home, q.limit, q.found = -1, home, float32(math.Inf(1)), q.found[:0]
	if skipSelf {
		q.self = row
	}
	q.slack = floats.Norm(from.Row(row)[:from.Numbers], 1)*0x1p-21 + 1e-18
}

// sweep visits the leaves, 64 at a time, working outward from the batch's own.
func (x *index) sweep(batch []query) {
	groups := simd.Pad(len(x.leaves)) / simd.Lanes
	centre := batch[len(batch)/2].home
	for step := range 1 << bits.Len(uint(groups-1)) {
		group := centre/simd.Lanes ^ step
		if group >= groups {
			continue
		}
		var wanted [simd.Lanes]uint64 // for each leaf, the queries that may need it
		for i := range batch {
			q := &batch[i]
			for near := x.boxShape.Compare(q.boxes[:], q.single, x.boxes[group*x.boxShape.TileSize():], q.limit); near != 0; near &= near - 1 {
				wanted[bits.TrailingZeros64(near)] |= 1 << i
			}
		}
		for turn := range simd.Lanes {
			lane := centre%simd.Lanes ^ turn
			leaf := group*simd.Lanes + lane
			var needing uint64
			for queries := wanted[lane]; queries != 0; queries &= queries - 1 {
				if q := &batch[bits.TrailingZeros64(queries)]; q.boxes[lane] <= q.limit && leaf != q.home {
					needing |= queries & -queries
				}
			}
			if needing != 0 && leaf < len(x.leaves) {
				x.scan(batch, needing, leaf)
			}
		}
	}
}

// scan measures one tile for the queries whose bits are set, and keeps the rows
// within their limits. A query stops at the first stage that leaves it none.
func (x *index) scan(batch []query, chosen uint64, leaf int) {
	rows, tile := x.leaves[leaf], x.tiles[leaf*x.rowShape.TileSize():]
	filled := uint64(math.MaxUint64) >> (simd.Lanes - len(rows))
	for i := range x.stages {
		s := &x.stages[i]
		part, last := tile[s.from*simd.Lanes:], i == len(x.stages)-1
		for queries := chosen; queries != 0; queries &= queries - 1 {
			q := &batch[bits.TrailingZeros64(queries)]
			near := s.Compare(q.distances[:], q.single[s.from:], part, q.limit) & filled
			if near == 0 {
				chosen &^= queries & -queries
			}
			for ; near != 0 && last; near &= near - 1 {
				if lane := bits.TrailingZeros64(near); q.distances[lane] <= q.limit && rows[lane] != q.self {
					x.keep(q, candidate{float64(q.distances[lane]), int32(rows[lane])})
				}
			}
		}
	}
}

func (x *index) keep(q *query, c candidate) {
	found := append(q.found, c)
	i := len(found) - 1
	for ; i > 0 && found[i-1].distance > c.distance; i-- {
		found[i] = found[i-1]
	}
	found[i] = c
	if i < x.k && len(found) >= x.k {
		q.limit = x.widen(q, found[x.k-1].distance)
		for found[len(found)-1].distance > float64(q.limit) {
			found = found[:len(found)-1]
		}
	}
	q.found = found
}

// widen returns a distance past which a row is surely further than one measured
// at this distance: it adds twice what rounding can have moved either.
func (x *index) widen(q *query, distance float64) float32 {
	margin := q.slack
	if x.metric == Euclidean {
		margin *= distance + 1 + q.slack // reaches at least (√distance + slack)²
	}
	return float32((distance + margin) * (1 + x.tolerance))
}

// finish ranks the survivors by their exact distances, if rounding leaves any doubt.
func (x *index) finish(q *query, row []float64, out []int32) int32 {
	inDoubt := false
	for i := 1; i < len(q.found) && !inDoubt; i++ {
		inDoubt = q.found[i].distance <= float64(x.widen(q, q.found[i-1].distance))
	}
	if inDoubt {
		for i, c := range q.found {
			q.found[i].distance = x.metric.distance(row, x.points.Row(int(c.row)), x.points.Numbers)
		}
		slices.SortFunc(q.found, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(a.distance, b.distance), int(a.row-b.row))
		})
	}
	n := min(len(out), len(q.found))
	for i := range n {
		out[i] = q.found[i].row
	}
	return int32(n)
}
