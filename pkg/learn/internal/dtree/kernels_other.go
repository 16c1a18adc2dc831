//go:build !amd64 || purego

package dtree

func fetch[T int32 | Sample](fetched *[chunk]uint8, items []T, codes []uint8, stride int) {
	fetchPlain(fetched[:], items, codes, stride)
}

func deal[T int32 | Sample](items, lefts, rights []T, codes *[chunk]uint8, right *Set) int {
	return dealPlain(items, lefts, rights, codes, right)
}

func total(samples []Sample) uint64 { return totalPlain(samples) }

func (t *packedTally) fill(samples []Sample, inputs []int) {
	fillPlain(&t.counts, &t.x, samples, inputs)
}

func (t *packedTally) gather(slot int, samples []Sample, order *binOrder, at int, found *[mostCells]uint8) int {
	return gatherPlain(t.slot(slot), order.among(t.x, samples, &t.visit), (*[256]uint64)(t.cells[at:]), (*[256]uint8)(found[at:]))
}

func sweep(cells []uint64, total uint64, minLeaf int64) (best float64, last int) {
	return sweepPlain(cells, total, minLeaf)
}

func advance(s *crownSplit, at, codes []uint8) { advancePlain(s, at, codes) }

func hasVectors() bool { return false }

func members(s *Set, codes []uint8) uint32 { return membersPlain(s, codes) }

func integrate(forks []fork, point [][2]terms, passed []uint32, flows, sums []byRow, rows int) {
	integratePlain(forks, point, passed, flows, sums, rows)
}
