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
	var orders []order
	for class, rows := range o.members {
		orders = append(orders, order{rows, o.shortfall(class)})
	}
	return o.fill(orders, "SMOTE")
}

// order asks for new rows among a group of old ones.
type order struct {
	rows  []int
	count int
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
	table    near.Table
	k        int
	seed     uint64
}

func newOversampler(d *frame.Frame, target string, k int, seed uint64) (*oversampler, error) {
	t, members, err := space.Classes(d, target)
	if err := cmp.Or(err, space.Default("K", &k, 5, 1000)); err != nil {
		return nil, err
	}
	o := &oversampler{d: d, training: t, members: members, table: space.Of(t.Inputs), k: k, seed: seed}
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

// plan writes a recipe for each new row among the given ones. A lone row is copied.
func (o *oversampler) plan(recipes []recipe, rows []int, random *rand.Rand) {
	// Only the rows that are drawn need their neighbours found.
	draws, position := make([]int, len(recipes)), make([]int, len(rows))
	var drawn []int
	for i := range draws {
		at := random.IntN(len(rows))
		if position[at] == 0 {
			drawn = append(drawn, rows[at])
			position[at] = len(drawn)
		}
		draws[i] = position[at] - 1
	}
	nearest := near.Euclidean.Within(o.table, drawn, rows, o.k)
	for i, at := range draws {
		from, voters := int32(drawn[at]), nearest.Of(at)
		if len(voters) == 0 {
			voters = []int32{from}
		}
		recipes[i] = recipe{from, voters[random.IntN(len(voters))], random.Float64(), voters}
	}
}

// fill returns the training rows followed by those ordered.
func (o *oversampler) fill(orders []order, who string) (*frame.Frame, learn.Transform, error) {
	d, err := o.d.AsCategory(o.training.Schema.Target)
	if err != nil {
		return nil, nil, err
	}
	orders = slices.DeleteFunc(orders, func(asked order) bool { return asked.count == 0 })
	starts := make([]int, len(orders)+1)
	for i, asked := range orders {
		starts[i+1] = starts[i] + asked.count
	}
	recipes := make([]recipe, starts[len(orders)])
	parallel.For(len(orders), func(i int) {
		o.plan(recipes[starts[i]:starts[i+1]], orders[i].rows, rand.New(rand.NewPCG(o.seed, uint64(i))))
	})
	columns := slices.Clone(d.Columns())
	// With one allocation for all the numbers, no worker stalls to help a collection along.
	rows, numbers := d.Len()+len(recipes), make([][]float64, len(columns))
	room := make([]float64, rows*len(slices.DeleteFunc(slices.Clone(columns), func(c *frame.Column) bool { return c.Floats() == nil })))
	for j, c := range columns {
		if c.Floats() != nil {
			numbers[j], room = room[:rows:rows], room[rows:]
		}
	}
	parallel.For(len(columns), func(j int) { columns[j] = extend(columns[j], recipes, numbers[j]) })
	out, err := frame.New(columns...)
	if err != nil {
		return nil, nil, err
	}
	note := fmt.Sprintf("%s added %d rows to %d training rows.", who, len(recipes), d.Len())
	return out.Noted(d.Notes()...).Noted(note), learn.Unchanged{}, nil
}

// extend returns c with the new rows, in values if it holds numbers.
func extend(c *frame.Column, recipes []recipe, values []float64) *frame.Column {
	if old := c.Floats(); old != nil {
		copy(values, old)
		for i := range recipes {
			r := &recipes[i]
			v := old[r.from]
			if gap := old[r.towards] - v; !math.IsNaN(gap) {
				v += float64(r.step * gap)
			}
			values[len(old)+i] = v
		}
		return space.Like(c, values)
	}
	old, levels := c.Factor()
	codes := make([]int32, len(old)+len(recipes))
	copy(codes, old)
	for i := range recipes {
		codes[len(old)+i] = space.Vote(old, recipes[i].voters)
	}
	return frame.Coded(c.Name(), codes, levels)
}
