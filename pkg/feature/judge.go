package feature

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/internal/parallel"
)

// subset is a list of columns in ascending order, with its score.
type subset struct {
	columns []int
	score   float64
}

var noSubset = subset{score: math.Inf(-1)}

// equalScores is the gap below which two scores differ only by rounding.
const equalScores = 1e-10

// beats prefers the higher score and then the shorter list.
func (s subset) beats(other subset) bool {
	if math.Abs(s.score-other.score) <= equalScores {
		return len(s.columns) < len(other.columns)
	}
	return s.score > other.score
}

// toggled returns the columns with one added or, if it is there, removed.
func toggled(columns []int, column int) []int {
	at, found := slices.BinarySearch(columns, column)
	if found {
		return slices.Delete(slices.Clone(columns), at, at+1)
	}
	return slices.Insert(slices.Clone(columns), at, column)
}

// judge scores subsets for a search, within a budget, and remembers the best.
type judge struct {
	columns, keep int
	budget        int
	random        *rand.Rand
	measure       func(worker int, columns []int) float64
	scores        map[string]float64
	best          subset // of those with at most keep columns
	ranOut        bool
}

// score scores the candidates, or as many of the first as the budget allows.
// A subset seen before costs nothing, and an empty one scores -Inf.
func (j *judge) score(candidates ...[]int) []subset {
	var keys []string
	var fresh []int
	for i, columns := range candidates {
		key := fmt.Sprint(columns)
		if _, seen := j.scores[key]; !seen && len(columns) > 0 {
			if len(j.scores) >= j.budget {
				j.ranOut = true
				break
			}
			j.scores[key], fresh = 0, append(fresh, i)
		}
		keys = append(keys, key)
	}
	scored := make([]subset, len(keys))
	parallel.ForWorker(len(fresh), func(worker, i int) {
		scored[fresh[i]].score = j.measure(worker, candidates[fresh[i]])
	})
	for _, i := range fresh {
		j.scores[keys[i]] = scored[i].score
	}
	for i, key := range keys {
		scored[i] = noSubset
		if len(candidates[i]) > 0 {
			scored[i] = subset{candidates[i], j.scores[key]}
		}
		if len(candidates[i]) <= j.keep && scored[i].beats(j.best) {
			j.best = scored[i]
		}
	}
	return scored
}

// settle makes the columns the answer, whatever their score.
func (j *judge) settle(columns []int) { j.best = subset{columns, j.measure(0, columns)} }

func bestOf(subsets []subset) subset {
	best := noSubset
	for _, s := range subsets {
		if s.beats(best) {
			best = s
		}
	}
	return best
}

// neighbour returns the best subset that has one column more (if add) or one
// fewer (if remove).
func (j *judge) neighbour(columns []int, add, remove bool) subset {
	var candidates [][]int
	for column := range j.columns {
		if has := slices.Contains(columns, column); has && remove || !has && add && len(columns) < j.keep {
			candidates = append(candidates, toggled(columns, column))
		}
	}
	return bestOf(j.score(candidates...))
}

// draw returns a random subset of between 1 and most columns.
func (j *judge) draw(most int) []int {
	columns := j.random.Perm(j.columns)[:1+j.random.IntN(most)]
	slices.Sort(columns)
	return columns
}

// singles scores each column alone. Any past the budget score -Inf.
func (j *judge) singles() []float64 {
	candidates := make([][]int, j.columns)
	for column := range candidates {
		candidates[column] = []int{column}
	}
	scores := slices.Repeat([]float64{math.Inf(-1)}, j.columns)
	for column, s := range j.score(candidates...) {
		scores[column] = s.score
	}
	return scores
}
