package forest

import (
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
)

// ballot keeps each training row's out-of-bag prediction as trees are added.
type ballot struct {
	problem *dtree.Problem
	sums    []float64 // of outputs, row after row
	voters  []int32
	losses  []float64
	total   turnout
}

type turnout struct {
	loss float64
	rows int // with at least one vote
}

func newBallot(p *dtree.Problem) *ballot {
	rows := p.X.Rows
	return &ballot{problem: p, sums: make([]float64, rows*p.Outputs), voters: make([]int32, rows), losses: make([]float64, rows)}
}

// count adds the trees in order and returns the mean loss after each.
func (b *ballot) count(results []result) []float64 {
	const block = 1024
	changes := make([][batch]turnout, (len(b.voters)+block-1)/block)
	parallel.Blocks(len(b.voters), block, func(block, from, to int) {
		for i := range results {
			changes[block][i] = b.add(&results[i], from, to)
		}
	})
	curve := make([]float64, len(results))
	for i := range curve {
		for block := range changes {
			b.total.loss += changes[block][i].loss
			b.total.rows += changes[block][i].rows
		}
		curve[i] = max(0, b.total.loss) / float64(b.total.rows)
	}
	return curve
}

// add counts one tree's votes for a range of rows.
func (b *ballot) add(r *result, from, to int) (change turnout) {
	p := b.problem
	first, _ := slices.BinarySearch(r.rows, int32(from))
	for i := first; i < len(r.rows) && int(r.rows[i]) < to; i++ {
		row := int(r.rows[i])
		sums := b.sums[row*p.Outputs:][:p.Outputs]
		for k, v := range r.tree.Values[r.outputs[i]:][:len(sums)] {
			sums[k] += v
		}
		change.rows += bins.Bit(b.voters[row] == 0)
		b.voters[row]++
		if p.Y != nil {
			sums = []float64{sums[0] / float64(b.voters[row])}
		}
		loss := p.Loss(row, sums)
		change.loss += loss - b.losses[row]
		b.losses[row] = loss
	}
	return change
}
