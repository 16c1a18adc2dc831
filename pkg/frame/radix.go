package frame

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"edmlab/pkg/internal/pages"
)

type keyedRow struct {
	key uint64
	row int32
}

// floatKey returns bits that sort as the numbers do, with -0 as 0.
func floatKey(v float64) uint64 {
	b := math.Float64bits(v + 0)
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

func keyFloat(key uint64) float64 {
	return math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
}

// sortByKey sorts entries in place, keeping the order of equal keys.
func sortByKey(entries []keyedRow) { radixSort(entries, pages.Make[keyedRow](len(entries))) }

// radixSort sorts by the highest bits that vary, which tell nearly all keys
// apart, and then sorts each run that they leave tied.
func radixSort(entries, spare []keyedRow) {
	const digitBits, mask, mostDigits = 11, 1<<11 - 1, 3
	if len(entries) < 256 {
		slices.SortStableFunc(entries, func(a, b keyedRow) int { return cmp.Compare(a.key, b.key) })
		return
	}
	var varying uint64
	for _, entry := range entries {
		varying |= entry.key ^ entries[0].key
	}
	var shifts []int
	for varying != 0 && len(shifts) < mostDigits {
		shift := max(0, bits.Len64(varying)-digitBits)
		shifts, varying = append(shifts, shift), varying&(1<<shift-1)
	}
	from, to := entries, spare[:len(entries)]
	for _, shift := range slices.Backward(shifts) {
		shift &= 63
		var next [mask + 1]int32
		for _, entry := range from {
			next[entry.key>>shift&mask]++
		}
		var start int32
		for digit, count := range &next {
			next[digit], start = start, start+count
		}
		for _, entry := range from {
			digit := entry.key >> shift & mask
			to[next[digit]] = entry
			next[digit]++
		}
		from, to = to, from
	}
	if len(shifts)%2 == 1 {
		copy(entries, from)
	}
	if varying != 0 {
		eachTie(entries, shifts[len(shifts)-1], func(run []keyedRow) { radixSort(run, spare) })
	}
}

// eachTie visits the runs of several entries whose keys agree above the low bits.
func eachTie(entries []keyedRow, lowBits int, visit func(run []keyedRow)) {
	start := 0
	for i := 1; i <= len(entries); i++ {
		if i == len(entries) || (entries[i].key^entries[start].key)>>lowBits != 0 {
			if i-start > 1 {
				visit(entries[start:i])
			}
			start = i
		}
	}
}

// selectRank puts at values[rank] what sorting would, with nothing greater
// before it and nothing less after it. The values hold no NaN.
func selectRank(values []float64, rank int) {
	// Input that defeats the choice of pivot is sorted in the end.
	for tries := 2 * bits.Len(uint(len(values))); len(values) > 12 && tries > 0; tries-- {
		a, b, c := values[0], values[len(values)/2], values[len(values)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		below := moveBelow(values, pivot)
		if rank < below {
			values = values[:below]
			continue
		}
		if below == 0 {
			if below = moveBelow(values, math.Nextafter(pivot, math.Inf(1))); rank < below {
				return
			}
		}
		values, rank = values[below:], rank-below
	}
	slices.Sort(values)
}

// moveBelow brings the values below limit to the front, without branching on them.
func moveBelow(values []float64, limit float64) (count int) {
	for i, v := range values {
		values[i], values[count] = values[count], v
		count += bit(v < limit)
	}
	return count
}

func bit(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
