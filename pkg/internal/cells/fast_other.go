//go:build !amd64 || purego

package cells

func index(data []byte, separator byte, base uint32, ends []uint32) (count, lines int, regular bool) {
	return indexPlain(data, separator, base, ends)
}

// shortNumbers leaves every cell to [plainNumber].
func shortNumbers(_ []byte, _ []uint32, _ int, _ byte, out []float64, _ *Decimals) (left uint64) {
	return firstBits(len(out))
}
