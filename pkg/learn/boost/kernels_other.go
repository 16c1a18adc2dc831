//go:build !amd64 || purego

package boost

import "edmlab/pkg/learn/internal/bins"

func accumulate(counters []counter, x bins.Matrix, rows []int32, pairs []pair) {
	accumulatePlain(counters, x, rows, pairs)
}

func subtract(h, other histogram) { subtractPlain(h, other) }

func (j *judge) best(lefts []pair) (score float32, at int) { return j.bestPlain(lefts) }
