//go:build !purego

package dtree

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var avx512 = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL &&
	cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasBMI2

//go:noescape
func deal32AVX512(items, lefts, rights unsafe.Pointer, count int, codes *[chunk]uint8, right *Set) int

//go:noescape
func deal64AVX512(items, lefts, rights unsafe.Pointer, count int, codes *[chunk]uint8, right *Set) int

//go:noescape
func fillBMI2(counts *slotCounts, columns *[slots]*uint8, stride int, samples []Sample, used int, ahead *uint8)

//go:noescape
func gatherAVX512(counts *[256]uint64, size int, cells *uint64, found *uint8) int

//go:noescape
func gatherInOrderAVX512(counts *[256]uint64, order []uint8, cells *uint64, found *uint8) int

//go:noescape
func sweepAVX512(cells []uint64, total uint64, minLeaf int64) (best float64, last int)

//go:noescape
func fetchAMD64(fetched *[chunk]uint8, items unsafe.Pointer, count, size int, codes *uint8)

func fetch[T int32 | Sample](fetched *[chunk]uint8, items []T, codes []uint8, stride int) {
	whole := 0
	if stride == 1 && len(items) >= 4 {
		whole = len(items) &^ 3
		fetchAMD64(fetched, unsafe.Pointer(&items[0]), whole, int(unsafe.Sizeof(items[0])), &codes[0])
	}
	fetchPlain(fetched[whole:], items[whole:], codes, stride)
}

func deal[T int32 | Sample](items, lefts, rights []T, codes *[chunk]uint8, right *Set) int {
	if !avx512 {
		return dealPlain(items, lefts, rights, codes, right)
	}
	from, l, r := unsafe.Pointer(&items[0]), unsafe.Pointer(&lefts[:len(items)][0]), unsafe.Pointer(&rights[:len(items)][0])
	if unsafe.Sizeof(items[0]) == 4 {
		return deal32AVX512(from, l, r, len(items), codes, right)
	}
	return deal64AVX512(from, l, r, len(items), codes, right)
}

//go:noescape
func totalAVX512(samples []Sample) uint64

func total(samples []Sample) uint64 {
	if avx512 {
		return totalAVX512(samples)
	}
	return totalPlain(samples)
}

func (t *packedTally) fill(samples []Sample, inputs []int) {
	if !cpu.X86.HasBMI2 {
		fillPlain(&t.counts, &t.x, samples, inputs)
		return
	}
	var columns [slots]*uint8
	if !scattered(&t.x, samples) {
		for slot, input := range inputs {
			columns[slot] = &t.x.ByColumn[input][0]
		}
		fillBMI2(&t.counts, &columns, 1, samples, len(inputs), nil)
		return
	}
	for slot, input := range inputs {
		columns[slot] = &t.x.Codes[input]
	}
	fillBMI2(&t.counts, &columns, t.x.Stride, samples, len(inputs), &t.x.Codes[0])
}

func (t *packedTally) gather(slot int, samples []Sample, order *binOrder, at int, found *[mostCells]uint8) int {
	if avx512 && order.rank == &identity {
		return gatherAVX512(t.slot(slot), len(order.bins), &t.cells[at], &found[at])
	}
	if avx512 {
		visit := order.among(t.x, samples, &t.visit)
		cells := gatherInOrderAVX512(t.slot(slot), visit, &t.cells[at], &found[at])
		clear(t.counts[slot][:len(order.bins)])
		return cells
	}
	return gatherPlain(t.slot(slot), order.among(t.x, samples, &t.visit), (*[256]uint64)(t.cells[at:]), (*[256]uint8)(found[at:]))
}

func sweep(cells []uint64, total uint64, minLeaf int64) (best float64, last int) {
	if avx512 {
		return sweepAVX512(cells, total, minLeaf)
	}
	return sweepPlain(cells, total, minLeaf)
}

//go:noescape
func advanceAVX512(s *crownSplit, at, codes []uint8)

func advance(s *crownSplit, at, codes []uint8) {
	if avx512 {
		advanceAVX512(s, at, codes)
		return
	}
	advancePlain(s, at, codes)
}

func hasVectors() bool { return avx512 }

//go:noescape
func membersAVX512(s *Set, codes []uint8) uint32

//go:noescape
func integrateAVX512(forks []fork, point *[2]terms, passed *uint32, flows, sums *byRow)

func members(s *Set, codes []uint8) uint32 {
	if avx512 {
		return membersAVX512(s, codes)
	}
	return membersPlain(s, codes)
}

func integrate(forks []fork, point [][2]terms, passed []uint32, flows, sums []byRow, rows int) {
	if avx512 {
		integrateAVX512(forks, &point[0], &passed[0], &flows[0], &sums[0])
		return
	}
	integratePlain(forks, point, passed, flows, sums, rows)
}
