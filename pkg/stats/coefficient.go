package stats

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"edmlab/pkg/frame"
)

// numbersOf returns a column's values, refusing words and infinities.
func numbersOf(c *frame.Column) ([]float64, error) {
	c, err := c.AsNumber()
	if err != nil {
		return nil, err
	}
	for i, v := range c.Floats() {
		if math.IsInf(v, 0) {
			return nil, fmt.Errorf("column %q, row %d is infinite; correct it or leave it empty", c.Name(), i+1)
		}
	}
	return c.Floats(), nil
}

// unitLength centres x and scales it to length 1, in place. It reports false
// for values that differ by no more than rounding.
func unitLength(x []float64) bool {
	if len(x) < 2 {
		return false
	}
	low, high := floats.Min(x), floats.Max(x)
	size := max(-low, high)
	if high-low <= 1e-15*size || size < 1e-300 {
		return false
	}
	_, exponent := math.Frexp(size)
	floats.Scale(math.Ldexp(1, -exponent), x) // exact, and keeps the squares in range
	floats.AddConst(-floats.Sum(x)/float64(len(x)), x)
	floats.Scale(1/math.Sqrt(floats.Dot(x, x)), x)
	return true
}

// A variable is a column made ready for one kind of coefficient.
type variable struct {
	values []float64
	codes  []int32 // dense ranks, -1 for missing; not for Pearson
	levels int
	unit   []float64 // the values or ranks at unit length, if none is missing
}

func newVariable(c *frame.Column, method Method) (v variable, err error) {
	if v.values, err = numbersOf(c); err != nil {
		return v, err
	}
	if method != Pearson {
		v.codes, v.levels = frame.Numbers("", v.values).Ranks()
	}
	if method != Kendall && !floats.HasNaN(v.values) {
		if unit := v.scores(v, nil); unitLength(unit) {
			v.unit = unit
		}
	}
	return v, nil
}

// scores appends v's values, or their mean ranks, on the rows that other has too.
func (v variable) scores(other variable, out []float64) []float64 {
	shared := func(i int) bool { return !math.IsNaN(v.values[i]) && !math.IsNaN(other.values[i]) }
	if v.codes == nil {
		for i, value := range v.values {
			if shared(i) {
				out = append(out, value)
			}
		}
		return out
	}
	ranks := make([]float64, v.levels)
	for i, code := range v.codes {
		if shared(i) {
			ranks[code]++
		}
	}
	below := 0.0
	for code, count := range ranks {
		ranks[code], below = below+(count+1)/2, below+count
	}
	for i, code := range v.codes {
		if shared(i) {
			out = append(out, ranks[code])
		}
	}
	return out
}

// productMoment is Pearson's or Spearman's coefficient with its t-test.
func productMoment(a, b variable, scratch *[2][]float64) (n int, r, p float64) {
	x, y := a.unit, b.unit
	if x == nil || y == nil {
		x, y = a.scores(b, scratch[0][:0]), b.scores(a, scratch[1][:0])
		if scratch[0], scratch[1] = x, y; !unitLength(x) || !unitLength(y) {
			return len(x), math.NaN(), math.NaN()
		}
	}
	if n = len(x); n < 3 {
		return n, math.NaN(), math.NaN()
	}
	if r = floats.Dot(x, y); math.Abs(r) > 1-1e-15 {
		return n, math.Copysign(1, r), 0
	}
	df := float64(n - 2)
	return n, r, 2 * distuv.StudentsT{Sigma: 1, Nu: df}.CDF(-math.Abs(r)*math.Sqrt(df/(1-r*r)))
}

// tieSums are the sums over runs of t equal values that Kendall's test needs.
type tieSums struct{ pairs, triples, spread float64 } // t(t−1), t(t−1)(t−2), t(t−1)(2t+5)

func sumTies(counts ...int32) (s tieSums) {
	for _, count := range counts {
		t := float64(count)
		s.pairs += t * (t - 1)
		s.triples += t * (t - 1) * (t - 2)
		s.spread += t * (t - 1) * (2*t + 5)
	}
	return s
}

// kendall is tau-b, in n log n steps: rows are taken in order of a, and a
// Fenwick tree counts the earlier rows on each side in b.
func kendall(a, b variable) (n int, tau, p float64) {
	inA, inB := make([]int32, a.levels), make([]int32, b.levels)
	for i, code := range a.codes {
		if code >= 0 && b.codes[i] >= 0 {
			inA[code]++
			inB[b.codes[i]]++
			n++
		}
	}
	next, ordered := make([]int32, a.levels+1), make([]int32, n)
	for code, count := range inA {
		next[code+1] = next[code] + count
	}
	for i, code := range a.codes {
		if code >= 0 && b.codes[i] >= 0 {
			ordered[next[code]] = b.codes[i]
			next[code]++
		}
	}
	tree, equal := make([]int32, b.levels+1), make([]int32, b.levels)
	var score, earlier int64
	for _, count := range inA {
		run := ordered[earlier:][:count]
		for _, code := range run {
			var below int64
			for i := code; i > 0; i &= i - 1 {
				below += int64(tree[i])
			}
			score += below - (earlier - below - int64(equal[code]))
		}
		for _, code := range run {
			equal[code]++
			for i := int(code) + 1; i < len(tree); i += i & -i {
				tree[i]++
			}
		}
		earlier += int64(count)
	}
	all, tiesA, tiesB := sumTies(int32(n)), sumTies(inA...), sumTies(inB...)
	if n < 3 || tiesA.pairs == all.pairs || tiesB.pairs == all.pairs {
		return n, math.NaN(), math.NaN()
	}
	s := float64(score)
	tau = 2 * s / math.Sqrt((all.pairs-tiesA.pairs)*(all.pairs-tiesB.pairs))
	if n < 50 && tiesA.pairs+tiesB.pairs == 0 {
		return n, tau, min(1, 2*inversionsAtMost(n, int(all.pairs/2-math.Abs(s))/2))
	}
	variance := (all.spread-tiesA.spread-tiesB.spread)/18 + tiesA.pairs*tiesB.pairs/(2*all.pairs) + tiesA.triples*tiesB.triples/(9*all.triples)
	return n, tau, math.Erfc(math.Abs(s) / math.Sqrt(2*variance))
}

// inversionsAtMost is the chance that a random order of n has at most limit
// pairs the wrong way round.
func inversionsAtMost(n, limit int) float64 {
	chance := make([]float64, limit+1)
	chance[0] = 1
	for size := 2; size <= n; size++ {
		for k := limit; k >= 0; k-- {
			chance[k] = floats.Sum(chance[max(0, k-size+1):k+1]) / float64(size)
		}
	}
	return floats.Sum(chance)
}
