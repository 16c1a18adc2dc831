package lsq

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/slice"
)

const (
	// A column is sparse if at most one value in sparseShare is not zero, and a
	// matrix gains from knowing so if it has fewestSparse such columns.
	sparseShare  = 4
	fewestSparse = 16
)

// Packed is a matrix arranged for repeated products. Its sparse columns, such as
// the dummies of a category with many levels, are held row by row without their zeros.
// It serves one goroutine at a time.
type Packed struct {
	x             [][]float64
	dense, sparse []int
	chunks        []sparseRows
}

// sparseRows holds the sparse columns of a run of rows.
type sparseRows struct {
	start  []int32 // each row's first entry, and then the number of entries
	column []int32 // an index into Packed.sparse, rising within a row
	value  []float64
	sums   []float64 // what products returns; reused, as touching fresh memory costs more than the sums do
}

// Pack arranges x, which needs at least one column.
func Pack(x [][]float64) *Packed {
	p, n := &Packed{x: x}, len(x[0])
	for j, column := range x {
		if mostlyZero(column) {
			p.sparse = append(p.sparse, j)
		} else {
			p.dense = append(p.dense, j)
		}
	}
	if len(p.sparse) < fewestSparse {
		return &Packed{x: x}
	}
	size := p.chunkRows()
	p.chunks = make([]sparseRows, (n+size-1)/size)
	parallel.Blocks(n, size, func(chunk, from, to int) { p.chunks[chunk] = p.compress(from, to) })
	return p
}

// Sparse reports whether any column is held without its zeros.
func (p *Packed) Sparse() bool { return p.sparse != nil }

// mostlyZero judges by a sample; a wrong guess costs only time.
func mostlyZero(column []float64) bool {
	seen, nonZero := 0, 0
	for i := 0; i < len(column); i += len(column)/128 | 1 {
		if seen++; column[i] != 0 {
			nonZero++
		}
	}
	return nonZero*sparseShare <= seen
}

// chunkRows keeps each job's work well above the cost of its partial sums.
func (p *Packed) chunkRows() int { return max(ChunkRows(len(p.x[0])), 4*len(p.x)) }

func (p *Packed) compress(from, to int) sparseRows {
	type entry struct{ row, column int32 }
	entries, rows := make([]entry, 0, 8*(to-from)), sparseRows{start: make([]int32, to-from+2)}
	for s, j := range p.sparse {
		for i, v := range p.x[j][from:to] {
			if v != 0 {
				entries = append(entries, entry{int32(i), int32(s)})
				rows.start[i+2]++
			}
		}
	}
	for i := 2; i < len(rows.start); i++ {
		rows.start[i] += rows.start[i-1]
	}
	rows.column, rows.value = make([]int32, len(entries)), make([]float64, len(entries))
	for _, e := range entries {
		at := &rows.start[e.row+1]
		rows.column[*at], rows.value[*at] = e.column, p.x[p.sparse[e.column]][from+int(e.row)]
		*at++
	}
	rows.start = rows.start[:to-from+1]
	return rows
}

// Combine returns x·beta.
func (p *Packed) Combine(beta []float64) []float64 {
	n := len(p.x[0])
	if !p.Sparse() {
		return Combine(p.x, beta, n)
	}
	sum, sparseBeta := Combine(slice.Pick(p.x, p.dense), slice.Pick(beta, p.dense), n), slice.Pick(beta, p.sparse)
	parallel.Blocks(n, p.chunkRows(), func(chunk, from, to int) {
		rows := p.chunks[chunk]
		for i := range to - from {
			for e := rows.start[i]; e < rows.start[i+1]; e++ {
				sum[from+i] += rows.value[e] * sparseBeta[rows.column[e]]
			}
		}
	})
	return sum
}

