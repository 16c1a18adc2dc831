package intern

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// check holds each way of numbering to a map.
func check(t interface{ Fatal(...any) }, values []string) {
	known := map[string]int32{"": -1}
	data, ends := []byte{','}, []uint32{0}
	var want []int32
	for _, value := range values {
		if _, seen := known[value]; !seen {
			known[value] = int32(len(known) - 1)
		}
		data = append(append(data, value...), ',')
		ends, want = append(ends, uint32(len(data)-1)), append(want, known[value])
	}
	codes, distinct := Number(values)
	var d Dictionary
	d.Code(nil)
	inRuns := make([]int32, len(values))
	for data, from := slices.Grow(data, 16), 0; from < len(values); from += 100 {
		d.Codes(data, ends[from:], 1, inRuns[from:min(len(values), from+100)])
	}
	for i, value := range values {
		if codes[i] != want[i] || inRuns[i]-1 != want[i] || string(d.Cell(int(inRuns[i]))) != value || value != "" && distinct[codes[i]] != value {
			t.Fatal(value, "has codes", codes[i], inRuns[i]-1, "and not", want[i])
		}
	}
}

func TestCellsAreNumberedByFirstSight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		check(t, rapid.SliceOfN(rapid.StringMatching(`(longer ){0,2}[ab\x00]{0,6}`), 0, 300).Draw(t, "cells"))
	})
	var many []string
	for i := range 3 * cachedSlots {
		many = append(many, fmt.Sprintf("%0*d", i%20, i%(2*cachedSlots+12)))
	}
	check(t, many)
}
