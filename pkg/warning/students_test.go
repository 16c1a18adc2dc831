package warning

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/stats"
)

var task = Task{Outcome: "status", AtRisk: []string{"left"}, ID: "student", Protected: []string{"sex"}, Seed: 1}

// students also returns each one's true risk, which rests on mark and debt.
func students(n int, seed uint64) (d *frame.Frame, truth []float64) {
	random := rand.New(rand.NewPCG(seed, 0))
	rows := frame.Rows("student", "sex", "mark", "debt", "course", "noise", "status")
	for i := range n {
		mark, debt := float64(random.IntN(200))/10, random.IntN(5)/4
		truth = append(truth, stats.Sigmoid(1.5-0.3*mark+1.5*float64(debt)))
		status := "stayed"
		if random.Float64() < truth[i] {
			status = "left"
		}
		rows.Add(fmt.Sprintf("S%d-%04d", seed, i), []string{"F", "M"}[random.IntN(2)], mark, []string{"No", "Sí"}[debt],
			[]string{"01", "02", "07"}[random.IntN(3)], random.NormFloat64(), status)
	}
	return learntest.Frame(rows.Columns()...), truth
}

var past, thisYear = first(students(600, 1)), learntest.Must(first(students(200, 2)).Drop("status"))

var fitted = sync.OnceValue(func() *Study { return learntest.Must(task.Fit(past, nil)) })

func first[A, B any](a A, _ B) A { return a }

func labels(d *frame.Frame, name string) []string { return learntest.Must(d.Col(name)).Labels() }

// with returns d with a column whose cells follow from each row's number and its label in from.
func with(d *frame.Frame, name, from string, cell func(row int, label string) any) *frame.Frame {
	rows := frame.Rows(name)
	for row, label := range labels(d, from) {
		rows.Add(cell(row, label))
	}
	return learntest.Must(d.With(rows.Columns()[0]))
}

func when(condition bool, then, otherwise any) any {
	if condition {
		return then
	}
	return otherwise
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want %q in it", err, part)
		}
	}
}
