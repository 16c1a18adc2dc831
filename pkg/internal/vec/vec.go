// Package vec holds the double-precision loops under the regressions and the
// methods on scaled numbers: products of columns with a vector, the exponential,
// scaling and distances.
//
// Each has a plain Go form and, on amd64, an AVX2 form that the build tag purego
// switches off. Both fuse the same multiplications and add in the same order, so
// their results are identical.
package vec

import "math"

// lanes is how many values a vector holds, and how many columns share a pass.
const lanes = 4

// group is the same rows of a few columns.
type group [lanes][]float64

// groupAt fills up with the last column if too few are left.
func groupAt(columns [][]float64, first, from, rows int) (g group) {
	for j := range g {
		g[j] = columns[min(first+j, len(columns)-1)][from:][:rows]
	}
	return g
}

// AddColumns adds to out[i] the sum of weights[j]·columns[j][from+i].
func AddColumns(out []float64, columns [][]float64, from int, weights []float64) {
	for first := 0; first < len(columns); first += lanes {
		g := groupAt(columns, first, from, len(out))
		var w [lanes]float64
		copy(w[:], weights[first:len(columns)])
		for i := addGroup(out, &g, &w); i < len(out); i++ {
			out[i] = math.FMA(g[3][i], w[3], math.FMA(g[2][i], w[2], math.FMA(g[1][i], w[1], math.FMA(g[0][i], w[0], out[i]))))
		}
	}
}

// AddDots adds to sums[j] the sum of v[i]·columns[j][from+i].
func AddDots(sums []float64, columns [][]float64, from int, v []float64) {
	for first := 0; first < len(columns); first += lanes {
		g := groupAt(columns, first, from, len(v))
		var parts [lanes][lanes]float64
		done := dotGroup(v, &g, &parts)
		for j := range min(lanes, len(columns)-first) {
			part := &parts[j]
			for i := done; i < len(v); i++ {
				part[i%lanes] = math.FMA(g[j][i], v[i], part[i%lanes])
			}
			sums[first+j] += total(part)
		}
	}
}

func total(part *[lanes]float64) float64 { return (part[0] + part[1]) + (part[2] + part[3]) }

// expTerms holds the constants of [Exp].
type expTerms struct {
	lowest, highest float64
	log2e           float64
	// Adding rounder leaves the nearest whole number, plus the bias of an
	// exponent, in the low bits.
	rounder         float64
	ln2High, ln2Low float64
	series          [14]float64 // Taylor's, highest power first
}

var exp = expTerms{-709, 710, math.Log2E, 0x1.8p52 + 1023, 0x1.62e42feep-1, math.Ln2 - 0x1.62e42feep-1, [...]float64{
	1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1,
}}

// Exp replaces each x by its exponential, to about a unit in the last place.
// Results under 1e-307 may become 0, and those over 1e308 infinite.
func Exp(x []float64) {
	for i := expVectors(x, &exp); i < len(x); i++ {
		v := min(max(x[i], exp.lowest), exp.highest)
		rounded := math.FMA(v, exp.log2e, exp.rounder)
		twos := exp.rounder - rounded
		v = math.FMA(twos, exp.ln2Low, math.FMA(twos, exp.ln2High, v))
		sum := exp.series[0]
		for _, term := range exp.series[1:] {
			sum = math.FMA(sum, v, term)
		}
		x[i] = sum * math.Float64frombits(math.Float64bits(rounded)<<52)
	}
}
