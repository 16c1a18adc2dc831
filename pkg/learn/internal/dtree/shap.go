package dtree

import (
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
)

// Exact path-dependent TreeSHAP (Lundberg, Erion and Lee, 2018), as an integral.
//
// For a leaf and an input j on its path, let z be the share of training weight
// that j's splits let through, o be 1 if they let the row through, and
// f(t) = z(1-t) + ot. The leaf adds value·∫₀¹ (o-z)/f(t) · Π f(t) dt to j's
// Shapley value, the product being over all inputs on the path. The integrand is
// a polynomial of degree below their number, so Gauss-Legendre quadrature at half
// as many points is exact. One pass down the tree forms the products and one
// pass up sums them over the leaves.

// lanes is how many rows are explained together.
const lanes = 32

type byRow [lanes]float64

// fork is a split. Fork i has the nodes 2i+1 and 2i+2 as children. The assembly
// relies on the order of the fields here and in terms.
type fork struct {
	right Set
	node  int32
	input int32
	// earlier is the nearest node above that a split on the same input leads to,
	// or else the root.
	earlier int32
	_       int32
}

// terms is what a step to one node does at one quadrature point. Its three cases
// count whether the row passed the input's earlier splits, and this one too.
type terms struct {
	factor [3]float64 // the change in f, times the value of a leaf
	credit [3]float64 // the change in (o-z)/f, times the point's weight
}

// explanation is a tree made ready to explain rows.
type explanation struct {
	forks  []fork
	points [][][2]terms // by point, then fork
	mean   float64
}

// Explain gives the Shapley values of Σ weights[i]·(an output of trees[i]).
func Explain(trees []Tree, weights []float64, output int, coder bins.Coder, d *frame.Frame) (*learn.Contributions, error) {
	x, notes, err := coder.Encode(d)
	if err != nil {
		return nil, err
	}
	c := &learn.Contributions{Inputs: coder.Schema.Names(), Notes: notes}
	sums := make([]byRow, (x.Rows+lanes-1)/lanes*x.Stride) // by group of rows, then input
	// Trees are taken a few at a time, which bounds memory and keeps sums in the cache.
	for from := 0; from < len(trees); {
		to, nodes, largest := from, 0, 0
		for ; to < len(trees) && nodes < 4000; to++ {
			nodes, largest = nodes+len(trees[to].Nodes), max(largest, len(trees[to].Nodes))
		}
		ready := make([]explanation, to-from)
		parallel.For(len(ready), func(i int) { ready[i] = trees[from+i].explanation(output, weights[from+i]) })
		parallel.Blocks(x.Rows, 32*lanes, func(_, first, end int) {
			passed, flows := make([]uint32, largest), make([]byRow, largest)
			for row := first; row < end; row += lanes {
				for i := range ready {
					ready[i].add(sums[row/lanes*x.Stride:][:x.Stride], x.ByColumn, row, min(lanes, end-row), passed, flows)
				}
			}
		})
		for _, e := range ready {
			c.Base += e.mean
		}
		from = to
	}
	c.Values = make([]float64, x.Rows*x.Stride)
	for row := range x.Rows {
		for input := range x.Stride {
			c.Values[row*x.Stride+input] = sums[row/lanes*x.Stride+input][row%lanes]
		}
	}
	return c, nil
}

func (e *explanation) add(sums []byRow, columns [][]uint8, first, rows int, passed []uint32, flows []byRow) {
	passed[0] = 1<<rows - 1
	for i := range e.forks {
		f := &e.forks[i]
		right := members(&f.right, columns[f.input][first:][:rows])
		passed[2*i+1], passed[2*i+2] = passed[f.earlier]&^right, passed[f.earlier]&right
	}
	for _, point := range e.points {
		for i := range flows[0] {
			flows[0][i] = 1
		}
		integrate(e.forks, point, passed, flows, sums, rows)
	}
}

func (t *Tree) explanation(output int, weight float64) explanation {
	e := explanation{forks: make([]fork, len(t.Nodes)/2)}
	// By node: z, how many inputs are on the path, and a leaf's value.
	shares, inputs, values := make([]float64, len(t.Nodes)), make([]int, len(t.Nodes)), make([]float64, len(t.Nodes))
	shares[0] = 1
	for i, n := range t.Nodes {
		if values[i] = 1; n.Leaf() {
			values[i] = weight * t.Values[int(n.Value)+output]
			e.mean += values[i] * float64(t.Cover[i]) / float64(t.Cover[0])
			continue
		}
		earlier := int32(i)
		for earlier != 0 && e.forks[(earlier-1)/2].input != n.Input {
			earlier = e.forks[(earlier-1)/2].node
		}
		e.forks[n.Left/2] = fork{right: t.Right(n.Rule), node: int32(i), input: n.Input, earlier: earlier}
		for child := n.Left; child < n.Left+2; child++ {
			shares[child] = shares[earlier] * float64(t.Cover[child]) / float64(t.Cover[i])
			inputs[child] = inputs[i] + bins.Bit(earlier == 0)
		}
	}
	count := (slices.Max(inputs) + 1) / 2
	if count == 0 {
		return e
	}
	at, mass := make([]float64, count), make([]float64, count)
	quad.Legendre{}.FixedLocations(at, mass, 0, 1)
	for q, t := range at {
		point := make([][2]terms, len(e.forks))
		for i := range e.forks {
			zBefore := shares[e.forks[i].earlier]
			fBefore := zBefore*(1-t) + t
			for side := range 2 {
				z, value := shares[2*i+1+side], values[2*i+1+side]
				f, before := z*(1-t)+t, (1-zBefore)/fBefore
				point[i][side] = terms{
					factor: [3]float64{value * z / zBefore, value * z * (1 - t) / fBefore, value * f / fBefore},
					credit: [3]float64{0, mass[q] * (-1/(1-t) - before), mass[q] * ((1-z)/f - before)},
				}
			}
		}
		e.points = append(e.points, point)
	}
	return e
}

// membersPlain has bit i set if codes[i] is in the set.
func membersPlain(s *Set, codes []uint8) (mask uint32) {
	for i, code := range codes {
		mask |= uint32(s.Bit(code)) << (i & 31)
	}
	return mask
}

// integratePlain adds one point's part of the integral to sums. Bit i of a node's
// passed is row i's o there. Going down, flows holds the products; coming up, their sums.
func integratePlain(forks []fork, point [][2]terms, passed []uint32, flows, sums []byRow, rows int) {
	rows = min(rows, lanes)
	for i := range forks {
		above, left, right, t := &flows[forks[i].node], &flows[2*i+1], &flows[2*i+2], &point[i]
		before, l, r := passed[forks[i].earlier], passed[2*i+1], passed[2*i+2]
		for row := range rows {
			left[row], right[row] = above[row]*t[0].factor[before&1+l&1], above[row]*t[1].factor[before&1+r&1]
			before, l, r = before>>1, l>>1, r>>1
		}
	}
	for i := len(forks) - 1; i >= 0; i-- {
		above, left, right, t, sum := &flows[forks[i].node], &flows[2*i+1], &flows[2*i+2], &point[i], &sums[forks[i].input]
		before, l, r := passed[forks[i].earlier], passed[2*i+1], passed[2*i+2]
		for row := range rows {
			above[row] = left[row] + right[row]
			sum[row] += float64(left[row]*t[0].credit[before&1+l&1]) + float64(right[row]*t[1].credit[before&1+r&1])
			before, l, r = before>>1, l>>1, r>>1
		}
	}
}
