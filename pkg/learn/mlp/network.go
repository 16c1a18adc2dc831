package mlp

import (
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/pkg/internal/simd"
)

// layer is a hidden layer. It has a row of weights for each input, of which
// the last is the constant 1, and it adds such a constant to its own outputs.
type layer struct {
	inputs, units int
	weights       []float32
}

// width is the padded length of a row of weights or of outputs.
func (l layer) width() int { return simd.Pad(l.units + 1) }

type network struct {
	hidden  []layer
	classes int
	output  []float32 // a row of weights for each class
}

// newNetwork draws weights uniformly, within Glorot and Bengio's bounds.
func newNetwork(inputs int, hidden []int, classes int, random *rand.Rand) network {
	draw := func(rows, used, width int) []float32 {
		bound := math.Sqrt(6 / float64(rows+used))
		weights := make([]float32, rows*width)
		for row := range slices.Chunk(weights, width) {
			for i := range used {
				row[i] = float32(bound * (2*random.Float64() - 1))
			}
		}
		return weights
	}
	n := network{classes: classes}
	var l layer
	for _, units := range hidden {
		l = layer{inputs: inputs + 1, units: units}
		l.weights = draw(l.inputs, units, l.width())
		n.hidden, inputs = append(n.hidden, l), units
	}
	n.output = draw(classes, l.units+1, l.width())
	return n
}

func (n network) clone() network {
	n.hidden, n.output = slices.Clone(n.hidden), slices.Clone(n.output)
	for i := range n.hidden {
		n.hidden[i].weights = slices.Clone(n.hidden[i].weights)
	}
	return n
}

// example is a row: its numbers, which are the first features, and the other
// features that may not be zero, ending in the constant.
type example struct {
	numbers []float32
	others  []simd.Entry
	class   int
}

// pass holds what a batch of rows leaves in each hidden layer.
type pass struct {
	network
	numbers simd.Matrix    // the batch's
	inputs  [][]simd.Entry // the latest row's, without its numbers
	outputs [][]float32
}

func newPass(n network, rows int) *pass {
	p := &pass{network: n, inputs: make([][]simd.Entry, len(n.hidden))}
	for _, l := range n.hidden {
		p.outputs = append(p.outputs, make([]float32, rows*l.width()))
	}
	return p
}

// begin sums a whole batch's inputs to the first layer.
func (p *pass) begin(batch []example) {
	count, values := len(batch[0].numbers), p.numbers.Values[:0]
	// Shuffled rows lie all over memory, and a loop that only copies fetches many at once.
	for _, e := range batch {
		values = append(values, e.numbers...)
	}
	p.beginWith(batch, simd.Matrix{Values: values, Rows: len(batch), Columns: count, RowStep: count, ColumnStep: 1})
}

// beginWith is begin for a batch whose numbers are already together.
func (p *pass) beginWith(batch []example, numbers simd.Matrix) {
	l := p.hidden[0]
	for slot, e := range batch {
		simd.Combine(p.outputs[0][slot*l.width():][:l.width()], l.weights, e.others)
	}
	p.numbers = numbers
	simd.AddProduct(p.outputs[0], p.numbers, l.weights, l.width())
}

// finish writes the class scores of the slot-th row of the batch begun.
func (p *pass) finish(scores []float64, slot int) {
	var out []float32
	for i, l := range p.hidden {
		below := out
		out = p.outputs[i][slot*l.width():][:l.width()]
		if i > 0 {
			p.inputs[i] = p.inputs[i][:0]
			for unit, v := range below[:l.inputs] {
				if v > 0 {
					p.inputs[i] = append(p.inputs[i], simd.Entry{Index: int32(unit), Value: v})
				}
			}
			simd.Combine(out, l.weights, p.inputs[i])
		}
		simd.Gate(out, out)
		out[l.units] = 1
	}
	for c := range scores {
		scores[c] = float64(simd.Dot(out, p.output[c*len(out):]))
	}
}
