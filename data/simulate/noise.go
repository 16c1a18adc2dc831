package simulate

import (
	"math/rand/v2"

	"edmlab/pkg/frame"
)

// NoiseColumn is the column that [WithNoise] adds.
const NoiseColumn = "(pure noise)"

// WithNoise returns d with a column of random numbers: a yardstick for how
// important a column can look while meaning nothing.
func WithNoise(d *frame.Frame, seed uint64) (*frame.Frame, error) {
	random := rand.New(rand.NewPCG(seed, 1))
	values := make([]float64, d.Len())
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return d.With(frame.Numbers(NoiseColumn, values))
}
