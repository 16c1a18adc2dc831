// Package near finds exact nearest neighbours among rows of numbers and
// category codes.
//
// Rows are sorted into tiles of similar rows. A query skips every tile whose
// bounding box is too far away, measures the rest in single precision, and
// settles close calls in double precision. The answer is that of comparing
// all pairs, with ties going to the earlier row, on any processor.
package near

import (
	"math"

	"edmlab/pkg/internal/simd"
)

// Points holds rows of finite values, one after another. Each has Numbers
// scaled numbers and then Codes category codes.
type Points struct {
	Rows, Numbers, Codes int
	Values               []float64
}

// Width returns how many values a row has.
func (p Points) Width() int { return p.Numbers + p.Codes }

// Row returns row i without copying it.
func (p Points) Row(i int) []float64 { return p.Values[i*p.Width():][:p.Width()] }

// Single writes row i to out in single precision.
func (p Points) Single(out []float32, i int) {
	for j, v := range p.Row(i) {
		out[j] = float32(v)
	}
}

// Tiles lays the given rows out for simd.Shape.Compare, padded with zeros.
func (p Points) Tiles(rows []int) []float32 {
	tiles := make([]float32, simd.Pad(len(rows))*p.Width())
	for i, row := range rows {
		p.place(tiles[i/simd.Lanes*simd.Lanes*p.Width():], i%simd.Lanes, row)
	}
	return tiles
}

func (p Points) place(tile []float32, lane, row int) {
	for j, v := range p.Row(row) {
		tile[j*simd.Lanes+lane] = float32(v)
	}
}

// Metric says how numbers are compared. In both, a differing category counts
// as much as a difference of 1 in a number.
type Metric int

// The metrics.
const (
	Euclidean Metric = iota
	Manhattan
)

// distance is the Manhattan or the squared Euclidean distance.
func (m Metric) distance(a, b []float64, numbers int) (sum float64) {
	b = b[:len(a)]
	if m == Manhattan {
		for j, v := range a[:numbers] {
			sum += math.Abs(v - b[j])
		}
	} else {
		for j, v := range a[:numbers] {
			sum += float64((v - b[j]) * (v - b[j]))
		}
	}
	differing := 0
	for j := numbers; j < len(a); j++ {
		if a[j] != b[j] {
			differing++
		}
	}
	return sum + float64(differing)
}

// Neighbours lists rows for each query, nearest first.
type Neighbours struct {
	k      int
	rows   []int32
	counts []int32
}

// Of returns the neighbours of the i-th query: k of them, unless there were
// fewer candidates.
func (n Neighbours) Of(i int) []int32 { return n.rows[i*n.k:][:n.counts[i]] }

// Renumber replaces each neighbour i by rows[i].
func (n Neighbours) Renumber(rows []int) {
	for at, i := range n.rows {
		n.rows[at] = int32(rows[i])
	}
}

// Within finds, for each of the queries, the k nearest other rows among the
// candidates. Both are rows of p, and candidates must ascend.
func (m Metric) Within(p Points, queries, candidates []int, k int) Neighbours {
	return newIndex(m, p, candidates, k).search(p, queries, true)
}

// Between is Within for queries that are rows of another set.
func (m Metric) Between(from Points, queries []int, to Points, candidates []int, k int) Neighbours {
	return newIndex(m, to, candidates, k).search(from, queries, false)
}

// All returns the rows 0 to n-1.
func All(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}
