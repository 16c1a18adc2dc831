package boost

import (
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
	"edmlab/pkg/learn/internal/dtree"
)

// run is one fit in progress.
type run struct {
	settings
	*loss
	x      *bins.Table
	layout *layout
	// The rows that this round's trees learn from, the other training rows, and
	// those held out.
	sample, rest, held []int32
	scratch            sync.Pool // of *workspace
}

func (s settings) fit(d *frame.Frame, target string) (*Model, error) {
	s, err := s.withDefaults()
	if err != nil {
		return nil, err
	}
	t, err := learn.Prepare(d, target)
	if err != nil {
		return nil, err
	}
	if err := dtree.CheckClasses(t); err != nil {
		return nil, err
	}
	x, coder := bins.Fit(t)
	random := rand.New(rand.NewPCG(s.Seed, 0))
	train, held := holdOut(t, s.Patience > 0, random)
	r := &run{settings: s, loss: newLoss(t, train, s.firstOrder), x: x, layout: newLayout(x), sample: train, held: held}
	r.scratch.New = func() any { return newWorkspace(r.layout) }
	m := &Model{coder: coder, start: r.start, gain: make([]float64, len(x.Columns))}

	first, count := m.boosted()
	growers := make([]grower, count)
	pending, best := make([]float64, len(m.gain)), 0 // the gain since the best round
	for round := range s.Rounds {
		if s.RowShare < 1 {
			r.drawRows(train, random)
		}
		r.normalise()
		parallel.For(count, func(k int) { growers[k].growTree(r, first+k, uint64(round*count+k+1)) })
		for k := range growers {
			m.trees = append(m.trees, growers[k].tree)
			floats.Add(pending, growers[k].gain)
		}
		if held != nil {
			m.losses = append(m.losses, r.mean(held))
		}
		if held == nil || round == 0 || m.losses[round] < m.losses[best] {
			best = round
			floats.Add(m.gain, pending)
			clear(pending)
		} else if round-best >= s.Patience {
			break
		}
	}
	m.trees = m.trees[:(best+1)*count]
	return m, nil
}

// holdOut sets aside every tenth row of each class, in a random order.
func holdOut(t *learn.Training, wanted bool, random *rand.Rand) (train, held []int32) {
	out := make([]bool, t.Len())
	if wanted {
		seen := make([]int, max(1, len(t.Schema.Classes)))
		for _, row := range random.Perm(t.Len()) {
			class := int32(0)
			if t.Class != nil {
				class = t.Class[row]
			}
			seen[class]++
			out[row] = seen[class]%10 == 5
		}
	}
	train = make([]int32, 0, t.Len())
	for row := range out {
		if out[row] {
			held = append(held, int32(row))
		} else {
			train = append(train, int32(row))
		}
	}
	return train, held
}

// drawRows samples without replacement, keeping the rows in order.
func (r *run) drawRows(train []int32, random *rand.Rand) {
	wanted := share(r.RowShare, len(train))
	sample, rest := make([]int32, len(train)), make([]int32, len(train))
	taken := 0
	for i, row := range train {
		sample[taken], rest[i-taken] = row, row
		taken += bins.Bit(random.IntN(len(train)-i) < wanted-taken)
	}
	r.sample, r.rest = sample[:wanted], rest[:len(train)-wanted]
}

func share(fraction float64, of int) int { return max(1, int(math.Round(fraction*float64(of)))) }
