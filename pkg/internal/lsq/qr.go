// Package lsq holds the linear algebra that the regression models share: least
// squares by QR, weighted cross-products and sandwich covariances. A matrix of
// data is a slice of equally long columns. Sums are taken in a fixed order, so
// results do not depend on the core count.
package lsq

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edmlab/internal/parallel"
)

const (
	// aliasTolerance is R's: a column is aliased when the columns before it
	// leave less than this share of its length unexplained.
	aliasTolerance = 1e-7
	blockRows      = 256 // rows worked on at once, sized for the first-level cache
	maxChunks      = 16  // partial results held at once
)

// Solution is a least-squares fit on the columns that can be told apart.
type Solution struct {
	Kept    []int         // the columns fitted, in their order
	Aliased []int         // the columns that earlier ones determine
	Beta    []float64     // one for each kept column
	Root    *mat.TriDense // the inverse of their triangular factor; nil if none is kept
}

// Solve minimises the sum of squares of scale·(y - x·beta) by Householder
// reflections. scale holds the roots of the weights; nil means 1.
func Solve(x [][]float64, y, scale []float64) Solution {
	return solveTriangle(triangle(append(x[:len(x):len(x)], y), scale), len(x))
}

// SolveQuickly is Solve by way of the cross-products, which is several times
// faster and good to about eight digits. Nearly dependent columns go to Solve.
func SolveQuickly(x [][]float64, y, scale []float64) Solution {
	if r := cholesky(Gram(append(x[:len(x):len(x)], y), scale), len(x)); r != nil {
		return solveTriangle(r, len(x))
	}
	return Solve(x, y, scale)
}

func solveTriangle(r [][]float64, p int) Solution {
	s := Solution{}
	s.Kept, s.Aliased = eliminate(r, p)
	k := len(s.Kept)
	if k == 0 {
		return s
	}
	s.Root = mat.NewTriDense(k, mat.Upper, nil)
	s.Beta = backSubstitute(r, s.Kept, r[p][:k])
	unit := make([]float64, k)
	for j := range k {
		unit[j] = 1
		for i, v := range backSubstitute(r, s.Kept, unit[:j+1]) {
			s.Root.SetTri(i, j, v)
		}
		unit[j] = 0
	}
	return s
}

// Bread returns the inverse of x'Wx over the kept columns.
func (s Solution) Bread() *mat.SymDense {
	var bread mat.SymDense
	bread.SymOuterK(1, s.Root)
	return &bread
}

// Independent splits the columns of x as Solve would.
func Independent(x [][]float64) (kept, aliased []int) {
	if len(x) == 0 {
		return nil, nil
	}
	r := cholesky(Gram(x, nil), len(x))
	if r == nil {
		r = triangle(x, nil)
	}
	return eliminate(r, len(x))
}

// cholesky returns the first p rows of the triangle that QR would give, or nil
// if one of the first p columns is nearly dependent: cross-products lose twice
// the digits, so they are trusted only far from the tolerance.
func cholesky(gram *mat.SymDense, p int) [][]float64 {
	size := gram.SymmetricDim()
	r := newColumns(size, size)
	for j, column := range r {
		for i := range min(j, p) {
			column[i] = (gram.At(i, j) - floats.Dot(r[i][:i], column[:i])) / r[i][i]
		}
		if j < p {
			left := gram.At(j, j) - floats.Dot(column[:j], column[:j])
			if !(left > 1e-7*gram.At(j, j)) {
				return nil
			}
			column[j] = math.Sqrt(left)
		}
	}
	return r
}

// Pick returns the numbered elements of values.
func Pick[T any](values []T, which []int) []T {
	picked := make([]T, len(which))
	for i, j := range which {
		picked[i] = values[j]
	}
	return picked
}

