//go:build !amd64 || purego

package lsq

func addTile(sums *[9]float64, a, b *tile) { addTilePlain(sums, a, b) }

func multiply(out, a, b *[blockRows]float64) { multiplyPlain(out, a, b) }
