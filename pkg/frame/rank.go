package frame

import (
	"math"
	"slices"
)

// rankFloats numbers the distinct values from 0 upwards, with -1 for NaN.
func rankFloats(values []float64) (codes []int32, count int) {
	codes = make([]int32, len(values))
	if low, span, ok := wholeRange(values); ok {
		for i, v := range values {
			codes[i] = -1
			if v == v {
				codes[i] = int32(v - low)
			}
		}
		return codes, closeGaps(codes, span)
	}
	entries := make([]keyedRow, 0, len(values))
	for i, v := range values {
		if v != v {
			codes[i] = -1
			continue
		}
		// Adding zero turns -0 into 0; the flips make the bits sort as the numbers do.
		bits := math.Float64bits(v + 0)
		entries = append(entries, keyedRow{bits ^ (uint64(int64(bits)>>63) | 1<<63), int32(i)})
	}
	return codes, rankKeys(entries, codes)
}

// wholeRange reports whether the values are whole numbers close enough together
// to index a table.
func wholeRange(values []float64) (low float64, span int, ok bool) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v != math.Floor(v) && v == v {
			return 0, 0, false
		}
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	if width := high - low; width >= 0 && width < float64(tableLimit(len(values))) {
		return low, int(width) + 1, true
	}
	return 0, 0, false
}

// tableLimit is the largest lookup table that beats sorting so many rows.
func tableLimit(rows int) int { return min(4*rows+1024, math.MaxInt32) }

// closeGaps renumbers codes below span so that none is unused, keeping their order.
func closeGaps(codes []int32, span int) (count int) {
	recode := make([]int32, span)
	for _, code := range codes {
		if code >= 0 {
			recode[code] = 1
		}
	}
	for i, used := range recode {
		recode[i] = int32(count)
		count += int(used)
	}
	if count < span {
		appendRecoded(codes[:0], codes, recode)
	}
	return count
}

type keyedRow struct {
	key uint64
	row int32
}

// rankKeys writes each entry's dense rank to its row of codes.
func rankKeys(entries []keyedRow, codes []int32) (count int) {
	entries = radixSort(entries)
	for i, entry := range entries {
		if i == 0 || entry.key != entries[i-1].key {
			count++
		}
		codes[entry.row] = int32(count - 1)
	}
	return count
}

func radixSort(entries []keyedRow) []keyedRow {
	const bits, mask = 11, 1<<11 - 1
	var varying uint64
	for _, entry := range entries {
		varying |= entry.key ^ entries[0].key
	}
	spare := make([]keyedRow, len(entries))
	for shift := 0; shift < 64; shift += bits {
		if varying>>shift&mask == 0 {
			continue
		}
		var next [mask + 1]int32
		for _, entry := range entries {
			next[entry.key>>shift&mask]++
		}
		var start int32
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for _, entry := range entries {
			digit := entry.key >> shift & mask
			spare[next[digit]] = entry
			next[digit]++
		}
		entries, spare = spare, entries
	}
	return entries
}

func rankTexts(values []string) (codes []int32, count int) {
	type level struct {
		text string
		code int32
	}
	codes = make([]int32, len(values))
	index := map[string]int32{"": -1}
	var levels []level
	for i, v := range values {
		if i > 0 && v == values[i-1] {
			codes[i] = codes[i-1]
			continue
		}
		code, seen := index[v]
		if !seen {
			code = int32(len(levels))
			index[v] = code
			levels = append(levels, level{v, code})
		}
		codes[i] = code
	}
	slices.SortFunc(levels, func(a, b level) int { return Compare(a.text, b.text) })
	recode := make([]int32, len(levels))
	for rank, l := range levels {
		recode[l.code] = int32(rank)
	}
	return appendRecoded(codes[:0], codes, recode), len(levels)
}

// rankRows numbers the distinct combinations of the keys in ascending order, or
// descending for the keys so marked. Missing is a value, and comes last.
func rankRows(rows int, keys []*Column, descending []bool) (ids []int32, count int) {
	ids, count = make([]int32, rows), min(rows, 1)
	for k, key := range keys {
		codes, levels := key.Ranks()
		reverse := descending != nil && descending[k]
		combined := func(i int) uint64 {
			place := int(codes[i])
			if place < 0 {
				place = levels
			} else if reverse {
				place = levels - 1 - place
			}
			return uint64(ids[i])*uint64(levels+1) + uint64(place)
		}
		if span := count * (levels + 1); span <= tableLimit(rows) {
			for i := range ids {
				ids[i] = int32(combined(i))
			}
			count = closeGaps(ids, span)
			continue
		}
		entries := make([]keyedRow, rows)
		for i := range entries {
			entries[i] = keyedRow{combined(i), int32(i)}
		}
		count = rankKeys(entries, ids)
	}
	return ids, count
}

// bucket returns the rows in stable order of their ids, and where each id's
// rows start, with the end as a last entry.
func bucket(ids []int32, count int) (order, starts []int) {
	starts = make([]int, count+1)
	for id, size := range tally(ids, count) {
		starts[id+1] = starts[id] + size
	}
	next := slices.Clone(starts)
	order = make([]int, len(ids))
	for row, id := range ids {
		order[next[id]] = row
		next[id]++
	}
	return order, starts
}
