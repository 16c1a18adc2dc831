//go:build !purego

package simd

import (
	"slices"

	"golang.org/x/sys/cpu"
)

type instructions int

const (
	plain instructions = iota
	avx2
	avx512
)

var available = detect()

func detect() instructions {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return plain
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return avx512
	}
	return avx2
}

func compare(s *Shape, out, query, tiles []float32, limit float32) uint64 {
	switch available {
	case avx512:
		return compareAVX512(s, out, query, tiles, limit)
	case avx2:
		return compareAVX2(s, out, query, tiles, limit)
	default:
		return comparePlain(s, out, query, tiles, limit)
	}
}

func combine(out, matrix []float32, entries []Entry) {
	switch available {
	case avx512:
		combineAVX512(out, matrix, entries)
	case avx2:
		combineAVX2(out, matrix, entries)
	default:
		combinePlain(out, matrix, entries)
	}
}

// addProduct takes four rows at a time. One that is left over stands in for all four.
func addProduct(out []float32, a Matrix, b []float32, width int) {
	if available == plain {
		addProductPlain(out, a, b, width)
		return
	}
	for i := 0; i < a.Rows; {
		rows, outStep, rowStep := 4, width, a.RowStep
		if i+rows > a.Rows {
			rows, outStep, rowStep = 1, 0, 0
		}
		if available == avx512 {
			addFourRowsAVX512(&out[i*width], &a.Values[i*a.RowStep], b, width, outStep, rowStep, a.ColumnStep)
		} else {
			addFourRowsAVX2(&out[i*width], &a.Values[i*a.RowStep], b, width, outStep, rowStep, a.ColumnStep)
		}
		i += rows
	}
}

func decay(x []float32, scale float32, series *[7]float32) {
	switch available {
	case avx512:
		decayAVX512(x, scale, series)
	case avx2:
		decayAVX2(x, scale, series)
	default:
		decayPlain(x, scale, series)
	}
}

func power(x []float32, scale, shift float32, degree int) {
	switch available {
	case avx512:
		powerAVX512(x, scale, shift, degree)
	case avx2:
		powerAVX2(x, scale, shift, degree)
	default:
		powerPlain(x, scale, shift, degree)
	}
}

func gateBy(x, gate []float32) {
	switch available {
	case avx512:
		gateAVX512(x, gate)
	case avx2:
		gateAVX2(x, gate)
	default:
		gatePlain(x, gate)
	}
}

func adam(s *AdamStep, weights, gradient, mean, square []float32) {
	switch available {
	case avx512:
		adamAVX512(s, weights, gradient, mean, square)
	case avx2:
		adamAVX2(s, weights, gradient, mean, square)
	default:
		adamPlain(s, weights, gradient, mean, square)
	}
}

func dot(a, b []float32) float32 {
	if available == plain {
		return dotPlain(a, b)
	}
	return dotAVX2(a, b)
}

// leaders is what each lane of a vector found in a search for a maximum.
type leaders struct {
	best   [16]float32
	start  [16]int32 // where the vector that held the best began; -1 for none
	widest [16]float32
}

func (l *leaders) first(lanes int) int {
	index, best := -1, float32(0)
	for lane, start := range l.start[:lanes] {
		i, v := int(start)+lane, l.best[lane]
		if start >= 0 && (index < 0 || v > best || v == best && i < index) {
			index, best = i, v
		}
	}
	return index
}

func descend(f, a, b, mask []float32, step float32) int {
	var found leaders
	switch available {
	case avx512:
		descendAVX512(&found, f, a, b, mask, step)
		return found.first(16)
	case avx2:
		descendAVX2(&found, f, a, b, mask, step)
		return found.first(8)
	default:
		return descendPlain(f, a, b, mask, step)
	}
}

func partner(f, row, diagonal, mask []float32, top, own float32) (int, float32) {
	var found leaders
	switch available {
	case avx512:
		partnerAVX512(&found, f, row, diagonal, mask, top, own)
		return found.first(16), slices.Max(found.widest[:])
	case avx2:
		partnerAVX2(&found, f, row, diagonal, mask, top, own)
		return found.first(8), slices.Max(found.widest[:])
	default:
		return partnerPlain(f, row, diagonal, mask, top, own)
	}
}
