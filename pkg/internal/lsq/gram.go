package lsq

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"edmlab/internal/parallel"
)

// blocks spares iterative fits a fresh buffer at each step.
var blocks = sync.Pool{New: func() any { return new([]float64) }}

// Gram returns the cross-products of the columns of x after each row has been
// multiplied by its scale: x'Wx when scale is the root of the weights. A nil
// scale means 1. x needs at least one column.
func Gram(x [][]float64, scale []float64) *mat.SymDense {
	p, n := len(x), len(x[0])
	tiles := (p + 2) / 3
	size := max(ChunkRows(n), 8*p)
	tilesPerJob := tiles
	if n <= size && p >= 200 { // one chunk of rows, so the cores share its columns
		tilesPerJob = 8
	}
	parts := make([][][9]float64, (n+size-1)/size)
	parallel.For(len(parts), func(chunk int) {
		scratch := blocks.Get().(*[]float64)
		defer blocks.Put(scratch)
		*scratch = slices.Grow((*scratch)[:0], tiles*len(tile{}))[:tiles*len(tile{})]
		block, sums := *scratch, make([][9]float64, tiles*(tiles+1)/2)
		clear(block[p*blockRows:])
		for from, to := chunk*size, min(n, (chunk+1)*size); from < to; from += blockRows {
			pack(block, x, scale, from, min(to, from+blockRows))
			parallel.Blocks(tiles, tilesPerJob, func(_, first, end int) { addTiles(sums, block, first, end) })
		}
		parts[chunk] = sums
	})
	gram := mat.NewSymDense(p, nil)
	upper := gram.RawSymmetric().Data
	for _, sums := range parts {
		next := 0
		for a := range tiles {
			for b := a; b < tiles; b++ {
				for cell, sum := range sums[next] {
					if i, j := 3*a+cell/3, 3*b+cell%3; i <= j && j < p {
						upper[i*p+j] += sum
					}
				}
				next++
			}
		}
	}
	return gram
}

// addTiles adds the products of each tile from first up to end with itself and those after it.
func addTiles(sums [][9]float64, block []float64, first, end int) {
	tiles := len(block) / len(tile{})
	next := first*tiles - first*(first-1)/2
	for a := first; a < end; a++ {
		for b := a; b < tiles; b++ {
			addTile(&sums[next], (*tile)(block[a*len(tile{}):]), (*tile)(block[b*len(tile{}):]))
			next++
		}
	}
}

// tile is three columns of one block of rows.
type tile [3 * blockRows]float64

func pack(block []float64, x [][]float64, scale []float64, from, to int) {
	for j, column := range x {
		out := (*[blockRows]float64)(block[j*blockRows:])
		switch {
		case scale == nil:
			copy(out[:], column[from:to])
		case to-from == blockRows:
			multiply(out, (*[blockRows]float64)(column[from:]), (*[blockRows]float64)(scale[from:]))
		default:
			for i, v := range column[from:to] {
				out[i] = v * scale[from+i]
			}
		}
		clear(out[to-from:])
	}
}

func multiplyPlain(out, a, b *[blockRows]float64) {
	for i := range out {
		out[i] = a[i] * b[i]
	}
}

// addTilePlain adds the nine dot products between the columns of a and b. Its
// eight running sums mirror the lanes of the assembly, so both give the same bits.
func addTilePlain(sums *[9]float64, a, b *tile) {
	for cell := range sums {
		u, v := (*[blockRows]float64)(a[cell/3*blockRows:]), (*[blockRows]float64)(b[cell%3*blockRows:])
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for i := 0; i < blockRows-7; i += 8 {
			s0, s1 = math.FMA(u[i], v[i], s0), math.FMA(u[i+1], v[i+1], s1)
			s2, s3 = math.FMA(u[i+2], v[i+2], s2), math.FMA(u[i+3], v[i+3], s3)
			s4, s5 = math.FMA(u[i+4], v[i+4], s4), math.FMA(u[i+5], v[i+5], s5)
			s6, s7 = math.FMA(u[i+6], v[i+6], s6), math.FMA(u[i+7], v[i+7], s7)
		}
		sums[cell] += ((s0 + s4) + (s2 + s6)) + ((s1 + s5) + (s3 + s7))
	}
}
