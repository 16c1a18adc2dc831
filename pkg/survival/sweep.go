package survival

import "gonum.org/v1/gonum/mat"

// invert returns the inverse of a covariance-like matrix on those of its rows
// that earlier rows do not determine, with zeros elsewhere. gonum's Cholesky
// gives up on such a matrix; sweeping names the rows to blame.
func invert(a mat.Symmetric) (inverse *mat.Dense, kept []bool, rank int) {
	const singular = 1e-10
	n := a.SymmetricDim()
	inverse, kept = mat.DenseCopyOf(a), make([]bool, n)
	for k := range n {
		pivotRow := inverse.RawRowView(k)
		pivot := pivotRow[k]
		if kept[k] = pivot > 0 && pivot > singular*a.At(k, k); !kept[k] {
			for j := range n {
				pivotRow[j] = 0
				inverse.Set(j, k, 0)
			}
			continue
		}
		rank++
		pivotRow[k] = 1
		for j := range pivotRow {
			pivotRow[j] /= pivot
		}
		for i := range n {
			if i == k {
				continue
			}
			row := inverse.RawRowView(i)
			factor := row[k]
			row[k] = 0
			for j, v := range pivotRow {
				row[j] -= factor * v
			}
		}
	}
	return inverse, kept, rank
}

// quadratic returns u'V⁻¹u and the rank of V.
func quadratic(u []float64, v mat.Symmetric) (value float64, rank int) {
	inverse, _, rank := invert(v)
	vector := mat.NewVecDense(len(u), u)
	return mat.Inner(vector, inverse, vector), rank
}
