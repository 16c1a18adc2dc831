package mlp

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/internal/simd"
	"edmlab/pkg/learn/internal/dense"
)

const (
	patience     = 10
	leastGain    = 1e-4 // in mean loss, to count as progress
	beta1, beta2 = 0.9, 0.999
)

// parameters is a matrix of weights with its optimiser's state. The gradient of
// a row is a weighted sum of the batch's vectors, and terms lists the weights.
type parameters struct {
	weights, gradient, mean, square []float32
	vectors                         []float32
	terms                           [][]simd.Entry
	biases                          []int // positions that carry no penalty
}

func newParameters(weights, vectors []float32, rows int) *parameters {
	n := len(weights)
	return &parameters{
		weights: weights, gradient: make([]float32, n), mean: make([]float32, n), square: make([]float32, n),
		vectors: vectors, terms: make([][]simd.Entry, rows),
	}
}

func (p *parameters) sumGradient() {
	width := len(p.weights) / len(p.terms)
	for row, terms := range p.terms {
		simd.Combine(p.gradient[row*width:][:width], p.vectors, terms)
		p.terms[row] = terms[:0]
	}
}

type trainer struct {
	*pass
	settings Perceptron
	layers   []*parameters // the hidden layers, whose vectors are their errors, and then the output
	scores   []float64
	errors   []simd.Entry
	steps    float64
}

func newTrainer(settings Perceptron, n network) *trainer {
	t := &trainer{pass: newPass(n, settings.BatchSize), settings: settings, scores: make([]float64, n.classes), errors: make([]simd.Entry, n.classes)}
	for _, l := range n.hidden {
		p := newParameters(l.weights, make([]float32, settings.BatchSize*l.width()), l.inputs)
		for unit := range l.units {
			p.biases = append(p.biases, (l.inputs-1)*l.width()+unit)
		}
		t.layers = append(t.layers, p)
	}
	last := len(n.hidden) - 1
	output := newParameters(n.output, t.outputs[last], n.classes)
	for class := range n.classes {
		output.biases = append(output.biases, class*n.hidden[last].width()+n.hidden[last].units)
	}
	t.layers = append(t.layers, output)
	return t
}

// run trains, and returns the network that did best on the watched examples,
// or the last if there are none.
func (t *trainer) run(training, watched []example, random *rand.Rand) (network, error) {
	best, lowest, stale := t.network, math.Inf(1), 0
	for epoch := 0; epoch < t.settings.Epochs && stale < patience; epoch++ {
		random.Shuffle(len(training), func(i, j int) { training[i], training[j] = training[j], training[i] })
		for batch := range slices.Chunk(training, t.settings.BatchSize) {
			t.backpropagate(batch)
			t.step(len(batch))
		}
		if len(watched) > 0 {
			stale++
			if loss := t.loss(watched); loss < lowest-leastGain {
				best, lowest, stale = t.clone(), loss, 0
			}
		}
	}
	if math.IsNaN(t.loss(training[:1])) {
		return network{}, errors.New("the network's weights grew without bound; lower Rate")
	}
	return best, nil
}

func (t *trainer) loss(examples []example) (mean float64) {
	for batch := range slices.Chunk(examples, t.settings.BatchSize) {
		t.begin(batch)
		for slot, e := range batch {
			t.finish(t.scores, slot)
			mean += (floats.LogSumExp(t.scores) - t.scores[e.class]) / float64(len(examples))
		}
	}
	return mean
}

// backpropagate leaves the gradient of the batch's mean loss in the layers.
func (t *trainer) backpropagate(batch []example) {
	last := len(t.hidden) - 1
	output, share := t.layers[last+1], 1/float64(len(batch))
	t.begin(batch)
	for slot, e := range batch {
		t.inputs[0] = e.others
		t.finish(t.scores, slot)
		dense.Softmax(t.scores)
		t.scores[e.class]--
		for class, miss := range t.scores {
			if math.Abs(miss) < 1e-9 {
				miss = 0 // keeps slow subnormal numbers out of the sums
			}
			t.errors[class] = simd.Entry{Index: int32(class), Value: float32(miss * share)}
			output.terms[class] = append(output.terms[class], simd.Entry{Index: int32(slot), Value: t.errors[class].Value})
		}
		var above []float32
		for i := last; i >= 0; i-- {
			width, p := t.hidden[i].width(), t.layers[i]
			errs := p.vectors[slot*width:][:width]
			if i == last {
				simd.Combine(errs, t.output, t.errors)
			} else {
				for _, active := range t.inputs[i+1] {
					errs[active.Index] = simd.Dot(above, t.hidden[i+1].weights[int(active.Index)*len(above):])
				}
			}
			simd.Gate(errs, t.outputs[i][slot*width:])
			errs[t.hidden[i].units] = 0
			terms := p.terms
			for _, in := range t.inputs[i] {
				terms[in.Index] = append(terms[in.Index], simd.Entry{Index: int32(slot), Value: in.Value})
			}
			above = errs
		}
	}
	for _, p := range t.layers {
		p.sumGradient()
	}
	simd.AddProduct(t.layers[0].gradient, t.numbers.Transposed(), t.layers[0].vectors, t.hidden[0].width())
}

func (t *trainer) step(rows int) {
	t.steps++
	adam := simd.AdamStep{
		Rate:  float32(t.settings.Rate * math.Sqrt(1-math.Pow(beta2, t.steps)) / (1 - math.Pow(beta1, t.steps))),
		Beta1: beta1, Beta2: beta2, Epsilon: 1e-8, Penalty: float32(t.settings.Penalty / float64(rows)),
	}
	for _, p := range t.layers {
		for _, i := range p.biases {
			p.gradient[i] -= float32(adam.Penalty * p.weights[i])
		}
		adam.Apply(p.weights, p.gradient, p.mean, p.square)
	}
}
