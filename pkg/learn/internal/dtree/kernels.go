package dtree

import (
	"math/bits"

	"edmlab/pkg/learn/internal/bins"
)

// The loops that take the time. Those named Plain have a twin in assembly with
// equal results.

// A chunk of scattered bytes is fetched first and acted on afterwards, so that
// many fetches are under way at once.
const chunk = 256

// few items are not worth a chunk.
const few = 8

// Partition moves the items whose rows go left to the front, and counts them. It
// keeps the order within each side, so that memory is still read forwards. spare
// is as long as items, and row i's bin is codes[i*stride].
func Partition[T int32 | Sample](items, spare []T, codes []uint8, stride int, right *Set) (lefts int) {
	rights := 0
	if len(items) <= few {
		for _, item := range items {
			side := right.Bit(codes[int(uint32(item))*stride])
			items[lefts], spare[rights] = item, item
			lefts, rights = lefts+1-side, rights+side
		}
		copy(items[lefts:], spare)
		return lefts
	}
	var fetched [chunk]uint8
	for from := 0; from < len(items); from += chunk {
		some := items[from:min(from+chunk, len(items))]
		fetch(&fetched, some, codes, stride)
		rights += deal(some, items[from-rights:], spare[rights:], &fetched, right)
	}
	lefts = len(items) - rights
	copy(items[lefts:], spare)
	return lefts
}

func fetchPlain[T int32 | Sample](fetched []uint8, items []T, codes []uint8, stride int) {
	for i, item := range items {
		fetched[i] = codes[int(uint32(item))*stride]
	}
}

// dealPlain copies each item to lefts or rights by its code, and counts the
// rights. It may spoil the first len(items) of either.
func dealPlain[T int32 | Sample](items, lefts, rights []T, codes *[chunk]uint8, right *Set) (count int) {
	for from := 0; from < len(items); from += 64 {
		some := items[from:min(from+64, len(items))]
		var goRight uint64
		for i := range some {
			goRight |= uint64(right.Bit(codes[uint8(from+i)])) << (i & 63)
		}
		for i, item := range some {
			lefts[from+i-count], rights[count] = item, item
			count += int(goRight & 1)
			goRight >>= 1
		}
	}
	return count
}

// totalPlain sums the samples' packed counts.
func totalPlain(samples []Sample) (sum uint64) {
	for _, s := range samples {
		sum += s.packed()
	}
	return sum
}

// fillPlain adds each sample to the count of its bin for inputs[j] in slot j.
func fillPlain(counts *slotCounts, x *bins.Matrix, samples []Sample, inputs []int) {
	for _, s := range samples {
		row, add := x.Row(s.row()), s.packed()
		for slot, input := range inputs {
			counts[slot][row[input]] += add
		}
	}
}

// gatherPlain moves the counts that are not zero to cells, in the order of
// visit, and lists their bins in found.
func gatherPlain(counts *[256]uint64, visit []uint8, cells *[256]uint64, found *[256]uint8) (count int) {
	for from := 0; from < len(visit); from += 64 {
		some := visit[from:min(from+64, len(visit))]
		var filled uint64
		for i, bin := range some {
			filled |= uint64(bins.Bit(counts[bin] != 0)) << (i & 63)
		}
		for ; filled != 0; filled &= filled - 1 {
			bin := some[bits.TrailingZeros64(filled)]
			cells[uint8(count)], found[uint8(count)] = counts[bin], bin
			count++
		}
	}
	for _, bin := range found[:count] {
		counts[bin] = 0
	}
	return count
}

// packedScore is the score of putting the left counts on one side.
func packedScore(left, total uint64, minLeaf int64) float64 {
	a, b, c := unpack(left)
	d, e, f := unpack(total - left)
	if min(a+b+c, d+e+f) < minLeaf {
		return -1
	}
	return parted(float64(a*a+b*b+c*c), float64(a+b+c), float64(d*d+e*e+f*f), float64(d+e+f))
}

// sweepPlain replaces the cells by their running sum, and returns the first best
// score of putting one on the left. If none is allowed, only the score of -1 counts.
func sweepPlain(cells []uint64, total uint64, minLeaf int64) (best float64, last int) {
	var sum uint64
	best = -1
	for i := range cells {
		sum += cells[i]
		cells[i] = sum
		if score := packedScore(sum, total, minLeaf); score > best {
			best, last = score, i
		}
	}
	return best, last
}

// advancePlain moves the rows that are at a split's node to its children.
func advancePlain(s *crownSplit, at, codes []uint8) {
	for i, node := range at {
		if node == s.node {
			at[i] = s.left + uint8(s.right.Bit(codes[i]))
		}
	}
}
