package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/internal/vec"
)

// KMeans holds the settings of k-means clustering: Lloyd's algorithm from
// greedy k-means++ starts, keeping the start with the least inertia.
type KMeans struct {
	K      int // 0 means 2; fewer come back when there are fewer distinct rows
	Starts int // 0 means 10
	Seed   uint64
}

// Partition assigns rows to clusters, numbered from 0 by falling size.
type Partition struct {
	Labels  []int       // each row's cluster
	Sizes   []int       // rows in each cluster
	Centres [][]float64 // each cluster's mean
	Inertia float64     // sum of squared distances to the centres
}

const (
	maxRounds = 300
	// startRows is the sample on which starts compete; the winner is then
	// refined on every row.
	startRows = 10_000
)

// Fit clusters rows of equal length by Euclidean distance, as they are:
// scale the columns first.
func (m KMeans) Fit(rows [][]float64) (*Partition, error) {
	if err := checkRows(rows); err != nil {
		return nil, err
	}
	if m.K < 0 || m.Starts < 0 {
		return nil, fmt.Errorf("k-means: K (%d) and Starts (%d) cannot be negative", m.K, m.Starts)
	}
	k := min(cmp.Or(m.K, 2), len(rows))
	few := slice.Pick(rows, sample(len(rows), max(startRows, 20*k), m.Seed))
	tries := make([]*Partition, cmp.Or(m.Starts, 10))
	parallel.For(len(tries), func(i int) {
		tries[i] = lloyd(few, spreadCentres(few, nil, k, rand.New(rand.NewPCG(m.Seed, uint64(i)+1))))
	})
	best := slices.MinFunc(tries, func(a, b *Partition) int { return cmp.Compare(a.Inertia, b.Inertia) })
	if len(few) < len(rows) {
		best = lloyd(rows, spreadCentres(rows, best.Centres, k, rand.New(rand.NewPCG(m.Seed, 0))))
	}
	return partitionOf(rows, best.Labels), nil
}

func checkRows(rows [][]float64) error {
	if len(rows) == 0 || len(rows[0]) == 0 {
		return errors.New("there is nothing to cluster: give at least one row and one column")
	}
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return fmt.Errorf("row %d has %d values and row 1 has %d; clustering needs the same in each", i+1, len(row), len(rows[0]))
		}
		for j, v := range row {
			if !(math.Abs(v) < 1e150) {
				return fmt.Errorf("row %d, column %d is %v; clustering needs an ordinary number in every cell", i+1, j+1, v)
			}
		}
	}
	return nil
}

// sample returns up to most of the numbers below n, in order.
func sample(n, most int, seed uint64) []int {
	random := rand.New(rand.NewPCG(seed, math.MaxUint64))
	chosen := make([]int, 0, min(n, most))
	for i := range n {
		if random.IntN(n-i) < most-len(chosen) {
			chosen = append(chosen, i)
		}
	}
	return chosen
}

// spreadCentres adds centres until there are k. Each is the best of a few rows
// drawn in proportion to their squared distance from the centres so far.
func spreadCentres(rows, centres [][]float64, k int, random *rand.Rand) [][]float64 {
	if len(centres) == 0 {
		centres = [][]float64{rows[random.IntN(len(rows))]}
	}
	if len(centres) == k {
		return centres
	}
	gaps, total := make([]float64, len(rows)), 0.0
	for i, row := range rows {
		_, gaps[i], _ = nearestTwo(row, centres)
		total += gaps[i]
	}
	trial, best := make([]float64, len(rows)), make([]float64, len(rows))
	for len(centres) < k && total > 0 {
		bestTotal, bestRow := math.Inf(1), 0
		for range 2 + int(math.Log(float64(k))) {
			candidate, left := 0, random.Float64()*total
			for i := 0; i < len(gaps) && left >= 0; i++ {
				if gaps[i] > 0 {
					candidate, left = i, left-gaps[i]
				}
			}
			sum := 0.0
			for i, row := range rows {
				trial[i] = min(gaps[i], vec.SquaredDistance(row, rows[candidate]))
				sum += trial[i]
			}
			if sum < bestTotal {
				bestTotal, bestRow, best, trial = sum, candidate, trial, best
			}
		}
		centres, total, gaps, best = append(centres, rows[bestRow]), bestTotal, best, gaps
	}
	return centres
}

