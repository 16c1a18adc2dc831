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
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/internal/vec"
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
	Kept    []int     // the columns fitted, in their order
	Aliased []int     // the columns that earlier ones determine
	Beta    []float64 // one for each kept column

	r [][]float64 // the columns of the triangular factor
}

// Solve minimises the sum of squares of scale·(y - x·beta) by Householder
// reflections. scale holds the roots of the weights; nil means 1.
func Solve(x [][]float64, y, scale []float64) Solution {
	r := triangle(append(x[:len(x):len(x)], y), scale)
	kept, aliased := eliminate(r, len(x))
	s := Solution{Kept: kept, Aliased: aliased, r: slice.Pick(r, kept)}
	s.Beta = s.backSubstitute(r[len(x)][:len(kept)])
	return s
}

// Root returns the inverse of the triangular factor of the kept columns, of
// which there must be at least one.
func (s Solution) Root() *mat.TriDense {
	root := mat.NewTriDense(len(s.Kept), mat.Upper, nil)
	parallel.For(len(s.Kept), func(j int) {
		unit := make([]float64, j+1)
		unit[j] = 1
		for i, v := range s.backSubstitute(unit) {
			root.SetTri(i, j, v)
		}
	})
	return root
}

// Bread returns the inverse of x'Wx over the kept columns.
func (s Solution) Bread() *mat.SymDense {
	root, rows := s.Root(), make([][]float64, len(s.Kept))
	for i := range rows {
		rows[i] = root.RawTriangular().Data[i*len(rows):][:len(rows)]
	}
	return Gram(rows, nil)
}

// Combine returns x·beta for n rows.
func Combine(x [][]float64, beta []float64, n int) []float64 {
	sum := make([]float64, n)
	parallel.Blocks(n, 16*blockRows, func(_, from, to int) { vec.AddColumns(sum[from:to], x, from, beta) })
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

func (s Solution) backSubstitute(right []float64) []float64 {
	solution := append([]float64(nil), right...)
	for j := len(solution) - 1; j >= 0; j-- {
		column := s.r[j]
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
