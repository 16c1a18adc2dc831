package frame

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/internal/slice"
)

func TestVerbsSharedAmongCoresAgreeWithPlainLoops(t *testing.T) {
	const rows, students = 3*runRows + 5, 9000
	random := rand.New(rand.NewPCG(1, 1))
	ids, x := make([]string, rows), make([]float64, rows)
	for i := range ids {
		// Students keep arriving to the end, and some have long identifiers.
		n := random.IntN(1000 + i*students/rows)
		ids[i], x[i] = fmt.Sprintf("%0*d", 5+n%15, n), random.NormFloat64()
		if i%97 == 0 {
			ids[i], x[i] = "", math.NaN()
		}
	}
	d := testenv.Must(New(Texts("id", ids), Numbers("x", slices.Clone(x)), Ints("row", slice.UpTo(rows))))
	same := func(verb string, d *Frame, column string, want []float64) {
		if slices.Compare(testenv.Must(d.Floats(column)), want) != 0 {
			t.Error(verb, "differs")
		}
	}
	order := testenv.Must(d.Floats("row"))
	kept := slices.DeleteFunc(slices.Clone(order), func(row float64) bool { return !(x[int(row)] > 1 || x[int(row)] < 0) })
	same("Filter", testenv.Must(d.Filter(Not(Col("x").Between(0, 1)), Any(Col("x").Above(0), Col("x").AtMost(0)))), "row", kept)

	derived := testenv.Must(d.Derive("y", Col("x").Times(Col("x")).Minus(Col("x"))))
	same("Derive", derived, "y", slice.Map(x, func(v float64) float64 { return float64(v*v) - v }))
	same("Derive's input", derived, "x", x)

	same("Sort", testenv.Must(d.Sort(Desc("x"))), "row",
		slices.SortedStableFunc(slices.Values(order), func(a, b float64) int { return cmp.Compare(x[int(b)], x[int(a)]) }))

	sizes := map[string]float64{}
	for _, id := range ids {
		sizes[id]++
	}
	counted := testenv.Must(testenv.Must(d.Aggregate([]string{"id"})).Filter(Col("n").Above(3)))
	same("Aggregate and LeftJoin", testenv.Must(d.LeftJoin(counted, "id")), "n", slice.Map(ids, func(id string) float64 {
		if id == "" || sizes[id] <= 3 {
			return math.NaN()
		}
		return sizes[id]
	}))
}
