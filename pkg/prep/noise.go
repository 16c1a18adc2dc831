package prep

import (
	"cmp"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

// NoiseFilter drops the training rows whose neighbours most disagree with their
// class, nearer neighbours counting for more. It spares rows whose neighbours
// all agree, and at least half of every class.
type NoiseFilter struct {
	Share float64 // of the rows to drop, up to 0.5; 0 means 0.05
	K     int     // 0 means 10
}

// Fit returns the rows that are kept.
func (f NoiseFilter) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	t, members, err := space.Classes(d, target)
	if err := cmp.Or(err, space.Default("Share", &f.Share, 0.05, 0.5), space.Default("K", &f.K, 10, mostNeighbours)); err != nil {
		return nil, nil, err
	}
	rows := near.All(t.Len())
	nearest := near.Euclidean.Within(space.Of(t.Inputs), rows, rows, f.K)
	disagreement := make([]float64, len(rows))
	for row := range rows {
		for rank, other := range nearest.Of(row) {
			if t.Class[other] != t.Class[row] {
				disagreement[row] += 1 / float64(f.K+rank)
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(disagreement[b], disagreement[a]) })
	noisy, lost := make([]bool, len(rows)), make([]int, len(members))
	quota := int(f.Share*float64(len(rows)) + 0.5)
	for _, row := range rows {
		if class := t.Class[row]; quota > 0 && disagreement[row] > 0 && lost[class] < len(members[class])/2 {
			noisy[row] = true
			lost[class]++
			quota--
		}
	}
	return space.Drop(d, t, members, noisy, "The noise filter"), learn.Unchanged{}, nil
}

// EditedNeighbours is Wilson's rule: it drops each training row for which
// another class outnumbers its own among its K nearest neighbours. A class that
// would lose every row is kept whole, with a note.
type EditedNeighbours struct {
	K int // 0 means 3
	// Unanimous drops a row if any neighbour disagrees, as imbalanced-learn does.
	Unanimous bool
}

// Fit returns the rows that are kept.
func (e EditedNeighbours) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	t, members, err := space.Classes(d, target)
	if err := cmp.Or(err, space.Default("K", &e.K, 3, mostNeighbours)); err != nil {
		return nil, nil, err
	}
	rows := near.All(t.Len())
	nearest := near.Euclidean.Within(space.Of(t.Inputs), rows, rows, e.K)
	noisy, votes := make([]bool, len(rows)), make([]int, len(members))
	for row := range rows {
		clear(votes)
		for _, other := range nearest.Of(row) {
			votes[t.Class[other]]++
		}
		own := votes[t.Class[row]]
		noisy[row] = own < slices.Max(votes) || e.Unanimous && own < len(nearest.Of(row))
	}
	return space.Drop(d, t, members, noisy, "Edited nearest neighbours"), learn.Unchanged{}, nil
}
