package eval

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// strata are the classes of a target. A number target is a single stratum.
type strata struct {
	learn.Schema
	of   []int32 // each row's stratum
	rows [][]int // each stratum's rows
}

func readStrata(d *frame.Frame, target string) (strata, error) {
	y, err := learn.PrepareTarget(d, target)
	if err != nil {
		return strata{}, err
	}
	s := strata{Schema: y.Schema, of: y.Class, rows: make([][]int, max(1, len(y.Schema.Classes)))}
	if s.Classes == nil {
		s.of = make([]int32, d.Len())
	}
	for row, stratum := range s.of {
		s.rows[stratum] = append(s.rows[stratum], row)
	}
	return s, nil
}

// need reports the first class with fewer than least rows.
func (s strata) need(least int, purpose, remedy string) error {
	for class, rows := range s.rows {
		if len(rows) >= least {
			continue
		}
		if s.Classes == nil {
			return fmt.Errorf("%d rows are too few for %s", len(rows), purpose)
		}
		return fmt.Errorf("class %q of %q has %d rows, too few for %s: %s", s.Classes[class], s.Target, len(rows), purpose, remedy)
	}
	return nil
}

func (s strata) fill(folds int) error {
	return s.need(folds, fmt.Sprintf("%d folds", folds), "use fewer folds, or merge it with another class")
}

func (s strata) shuffled(seed uint64, repeat int) [][]int {
	random := rand.New(rand.NewPCG(seed, uint64(repeat)))
	shuffled := make([][]int, len(s.rows))
	for class, rows := range s.rows {
		shuffled[class] = slices.Clone(rows)
		shuffle(shuffled[class], random)
	}
	return shuffled
}

// groups are sets of rows that a split must not part.
type groups struct {
	name string
	rows [][]int
	y    strata
}

// readGroups makes each row its own group when column is empty.
func readGroups(d *frame.Frame, target, column string, least int) (groups, error) {
	y, err := readStrata(d, target)
	if err != nil {
		return groups{}, err
	}
	g, codes := groups{name: "row", y: y}, slices.Repeat([]int32{-1}, d.Len())
	if column != "" {
		c, err := d.Col(column)
		if err != nil {
			return groups{}, err
		}
		if c.Name() == y.Target {
			return groups{}, fmt.Errorf("%q is the outcome, so it cannot also group the rows", y.Target)
		}
		var levels []string
		codes, levels = c.Factor()
		g.name, g.rows = c.Name(), make([][]int, len(levels))
	}
	for row, code := range codes {
		if code < 0 {
			g.rows = append(g.rows, []int{row})
		} else {
			g.rows[code] = append(g.rows[code], row)
		}
	}
	g.rows = slices.DeleteFunc(g.rows, func(rows []int) bool { return len(rows) == 0 })
	if len(g.rows) < least {
		return groups{}, fmt.Errorf("there are %d groups of %q, too few to part in %d: use fewer folds or finer groups", len(g.rows), g.name, least)
	}
	return g, nil
}

// deal returns each row's part. Groups go, largest first, to the part that has
// least of its due share of their classes. No part is left empty.
func (g groups) deal(shares []float64, seed uint64, repeat int) []int {
	order := slices.Clone(g.rows)
	shuffle(order, rand.New(rand.NewPCG(seed, uint64(repeat))))
	slices.SortStableFunc(order, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	filled := make([][]float64, len(shares))
	for part := range filled {
		filled[part] = make([]float64, len(g.y.rows))
	}
	partOf := make([]int, len(g.y.of))
	for dealt, rows := range order {
		best := len(shares) - 1 - dealt
		if best < 0 {
			best = g.emptiest(filled, rows)
		}
		for _, row := range rows {
			class := g.y.of[row]
			partOf[row] = best
			filled[best][class] += 1 / (shares[best] * float64(len(g.y.rows[class])))
		}
	}
	return partOf
}

func (g groups) emptiest(filled [][]float64, rows []int) int {
	best, least := 0, 0.0
	for part := range filled {
		load := 0.0
		for _, row := range rows {
			class := g.y.of[row]
			load += filled[part][class] / float64(len(g.y.rows[class]))
		}
		if part == 0 || load < least {
			best, least = part, load
		}
	}
	return best
}
