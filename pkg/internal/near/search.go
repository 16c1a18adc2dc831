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

// candidate is a distance in single precision and then a row, so that candidates
// sort by distance.
type candidate uint64

func newCandidate(distance float32, row uint32) candidate {
	return candidate(math.Float32bits(distance))<<32 | candidate(row)
}

func (c candidate) distance() float32 { return math.Float32frombits(uint32(c >> 32)) }

func (c candidate) row() int32 { return int32(c) }

// nobody sorts last, and its distance is NaN, which is within no limit.
const nobody candidate = math.MaxUint64

// query is the state of one search.
type query struct {
	single []float32
	self   int // the row to pass over, or -1
	home   int
	slack  float64     // bounds the error from rounding the coordinates
	limit  float32     // nothing measured as further can be among the k nearest
	best   []candidate // the k nearest so far, in order
	close  []candidate // others that were within the limit when they were met
	near   uint64      // the rows of the current leaf that are within the limit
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
			q.self, q.home, q.limit, q.close = -1, homes[first+i], float32(math.Inf(1)), q.close[:0]
			for rank := range q.best {
				q.best[rank] = nobody
			}
			if skipSelf {
				q.self = rows[i]
			}
			x.scan(batch, 1<<i, q.home)
		}
		x.sweep(batch)
		x.settle(s, from, rows)
		for i, at := range positions[first:][:len(batch)] {
			for rank, c := range batch[i].best {
				result.rows[at*x.k+rank] = c.row()
				result.counts[at] += int32(bit(c != nobody))
			}
		}
	})
	return result
}

func (x *index) newSearcher() *searcher {
	s, width := new(searcher), x.table.Width()
	singles, best := make([]float32, batchSize*width), make([]candidate, batchSize*x.k)
	for i := range s.queries {
		s.queries[i].single, s.queries[i].best = singles[i*width:][:width], best[i*x.k:][:x.k]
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
// Nothing branches on a measurement until all are made, so that they overlap.
func (x *index) scan(batch []query, chosen uint64, leaf int) {
	rows, tile := x.leaves[leaf], x.tiles[leaf]
	filled := uint64(math.MaxUint64) >> (simd.Lanes - len(rows))
	for i := range x.stages {
		s := &x.stages[i]
		part := tile[s.from*simd.Lanes:]
		for queries := chosen; queries != 0; queries &= queries - 1 {
			at := bits.TrailingZeros64(queries)
			q := &batch[at]
			q.near = s.Compare(q.distances[:], q.single[s.from:], part, q.limit) & filled
			chosen &^= uint64(bit(q.near == 0)) << (at & 63)
		}
	}
	var passed [simd.Lanes]candidate
	for ; chosen != 0; chosen &= chosen - 1 {
		x.keep(&batch[bits.TrailingZeros64(chosen)], rows, &passed)
	}
}

// keep takes in the rows of a leaf that are near, and tightens the limit. passed is scratch space.
func (x *index) keep(q *query, rows []int, passed *[simd.Lanes]candidate) {
	count := 0
	for near := q.near; near != 0; near &= near - 1 {
		if lane := bits.TrailingZeros64(near); rows[lane] != q.self {
			passed[count] = insert(q.best, newCandidate(q.distances[lane], uint32(rows[lane])))
			count++
		}
	}
	if last := q.best[x.k-1]; last != nobody {
		q.limit = x.widen(q, last.distance())
	}
	for _, c := range passed[:count] {
		if c.distance() <= q.limit {
			q.close = append(q.close, c)
		}
	}
}

// insert puts c in its place without branching, and returns the one pushed out.
func insert(sorted []candidate, c candidate) candidate {
	for i, other := range sorted {
		sorted[i], c = min(other, c), max(other, c)
	}
	return c
}

// widen returns a distance past which a row is surely further than one measured
// at this distance: it adds twice what rounding can have moved either.
func (x *index) widen(q *query, measured float32) float32 {
	distance := float64(measured)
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
	doubted := make([]*query, 0, batchSize)
	for i, row := range rows {
		q := &s.queries[i]
		q.close = slices.DeleteFunc(q.close, func(c candidate) bool { return c.distance() > q.limit })
		if !x.inDoubt(q) {
			continue
		}
		doubted = append(doubted, q)
		for _, c := range q.best {
			if c != nobody {
				q.close = append(q.close, c)
			}
		}
		for _, c := range q.close {
			s.askers, s.others = append(s.askers, row), append(s.others, int(c.row()))
		}
	}
	if len(doubted) == 0 {
		return
	}
	distances, order := x.measure(s, from), All(len(s.others))
	for _, q := range doubted {
		pairs := order[:len(q.close)]
		order = order[len(pairs):]
		slices.SortFunc(pairs, func(a, b int) int {
			return cmp.Or(cmp.Compare(distances[a], distances[b]), s.others[a]-s.others[b])
		})
		for rank, pair := range pairs[:min(x.k, len(pairs))] {
			q.best[rank] = newCandidate(0, uint32(s.others[pair]))
		}
	}
}

func (x *index) inDoubt(q *query) bool {
	for i := 1; i < x.k; i++ {
		if q.best[i].distance() <= x.widen(q, q.best[i-1].distance()) {
			return true
		}
	}
	return len(q.close) > 0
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
