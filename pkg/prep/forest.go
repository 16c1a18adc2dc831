package prep

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/forest"
)

// ForestImpute starts from medians and modes, then refills each column's gaps
// from a random forest on the other inputs, least gappy column first (missForest:
// Stekhoven and Bühlmann, 2012). It never sees the outcome. A column with no gap
// in training gets no forest, and later gaps in it take the median or mode.
// Here and in [ProximityImpute], so do gaps in a category of over 100 levels.
type ForestImpute struct {
	Trees  int // 0 means 30
	Rounds int // 0 means 2
	Seed   uint64
}

const mostPredictedLevels = 100

// Fit grows the forests, and keeps those of the last round.
func (f ForestImpute) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	if err := cmp.Or(space.Default("Trees", &f.Trees, 30, 100_000), space.Default("Rounds", &f.Rounds, 2, 100)); err != nil {
		return nil, nil, err
	}
	return fit(d, target, func(t *learn.Training) (rewriter, error) {
		r := &refiller{typical: typical(t.Inputs), rounds: f.Rounds, models: make([]learn.Model, len(t.Inputs))}
		for j, c := range t.Inputs {
			_, distinct := c.Ranks()
			if len(t.Inputs) > 1 && c.MissingCount() > 0 && distinct > 1 && (c.Kind() != frame.Category || distinct <= mostPredictedLevels) {
				r.order = append(r.order, j)
			}
		}
		slices.SortStableFunc(r.order, func(a, b int) int { return t.Inputs[a].MissingCount() - t.Inputs[b].MissingCount() })
		_, err := r.refill(t.Inputs, func(j int, known *frame.Frame) (err error) {
			settings := forest.Forest{Trees: f.Trees, MinLeaf: 3, SkipOutOfBag: true, Seed: f.Seed + uint64(j)}
			r.models[j], err = settings.Fit(known, t.Inputs[j].Name())
			return err
		})
		return r, err
	})
}

type refiller struct {
	typical typicalValues
	rounds  int
	order   []int
	models  []learn.Model
}

// refill lets train, if set, replace a column's model before each use.
func (r *refiller) refill(inputs []*frame.Column, train func(j int, known *frame.Frame) error) ([]*frame.Column, error) {
	filled := r.typical.fill(inputs)
	for _, j := range slices.Repeat(r.order, r.rounds) {
		gaps, present := split(inputs[j])
		if len(gaps) == 0 {
			continue
		}
		d, err := frame.New(slices.Clone(filled)...)
		if err == nil && train != nil {
			err = train(j, d.Take(present))
		}
		if err != nil {
			return nil, err
		}
		prediction, err := r.models[j].Predict(d.Take(gaps))
		if err != nil {
			return nil, err
		}
		// Every level occurs among the known rows, so the classes are the levels.
		guesses := space.Values(prediction.Column())
		filled[j] = patch(inputs[j], gaps, func(i int) float64 { return guesses[i] })
	}
	return filled, nil
}

func (r *refiller) rewrite(inputs []*frame.Column) ([][]*frame.Column, error) {
	filled, err := r.refill(inputs, nil)
	return oneForOne(filled), err
}

// ProximityImpute is R's rfImpute. It starts from medians and modes, then
// repeats: grow a forest on the outcome, and refill each gap with the mean or
// vote of the rows that share its leaves.
//
// It writes the outcome into the gaps. Run on a whole data set before splitting,
// as some papers do, it inflates every score; it is here to show by how much.
// As a step it does so to training rows only, and other rows get medians and modes.
type ProximityImpute struct {
	Trees  int // 0 means 300
	Rounds int // 0 means 5
	Seed   uint64
}

// Fit returns the filled rows.
func (p ProximityImpute) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	t, err := learn.Prepare(d, target)
	if err := cmp.Or(err, space.Default("Trees", &p.Trees, 300, 100_000), space.Default("Rounds", &p.Rounds, 5, 100)); err != nil {
		return nil, nil, err
	}
	rough := typical(t.Inputs)
	filled := rough.fill(t.Inputs)
	for round := 0; ; round++ {
		train, err := replace(d, t.Schema, oneForOne(filled))
		if err != nil {
			return nil, nil, err
		}
		if round == p.Rounds || round == 0 && slices.Equal(filled, t.Inputs) {
			return train, &transform{t.Schema, rough}, nil
		}
		model, err := forest.Forest{Trees: p.Trees, SkipOutOfBag: true, Seed: p.Seed + uint64(round)}.Grow(train, target)
		if err != nil {
			return nil, nil, err
		}
		leaves, err := model.Leaves(train)
		if err != nil {
			return nil, nil, err
		}
		parallel.For(len(filled), func(j int) { filled[j] = byProximity(t.Inputs[j], filled[j], leaves) })
	}
}

// byProximity refills c's gaps from the rows with a value, each weighted by how
// many leaves it shares with the gap's row. A row that shares none stays as it is.
func byProximity(c, filled *frame.Column, leaves [][]int32) *frame.Column {
	gaps, present := split(c)
	if len(gaps) == 0 || len(present) == 0 {
		return filled
	}
	// A tally is a count for each level, or a count and a sum.
	values, width, isCategory := space.Values(filled), 2, c.Kind() == frame.Category
	if isCategory {
		if width = len(c.Counts()); width > mostPredictedLevels {
			return filled
		}
	}
	tallies := make([]float64, len(gaps)*width)
	var byLeaf []float64
	for _, leaf := range leaves {
		byLeaf = append(byLeaf[:0], make([]float64, int(slices.Max(leaf)+1)*width)...)
		for _, row := range present {
			if tally := byLeaf[int(leaf[row])*width:]; isCategory {
				tally[int(values[row])]++
			} else {
				tally[0], tally[1] = tally[0]+1, tally[1]+values[row]
			}
		}
		for i, row := range gaps {
			floats.Add(tallies[i*width:][:width], byLeaf[int(leaf[row])*width:][:width])
		}
	}
	return patch(c, gaps, func(i int) float64 {
		switch tally := tallies[i*width:][:width]; {
		case floats.Max(tally) == 0:
			return values[gaps[i]]
		case isCategory:
			return float64(floats.MaxIdx(tally))
		default:
			return tally[1] / tally[0]
		}
	})
}
