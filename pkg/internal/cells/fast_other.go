//go:build !amd64 || purego

package cells

func index(data []byte, separator byte, base uint32, ends []uint32) (count, lines int, regular bool) {
	return indexPlain(data, separator, base, ends)
}
