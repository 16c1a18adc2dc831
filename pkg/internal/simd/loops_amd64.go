//go:build !purego

package simd

//go:noescape
func compareAVX2(s *Shape, out, query, tiles []float32, limit float32) uint64

//go:noescape
func compareAVX512(s *Shape, out, query, tiles []float32, limit float32) uint64

//go:noescape
func combineAVX2(out, matrix []float32, entries []Entry)

//go:noescape
func combineAVX512(out, matrix []float32, entries []Entry)

//go:noescape
func addFourRowsAVX2(out, a *float32, b []float32, width, outStep, rowStep, columnStep int)

//go:noescape
func addFourRowsAVX512(out, a *float32, b []float32, width, outStep, rowStep, columnStep int)

//go:noescape
func decayAVX2(x []float32, scale float32, series *[7]float32)

//go:noescape
func decayAVX512(x []float32, scale float32, series *[7]float32)

//go:noescape
func powerAVX2(x []float32, scale, shift float32, degree int)

//go:noescape
func powerAVX512(x []float32, scale, shift float32, degree int)

//go:noescape
func gateAVX2(x, gate []float32)

//go:noescape
func gateAVX512(x, gate []float32)

//go:noescape
func adamAVX2(s *AdamStep, weights, gradient, mean, square []float32)

//go:noescape
func adamAVX512(s *AdamStep, weights, gradient, mean, square []float32)

//go:noescape
func dotAVX2(a, b []float32) float32

//go:noescape
func descendAVX2(found *leaders, f, a, b, mask []float32, step float32)

//go:noescape
func descendAVX512(found *leaders, f, a, b, mask []float32, step float32)

//go:noescape
func partnerAVX2(found *leaders, f, row, diagonal, mask []float32, top, own float32)

//go:noescape
func partnerAVX512(found *leaders, f, row, diagonal, mask []float32, top, own float32)
