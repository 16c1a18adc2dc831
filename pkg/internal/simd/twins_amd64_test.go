//go:build !purego

package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// runEveryLoop returns all that the loops compute from one seed's inputs.
func runEveryLoop(seed uint64) (results []float32) {
	random := rand.New(rand.NewPCG(seed, 0))
	n := Lanes * (1 + random.IntN(3))
	draw := func(n int, value func() float64) []float32 {
		x := make([]float32, n)
		for i := range x {
			x[i] = float32(value())
		}
		return x
	}
	normal := func(n int) []float32 { return draw(n, random.NormFloat64) }
	among := func(n int, values ...float64) []float32 {
		return draw(n, func() float64 { return values[random.IntN(len(values))] })
	}
	for _, term := range []Term{Squared, Absolute, Product, SquaredToBox, AbsoluteToBox} {
		s := Shape{Term: term, Numbers: random.IntN(5), Codes: random.IntN(4), Mismatch: 0.7, Resume: random.IntN(2) == 0}
		var tiles []float32
		for range n / Lanes {
			tiles = slices.Concat(tiles, normal(s.TileSize()-s.Codes*Lanes), among(s.Codes*Lanes, 0, 1, math.NaN()))
		}
		out := normal(n)
		within := s.Compare(out, append(normal(s.Numbers), among(s.Codes, 0, 1)...), tiles, 1.4)
		for shift := 0; shift < Lanes; shift += 16 {
			out = append(out, float32(uint16(within>>shift)))
		}
		results = append(results, out...)
	}
	combined, decayed, powered, gated := normal(n), draw(n, random.ExpFloat64), normal(n), normal(n)
	Combine(combined, normal(3*n), []Entry{{2, 0.3}, {0, -1.1}, {1, 7}}[:random.IntN(4)])
	rows := 1 + random.IntN(9)
	product := normal(rows * n)
	AddProduct(product, Matrix{normal(3 * rows), rows, 3, 3, 1}, normal(3*n), n)
	AddProduct(product, Matrix{normal(5 * rows), 5, rows, rows, 1}.Transposed(), normal(5*n), n)
	Decay(decayed, 20)
	Power(powered, 0.3, 1, 1+random.IntN(4))
	Gate(gated, among(n, -1, 0, 1))
	weights, mean, square := among(n, 0, 1e-13, 0.3, -2), among(n, 0, 0.1), among(n, 0, 0.2)
	step := AdamStep{Rate: 0.01, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, Penalty: 0.01}
	step.Apply(weights, among(n, 0, 0.37, -1e-3), mean, square)
	f := among(n, -0.3, 0.1, 0.9) // few values, so that the searches meet ties
	top := Descend(f, among(n, 0.2, 1), among(n, 0.1, 1), among(n, 0, math.Inf(-1)), 0.3)
	other, widest := Partner(f, among(n, 0.2, 1), among(n, 1, 2), among(n, 0, math.Inf(1)), normal(1)[0], 1)
	return slices.Concat(results, combined, product, decayed, powered, gated, weights, mean, square, f,
		[]float32{Dot(normal(n), normal(n)), float32(top), float32(other), widest})
}

func TestAssemblyEqualsPlainGo(t *testing.T) {
	if detect() == plain {
		t.Skip("this processor has no AVX2")
	}
	defer func() { available = detect() }()
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		available = plain
		want := runEveryLoop(seed)
		for available = avx2; available <= detect(); available++ {
			for i, got := range runEveryLoop(seed) {
				if got != want[i] {
					t.Fatalf("instruction set %d: result %d of %d is %v, want %v", available, i, len(want), got, want[i])
				}
			}
		}
	})
}

func TestAboutSquaredIsSquaredWithinRounding(t *testing.T) {
	defer func() { available = detect() }()
	values := make([]float32, 9*Lanes)
	for i := range values {
		values[i] = float32(math.Sin(float64(i)))
	}
	for available = plain; available <= detect(); available++ {
		for numbers := range 8 {
			var want, got [Lanes]float32
			(&Shape{Term: Squared, Numbers: numbers, Codes: 1, Mismatch: 1}).Compare(want[:], values[1:], values, 0)
			(&Shape{Term: AboutSquared, Numbers: numbers, Codes: 1, Mismatch: 1}).Compare(got[:], values[1:], values, 0)
			if !slices.EqualFunc(got[:], want[:], func(a, b float32) bool { return max(a-b, b-a) <= 1e-6*b }) {
				t.Errorf("instruction set %d, %d numbers: got %v, want %v", available, numbers, got, want)
			}
		}
	}
}
