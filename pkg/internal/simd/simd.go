// Package simd holds the single-precision loops under neighbour search, support
// vector machines and neural networks.
//
// Each loop has a plain Go form and, on amd64, AVX2 and AVX-512 forms that the
// build tag purego switches off. All give identical results: a lane adds its
// terms in one fixed order, and no multiplication is fused with an addition
// ([AboutSquared] is the one exception).
// Unless a function says otherwise, the length of every vector is a positive
// multiple of Lanes.
package simd

// Lanes is how many points a tile holds.
const Lanes = 64

// Pad rounds n up to a whole number of tiles.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// Term is what one numeric coordinate adds to a sum.
type Term int

// The assembly relies on this order.
const (
	Squared       Term = iota // (q-x)²
	Absolute                  // |q-x|
	Product                   // q·x
	AboutSquared              // Squared but quicker, with last bits that depend on the processor
	SquaredToBox              // Squared, to the nearest x between two bounds
	AbsoluteToBox             // Absolute, likewise
)

// Shape says how a query is compared with the points of a tile. A tile holds
// Lanes values of each coordinate in turn, numbers first and then category
// codes. A tile of boxes holds lower and then upper bounds for each number.
type Shape struct {
	Term           Term
	Numbers, Codes int
	Mismatch       float32 // added for each code that differs; NaN matches any code
	Resume         bool    // add to the sums that the output holds
}

// TileSize returns how many values a tile holds.
func (s *Shape) TileSize() int {
	if s.Term >= SquaredToBox {
		return (2*s.Numbers + s.Codes) * Lanes
	}
	return (s.Numbers + s.Codes) * Lanes
}

// Compare writes the query's sum with each point of the first len(out)/Lanes
// tiles. Bit i of the result tells whether sum i of the last tile is at most limit.
func (s *Shape) Compare(out, query, tiles []float32, limit float32) uint64 {
	return compare(s, out, query[:s.Numbers+s.Codes], tiles[:len(out)/Lanes*s.TileSize()], limit)
}

// Entry is one non-zero value of a sparse vector.
type Entry struct {
	Index int32
	Value float32
}

// Combine sets out to the sum of Value times row Index of a matrix whose rows
// are as long as out. The caller answers for every Index being a row.
func Combine(out, matrix []float32, entries []Entry) { combine(out, matrix, entries) }

// Matrix has the value of row i and column j at i·RowStep + j·ColumnStep.
type Matrix struct {
	Values              []float32
	Rows, Columns       int
	RowStep, ColumnStep int
}

// Transposed returns the same values with rows and columns swapped.
func (m Matrix) Transposed() Matrix {
	return Matrix{m.Values, m.Columns, m.Rows, m.ColumnStep, m.RowStep}
}

// AddProduct adds a·b to out. Both out and b lie row after row, width values to each.
func AddProduct(out []float32, a Matrix, b []float32, width int) {
	if a.Rows > 0 && a.Columns > 0 {
		a.Values = a.Values[:(a.Rows-1)*a.RowStep+(a.Columns-1)*a.ColumnStep+1]
		addProduct(out[:a.Rows*width], a, b[:a.Columns*width], width)
	}
}

// Dot returns the inner product of a and b.
func Dot(a, b []float32) float32 { return dot(a, b[:len(a)]) }

// Decay replaces each x, which must not be negative, by exp(-rate·x).
func Decay(x []float32, rate float32) { decay(x, -rate*log2e, &exp2Series) }

const log2e = 1.4426950408889634

// exp2Series is the Taylor series of 2^x, highest power first. It is good to
// about 1e-7 between -0.5 and 0.5.
var exp2Series = [7]float32{1.5403530e-4, 1.3333558e-3, 9.6181291e-3, 5.5504109e-2, 2.4022651e-1, 6.9314718e-1, 1}

// Power replaces each x by (scale·x + shift)^degree, for a degree of 1 or more.
func Power(x []float32, scale, shift float32, degree int) { power(x, scale, shift, degree) }

// Gate sets x to zero wherever gate is not positive. Gate(x, x) is the rectifier.
func Gate(x, gate []float32) { gateBy(x, gate[:len(x)]) }

// AdamStep holds the constants of one step of Kingma and Ba's optimiser.
type AdamStep struct {
	Rate, Beta1, Beta2, Epsilon float32
	Penalty                     float32 // times the weight, added to its gradient
}

// Apply moves the weights against the gradient and updates its running mean
// and mean square.
func (s *AdamStep) Apply(weights, gradient, mean, square []float32) {
	n := len(weights)
	adam(s, weights, gradient[:n], mean[:n], square[:n])
}

// Descend subtracts step·(a-b) from f, and returns the first index at which
// f+mask is highest. If that is -Inf everywhere, it returns -1.
func Descend(f, a, b, mask []float32, step float32) int {
	n := len(f)
	return descend(f, a[:n], b[:n], mask[:n], step)
}

// MinCurvature stands in for a curvature that is not positive.
const MinCurvature = 1e-6

// Partner is the second-order choice of Fan, Chen and Lin (2005). With
// gap = top-(f+mask) and curvature = own+diagonal-2·row, it returns the first
// index with the highest gap²/curvature among positive gaps, or -1 if there is
// none, and the widest gap.
func Partner(f, row, diagonal, mask []float32, top, own float32) (index int, widest float32) {
	n := len(f)
	return partner(f, row[:n], diagonal[:n], mask[:n], top, own)
}
