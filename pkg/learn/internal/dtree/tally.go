package dtree

import (
	"edmlab/pkg/learn/internal/bins"
)

// Sample is a training row in its low half, then its class and how many times
// it was drawn.
type Sample uint64

func (s Sample) row() int       { return int(uint32(s)) }
func (s Sample) class() int     { return int(uint16(s >> 32)) }
func (s Sample) weight() uint16 { return uint16(s >> 48) }

// slots is how many inputs are tallied in one pass over a node's rows.
const slots = 6

// mostCells is room for every slot's bins twice, and for a vector after the last.
const mostCells = 2*slots*256 + 32

// run is the cells of one input, in the order in which they are to go left.
type run struct{ input, from, to int }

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
	// gather empties a slot into the cells from at on, one for each bin that has
	// rows, and lists those bins likewise in found. samples are those that filled it.
	gather(slot int, samples []Sample, order *binOrder, at int, found *[mostCells]uint8) (cells int)
	// repeat copies a run to the cells that follow it, with its first cell last.
	repeat(r run)
	// sweep tries each cut of each run. It returns the first best score with the
	// last cell that it has on the left, and that side's weight. It spoils the cells.
	sweep(runs []run) (score float64, last int, left float64)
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
	visit                    [256]uint8
}

func newWideTally(x bins.Matrix, y []float64, outputs, minLeaf int) *wideTally {
	width := outputs + 1
	return &wideTally{x: x, y: y, width: width, minLeaf: float64(minLeaf),
		sums: make([]float64, slots*256*width), cells: make([]float64, mostCells*width),
		total: make([]float64, width), left: make([]float64, width)}
}

func (t *wideTally) begin(samples []Sample, mean []float64) (weight, risk, score float64) {
	clear(t.total)
	if t.y == nil {
		for _, s := range samples {
			weight += float64(s.weight())
			t.total[1+s.class()] += float64(s.weight())
		}
		t.total[0] = weight
		risk, score = classSummary(t.total[1:], weight, mean)
		return weight, risk, score
	}
	t.centre = t.y[samples[0].row()]
	var sum, squares float64
	for _, s := range samples {
		w, d := float64(s.weight()), t.y[s.row()]-t.centre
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
		row := t.x.Row(s.row())
		weight, output := float64(s.weight()), 1+s.class()
		value := weight
		if t.y != nil {
			value = float64(weight * (t.y[s.row()] - t.centre))
		}
		for slot, input := range inputs {
			at := (slot<<8 | int(row[input])) * width
			sums[at] += weight
			sums[at+output] += value
		}
	}
}

func (t *wideTally) gather(slot int, samples []Sample, order *binOrder, at int, found *[mostCells]uint8) (cells int) {
	width, visit := t.width, order.among(t.x, samples, &t.visit)
	sums, out, list := t.sums[slot<<8*width:], t.cells[at*width:], (*[256]uint8)(found[at:])
	for _, bin := range visit {
		list[uint8(cells)] = bin
		cells += bins.Bit(sums[int(bin)*width] != 0)
	}
	for i, bin := range list[:cells] {
		for k := range width {
			out[i*width+k], sums[int(bin)*width+k] = sums[int(bin)*width+k], 0
		}
	}
	return cells
}

func (t *wideTally) repeat(r run) { rotate(t.cells, r, t.width) }

func rotate[T any](cells []T, r run, width int) {
	copy(cells[r.to*width:], cells[(r.from+1)*width:r.to*width])
	copy(cells[(2*r.to-r.from-1)*width:], cells[r.from*width:][:width])
}

func (t *wideTally) sweep(runs []run) (score float64, last int, left float64) {
	score = -1
	for _, r := range runs {
		if t.y != nil { // one output fits in registers
			var weight, sum float64
			for i, cells := r.from, t.cells; i < r.to-1; i++ {
				weight, sum = weight+cells[2*i], sum+cells[2*i+1]
				restWeight, rest := t.total[0]-weight, t.total[1]-sum
				if s := parted(sum*sum, weight, rest*rest, restWeight); s > score && weight >= t.minLeaf && restWeight >= t.minLeaf {
					score, last, left = s, i, weight
				}
			}
			continue
		}
		t.reset()
		for i := r.from; i < r.to-1; i++ {
			if s := t.move(i, 1); s > score {
				score, last, left = s, i, t.left[0]
			}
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
