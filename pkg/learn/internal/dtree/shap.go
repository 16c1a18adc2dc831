package dtree

import (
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

// points holds a function's values at four quadrature points.
type points [4]float64

// edge leads to the node of the same index. Its three cases count whether the
// row passed the input's earlier splits, and whether it passes this one too.
type edge struct {
	factor, credit [3]points // the change in f, and in weighted (o-z)/f
	passes         Set
	value          float64 // of a leaf
	parent, input  int32
	earlier        int32 // the nearest edge above with the same input, or the root
}

// Explain gives the Shapley values of Σ weights[i]·(an output of trees[i]).
func Explain(trees []Tree, weights []float64, output int, coder bins.Coder, d *frame.Frame) (*learn.Contributions, error) {
	x, notes, err := coder.Encode(d)
	if err != nil {
		return nil, err
	}
	c := &learn.Contributions{Inputs: coder.Schema.Names(), Values: make([]float64, x.Rows*x.Stride), Notes: notes}
	for i := range trees {
		t := &trees[i]
		edges, shares, depth := t.edges(output, weights[i])
		for node, e := range edges {
			c.Base += e.value * float64(t.Cover[node]) / float64(t.Cover[0])
		}
		count := (depth + 7) / 8 * 4
		if count == 0 {
			continue
		}
		at, mass := make([]float64, count), make([]float64, count)
		quad.Legendre{}.FixedLocations(at, mass, 0, 1)
		for q := 0; q < count; q += 4 {
			tabulate(edges, shares, points(at[q:]), points(mass[q:]))
			parallel.Blocks(x.Rows, 1024, func(_, from, to int) {
				scratch := make([]flow, len(edges))
				for row := from; row < to; row++ {
					explainRow(edges, scratch, x.Row(row), c.Row(row))
				}
			})
		}
	}
	return c, nil
}

// edges also returns z after each edge, and the most inputs on any path.
func (t *Tree) edges(output int, weight float64) (edges []edge, shares []float64, depth int) {
	edges, shares = make([]edge, len(t.Nodes)), make([]float64, len(t.Nodes))
	inputs := make([]int, len(t.Nodes))
	shares[0] = 1
	for i, n := range t.Nodes {
		if n.Leaf() {
			edges[i].value = weight * t.Values[int(n.Value)+output]
			depth = max(depth, inputs[i])
			continue
		}
		earlier := int32(i)
		for earlier != 0 && edges[earlier].input != n.Input {
			earlier = edges[earlier].parent
		}
		passes := t.Right(n.Rule)
		for child := n.Left; child < n.Left+2; child++ {
			passes.Invert()
			edges[child] = edge{passes: passes, parent: int32(i), input: n.Input, earlier: earlier}
			shares[child] = shares[earlier] * float64(t.Cover[child]) / float64(t.Cover[i])
			inputs[child] = inputs[i] + bins.Bit(earlier == 0)
		}
	}
	return edges, shares, depth
}

func tabulate(edges []edge, shares []float64, at, mass points) {
	for i := range edges {
		e := &edges[i]
		z, zBefore := shares[i], shares[e.earlier]
		for q, t := range at {
			f, fBefore := z*(1-t)+t, zBefore*(1-t)+t
			e.factor[0][q] = z / zBefore
			e.factor[1][q] = z * (1 - t) / fBefore
			e.factor[2][q] = f / fBefore
			e.credit[1][q] = mass[q] * (-1/(1-t) - (1-zBefore)/fBefore)
			e.credit[2][q] = mass[q] * ((1-z)/f - (1-zBefore)/fBefore)
		}
	}
}

// flow is one row's state at a node.
type flow struct {
	product, sum points
	passed, kind int
}

func explainRow(edges []edge, flows []flow, row []uint8, out []float64) {
	flows = flows[:len(edges)]
	flows[0] = flow{product: points{1, 1, 1, 1}, passed: 1}
	for i := 1; i < len(edges); i++ {
		e, f := &edges[i], &flows[i]
		before := flows[e.earlier].passed
		f.passed = before & e.passes.Bit(row[e.input])
		f.kind = before + f.passed
		above, factor := &flows[e.parent].product, &e.factor[f.kind]
		a, b, c, d := above[0]*factor[0], above[1]*factor[1], above[2]*factor[2], above[3]*factor[3]
		f.product[0], f.product[1], f.product[2], f.product[3] = a, b, c, d
		f.sum[0], f.sum[1], f.sum[2], f.sum[3] = a*e.value, b*e.value, c*e.value, d*e.value
	}
	for i := len(edges) - 1; i > 0; i-- {
		e, f := &edges[i], &flows[i]
		above, credit := &flows[e.parent].sum, &e.credit[f.kind]
		a, b, c, d := f.sum[0], f.sum[1], f.sum[2], f.sum[3]
		out[e.input] += (a*credit[0] + b*credit[1]) + (c*credit[2] + d*credit[3])
		above[0], above[1], above[2], above[3] = above[0]+a, above[1]+b, above[2]+c, above[3]+d
	}
}
