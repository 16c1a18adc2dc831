// Package near finds exact nearest neighbours among rows of numbers and
// category codes.
//
// Rows are sorted into tiles of similar rows. A query skips every tile whose
// bounding box is too far away, measures the rest in single precision, and
// settles close calls in double precision. The answer is that of comparing
// all pairs, with ties going to the earlier row, on any processor.
package near

import "runtime"

// Metric says how numbers are compared. In both, a differing category counts
// as much as a difference of 1 in a number.
type Metric int

// The metrics.
const (
	Euclidean Metric = iota
	Manhattan
)

// Neighbours lists rows for each query, nearest first.
type Neighbours struct {
	k      int
	rows   []int32
	counts []int32
}

// Of returns the neighbours of the i-th query: k of them, unless there were
// fewer candidates.
func (n Neighbours) Of(i int) []int32 { return n.rows[i*n.k:][:n.counts[i]] }

// Within finds, for each of the queries, the k nearest other rows among the
// candidates. Both are rows of t, and candidates must ascend.
func (m Metric) Within(t Table, queries, candidates []int, k int) Neighbours {
	defer collectIfLarge(t, candidates)
	return newIndex(m, t, candidates, k).search(t, queries, true)
}

// Between is Within for queries that are rows of another set.
func (m Metric) Between(from Table, queries []int, to Table, candidates []int, k int) Neighbours {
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

// collectIfLarge collects garbage around a search that takes seconds. The heap would
// otherwise grow by the index, and again by the table that the caller makes next.
func collectIfLarge(t Table, candidates []int) {
	if len(candidates)*t.Width() >= 1<<22 {
		runtime.GC()
	}
}
