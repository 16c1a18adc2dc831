package dtree

import "edmlab/pkg/learn/internal/bins"

const (
	laneBits = 21
	laneMask = 1<<laneBits - 1
	// The most classes and weight that a packedTally holds.
	packedClasses, packedWeight = 3, laneMask
)

// slotCounts has spare words that keep the slots' first bins out of each other's
// way in the cache.
type slotCounts [slots][256 + 8]uint64

// packedTally keeps the counts of up to three classes in one word.
type packedTally struct {
	counts slotCounts
	cells  [mostCells]uint64
	visit  [256]uint8

	x           bins.Matrix
	minLeaf     int64
	total, left uint64
}

func (s Sample) packed() uint64 { return uint64(s>>48) << (s >> 32 * laneBits & 63) }

func unpack(counts uint64) (a, b, c int64) {
	return int64(counts & laneMask), int64(counts >> laneBits & laneMask), int64(counts >> (2 * laneBits))
}

func weightOf(counts uint64) float64 {
	a, b, c := unpack(counts)
	return float64(a + b + c)
}

func (t *packedTally) slot(i int) *[256]uint64 { return (*[256]uint64)(t.counts[i][:]) }

func (t *packedTally) begin(samples []Sample, mean []float64) (weight, risk, score float64) {
	t.total = total(samples)
	a, b, c := unpack(t.total)
	weight = float64(a + b + c)
	counts := [...]float64{float64(a), float64(b), float64(c)}
	for k := range mean {
		mean[k] = counts[k] / weight
	}
	return weight, float64(a + b + c - max(a, b, c)), float64(a*a+b*b+c*c) / weight
}

func (t *packedTally) repeat(r run) { rotate(t.cells[:], r, 1) }

func (t *packedTally) sweep(runs []run) (score float64, last int, left float64) {
	// This brings the running sum back to nothing at the end of each run, so that
	// one loop serves them all.
	for _, r := range runs {
		t.cells[r.to-1] -= t.total
	}
	score, last = sweep(t.cells[:runs[len(runs)-1].to], t.total, t.minLeaf)
	if score < 0 {
		return -1, 0, 0
	}
	return score, last, weightOf(t.cells[last])
}

func (t *packedTally) cell(i, output int) (weight, sum float64) {
	return weightOf(t.cells[i]), float64(int64(t.cells[i] >> (output * laneBits) & laneMask))
}

func (t *packedTally) reset() { t.left = 0 }

func (t *packedTally) move(cell, sign int) float64 {
	t.left += uint64(sign) * t.cells[uint8(cell)]
	return packedScore(t.left, t.total, t.minLeaf)
}
