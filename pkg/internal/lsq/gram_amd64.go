//go:build !purego

package lsq

import "golang.org/x/sys/cpu"

func vectorised() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

func addTile(sums *[9]float64, a, b *tile) {
	switch {
	case cpu.X86.HasAVX512F:
		addTileAVX512(sums, a, b)
	case vectorised():
		addTileAVX2(sums, a, b)
	default:
		addTilePlain(sums, a, b)
	}
}

func multiply(out, a, b *[blockRows]float64) {
	if vectorised() {
		multiplyAVX2(out, a, b)
		return
	}
	multiplyPlain(out, a, b)
}

//go:noescape
func addTileAVX512(sums *[9]float64, a, b *tile)

//go:noescape
func addTileAVX2(sums *[9]float64, a, b *tile)

//go:noescape
func multiplyAVX2(out, a, b *[blockRows]float64)