// Solve is the function Solve by way of the cross-products, which is several
// times faster and good to about eight digits. Nearly dependent columns go to QR.
func (p *Packed) Solve(y, scale []float64) Solution {
	gram, last := p.gram(y, scale), len(p.x)
	var s Solution
	for j := range last + 1 { // Cholesky's factor, a column at a time
		k := len(s.Kept)
		column := make([]float64, k+1)
		for i, kept := range s.Kept {
			column[i] = (gram.At(kept, j) - floats.Dot(s.r[i][:i], column[:i])) / s.r[i][i]
		}
		switch left := gram.At(j, j) - floats.Dot(column, column); {
		case j == last:
			s.Beta = s.backSubstitute(column[:k])
		case left > 1e-7*gram.At(j, j): // cross-products lose twice the digits, so are trusted only this far
			column[k] = math.Sqrt(left)
			s.Kept, s.r = append(s.Kept, j), append(s.r, column)
		case p.unexplained(j, s.Kept, s.backSubstitute(column[:k]), scale) <= aliasTolerance*math.Sqrt(gram.At(j, j)):
			s.Aliased = append(s.Aliased, j)
		default:
			return Solve(p.x, y, scale)
		}
	}
	return s
}

// unexplained returns the length of what is left of column j once a combination of others is taken away.
func (p *Packed) unexplained(j int, others []int, slopes, scale []float64) float64 {
	beta := make([]float64, len(p.x))
	beta[j] = -1
	for i, other := range others {
		beta[other] = slopes[i]
	}
	left := p.Combine(beta)
	if scale != nil {
		floats.Mul(left, scale)
	}
	return floats.Norm(left, 2)
}

// gram is the function Gram for x with y as a last column.
func (p *Packed) gram(y, scale []float64) *mat.SymDense {
	last := len(p.x)
	if !p.Sparse() {
		return Gram(append(p.x[:last:last], y), scale)
	}
	dense, places := append(slice.Pick(p.x, p.dense), y), append(p.dense[:len(p.dense):len(p.dense)], last)
	gram, corner := mat.NewSymDense(last+1, nil), Gram(dense, scale)
	for a, i := range places {
		for b, j := range places[:a+1] {
			gram.SetSym(i, j, corner.At(a, b))
		}
	}
	parts := make([][]float64, len(p.chunks))
	parallel.Blocks(len(y), p.chunkRows(), func(chunk, from, _ int) {
		parts[chunk] = p.chunks[chunk].products(dense, scale, from, len(p.sparse))
	})
	for _, part := range parts[1:] {
		floats.Add(parts[0], part)
	}
	places = append(places, p.sparse...)
	for s, j := range p.sparse {
		for k, i := range places[:len(dense)+s+1] {
			gram.SetSym(i, j, parts[0][s*len(places)+k])
		}
	}
	return gram
}

// products returns, for each sparse column, its weighted products with the dense
// columns and then with the sparse ones up to itself.
func (rows *sparseRows) products(dense [][]float64, scale []float64, from, sparse int) []float64 {
	d, width := len(dense), len(dense)+sparse
	if rows.sums == nil {
		rows.sums = make([]float64, sparse*width)
	}
	sums, row := rows.sums, make([]float64, d)
	clear(sums)
	for i := range len(rows.start) - 1 {
		weight := 1.0
		if scale != nil {
			weight = scale[from+i] * scale[from+i]
		}
		for k, column := range dense {
			row[k] = column[from+i]
		}
		columns, values := rows.column[rows.start[i]:rows.start[i+1]], rows.value[rows.start[i]:rows.start[i+1]]
		for e, s := range columns {
			weighted, sum := weight*values[e], sums[int(s)*width:][:width]
			floats.AddScaled(sum[:d], weighted, row)
			among := sum[d:]
			for f, other := range columns[:e+1] {
				among[other] += weighted * values[f]
			}
		}
	}
	return sums
}

// Independent splits the columns as Solve would.
func (p *Packed) Independent() (kept, aliased []int) {
	s := p.Solve(p.x[0], nil)
	return s.Kept, s.Aliased
}
