package dtree

import (
	"math"

	"edmlab/pkg/learn/internal/bins"
)

// Sample is a training row and how many times it was drawn.
type Sample struct {
	Row           uint32
	Weight, Class uint16
}

// slots is how many inputs are tallied in one pass over a node's rows.
const slots = 12

// A tally sums a node's outcomes by bin and scores ways to part the bins.
//
// A score is Σ sum²/weight over both sides and all outputs. Less the score of
// the whole node, that is the fall in squared error; with one output for each
// class it is the fall in Gini impurity times the node's weight. A parting that
// leaves a side too light scores -1.
type tally interface {
	// begin starts a node and writes its mean outputs. Risk is the weight that
	// the node misclassifies, or its squared error.
	begin(samples []Sample, mean []float64) (weight, risk, score float64)
	// fill tallies the i-th of the inputs in slot i.
	fill(samples []Sample, inputs []int)
	// gather empties a slot into the cells, one for each of the visited bins
	// that has rows, and lists those bins in found.
	gather(slot int, visit []uint8, found *[256]uint8) (cells int)
	// sweep moves cells left in order from the given one, and returns the best
	// score with the last cell that it has on the left and that side's weight.
	sweep(from, cells int) (score float64, last int, left float64)
	// cell returns the weight of a cell and its sum of one output.
	cell(i, output int) (weight, sum float64)
	// reset puts all the cells on the right, and move takes one across: to the
	// left for sign 1, back for -1.
	reset()
	move(cell, sign int) (score float64)
}

// wideTally serves regression and any number of classes.
type wideTally struct {
	x       bins.Matrix
	y       []float64 // nil in classification
	width   int       // the weight, then each output
	minLeaf float64
	centre  float64 // taken off y, so that large outcomes keep their precision

	sums, cells, total, left []float64
}

func newWideTally(x bins.Matrix, y []float64, outputs, minLeaf int) *wideTally {
	width := outputs + 1
	return &wideTally{x: x, y: y, width: width, minLeaf: float64(minLeaf),
		sums: make([]float64, slots*256*width), cells: make([]float64, 256*width),
		total: make([]float64, width), left: make([]float64, width)}
}

func (t *wideTally) begin(samples []Sample, mean []float64) (weight, risk, score float64) {
	clear(t.total)
	if t.y == nil {
		for _, s := range samples {
			weight += float64(s.Weight)
			t.total[1+int(s.Class)] += float64(s.Weight)
		}
		t.total[0] = weight
		risk, score = classSummary(t.total[1:], weight, mean)
		return weight, risk, score
	}
	t.centre = t.y[samples[0].Row]
	var sum, squares float64
	for _, s := range samples {
		w, d := float64(s.Weight), t.y[s.Row]-t.centre
		weight += w
		sum += float64(w * d)
		squares += float64(w * d * d)
	}
	t.total[0], t.total[1] = weight, sum
	mean[0] = t.centre + sum/weight
	score = sum * sum / weight
	return weight, squares - score, score
}

func classSummary(counts []float64, weight float64, shares []float64) (risk, score float64) {
	most := 0.0
	for k, count := range counts {
		shares[k] = count / weight
		most = max(most, count)
		score += count * count
	}
	return weight - most, score / weight
}

func (t *wideTally) fill(samples []Sample, inputs []int) {
	sums, width := t.sums, t.width
	for _, s := range samples {
		row := t.x.Row(int(s.Row))
		weight, output := float64(s.Weight), 1+int(s.Class)
		value := weight
		if t.y != nil {
			value = float64(weight * (t.y[s.Row] - t.centre))
		}
		for slot, input := range inputs {
			at := (slot<<8 | int(row[input])) * width
			sums[at] += weight
			sums[at+output] += value
		}
	}
}

func (t *wideTally) gather(slot int, visit []uint8, found *[256]uint8) (cells int) {
	width := t.width
	sums, out := t.sums[slot<<8*width:], t.cells
	for _, bin := range visit {
		found[uint8(cells)] = bin
		cells += bins.Bit(sums[int(bin)*width] != 0)
	}
	for i, bin := range found[:cells] {
		for k := range width {
			out[i*width+k], sums[int(bin)*width+k] = sums[int(bin)*width+k], 0
		}
	}
	return cells
}