// Combine returns x·beta for n rows.
func Combine(x [][]float64, beta []float64, n int) []float64 {
	sum := make([]float64, n)
	parallel.Blocks(n, 16*blockRows, func(_, from, to int) {
		for j, column := range x {
			floats.AddScaled(sum[from:to], beta[j], column[from:to])
		}
	})
	return sum
}

// ChunkRows returns the run length that cuts n rows into a few equal jobs.
func ChunkRows(n int) int {
	return max(4, (n+maxChunks*blockRows-1)/(maxChunks*blockRows)) * blockRows
}

func newColumns(p, n int) [][]float64 {
	store, columns := make([]float64, p*n), make([][]float64, p)
	for j := range columns {
		columns[j] = store[j*n : (j+1)*n : (j+1)*n]
	}
	return columns
}

// triangle returns the columns of R in x = QR, taking the rows a block at a
// time so that x is read once and never copied whole.
func triangle(x [][]float64, scale []float64) [][]float64 {
	p, n := len(x), len(x[0])
	size := max(ChunkRows(n), 8*p)
	parts := make([][][]float64, max(1, (n+size-1)/size))
	parts[0] = newColumns(p, p)
	parallel.Blocks(n, size, func(chunk, from, to int) {
		r, block := newColumns(p, p), newColumns(p, blockRows)
		for ; from < to; from += blockRows {
			end := min(to, from+blockRows)
			for j := range block {
				block[j] = append(block[j][:0], x[j][from:end]...)
				if scale != nil {
					floats.Mul(block[j], scale[from:end])
				}
			}
			absorb(r, block)
		}
		parts[chunk] = r
	})
	for _, part := range parts[1:] {
		absorb(parts[0], part)
	}
	return parts[0]
}

// absorb updates the triangle r with further rows, which it overwrites.
func absorb(r, rows [][]float64) {
	for j := range r {
		h, ok := newReflection(&r[j][j], rows[j])
		for k := j + 1; ok && k < len(r); k++ {
			h.apply(&r[k][j], rows[k])
		}
	}
}

// eliminate makes r triangular in those of its first p columns that add
// something to the ones before. Later columns are carried along.
func eliminate(r [][]float64, p int) (kept, aliased []int) {
	for j := range p {
		row := len(kept)
		if floats.Norm(r[j][row:], 2) <= aliasTolerance*floats.Norm(r[j], 2) {
			aliased = append(aliased, j)
			continue
		}
		kept = append(kept, j)
		h, ok := newReflection(&r[j][row], r[j][row+1:j+1])
		for k := j + 1; ok && k < len(r); k++ {
			h.apply(&r[k][row], r[k][row+1:j+1])
		}
	}
	return kept, aliased
}

func backSubstitute(r [][]float64, kept []int, right []float64) []float64 {
	solution := append([]float64(nil), right...)
	for j := len(solution) - 1; j >= 0; j-- {
		column := r[kept[j]]
		solution[j] /= column[j]
		floats.AddScaled(solution[:j], -solution[j], column[:j])
	}
	return solution
}

// reflection is I - tau·(1,v)(1,v)'.
type reflection struct {
	tau float64
	v   []float64
}

// newReflection folds tail into head, reusing tail's memory. It reports false
// when tail is already zero.
func newReflection(head *float64, tail []float64) (reflection, bool) {
	length := math.Sqrt(floats.Dot(tail, tail))
	if length < 1e-140 || length > 1e140 {
		length = floats.Norm(tail, 2) // slower, but safe from overflow
	}
	if length < 1e-290 {
		return reflection{}, false
	}
	folded := -math.Copysign(math.Hypot(*head, length), *head)
	h := reflection{tau: (folded - *head) / folded, v: tail}
	floats.Scale(1/(*head-folded), tail)
	*head = folded
	return h, true
}

func (h reflection) apply(head *float64, tail []float64) {
	step := h.tau * (*head + floats.Dot(h.v, tail))
	*head -= step
	floats.AddScaled(tail, -step, h.v)
}
