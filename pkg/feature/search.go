package feature

import (
	"cmp"
	"math"
	"slices"

	"edmlab/pkg/internal/near"
)

// Search is a way to explore subsets of columns.
type Search int

const (
	// FloatingForward adds the best column, then takes columns back while that
	// beats the best smaller subset so far (Pudil and others, 1994).
	FloatingForward Search = iota
	// Backward starts from all columns and drops the one that is missed least.
	// If its budget ends while it holds too many, it keeps those last missed most.
	Backward
	// HillClimbing adds or drops one column at a time from a random start, or
	// swaps one when it holds as many as it may keep.
	HillClimbing
	// BestK keeps the columns that score highest alone.
	BestK
	// DepthFirst tries every subset, so past a dozen columns it runs out of budget.
	DepthFirst
	// LasVegas draws random subsets. Once one scores the same as all the columns
	// together, it draws none larger than its best (Liu and Setiono, 1996).
	LasVegas
	// Genetic breeds subsets by tournament, uniform crossover and mutation.
	Genetic
	// AntColony draws columns in proportion to their merit alone and to a trail
	// left by the best earlier subsets.
	AntColony
)

var searchNames = [...]string{"floating forward", "backward", "hill climbing", "best k", "depth-first", "Las Vegas", "genetic", "ant colony"}

// Searches lists every search.
func Searches() []Search {
	return []Search{FloatingForward, Backward, HillClimbing, BestK, DepthFirst, LasVegas, Genetic, AntColony}
}

func (s Search) known() bool { return s >= 0 && int(s) < len(searchNames) }

func (s Search) String() string {
	if !s.known() {
		return "unknown search"
	}
	return searchNames[s]
}

// run leaves its answer in j.best.
func (s Search) run(j *judge) {
	[...]func(*judge){floatingForward, backward, hillClimbing, bestK, depthFirst, lasVegas, genetic, antColony}[s](j)
}

// The random searches score a generation at a time, and stop after several
// in a row that bring no better subset.
const (
	generationSize = 30
	patience       = 8
)

func (j *judge) untilStale(generation func()) {
	for stale := 0; stale < patience && !j.ranOut; stale++ {
		before := j.best
		if generation(); j.best.beats(before) {
			stale = -1
		}
	}
}

func floatingForward(j *judge) {
	bestOfSize := slices.Repeat([]subset{noSubset}, j.keep+1)
	var current []int
	// Two columns past the best are tried, since some only help together.
	for len(current) < min(j.keep, len(j.best.columns)+2) && !j.ranOut {
		next := j.neighbour(current, true, false)
		if next.columns == nil {
			return
		}
		if size := len(next.columns); next.beats(bestOfSize[size]) {
			bestOfSize[size] = next
		}
		for current = bestOfSize[len(next.columns)].columns; len(current) > 2; current = next.columns {
			if next = j.neighbour(current, false, true); !next.beats(bestOfSize[len(current)-1]) {
				break
			}
			bestOfSize[len(next.columns)] = next
		}
	}
}

func backward(j *judge) {
	missed := make([]float64, j.columns) // the higher, the worse the subset was without it
	for columns := bestOf(j.score(near.All(j.columns))).columns; len(columns) > 1 && !j.ranOut; {
		candidates := make([][]int, len(columns))
		for i, column := range columns {
			candidates[i] = toggled(columns, column)
		}
		scored := j.score(candidates...)
		if j.ranOut {
			break
		}
		next := bestOf(scored)
		for i, column := range columns {
			if missed[column] = -scored[i].score; slices.Equal(candidates[i], next.columns) {
				missed[column] = math.Inf(-1)
			}
		}
		columns = next.columns
	}
	if j.best.columns == nil {
		j.settle(highest(missed, j.keep))
	}
}

func hillClimbing(j *judge) {
	current := noSubset
	for next := bestOf(j.score(j.draw(j.keep))); next.beats(current); {
		current = next
		next = j.neighbour(current.columns, true, true)
		for i := 0; len(current.columns) == j.keep && i < j.keep && !next.beats(current); i++ {
			next = j.neighbour(toggled(current.columns, current.columns[i]), true, false)
		}
	}
}

// ranked returns the positions of the scores, highest first.
func ranked(scores []float64) []int {
	order := near.All(len(scores))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// highest returns the positions of the n highest scores, in ascending order.
func highest(scores []float64, n int) []int {
	return slices.Sorted(slices.Values(ranked(scores)[:n]))
}

func bestK(j *judge) { j.settle(highest(j.singles(), j.keep)) }

func depthFirst(j *judge) {
	var visit func(columns []int, from int)
	visit = func(columns []int, from int) {
		for column := from; column < j.columns && len(columns) < j.keep && !j.ranOut; column++ {
			longer := toggled(columns, column)
			j.score(longer)
			visit(longer, column+1)
		}
	}
	visit(nil, 0)
}

func lasVegas(j *judge) {
	all := j.measure(0, near.All(j.columns))
	j.untilStale(func() {
		most := j.keep
		if math.Abs(j.best.score-all) <= equalScores {
			most = len(j.best.columns)
		}
		candidates := make([][]int, generationSize)
		for i := range candidates {
			candidates[i] = j.draw(most)
		}
		j.score(candidates...)
	})
}

func genetic(j *judge) {
	var parents []subset
	tournament := func() []int {
		return bestOf([]subset{parents[j.random.IntN(len(parents))], parents[j.random.IntN(len(parents))]}).columns
	}
	j.untilStale(func() {
		children := [][]int{j.best.columns}
		for len(children) < generationSize {
			if parents == nil {
				children = append(children, j.draw(j.keep))
			} else {
				children = append(children, j.breed([2][]int{tournament(), tournament()}))
			}
		}
		parents = j.score(children...)
	})
}

func (j *judge) breed(parents [2][]int) (child []int) {
	for column := range j.columns {
		_, inherited := slices.BinarySearch(parents[j.random.IntN(2)], column)
		if mutated := j.random.IntN(j.columns) == 0; inherited != mutated {
			child = append(child, column)
		}
	}
	for len(child) > j.keep {
		child = toggled(child, child[j.random.IntN(len(child))])
	}
	return child
}

func antColony(j *judge) {
	const evaporation, faintest = 0.2, 0.05
	merit, trail := make([]float64, j.columns), slices.Repeat([]float64{1}, j.columns)
	for rank, column := range ranked(j.singles()) {
		merit[column] = 1 / math.Sqrt(float64(rank+1))
	}
	j.untilStale(func() {
		ants, keys := make([][]int, generationSize), make([]float64, j.columns)
		for i := range ants {
			// The highest of these keys are a weighted draw without replacement.
			for column := range keys {
				keys[column] = merit[column] * trail[column] / j.random.ExpFloat64()
			}
			ants[i] = highest(keys, 1+j.random.IntN(min(j.keep, 2*len(j.best.columns)+2)))
		}
		winner := bestOf(j.score(ants...))
		for column := range trail {
			trail[column] = max(faintest, (1-evaporation)*trail[column])
		}
		for _, column := range slices.Concat(winner.columns, j.best.columns) {
			trail[column] += evaporation
		}
	})
}
