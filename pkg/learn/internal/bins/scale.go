package bins

import (
	"cmp"
	"math"
	"slices"

	"edmlab/pkg/frame"
)

// Missing is the bin of a missing value. Present values fill bins 1 to 255.
const Missing = 0

const maxBins = 255

// Scale says which bin each value of one column falls in.
type Scale struct {
	// Cuts rise. A number's bin is 1 plus the count of cuts at or below it.
	Cuts []float64
	// Levels gives the bin of each level of a category.
	Levels []uint8
	// Rare marks the levels of fewer than five training rows.
	Rare []bool
	// Category is set if the bins have no order.
	Category bool
	// ZeroOne is set for numbers that were all 0 or 1 in training.
	ZeroOne bool
	// Gaps is set if training had missing values.
	Gaps bool
}

// Size counts the bins, Missing included.
func (s Scale) Size() int {
	if s.Category {
		return min(len(s.Levels), maxBins) + 1
	}
	return len(s.Cuts) + 2
}

// Bit is 1 for true and 0 for false, without a branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// ladder holds the least value of each bin from 1 on, and then NaN. A value's bin
// is the count of those at or below it.
type ladder [256]float64

func (s Scale) binNumbers(values []float64, codes []uint8) {
	steps := ladder{math.Inf(-1)}
	for i := 1 + copy(steps[1:], s.Cuts); i < len(steps); i++ {
		steps[i] = math.NaN()
	}
	steps.climb(values, codes[:len(values)])
}

// climbPlain runs one binary search per value. The searches of a block advance
// together, so that none waits for its own last comparison.
func (l *ladder) climbPlain(values []float64, codes []uint8) {
	first := uint8(128)
	for first > 0 && math.IsNaN(l[first]) {
		first /= 2
	}
	const block = 1024
	for from := 0; from < len(values); from += block {
		values := values[from:min(from+block, len(values))]
		codes := codes[from:][:len(values)]
		clear(codes)
		for step := first; step > 0; step /= 2 {
			for i, v := range values {
				codes[i] += step & -uint8(Bit(v >= l[codes[i]+step]))
			}
		}
		for i, v := range values {
			codes[i] += uint8(Bit(!math.IsNaN(v)))
		}
	}
}

func (s Scale) binLevels(levels []int32, codes []uint8) {
	lookup := append([]uint8{Missing}, s.Levels...)
	codes = codes[:len(levels)]
	for i, level := range levels {
		codes[i] = lookup[level+1]
	}
}

// levelScale gives each level a bin. Past 255 levels, the rarest share the last.
func levelScale(levels []int32, count int) Scale {
	order := make([]int, count)
	for level := range order {
		order[level] = level
	}
	rows := make([]int, count+1)
	for _, level := range levels {
		rows[level+1]++
	}
	if count > maxBins {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rows[b+1], rows[a+1]) })
	}
	s := Scale{Levels: make([]uint8, count), Rare: make([]bool, count), Category: true}
	for rank, level := range order {
		s.Levels[level], s.Rare[level] = uint8(min(rank+1, maxBins)), rows[level+1] < frame.SmallestGroup
	}
	return s
}
