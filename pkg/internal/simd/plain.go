package simd

import "math"

// Products are wrapped in float32(...) so that no compiler fuses them with an addition.

func comparePlain(s *Shape, out, query, tiles []float32, limit float32) (within uint64) {
	for ; len(out) > 0; out = out[Lanes:] {
		sums := (*[Lanes]float32)(out)
		if !s.Resume {
			clear(sums[:])
		}
		for _, q := range query[:s.Numbers] {
			tiles = addTerms(s.Term, sums, q, tiles)
		}
		for _, q := range query[s.Numbers:] {
			for i, x := range (*[Lanes]float32)(tiles) {
				if x < q || x > q {
					sums[i] += s.Mismatch
				}
			}
			tiles = tiles[Lanes:]
		}
		within = 0
		for i, sum := range sums {
			if sum <= limit {
				within |= 1 << i
			}
		}
	}
	return within
}

// addTerms adds one coordinate's terms and returns the rest of the tile.
func addTerms(term Term, sums *[Lanes]float32, q float32, tile []float32) []float32 {
	xs := (*[Lanes]float32)(tile)
	if term >= SquaredToBox {
		tile = tile[Lanes:]
		var nearest [Lanes]float32
		for i, upper := range (*[Lanes]float32)(tile) {
			nearest[i] = min(max(q, xs[i]), upper)
		}
		xs, term = &nearest, term-SquaredToBox
	}
	switch term {
	case Squared, AboutSquared:
		for i, x := range xs {
			sums[i] += float32((q - x) * (q - x))
		}
	case Absolute:
		for i, x := range xs {
			sums[i] += math.Float32frombits(math.Float32bits(q-x) &^ (1 << 31))
		}
	default:
		for i, x := range xs {
			sums[i] += float32(q * x)
		}
	}
	return tile[Lanes:]
}

func combinePlain(out, matrix []float32, entries []Entry) {
	clear(out)
	for _, e := range entries {
		row := matrix[int(e.Index)*len(out):][:len(out)]
		for i, x := range row {
			out[i] += float32(e.Value * x)
		}
	}
}

func addProductPlain(out []float32, a Matrix, b []float32, width int) {
	for i := range a.Rows {
		sums := out[i*width:][:width]
		for j := range a.Columns {
			factor := a.Values[i*a.RowStep+j*a.ColumnStep]
			for lane, x := range b[j*width:][:len(sums)] {
				sums[lane] += float32(factor * x)
			}
		}
	}
}

func dotPlain(a, b []float32) float32 {
	var sums [16]float32
	for i, x := range a {
		sums[i%16] += float32(x * b[i])
	}
	for width := 8; width > 0; width /= 2 {
		for i := range width {
			sums[i] += sums[i+width]
		}
	}
	return sums[0]
}

// Adding rounder to a small number leaves its nearest integer in the low bits.
const (
	rounder     = 3 << 22
	minExponent = -60 // far enough from zero that later products stay normal numbers
)

func decayPlain(x []float32, scale float32, series *[7]float32) {
	for i, v := range x {
		exponent := max(float32(v*scale), minExponent)
		rounded := exponent + rounder
		fraction := exponent - (rounded - rounder)
		sum := series[0]
		for _, c := range series[1:] {
			sum = float32(sum*fraction) + c
		}
		x[i] = math.Float32frombits(math.Float32bits(sum) + math.Float32bits(rounded)<<23)
	}
}

func powerPlain(x []float32, scale, shift float32, degree int) {
	for i, v := range x {
		base := float32(v*scale) + shift
		x[i] = base
		for range degree - 1 {
			x[i] *= base
		}
	}
}

func gatePlain(x, gate []float32) {
	for i, g := range gate {
		if !(g > 0) {
			x[i] = 0
		}
	}
}

// negligible is where Adam rounds to zero. The weights of a dead unit would
// otherwise decay into subnormal numbers, which are slow on many processors.
const negligible = 1e-12

func flush(x float32) float32 {
	if x > negligible || x < -negligible {
		return x
	}
	return 0
}

func adamPlain(s *AdamStep, weights, gradient, mean, square []float32) {
	for i, w := range weights {
		g := gradient[i] + float32(s.Penalty*w)
		g2 := float32(g*g) + negligible*negligible
		mean[i] = flush(g + float32(s.Beta1*(mean[i]-g)))
		square[i] = g2 + float32(s.Beta2*(square[i]-g2))
		weights[i] = flush(w - float32(s.Rate*mean[i])/(float32(math.Sqrt(float64(square[i])))+s.Epsilon))
	}
}

func descendPlain(f, a, b, mask []float32, step float32) int {
	index, best := -1, float32(math.Inf(-1))
	for i := range f {
		f[i] -= float32(step * (a[i] - b[i]))
		if v := f[i] + mask[i]; v > best {
			index, best = i, v
		}
	}
	return index
}

func partnerPlain(f, row, diagonal, mask []float32, top, own float32) (index int, widest float32) {
	index = -1
	var best float32
	for i := range f {
		gap := top - (f[i] + mask[i])
		if !(gap > 0) {
			continue
		}
		widest = max(widest, gap)
		curvature := max(own+diagonal[i]-(row[i]+row[i]), MinCurvature)
		if gain := gap * gap / curvature; gain > best {
			index, best = i, gain
		}
	}
	return index, widest
}
