package panel

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/lsq"
)

// absorber takes fixed effects out of columns. Subtracting one set of means after
// another is right only on a balanced panel. So the effect with most levels is
// removed by its means, and the others are solved for by conjugate gradients.
type absorber struct {
	main   lsq.Groups
	shares []float64 // one over the rows of each level of main
	others []lsq.Groups
	// The levels of others are numbered end to end, each starting at its offset.
	offsets []int
	sizes   []float64
	// normal is the others' cross-product with main removed, if it is small.
	normal []float64
}

// mostDense is the most levels for which the cross-product is stored.
const mostDense = 256

func newAbsorber(effects []lsq.Groups) *absorber {
	effects = slices.Clone(effects)
	slices.SortStableFunc(effects, func(a, b lsq.Groups) int { return cmp.Compare(b.Count, a.Count) })
	a := &absorber{main: effects[0], shares: sizesOf(effects[0])}
	for g, size := range a.shares {
		a.shares[g] = 1 / size
	}
	for k, effect := range effects[1:] {
		// Years add nothing to state-by-year effects, nor states to schools.
		if !slices.ContainsFunc(effects[:k+1], func(finer lsq.Groups) bool { return nested(finer, effect) }) {
			a.others, a.offsets = append(a.others, effect), append(a.offsets, len(a.sizes))
			a.sizes = append(a.sizes, sizesOf(effect)...)
		}
	}
	if m := len(a.sizes); len(a.others) == 1 && m <= mostDense && m*a.main.Count <= 4*len(a.main.Codes) {
		a.storeNormal()
	}
	return a
}

func sizesOf(g lsq.Groups) []float64 {
	sizes := make([]float64, g.Count)
	for _, code := range g.Codes {
		sizes[code]++
	}
	return sizes
}

// nested reports whether each level of inner lies within one level of outer.
func nested(inner, outer lsq.Groups) bool {
	parents := slices.Repeat([]int32{-1}, inner.Count)
	for i, code := range inner.Codes {
		if parents[code] >= 0 && parents[code] != outer.Codes[i] {
			return false
		}
		parents[code] = outer.Codes[i]
	}
	return true
}

func (a *absorber) storeNormal() {
	m, levels := len(a.sizes), a.main.Count
	table := make([]float64, m*levels)
	for i, code := range a.others[0].Codes {
		table[int(code)*levels+int(a.main.Codes[i])]++
	}
	roots := make([]float64, levels)
	for g, share := range a.shares {
		roots[g] = math.Sqrt(share)
	}
	shared := lsq.Gram(slices.Collect(slices.Chunk(table, levels)), roots)
	a.normal = make([]float64, m*m)
	for j := range m {
		for k := range m {
			if j != k {
				a.normal[j*m+k] = -shared.At(j, k)
				a.normal[j*m+j] += shared.At(j, k)
			}
		}
	}
}

// removeMain sets out to x less its mean in each level of main. means is scratch.
func (a *absorber) removeMain(out, x, means []float64) {
	clear(means)
	codes := a.main.Codes
	x, out = x[:len(codes)], out[:len(codes)]
	for i, code := range codes {
		means[code] += x[i]
	}
	floats.Mul(means, a.shares)
	for i, code := range codes {
		out[i] = x[i] - means[code]
	}
}

// gather sets sums to the total of x in each level of the others.
func (a *absorber) gather(sums, x []float64) {
	clear(sums)
	for k, effect := range a.others {
		own := sums[a.offsets[k]:]
		for i, code := range effect.Codes {
			own[code] += x[i]
		}
	}
}

// subtract takes from each row of x the effects of its levels of the others.
func (a *absorber) subtract(x, effects []float64) {
	for k, effect := range a.others {
		own := effects[a.offsets[k]:]
		for i, code := range effect.Codes {
			x[i] -= own[code]
		}
	}
}

var errSlow = errors.New("the fixed effects did not settle: their groups are linked by too few rows; leave out one of the effects")

