package forest

import (
	"math/rand/v2"
	"slices"

	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
)

// result is one tree and what it says of the rows that it did not sample.
type result struct {
	tree dtree.Tree
	// Rows out of the bag, ascending, and where their outputs start in tree.Values.
	rows, outputs         []int32
	impurity, permutation []float64
}

// planter is one goroutine's scratch space.
type planter struct {
	grower   *dtree.Grower
	walker   dtree.Walker
	draws    []uint16
	samples  []dtree.Sample
	shuffled []uint8
}

func (w *planter) plant(p *dtree.Problem, f Forest, random *rand.PCG, r *result) {
	rows := p.X.Rows
	if w.grower == nil {
		w.grower = dtree.NewGrower(*p, rows)
		w.draws, w.samples = make([]uint16, rows), make([]dtree.Sample, rows)
	}
	clear(w.draws)
	for range rows {
		w.draws[dtree.Below(random, rows)]++
	}
	r.rows = slices.Grow(r.rows[:0], rows)[:rows]
	in := 0
	for row, draws := range w.draws {
		w.samples[in], r.rows[row-in] = p.Sample(row, draws), int32(row)
		in += bins.Bit(draws > 0)
	}
	r.rows = r.rows[:rows-in]

	grown := w.grower.Random(w.samples[:in], f.Try, random)
	r.tree, r.impurity = grown.Compact(), make([]float64, len(p.X.Columns))
	for i, n := range grown.Nodes {
		r.impurity[n.Input] += grown.Gain[i]
	}
	if f.SkipOutOfBag {
		return
	}
	r.outputs = slices.Grow(r.outputs[:0], len(r.rows))[:len(r.rows)]
	w.walker.Leaves(&grown.Tree, p.X.Matrix, r.rows, r.outputs)
	if f.Permute {
		r.permutation = w.permute(p, &grown.Tree, r.rows, r.outputs, random)
	}
	for i, leaf := range r.outputs {
		r.outputs[i] = grown.Nodes[leaf].Value
	}
}

// permute returns the rise in the tree's mean loss on rows, which end in leaves,
// as each input is shuffled. Only rows whose path reads the input walk again.
func (w *planter) permute(p *dtree.Problem, t *dtree.Tree, rows, leaves []int32, random *rand.PCG) []float64 {
	x := bins.Matrix{Codes: w.shuffled[:0], Rows: len(rows), Stride: p.X.Stride}
	loss := func(i, leaf int32) float64 { return p.Loss(int(rows[i]), t.Values[t.Nodes[leaf].Value:][:p.Outputs]) }
	before := make([]float64, len(rows))
	for i, row := range rows {
		x.Codes = append(x.Codes, p.X.Row(int(row))...)
		before[i] = loss(int32(i), leaves[i])
	}
	w.shuffled = x.Codes
	rises := make([]float64, x.Stride)
	reads := make([]bool, len(t.Nodes))
	values := make([]uint8, len(rows))
	moved, ends := make([]int32, len(rows)), make([]int32, len(rows))
	for input, column := range p.X.Columns {
		for i, n := range t.Nodes {
			if !n.Leaf() {
				reads[n.Left] = reads[i] || int(n.Input) == input
				reads[n.Left+1] = reads[n.Left]
			}
		}
		if !slices.Contains(reads, true) {
			continue
		}
		for i, row := range rows {
			j := dtree.Below(random, i+1)
			values[i] = values[j]
			values[j] = column.Codes[row]
		}
		count := 0
		for i, value := range values {
			code := &x.Codes[i*x.Stride+input]
			moved[count] = int32(i)
			count += bins.Bit(reads[leaves[i]]) & bins.Bit(*code != value)
			*code = value
		}
		w.walker.Leaves(t, x, moved[:count], ends)
		for k, i := range moved[:count] {
			rises[input] += (loss(i, ends[k]) - before[i]) / float64(len(rows))
		}
		for i, row := range rows {
			x.Codes[i*x.Stride+input] = column.Codes[row]
		}
	}
	return rises
}
