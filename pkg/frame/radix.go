package frame

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"edmlab/internal/parallel"
)

type keyedRow struct {
	key uint64
	row int32
}

const digitBits, digitMask = 11, 1<<11 - 1

// floatKey returns bits that sort as the numbers do, with -0 as 0.
func floatKey(v float64) uint64 {
	b := math.Float64bits(v + 0)
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

func keyFloat(key uint64) float64 {
	return math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
}

// sortByKey sorts entries in place, keeping the order of equal keys.
func sortByKey(entries []keyedRow) { radixSort(entries, make([]keyedRow, len(entries))) }

// radixSort sorts by the highest bits that vary, which tell nearly all keys
// apart, and then sorts each run that they leave tied.
func radixSort(entries, spare []keyedRow) {
	const mostDigits = 3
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
		sortByDigit(to, from, shift)
		from, to = to, from
	}
	if len(shifts)%2 == 1 {
		eachRun(len(entries), func(start, end int) { copy(entries[start:end], from[start:]) })
	}
	if varying != 0 {
		eachTie(entries, shifts[len(shifts)-1], func(run []keyedRow) { radixSort(run, spare) })
	}
}

// digitTable holds, for each digit, a count of entries and then the next place for one.
type digitTable [digitMask + 1]int32

// sortByDigit has each core count, and then move, its own stretch of from.
func sortByDigit(to, from []keyedRow, shift int) {
	tables := make([]digitTable, parallel.Workers(len(from)/runRows))
	stretch := 1 + len(from)/len(tables)
	parallel.Blocks(len(from), stretch, func(t, start, end int) { tables[t].count(from[start:end], shift) })
	var place int32
	for digit := range digitMask + 1 {
		for t := range tables {
			tables[t][digit], place = place, place+tables[t][digit]
		}
	}
	parallel.Blocks(len(from), stretch, func(t, start, end int) { tables[t].move(to, from[start:end], shift) })
}

func (t *digitTable) count(entries []keyedRow, shift int) {
	for _, entry := range entries {
		t[entry.key>>(shift&63)&digitMask]++
	}
}

func (t *digitTable) move(to, from []keyedRow, shift int) {
	for _, entry := range from {
		next := &t[entry.key>>(shift&63)&digitMask]
		to[*next] = entry
		*next++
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
