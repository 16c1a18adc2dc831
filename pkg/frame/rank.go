package frame

import (
	"math"
	"math/bits"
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
	if distinct, few := numberFew(values, codes); few {
		recode := make([]int32, len(distinct))
		count = rankKeys(distinct, recode)
		return appendRecoded(codes[:0], codes, recode), count
	}
	for i := range codes {
		codes[i] = -1
	}
	return codes, rankKeys(keyedFloats(values), codes)
}

func keyedFloats(values []float64) []keyedRow {
	entries := make([]keyedRow, len(values))
	count := 0
	for i, v := range values {
		entries[count] = keyedRow{floatKey(v), int32(i)}
		count += bit(v == v)
	}
	return entries[:count]
}

// numberFew numbers values such as marks as they first appear, and returns each
// one's key and code. It gives up when they are too many for that to pay.
func numberFew(values []float64, codes []int32) (distinct []keyedRow, few bool) {
	const scatter = 0x9e3779b97f4a7c15
	slotBits := min(14, bits.Len(uint(len(values)/8)))
	slots := make([]int32, 1<<slotBits) // the code plus one
	for i, v := range values {
		if codes[i] = -1; v != v {
			continue
		}
		key := floatKey(v)
		at := int((key ^ key>>32) * scatter >> (64 - slotBits))
		for slots[at] != 0 && distinct[slots[at]-1].key != key {
			at = (at + 1) & (len(slots) - 1)
		}
		if slots[at] == 0 {
			if 4*(len(distinct)+1) > len(slots) {
				return nil, false
			}
			distinct = append(distinct, keyedRow{key, int32(len(distinct))})
			slots[at] = int32(len(distinct))
		}
		codes[i] = slots[at] - 1
	}
	return distinct, true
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

// rankKeys writes each entry's dense rank to its row of codes.
func rankKeys(entries []keyedRow, codes []int32) (count int) {
	sortByKey(entries)
	for i, entry := range entries {
		if i == 0 || entry.key != entries[i-1].key {
			count++
		}
		codes[entry.row] = int32(count - 1)
	}
	return count
}

// rankRows numbers the distinct combinations of the keys in ascending order, or
// descending for the keys so marked. Missing is a value, and comes last.
func rankRows(rows int, keys []*Column, descending []bool) (ids []int32, count int) {
	ids, count = make([]int32, rows), min(rows, 1)
	for k, key := range keys {
		if count == rows {
			break // no tie is left to settle
		}
		codes, levels := key.Ranks()
		if k == 0 && key.kind != Category && (descending == nil || !descending[0]) {
			// Such ranks are fresh and have no gaps, so only the missing need a place.
			ids, count = codes, levels
			for i, code := range ids {
				if code < 0 {
					ids[i], count = int32(levels), levels+1
				}
			}
			continue
		}
		first, step := 0, 1
		if descending != nil && descending[k] {
			first, step = levels-1, -1
		}
		combined := func(i int) int {
			place := first + step*int(codes[i])
			if codes[i] < 0 {
				place = levels
			}
			return int(ids[i])*(levels+1) + place
		}
		if span := count * (levels + 1); span <= tableLimit(rows) {
			eachRun(rows, func(from, to int) {
				for i := from; i < to; i++ {
					ids[i] = int32(combined(i))
				}
			})
			count = closeGaps(ids, span)
			continue
		}
		entries := make([]keyedRow, rows)
		for i := range entries {
			entries[i] = keyedRow{uint64(combined(i)), int32(i)}
		}
		count = rankKeys(entries, ids)
	}
	return ids, count
}

// bucket returns the rows in stable order of their ids, and where each id's
// rows start, with the end as a last entry.
func bucket(ids []int32, count int) (order, starts []int) {
	order = make([]int, len(ids))
	starts = startsOf(tally(ids, count))
	next := slices.Clone(starts)
	for row, id := range ids {
		order[next[id]] = row
		next[id]++
	}
	return order, starts
}

func startsOf(sizes []int) []int {
	starts := make([]int, len(sizes)+1)
	for i, size := range sizes {
		starts[i+1] = starts[i] + size
	}
	return starts
}
