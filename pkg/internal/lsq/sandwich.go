package lsq

import (
	"gonum.org/v1/gonum/mat"

	"edmlab/internal/parallel"
)

// Groups gives each row a group from 0 to Count-1. Every group has a row.
type Groups struct {
	Codes []int32
	Count int
}

// Renumber makes Groups of codes below limit, some of which may be unused.
func Renumber(codes []int32, limit int) Groups {
	g, numbers := Groups{Codes: make([]int32, len(codes))}, make([]int32, limit)
	for i, code := range codes {
		if numbers[code] == 0 {
			g.Count++
			numbers[code] = int32(g.Count)
		}
		g.Codes[i] = numbers[code] - 1
	}
	return g
}

// Cross returns the groups of rows that agree in both g and h.
func (g Groups) Cross(h Groups) Groups {
	// Rows are chained by their group in g, so that one table of h serves all.
	first, next := make([]int32, g.Count), make([]int32, len(g.Codes))
	for i, code := range g.Codes {
		next[i], first[code] = first[code], int32(i+1)
	}
	both, numbers := Groups{Codes: make([]int32, len(g.Codes))}, make([]int32, h.Count)
	for _, row := range first {
		for start := int32(both.Count); row != 0; row = next[row-1] {
			number := &numbers[h.Codes[row-1]]
			if *number <= start {
				both.Count++
				*number = int32(both.Count)
			}
			both.Codes[row-1] = *number - 1
		}
	}
	return both
}

// clusterMeat returns the sum over groups of ss', where s adds up x·score over
// the group's rows. A score is the residual times the row's weight.
func clusterMeat(x [][]float64, score []float64, g Groups) *mat.SymDense {
	sums := newColumns(len(x), g.Count)
	parallel.For(len(x), func(j int) {
		sum, column := sums[j], x[j]
		for i, code := range g.Codes {
			sum[code] += column[i] * score[i]
		}
	})
	return Gram(sums, nil)
}

// Clustered returns the cluster-robust covariance for one or two groupings
// (Cameron, Gelbach and Miller). Each meat is multiplied by G/(G-1) for its own
// number of groups G, as in R's sandwich::vcovCL with type "HC0"; multiply the
// result by (n-1)/(n-k) for its type "HC1".
//
// Two groupings can give a negative variance. Negative eigenvalues are then set
// to zero, and repaired is true.
func Clustered(bread *mat.SymDense, x [][]float64, score []float64, by ...Groups) (covariance *mat.SymDense, repaired bool) {
	meat := mat.NewSymDense(len(x), nil)
	add := func(sign float64, g Groups) {
		part := clusterMeat(x, score, g)
		part.ScaleSym(sign*float64(g.Count)/float64(g.Count-1), part)
		meat.AddSym(meat, part)
	}
	for _, g := range by {
		add(1, g)
	}
	if len(by) == 2 {
		add(-1, by[0].Cross(by[1]))
	}
	covariance = Sandwich(bread, meat)
	for j := range x {
		if len(by) == 2 && covariance.At(j, j) < 0 {
			return positivePart(covariance), true
		}
	}
	return covariance, false
}

func positivePart(a *mat.SymDense) *mat.SymDense {
	var eigen mat.EigenSym
	if !eigen.Factorize(a, true) {
		return a
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	part := mat.NewSymDense(a.SymmetricDim(), nil)
	for j, value := range eigen.Values(nil) {
		part.SymRankOne(part, max(value, 0), vectors.ColView(j))
	}
	return part
}

// Sandwich returns bread·meat·bread.
func Sandwich(bread, meat *mat.SymDense) *mat.SymDense {
	var product mat.Dense
	product.Product(bread, meat, bread)
	return mat.NewSymDense(bread.SymmetricDim(), product.RawMatrix().Data)
}

// RowLengths returns the squared length of each row of x·root. With a
// Solution's Root these are the leverages of unweighted rows.
func RowLengths(x [][]float64, root mat.Matrix) []float64 {
	n := len(x[0])
	lengths := make([]float64, n)
	for j := range x {
		for i, v := range Combine(x[:j+1], mat.Col(nil, j, root), n) {
			lengths[i] += v * v
		}
	}
	return lengths
}
