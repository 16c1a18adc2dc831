package balance

import (
	"math/rand/v2"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

// Undersample keeps a random sample of each class, as large as the smallest.
type Undersample struct{ Seed uint64 }

// Fit returns the rows that are kept, in their order.
func (u Undersample) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	t, members, err := space.Classes(d, target)
	if err != nil {
		return nil, nil, err
	}
	dropped := slices.Repeat([]bool{true}, t.Len())
	for _, row := range drawEvenly(members, false, rand.New(rand.NewPCG(u.Seed, 0))) {
		dropped[row] = false
	}
	return space.Drop(d, t, members, dropped, "Undersampling"), learn.Unchanged{}, nil
}

// drawEvenly draws as many rows from each class as the smallest has.
func drawEvenly(members [][]int, replace bool, random *rand.Rand) (drawn []int) {
	size := len(slices.MinFunc(members, bySize))
	for _, rows := range members {
		for _, i := range random.Perm(len(rows))[:size] {
			if replace {
				i = random.IntN(len(rows))
			}
			drawn = append(drawn, rows[i])
		}
	}
	slices.Sort(drawn)
	return drawn
}

// Tomek drops rows that form a Tomek link: two rows of different classes, each
// the other's nearest neighbour. It cleans the borders and leaves the classes
// unequal. Rows of the smallest class are kept unless Both is set.
type Tomek struct{ Both bool }

// Fit returns the rows that are kept, in their order.
func (l Tomek) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	t, members, err := space.Classes(d, target)
	if err != nil {
		return nil, nil, err
	}
	smallest := t.Class[slices.MinFunc(members, bySize)[0]]
	rows := near.All(t.Len())
	nearest := near.Euclidean.Within(space.Of(t.Inputs), rows, rows, 1)
	linked := make([]bool, len(rows))
	for row, class := range t.Class {
		other := int(nearest.Of(row)[0])
		linked[row] = t.Class[other] != class && int(nearest.Of(other)[0]) == row && (l.Both || class != smallest)
	}
	return space.Drop(d, t, members, linked, "Removing Tomek links"), learn.Unchanged{}, nil
}
