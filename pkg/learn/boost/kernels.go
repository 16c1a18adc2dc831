package boost

import (
	"math"

	"edmlab/pkg/learn/internal/bins"
)

// The loops that take the time. Each has a twin in assembly with equal results.

// accumulatePlain adds each row's pair to one cell of every counter.
func accumulatePlain(counters []counter, x bins.Matrix, rows []int32, pairs []pair) {
	for _, row := range rows {
		p, codes := pairs[row], x.Row(int(row))
		for j := 0; j+4 <= len(codes); j += 4 {
			c, four := (*[4]counter)(counters[j:]), (*[4]uint8)(codes[j:])
			c[0][four[0]] += p
			c[1][four[1]] += p
			c[2][four[2]] += p
			c[3][four[3]] += p
		}
	}
}

func subtractPlain(h, other histogram) {
	for i, p := range other[:len(h)] {
		h[i] -= p
	}
}

// judge scores the ways to part one node, in the units of its pairs. The
// assembly relies on the order of its fields.
type judge struct {
	g, h, minWeight int32
	l1, l2          float32
}

// side returns the top and bottom of one side's score, (|g|-l1)²/(h+l2).
func (j *judge) side(g, h int32) (top, bottom float32) {
	shrunk := max(0, math.Float32frombits(math.Float32bits(float32(g))&^(1<<31))-j.l1)
	return shrunk * shrunk, float32(h) + j.l2
}

// bestPlain returns the first of the left sides with the highest score, or
// zeros if none is allowed.
func (j *judge) bestPlain(lefts []pair) (best float32, at int) {
	for i, left := range lefts {
		if left.h() < j.minWeight || j.h-left.h() < j.minWeight {
			continue
		}
		a, b := j.side(left.g(), left.h())
		c, d := j.side(j.g-left.g(), j.h-left.h())
		// The conversions forbid fused multiplication.
		if score := (float32(a*d) + float32(c*b)) / (b * d); score > best {
			best, at = score, i
		}
	}
	return best, at
}
