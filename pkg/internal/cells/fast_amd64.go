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
