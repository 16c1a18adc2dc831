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

// searcher is one goroutine's room for a batch.
type searcher struct {
	queries [batchSize]query
	// Pairs of a query's row and a candidate, to be measured exactly.
	askers, others []int
	values         []float64
}

func (x *index) search(from Table, rows []int, skipSelf bool) Neighbours {
	result := Neighbours{x.k, make([]int32, len(rows)*x.k), make([]int32, len(rows))}
	if x.k == 0 {
		return result
	}
	rows, positions, homes := slices.Clone(rows), All(len(rows)), make([]int, len(rows))
	x.root.route(from, rows, positions, homes, make([]float64, len(rows)))
	batches := (len(rows) + batchSize - 1) / batchSize
	searchers := make([]*searcher, parallel.Workers(batches))
	parallel.ForWorker(batches, func(worker, b int) {
		if searchers[worker] == nil {
			searchers[worker] = x.newSearcher()
		}
		s, first := searchers[worker], b*batchSize
		batch := s.queries[:min(batchSize, len(rows)-first)]
		rows := rows[first:][:len(batch)]
		load(batch, from, rows)
		for i := range batch {
			q := &batch[i]
			q.self, q.home, q.limit, q.found = -1, homes[first+i], float32(math.Inf(1)), q.found[:0]
			if skipSelf {
				q.self = rows[i]
			}
			x.scan(batch, 1<<i, q.home)
		}
		x.sweep(batch)
		x.settle(s, from, rows)
		for i, at := range positions[first:][:len(batch)] {
			found := batch[i].found[:min(x.k, len(batch[i].found))]
			for rank, c := range found {
				result.rows[at*x.k+rank] = c.row
			}
			result.counts[at] = int32(len(found))
		}
	})
	return result
}

func (x *index) newSearcher() *searcher {
	s, width, room := new(searcher), x.table.Width(), x.k+4
	singles, found := make([]float32, batchSize*width), make([]candidate, batchSize*room)
	for i := range s.queries {
		s.queries[i].single, s.queries[i].found = singles[i*width:][:width], found[i*room:][:0:room]
	}
	return s
}

// load gives each query its row's coordinates, and the slack for rounding them.
func load(batch []query, from Table, rows []int) {
	var values, sizes [batchSize]float64
	for j := range from.Coordinates {
		from.Coordinates[j].Read(values[:], rows)
		weight := float64(bit(j < from.Numbers))
		for i, v := range values[:len(batch)] {
			batch[i].single[j] = float32(v)
			sizes[i] += weight * math.Abs(v)
		}
	}
	for i := range batch {
		batch[i].slack = sizes[i]*0x1p-21 + 1e-18
	}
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

// settle ranks by exact distances the survivors of each query for which rounding
// leaves any doubt.
func (x *index) settle(s *searcher, from Table, rows []int) {
	s.askers, s.others = s.askers[:0], s.others[:0]
	doubted := make([][]candidate, 0, batchSize)
	for i, row := range rows {
		if q := &s.queries[i]; x.inDoubt(q) {
			doubted = append(doubted, q.found)
			for _, c := range q.found {
				s.askers, s.others = append(s.askers, row), append(s.others, int(c.row))
			}
		}
	}
	if len(doubted) == 0 {
		return
	}
	distances := x.measure(s, from)
	for _, found := range doubted {
		for i := range found {
			found[i].distance = distances[i]
		}
		distances = distances[len(found):]
		slices.SortFunc(found, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(a.distance, b.distance), int(a.row-b.row))
		})
	}
}

func (x *index) inDoubt(q *query) bool {
	for i := 1; i < len(q.found); i++ {
		if q.found[i].distance <= float64(x.widen(q, q.found[i-1].distance)) {
			return true
		}
	}
	return false
}

// measure returns the Manhattan or the squared Euclidean distance of each of s's pairs.
func (x *index) measure(s *searcher, from Table) []float64 {
	n := len(s.askers)
	s.values = slices.Grow(s.values[:0], 4*n)[:4*n]
	clear(s.values[:2*n])
	sums, differing, a, b := s.values[:n], s.values[n:][:n], s.values[2*n:][:n], s.values[3*n:][:n]
	for j := range from.Coordinates {
		from.Coordinates[j].Read(a, s.askers)
		x.table.Coordinates[j].Read(b, s.others)
		for i, v := range a {
			switch gap := v - b[i]; {
			case j >= from.Numbers:
				differing[i] += float64(bit(gap != 0))
			case x.metric == Manhattan:
				sums[i] += math.Abs(gap)
			default:
				sums[i] += float64(gap * gap)
			}
		}
	}
	floats.Add(sums, differing)
	return sums
}
