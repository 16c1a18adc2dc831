package frame

import (
	"encoding/binary"
	"hash/maphash"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/pages"
)

var hashSeed = maphash.MakeSeed()

// rankTexts numbers the distinct texts in the order of [Compare], with -1 for "".
func rankTexts(values []string) (codes []int32, count int) {
	codes, levels := numberTexts(values)
	entries := make([]keyedRow, len(levels))
	for code := range entries {
		entries[code].row = int32(code)
	}
	sortLabels(entries, make([]keyedRow, len(entries)), levels, 0)
	recode := make([]int32, len(levels))
	for rank, entry := range entries {
		recode[entry.row] = int32(rank)
	}
	return appendRecoded(codes[:0], codes, recode), len(levels)
}

// numberTexts numbers the distinct texts as they first appear, with -1 for "".
func numberTexts(values []string) (codes []int32, levels []string) {
	// Hashing first lets the processor wait for several slots at once below.
	codes = pages.Make[int32](len(values))
	parallel.Blocks(len(values), parallelCells/2, func(_, from, to int) {
		for i := from; i < to; i++ {
			codes[i] = int32(maphash.String(hashSeed, values[i]) >> 33)
		}
	})
	type slot struct{ hash, next int32 } // next is the code plus one, or 0
	slots := make([]slot, 64)
	for i, text := range values {
		hash := codes[i]
		if codes[i] = -1; text == "" {
			continue
		}
		at := int(hash) & (len(slots) - 1)
		for slots[at].next != 0 && (slots[at].hash != hash || levels[slots[at].next-1] != text) {
			at = (at + 1) & (len(slots) - 1)
		}
		if slots[at].next == 0 {
			levels = append(levels, text)
			slots[at] = slot{hash, int32(len(levels))}
		}
		if codes[i] = slots[at].next - 1; 2*len(levels) < len(slots) {
			continue
		}
		old := slots
		slots, levels = pages.Make[slot](4*len(old)), slices.Grow(levels, min(3*len(levels), len(values)-i))
		for _, s := range old {
			if s.next != 0 {
				for at = int(s.hash) & (len(slots) - 1); slots[at].next != 0; {
					at = (at + 1) & (len(slots) - 1)
				}
				slots[at] = s
			}
		}
	}
	return codes, levels
}

// sortLabels sorts entries, whose labels' keys agree in their first depth bytes,
// by the next eight, and so on.
func sortLabels(entries, spare []keyedRow, labels []string, depth int) {
	const deepest = 64
	if len(entries) < 8 || depth == deepest {
		slices.SortFunc(entries, func(a, b keyedRow) int { return Compare(labels[a.row], labels[b.row]) })
		return
	}
	parallel.Blocks(len(entries), parallelCells/4, func(_, from, to int) {
		var key [deepest + 8]byte
		for i := from; i < to; i++ {
			clear(key[depth : depth+8])
			fillLabelKey(key[:depth+8], labels[entries[i].row])
			entries[i].key = binary.BigEndian.Uint64(key[depth:])
		}
	})
	radixSort(entries, spare)
	eachTie(entries, 0, func(run []keyedRow) { sortLabels(run, spare, labels, depth+8) })
}

// fillLabelKey writes the start of bytes that, where they differ, sort as
// [Compare] does. A number is a 0, its length and its digits.
func fillLabelKey(key []byte, label string) {
	const longest = 255
	for text := unaccented(label); text != "" && len(key) > 0; {
		if !isDigit(text[0]) {
			key[0] = lower(text[0])
			key, text = key[1:], text[1:]
			continue
		}
		var digits string
		digits, text = cutNumber(text)
		if key = key[copy(key, []byte{'0', byte(min(longest, len(digits)))}):]; len(digits) >= longest {
			return
		}
		key = key[copy(key, digits):]
	}
}
