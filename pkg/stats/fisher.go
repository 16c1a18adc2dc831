package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	fisherSteps = 5_000_000 // of listing tables, after which they are sampled
	fisherTotal = 1_000_000 // people in a table
	// fisherSlack lets tables that are as likely as the one observed count despite rounding.
	fisherSlack = 1e-7
)

// Fisher is the result of Fisher's exact test.
type Fisher struct {
	P     float64
	Draws int // random tables behind P; 0 if every table was listed
}

func (f Fisher) String() string {
	if f.Draws > 0 {
		return fmt.Sprintf("Fisher's test gives p = %.3g, from %d random tables.", f.P, f.Draws)
	}
	return fmt.Sprintf("Fisher's exact test gives p = %.3g.", f.P)
}

// FisherExact returns the chance of a table with these margins that is no more
// likely than this one, as R does. If there are too many to list, it samples them.
func FisherExact(counts [][]float64, seed uint64) (Fisher, error) {
	rows, columns, err := margins(counts)
	if err != nil {
		return Fisher{}, err
	}
	total := floats.Sum(rows)
	if total > fisherTotal {
		return Fisher{}, fmt.Errorf("the table counts more than %d cases", fisherTotal)
	}
	t := tables{logFactorial: make([]float64, int(total)+1)}
	for n := range t.logFactorial {
		t.logFactorial[n], _ = math.Lgamma(float64(n + 1))
	}
	t.rows, t.columns = wholeNumbers(rows), wholeNumbers(columns)
	t.constant = t.rarity(t.rows) + t.rarity(t.columns) - t.logFactorial[int(total)]
	t.observed = t.rarity(wholeNumbers(slices.Concat(counts...))) - fisherSlack
	if t.list(0, 0, t.rows[0], slices.Clone(t.columns), 0) {
		return Fisher{P: min(1, t.p)}, nil
	}
	return t.sample(seed), nil
}

// tables ranges over the tables with given margins. A table's probability is
// exp(constant - rarity of its cells).
type tables struct {
	rows, columns      []int
	logFactorial       []float64
	constant, observed float64
	p                  float64
	steps              int
}

func wholeNumbers(values []float64) []int {
	whole := make([]int, len(values))
	for i, v := range values {
		whole[i] = int(v)
	}
	return whole
}

func (t *tables) rarity(cells []int) (sum float64) {
	for _, n := range cells {
		sum += t.logFactorial[n]
	}
	return sum
}

// list tries each value of one cell, given what its row and the columns have
// left. It reports false if it ran out of steps.
func (t *tables) list(row, column, rowLeft int, left []int, rarity float64) bool {
	if row == len(t.rows)-1 {
		if rarity += t.rarity(left); rarity >= t.observed {
			t.p += math.Exp(t.constant - rarity)
		}
		return true
	} else if column == len(left) {
		return t.list(row+1, 0, t.rows[row+1], left, rarity)
	}
	later := 0
	for _, n := range left[column+1:] {
		later += n
	}
	for n := max(0, rowLeft-later); n <= min(rowLeft, left[column]); n++ {
		left[column] -= n
		t.steps += 1 + len(left)/8
		within := t.steps < fisherSteps && t.list(row, column+1, rowLeft-n, left, rarity+t.logFactorial[n])
		if left[column] += n; !within {
			return false
		}
	}
	return true
}

func (t *tables) sample(seed uint64) Fisher {
	var people []int // each one's column
	for column, n := range t.columns {
		people = append(people, slices.Repeat([]int{column}, n)...)
	}
	random, cells := rand.New(rand.NewPCG(seed, 0)), make([]int, len(t.columns))
	draws, asRare := min(max(50_000_000/(len(people)+len(t.rows)*len(cells)), 200), 20_000), 0
	for range draws {
		random.Shuffle(len(people), func(i, j int) { people[i], people[j] = people[j], people[i] })
		rest, rarity := people, 0.0
		for _, n := range t.rows {
			clear(cells)
			for _, column := range rest[:n] {
				cells[column]++
			}
			rest, rarity = rest[n:], rarity+t.rarity(cells)
		}
		if rarity >= t.observed {
			asRare++
		}
	}
	return Fisher{P: float64(asRare+1) / float64(draws+1), Draws: draws}
}
