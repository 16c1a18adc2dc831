package near

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"edmlab/pkg/internal/vec"
)

// allPairs is the definition that the index must agree with.
func allPairs(m Metric, p Points, query int, candidates []int, k int) (nearest []int32) {
	distances := make([]float64, p.Rows)
	for _, row := range candidates {
		differing := 0.0
		for j, v := range p.Row(row) {
			switch gap := math.Abs(v - p.Row(query)[j]); {
			case j >= p.Numbers:
				differing += min(gap, 1)
			case m == Manhattan:
				distances[row] += gap
			default:
				distances[row] += float64(gap * gap)
			}
		}
		distances[row] += differing
		if row != query {
			nearest = append(nearest, int32(row))
		}
	}
	slices.SortStableFunc(nearest, func(a, b int32) int { return cmp.Compare(distances[a], distances[b]) })
	return nearest[:min(k, len(nearest))]
}

func tableOf(p Points) Table {
	t := Table{p.Numbers, make([]Coordinate, p.Width())}
	for i, v := range p.Values {
		if c := &t.Coordinates[i%p.Width()]; i%p.Width() < p.Numbers {
			c.Values, c.Scaling = append(c.Values, v), vec.Scaling{Spread: 1}
		} else {
			c.Codes = append(c.Codes, int32(v))
		}
	}
	return t
}

func TestSearchEqualsAllPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		p := Points{Rows: []int{1, 3, 65, 700, 9000}[random.IntN(5)], Numbers: random.IntN(6), Codes: random.IntN(4)}
		if random.IntN(6) == 0 { // wide enough to be measured in stages
			p = Points{Rows: 300, Numbers: random.IntN(140), Codes: random.IntN(80)}
		}
		number := []func() float64{
			random.NormFloat64,
			func() float64 { return float64(random.IntN(3)) / 3 },             // ties and copies
			func() float64 { return 100 + 1e-4*random.NormFloat64() },         // too close for single precision
			func() float64 { return math.Exp(3*random.NormFloat64()) * 1e-3 }, // outliers
		}[random.IntN(4)]
		var queries, candidates []int
		for row := range p.Rows {
			for range p.Numbers {
				p.Values = append(p.Values, number())
			}
			for range p.Codes {
				p.Values = append(p.Values, float64(random.IntN(4)-1))
			}
			if random.IntN(p.Rows) < 12 {
				queries = append(queries, row)
			}
			if random.IntN(4) > 0 {
				candidates = append(candidates, row)
			}
		}
		metric, k := Metric(random.IntN(2)), 1+random.IntN(80)>>random.IntN(6)
		got := metric.Within(tableOf(p), queries, candidates, k)
		for i, query := range queries {
			if want := allPairs(metric, p, query, candidates, k); !slices.Equal(got.Of(i), want) {
				t.Fatalf("row %d has neighbours %v, want %v", query, got.Of(i), want)
			}
		}
	})
}
