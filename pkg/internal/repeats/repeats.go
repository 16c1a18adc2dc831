// Package repeats widens intervals for rows that repeat a person.
package repeats

import (
	"math"

	"edmlab/pkg/eval"
	"edmlab/pkg/stats"
)

// Count returns how many people some rows stand for, given each row's person,
// and the factor by which a variance grows if one person's rows are all alike.
// That is the worst case, so intervals that use it err on the wide side.
func Count(persons []int32) (people int, inflation float64) {
	rows, squares := make(map[int32]int, len(persons)), 0
	for _, person := range persons {
		squares += 2*rows[person] + 1
		rows[person]++
	}
	return len(rows), float64(squares) / float64(len(persons))
}

// AUC returns the area under the ROC curve with DeLong's 95% interval, its
// variance multiplied by inflation. All are NaN without two rows of each kind.
func AUC(r *eval.Risks, inflation float64) (auc, lower, upper float64) {
	actual, opposite := make([]int32, len(r.Scores)), make([]float64, len(r.Scores))
	for i, score := range r.Scores {
		if opposite[i] = -score; r.Events[i] {
			actual[i] = 1
		}
	}
	auc, lower, upper, _ = stats.DeLongInterval(actual, [][]float64{opposite, r.Scores})
	reach := max(auc-lower, upper-auc) * math.Sqrt(inflation)
	if !math.IsNaN(auc) {
		auc = r.AUC() // the same, without the rounding of a long sum
	}
	return auc, max(0, auc-reach), min(1, auc+reach)
}
