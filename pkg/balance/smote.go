package balance

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
)

// SMOTE adds rows to each class until it is as large as the largest (Chawla and
// others, 2002). A new row's numbers lie on the line from a row to one of its K
// nearest neighbours in the class; a number that either lacks stays as the row
// has it. Each category is the commonest among those neighbours, with ties going
// to the nearest. New rows follow the old. For a class of K rows or fewer, K is
// lowered and a note says so.
type SMOTE struct {
	K    int // 0 means 5
	Seed uint64
}

// Fit returns the training rows and the new ones.
func (s SMOTE) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	o, err := newOversampler(d, target, s.K, s.Seed)
	if err != nil {
		return nil, nil, err
	}
	for class, rows := range o.members {
		o.grow(rows, o.shortfall(class))
	}
	return o.finish("SMOTE")
}

// recipe describes a new row.
type recipe struct {
	from, towards int32
	step          float64
	voters        []int32
}

type oversampler struct {
	d        *frame.Frame
	training *learn.Training
	members  [][]int
	points   near.Points
	k        int
	random   *rand.Rand
	recipes  []recipe
}

func newOversampler(d *frame.Frame, target string, k int, seed uint64) (*oversampler, error) {
	t, members, err := space.Classes(d, target)
	if err := cmp.Or(err, space.Default("K", &k, 5, 1000)); err != nil {
		return nil, err
	}
	o := &oversampler{d: d, training: t, members: members, points: space.Of(t.Inputs), k: k, random: rand.New(rand.NewPCG(seed, 0))}
	for class, rows := range members {
		if len(rows) <= k && o.shortfall(class) > 0 {
			o.d = o.d.Noted(fmt.Sprintf("Class %q has too few rows (%d) for K = %d, so K was lowered to %d.", t.Schema.Classes[class], len(rows), k, len(rows)-1))
		}
	}
	return o, nil
}

func bySize(a, b []int) int { return len(a) - len(b) }

func (o *oversampler) shortfall(class int) int {
	return len(slices.MaxFunc(o.members, bySize)) - len(o.members[class])
}

// grow plans n new rows among the given ones. A lone row is copied.
func (o *oversampler) grow(rows []int, n int) {
	if n == 0 {
		return
	}
	// Only the rows that are drawn need their neighbours found.
	draws, position := make([]int, n), make([]int, len(rows))
	var drawn []int
	for i := range draws {
		at := o.random.IntN(len(rows))
		if position[at] == 0 {
			drawn = append(drawn, rows[at])
			position[at] = len(drawn)
		}
		draws[i] = position[at] - 1
	}
	nearest := near.Euclidean.Within(o.points, drawn, rows, o.k)
	o.recipes = slices.Grow(o.recipes, n)
	for _, at := range draws {
		from, voters := int32(drawn[at]), nearest.Of(at)
		if len(voters) == 0 {
			voters = []int32{from}
		}
		o.recipes = append(o.recipes, recipe{from, voters[o.random.IntN(len(voters))], o.random.Float64(), voters})
	}
}

func (o *oversampler) finish(who string) (*frame.Frame, learn.Transform, error) {
	d, err := o.d.AsCategory(o.training.Schema.Target)
	if err != nil {
		return nil, nil, err
	}
	columns := slices.Clone(d.Columns())
	parallel.For(len(columns), func(j int) { columns[j] = o.extend(columns[j]) })
	out, err := frame.New(columns...)
	if err != nil {
		return nil, nil, err
	}
	note := fmt.Sprintf("%s added %d rows to %d training rows.", who, len(o.recipes), d.Len())
	return out.Noted(d.Notes()...).Noted(note), learn.Unchanged{}, nil
}

func (o *oversampler) extend(c *frame.Column) *frame.Column {
	if values := c.Floats(); values != nil {
		values = slices.Grow(slices.Clip(values), len(o.recipes))
		for _, r := range o.recipes {
			v := values[r.from]
			if gap := values[r.towards] - v; !math.IsNaN(gap) {
				v += float64(r.step * gap)
			}
			values = append(values, v)
		}
		return space.Like(c, values)
	}
	codes, levels := c.Factor()
	codes = slices.Grow(slices.Clip(codes), len(o.recipes))
	for _, r := range o.recipes {
		codes = append(codes, space.Vote(codes, r.voters))
	}
	return frame.Coded(c.Name(), codes, levels)
}