// nearestTwo returns the nearest centre, and the squared distances to it and
// to the runner-up.
func nearestTwo(row []float64, centres [][]float64) (nearest int, first, second float64) {
	first, second = math.Inf(1), math.Inf(1)
	for c, centre := range centres {
		if d := vec.SquaredDistance(row, centre); d < first {
			nearest, first, second = c, d, first
		} else if d < second {
			second = d
		}
	}
	return nearest, first, second
}

// lloyd moves the centres until no row changes cluster. A row is looked at
// again only once the centres have moved far enough to use up its slack, the
// lead of its own centre over the runner-up (after Hamerly, 2010).
func lloyd(rows, start [][]float64) *Partition {
	k := len(start)
	p := &Partition{Labels: make([]int, len(rows)), Sizes: make([]int, k), Centres: make([][]float64, k)}
	sums, moved := make([][]float64, k), make([]float64, k)
	for c := range start {
		p.Centres[c], sums[c] = slices.Clone(start[c]), make([]float64, len(start[c]))
	}
	tally := func(i, sign int) {
		sum := sums[p.Labels[i]]
		p.Sizes[p.Labels[i]] += sign
		for j, v := range rows[i] {
			sum[j] += float64(sign) * v
		}
	}
	slack, before := make([]float64, len(rows)), make([]float64, len(rows[0]))
	for round, changed := 0, true; changed && round < maxRounds; round++ {
		changed = false
		farthest := slices.Max(moved)
		for i, row := range rows {
			if slack[i] -= moved[p.Labels[i]] + farthest; slack[i] > 0 {
				continue
			}
			nearest, first, second := nearestTwo(row, p.Centres)
			slack[i] = math.Sqrt(second) - math.Sqrt(first)
			if round == 0 || nearest != p.Labels[i] {
				if round > 0 {
					tally(i, -1)
				}
				p.Labels[i], changed = nearest, true
				tally(i, 1)
			}
		}
		for c, centre := range p.Centres {
			copy(before, centre)
			if p.Sizes[c] > 0 {
				for j := range centre {
					centre[j] = sums[c][j] / float64(p.Sizes[c])
				}
			} else { // an empty cluster starts again at the worst-fitted row
				copy(centre, rows[p.worstFitted(rows)])
			}
			moved[c] = math.Sqrt(vec.SquaredDistance(before, centre))
		}
	}
	p.Inertia = p.inertia(rows)
	return p
}

func (p *Partition) worstFitted(rows [][]float64) int {
	worst, farthest := 0, 0.0
	for i, row := range rows {
		if d := vec.SquaredDistance(row, p.Centres[p.Labels[i]]); d > farthest {
			worst, farthest = i, d
		}
	}
	return worst
}

func (p *Partition) inertia(rows [][]float64) float64 {
	sum := 0.0
	for i, row := range rows {
		sum += vec.SquaredDistance(row, p.Centres[p.Labels[i]])
	}
	return sum
}

// partitionOf renumbers the clusters by falling size, and by first row among
// equals, so that one grouping always has the same labels.
func partitionOf(rows [][]float64, labels []int) *Partition {
	sizes := make([]int, slices.Max(labels)+1)
	var order []int
	for _, label := range labels {
		if sizes[label]++; sizes[label] == 1 {
			order = append(order, label)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return sizes[b] - sizes[a] })
	renamed := make([]int, len(sizes))
	p := &Partition{Sizes: slice.Pick(sizes, order)}
	for c, label := range order {
		renamed[label] = c
		p.Centres = append(p.Centres, make([]float64, len(rows[0])))
	}
	p.Labels = slice.Pick(renamed, labels)
	for i, c := range p.Labels {
		for j, v := range rows[i] {
			p.Centres[c][j] += v
		}
	}
	for c, centre := range p.Centres {
		for j := range centre {
			centre[j] /= float64(p.Sizes[c])
		}
	}
	p.Inertia = p.inertia(rows)
	return p
}
