package frame

import (
	"encoding/binary"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/intern"
)

// rankTexts numbers the distinct texts in the order of [Compare], with -1 for "".
func rankTexts(values []string) (codes []int32, count int) {
	codes, levels := intern.Number(values)
	entries := make([]keyedRow, len(levels))
	for code := range entries {
		entries[code].row = int32(code)
	}
	sortLabels(entries, make([]keyedRow, len(entries)), levels, 0)
	recode := make([]int32, len(levels))
	for rank, entry := range entries {
		recode[entry.row] = int32(rank)
	}
	eachRun(len(codes), func(from, to int) { appendRecoded(codes[from:from], codes[from:to], recode) })
	return codes, len(levels)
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
