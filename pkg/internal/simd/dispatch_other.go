//go:build !amd64 || purego

package simd

func compare(s *Shape, out, query, tiles []float32, limit float32) uint64 {
	return comparePlain(s, out, query, tiles, limit)
}

func combine(out, matrix []float32, entries []Entry) {
	combinePlain(out, matrix, entries)
}

func addProduct(out []float32, a Matrix, b []float32, width int) {
	addProductPlain(out, a, b, width)
}

func decay(x []float32, scale float32, series *[7]float32) {
	decayPlain(x, scale, series)
}

func power(x []float32, scale, shift float32, degree int) {
	powerPlain(x, scale, shift, degree)
}

func gateBy(x, gate []float32) {
	gatePlain(x, gate)
}

func adam(s *AdamStep, weights, gradient, mean, square []float32) {
	adamPlain(s, weights, gradient, mean, square)
}

func dot(a, b []float32) float32 {
	return dotPlain(a, b)
}

func descend(f, a, b, mask []float32, step float32) int {
	return descendPlain(f, a, b, mask, step)
}

func partner(f, row, diagonal, mask []float32, top, own float32) (int, float32) {
	return partnerPlain(f, row, diagonal, mask, top, own)
}