func (t *wideTally) sweep(from, cells int) (score float64, last int, left float64) {
	t.reset()
	score = -1
	for i := from; i < cells-1; i++ {
		if s := t.move(i, 1); s > score {
			score, last, left = s, i, t.left[0]
		}
	}
	return score, last, left
}

func (t *wideTally) cell(i, output int) (weight, sum float64) {
	return t.cells[i*t.width], t.cells[i*t.width+1+output]
}

func (t *wideTally) reset() { clear(t.left) }

func (t *wideTally) move(cell, sign int) float64 {
	left := t.left
	sums, total := t.cells[cell*t.width:][:len(left)], t.total[:len(left)]
	left[0] += float64(sign) * sums[0]
	var leftSquares, rightSquares float64
	for k := 1; k < len(left); k++ {
		left[k] += float64(sign) * sums[k]
		right := total[k] - left[k]
		leftSquares += float64(left[k] * left[k])
		rightSquares += float64(right * right)
	}
	if left[0] < t.minLeaf || total[0]-left[0] < t.minLeaf {
		return -1
	}
	return parted(leftSquares, left[0], rightSquares, total[0]-left[0])
}

// parted is the score of two sides, in one division. The conversions forbid
// fused multiplication, which would round differently on some processors.
func parted(leftSquares, left, rightSquares, right float64) float64 {
	return (float64(leftSquares*right) + float64(rightSquares*left)) / (left * right)
}

const (
	laneBits = 21
	laneMask = 1<<laneBits - 1
	// The most classes and weight that a packedTally holds.
	packedClasses, packedWeight = 3, laneMask
)

// packedTally keeps the counts of up to three classes in one word.
type packedTally struct {
	x           bins.Matrix
	minLeaf     int64
	total, left uint64
	counts      [slots][256]uint64
	cells       [256]uint64
}

func (s Sample) packed() uint64 { return uint64(s.Weight) << (s.Class * laneBits & 63) }

func unpack(counts uint64) (a, b, c int64) {
	return int64(counts & laneMask), int64(counts >> laneBits & laneMask), int64(counts >> (2 * laneBits))
}

func (t *packedTally) begin(samples []Sample, mean []float64) (weight, risk, score float64) {
	var total uint64
	for _, s := range samples {
		total += s.packed()
	}
	t.total = total
	a, b, c := unpack(total)
	weight = float64(a + b + c)
	counts := [...]float64{float64(a), float64(b), float64(c)}
	risk, score = classSummary(counts[:len(mean)], weight, mean)
	return weight, risk, score
}

func (t *packedTally) fill(samples []Sample, inputs []int) {
	for _, s := range samples {
		row, add := t.x.Row(int(s.Row)), s.packed()
		for slot, input := range inputs {
			t.counts[slot][row[input]] += add
		}
	}
}

func (t *packedTally) gather(slot int, visit []uint8, found *[256]uint8) (cells int) {
	counts := &t.counts[slot]
	for _, bin := range visit {
		count := counts[bin]
		counts[bin] = 0
		t.cells[uint8(cells)], found[uint8(cells)] = count, bin
		cells += bins.Bit(count != 0)
	}
	return cells
}

func (t *packedTally) sweep(from, cells int) (score float64, last int, left float64) {
	t.reset()
	score = math.Inf(-1)
	for i := from; i < cells-1; i++ {
		if s := t.move(i, 1); s > score {
			a, b, c := unpack(t.left)
			score, last, left = s, i, float64(a+b+c)
		}
	}
	return max(score, -1), last, left
}

func (t *packedTally) cell(i, output int) (weight, sum float64) {
	a, b, c := unpack(t.cells[i])
	return float64(a + b + c), float64(int64(t.cells[i] >> (output * laneBits) & laneMask))
}

func (t *packedTally) reset() { t.left = 0 }

func (t *packedTally) move(cell, sign int) float64 {
	t.left += uint64(sign) * t.cells[uint8(cell)]
	a, b, c := unpack(t.left)
	d, e, f := unpack(t.total - t.left)
	if min(a+b+c, d+e+f) < t.minLeaf {
		return -1
	}
	return parted(float64(a*a+b*b+c*c), float64(a+b+c), float64(d*d+e*e+f*f), float64(d+e+f))
}
