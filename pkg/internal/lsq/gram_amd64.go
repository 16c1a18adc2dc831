//go:build !purego

package lsq

import "golang.org/x/sys/cpu"

func vectorised() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

func addTile(sums *[9]float64, a, b *tile) {
	if vectorised() {
		addTileAVX2(sums, a, b)
		return
	}
	addTilePlain(sums, a, b)
}

func multiply(out, a, b *[blockRows]float64) {
	if vectorised() {
		multiplyAVX2(out, a, b)
		return
	}
	multiplyPlain(out, a, b)
}

//go:noescape
func addTileAVX2(sums *[9]float64, a, b *tile)

//go:noescape
func multiplyAVX2(out, a, b *[blockRows]float64)