// residual returns x less its least-squares fit on all the effects.
func (a *absorber) residual(x []float64) ([]float64, error) {
	out, means := make([]float64, len(x)), make([]float64, a.main.Count)
	a.removeMain(out, x, means)
	if len(a.others) == 0 {
		return out, nil
	}
	// The second bound is the rounding error that subtracting the means leaves.
	effects, err := a.solve(out, means, max(1e-24*floats.Dot(out, out), 1e-30*floats.Dot(x, x)))
	if err != nil {
		return nil, err
	}
	a.subtract(out, effects)
	a.removeMain(out, out, means)
	return out, nil
}

// solve returns the others' effects on x, which has main removed, once the sum of
// squares that they could still explain is below enough.
func (a *absorber) solve(x, means []float64, enough float64) ([]float64, error) {
	const mostSteps = 20_000
	m := len(a.sizes)
	effects, left, scaled := make([]float64, m), make([]float64, m), make([]float64, m)
	direction, image := make([]float64, m), make([]float64, m)
	var rows []float64
	if a.normal == nil {
		rows = make([]float64, len(x))
	}
	a.gather(left, x)
	previous := 1.0
	for range mostSteps {
		size := floats.Dot(left, floats.DivTo(scaled, left, a.sizes))
		if size <= enough {
			return effects, nil
		}
		floats.AddScaledTo(direction, scaled, size/previous, direction)
		if previous = size; a.normal != nil {
			for j := range image {
				image[j] = floats.Dot(a.normal[j*m:(j+1)*m], direction)
			}
		} else {
			clear(rows)
			a.subtract(rows, direction)
			a.removeMain(rows, rows, means)
			a.gather(image, rows)
			floats.Scale(-1, image)
		}
		curvature := floats.Dot(direction, image)
		if curvature <= 0 {
			return effects, nil // only rounding error is left
		}
		floats.AddScaled(effects, size/curvature, direction)
		floats.AddScaled(left, -size/curvature, image)
	}
	return nil, errSlow
}

// residuals is residual for each column. One that the effects explain whole comes
// back as exact zeros, so that nothing is fitted to its rounding noise.
func (a *absorber) residuals(columns [][]float64) (out [][]float64, absorbed []bool, err error) {
	out, absorbed = make([][]float64, len(columns)), make([]bool, len(columns))
	err = parallel.Try(len(columns), func(j int) (err error) {
		x := columns[j]
		if out[j], err = a.residual(x); err != nil {
			return err
		}
		if left, total := floats.Dot(out[j], out[j]), floats.Dot(x, x); left <= 1e-16*total {
			if absorbed[j] = left <= 1e-26*total || left <= 1e-16*spread(x); absorbed[j] {
				clear(out[j])
			}
		}
		return nil
	})
	return out, absorbed, err
}

// spread returns the sum of squares about the mean.
func spread(x []float64) (sum float64) {
	mean := floats.Sum(x) / float64(len(x))
	for _, v := range x {
		sum += (v - mean) * (v - mean)
	}
	return sum
}

// rank returns how many parameters the effects take: exactly for two, and for
// more an upper bound that is nearly always reached.
func (a *absorber) rank() int {
	all := append([]lsq.Groups{a.main}, a.others...)
	rank := a.main.Count
	for k, effect := range a.others {
		shared := 1
		for _, earlier := range all[:k+1] {
			shared = max(shared, components(earlier, effect))
		}
		rank += effect.Count - shared
	}
	return rank
}

// components counts the sets of levels that rows link, each of which costs the
// two effects one parameter.
func components(a, b lsq.Groups) int {
	parents := make([]int32, a.Count+b.Count)
	for i := range parents {
		parents[i] = int32(i)
	}
	root := func(node int32) int32 {
		for parents[node] != node {
			parents[node] = parents[parents[node]]
			node = parents[node]
		}
		return node
	}
	count := len(parents)
	for i := 0; i < len(a.Codes) && count > 1; i++ {
		if x, y := root(a.Codes[i]), root(b.Codes[i]+int32(a.Count)); x != y {
			parents[x] = y
			count--
		}
	}
	return count
}
