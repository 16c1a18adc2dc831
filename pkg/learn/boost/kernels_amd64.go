//go:build !purego

package boost

import (
	"golang.org/x/sys/cpu"

	"edmlab/pkg/learn/internal/bins"
)

//go:noescape
func accumulateAMD64(counters []counter, codes []uint8, rows []int32, pairs []pair)

//go:noescape
func subtractAVX2(h, other []pair)

//go:noescape
func bestAVX2(j *judge, lefts []pair) (score float32, at int)

func accumulate(counters []counter, x bins.Matrix, rows []int32, pairs []pair) {
	accumulateAMD64(counters[:x.Stride], x.Codes, rows, pairs)
}

func subtract(h, other histogram) {
	whole := 0
	if cpu.X86.HasAVX2 {
		whole = len(h) &^ 7
		subtractAVX2(h[:whole], other[:whole])
	}
	subtractPlain(h[whole:], other[whole:])
}

func (j *judge) best(lefts []pair) (score float32, at int) {
	if !cpu.X86.HasAVX2 || len(lefts) < 8 {
		return j.bestPlain(lefts)
	}
	return bestAVX2(j, lefts)
}
