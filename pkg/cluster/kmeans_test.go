package cluster

import (
	"slices"
	"testing"

	"edmlab/pkg/internal/vec"
	"pgregory.net/rapid"
)

func TestKMeansByHand(t *testing.T) {
	// {0, 1, 2} has mean 1 and squares 2; {10, 14} has mean 12 and squares 8.
	p, err := KMeans{}.Fit([][]float64{{10}, {0}, {14}, {1}, {2}})
	if err != nil || !slices.Equal(p.Labels, []int{1, 0, 1, 0, 0}) || p.Inertia != 10 || p.Centres[1][0] != 12 {
		t.Fatal(p, err)
	}
}

func TestKMeansEndsWithEveryRowAtItsNearestCentre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.Map(rapid.IntRange(-5, 5), func(v int) float64 { return float64(v) })
		rows := rapid.SliceOfN(rapid.SliceOfN(cell, 2, 2), 1, 60).Draw(t, "rows")
		k := rapid.IntRange(1, 8).Draw(t, "k")
		p, err := KMeans{K: k, Starts: 2}.Fit(rows)
		if err != nil {
			t.Fatal(err)
		}
		distinct := map[[2]float64]bool{}
		for i, row := range rows {
			distinct[[2]float64(row)] = true
			if _, least, _ := nearestTwo(row, p.Centres); vec.SquaredDistance(row, p.Centres[p.Labels[i]]) > least+1e-9 {
				t.Fatalf("row %d is not at its nearest centre", i)
			}
		}
		if len(p.Sizes) != min(k, len(distinct)) {
			t.Fatalf("%d clusters from k = %d and %d distinct rows", len(p.Sizes), k, len(distinct))
		}
	})
}
