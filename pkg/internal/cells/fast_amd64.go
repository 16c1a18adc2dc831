//go:build !purego

package cells

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPCLMULQDQ

// index is [indexPlain] for data that ends in LF and has a stride of spare
// capacity, whose contents it keeps. ends needs a stride to spare too.
func index(data []byte, separator byte, base uint32, ends []uint32) (count, lines int, regular bool) {
	if !hasAVX2 {
		return indexPlain(data, separator, base, ends)
	}
	_ = ends[len(data)+stride-1]
	beyond := (*[stride]byte)(data[len(data) : len(data)+stride])
	kept := *beyond
	clear(beyond[:])
	count, lines, irregular := indexAVX2(&data[0], (len(data)+stride-1)/stride, uint32(separator), base, &ends[0])
	*beyond = kept
	if irregular != 0 {
		return 0, 0, false
	}
	return count, lines, true
}

//go:noescape
func indexAVX2(data *byte, strides int, separator, base uint32, ends *uint32) (count, lines int, irregular uint64)

// shortNumbers converts, four at a time, the plain cells of up to eight bytes
// among at most 64. Cell i lies between ends[i*width] and the next end. It
// returns a bit for each cell that it left to [plainNumber].
func shortNumbers(data []byte, ends []uint32, width int, mark byte, out []float64, seen *Decimals) (left uint64) {
	count := len(out) &^ 3
	if !hasAVX2 || count == 0 {
		return firstBits(len(out))
	}
	_, _ = data[ends[0]-8], data[ends[(count-1)*width+1]-1]
	// Unwrapping costs a little, so it is tried only if the first cell needs it.
	last := data[ends[1]-1]
	left, places := shortNumbersAVX2(&data[0], &ends[0], width, &out[0], count, uint64(mark), last == '"' || last == '\r')
	*seen |= Decimals(places)
	return left | firstBits(len(out))&^firstBits(count)
}

//go:noescape
func shortNumbersAVX2(data *byte, ends *uint32, width int, out *float64, count int, mark uint64, wrapped bool) (left uint64, seen uint32)
