package mlp

import (
	"math"
	"math/rand/v2"
	"testing"

	"edmlab/pkg/internal/simd"
)

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var batch []example
	for i := range 6 {
		others := []simd.Entry{{Index: int32(1 + i%2), Value: 1}, {Index: 3, Value: 1}}
		batch = append(batch, example{[]float32{float32(random.NormFloat64())}, others, i % 3})
	}
	trainer := newTrainer(Perceptron{BatchSize: len(batch)}, newNetwork(3, []int{5, 4}, 3, random))
	trainer.backpropagate(batch)
	const nudge = 1e-3
	for layer, p := range trainer.layers {
		for i, w := range p.weights {
			if w == 0 && p.gradient[i] == 0 {
				continue // padding
			}
			p.weights[i] = w + nudge
			above := trainer.loss(batch)
			p.weights[i] = w - nudge
			below := trainer.loss(batch)
			p.weights[i] = w
			if want := (above - below) / (2 * nudge); math.Abs(float64(p.gradient[i])-want) > 2e-4 {
				t.Errorf("layer %d, weight %d: the gradient is %v, want %v", layer, i, p.gradient[i], want)
			}
		}
	}
}
