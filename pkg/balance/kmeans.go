package balance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/internal/parallel"
	"edmlab/pkg/cluster"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
	"edmlab/pkg/internal/vec"
	"edmlab/pkg/learn"
)

// KMeansSMOTE clusters the rows, and applies [SMOTE] within the clusters where a
// class has at least half of them, most where it is sparsest (Douzas and others,
// 2018). If a class has no such cluster, those where it is commoner than
// overall are used, or failing that the whole class, and a note says so.
type KMeansSMOTE struct {
	Clusters int // 0 means a third of the square root of the rows, from 2 to 50
	K        int // 0 means 5
	Seed     uint64
}

// Fit returns the training rows and the new ones.
func (s KMeansSMOTE) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	o, err := newOversampler(d, target, s.K, s.Seed)
	if err != nil {
		return nil, nil, err
	}
	if err := space.Default("Clusters", &s.Clusters, min(max(int(math.Sqrt(float64(d.Len()))/3), 2), 50), 10_000); err != nil {
		return nil, nil, err
	}
	vectors := asVectors(o.table, d.Len())
	clusters, err := s.cluster(vectors)
	if err != nil {
		return nil, nil, err
	}
	var orders []order
	for class := range o.members {
		needed := o.shortfall(class)
		if needed == 0 {
			continue
		}
		homes := o.homes(class, clusters)
		// Rounding running totals makes the quotas add up exactly.
		shares, given := sparsities(homes, vectors, o.table.Width()), 0
		floats.CumSum(shares, shares)
		for i, rows := range homes {
			total := int(math.Round(float64(needed) * shares[i] / shares[len(shares)-1]))
			orders = append(orders, order{rows, total - given})
			given = total
		}
	}
	return o.fill(orders, "K-means SMOTE")
}

// blockRows is how many rows make one job for a core.
const blockRows = 128

// rowsPerCentre is how many rows, drawn at random, place each centre.
const rowsPerCentre = 40

// cluster returns the rows nearest to each centre.
func (s KMeansSMOTE) cluster(vectors near.Points) ([][]int, error) {
	var sample [][]float64
	for _, row := range rand.New(rand.NewPCG(s.Seed, 0)).Perm(vectors.Rows)[:min(vectors.Rows, max(400, rowsPerCentre*s.Clusters))] {
		sample = append(sample, vectors.Row(row))
	}
	partition, err := cluster.KMeans{K: min(s.Clusters, len(sample)), Starts: 1, Seed: s.Seed}.Fit(sample)
	if err != nil {
		return nil, err
	}
	nearest := make([]int, vectors.Rows)
	parallel.Blocks(vectors.Rows, blockRows, func(_, from, to int) {
		for row := from; row < to; row++ {
			least := math.Inf(1)
			for c, centre := range partition.Centres {
				if distance := vec.SquaredDistance(vectors.Row(row), centre); distance < least {
					nearest[row], least = c, distance
				}
			}
		}
	})
	clusters := make([][]int, len(partition.Centres))
	for row, centre := range nearest {
		clusters[centre] = append(clusters[centre], row)
	}
	return clusters, nil
}

// asVectors spells the categories out as indicators, scaled so that a mismatch
// counts 1. Levels held by under 1% of the rows would hardly move a centre, and get none.
func asVectors(t near.Table, rows int) near.Points {
	// positions has the indicator of each category's codes, from -1, or 0 for none.
	categories, width := t.Coordinates[t.Numbers:], t.Numbers+1
	positions := make([][]int, len(categories))
	for j, c := range categories {
		counts := make([]int, slices.Max(c.Codes)+2)
		positions[j] = make([]int, len(counts))
		for _, code := range c.Codes {
			if counts[code+1]++; counts[code+1] == rows/100+1 {
				positions[j][code+1] = width
				width++
			}
		}
	}
	vectors := near.Points{Rows: rows, Numbers: width, Values: make([]float64, rows*width)}
	numbers, all := near.Table{Numbers: t.Numbers, Coordinates: t.Coordinates[:t.Numbers]}, near.All(rows)
	parallel.Blocks(rows, blockRows, func(_, from, to int) {
		block := numbers.Points(all[from:to])
		for row := from; row < to; row++ {
			vector := vectors.Row(row)
			for j := range categories {
				vector[positions[j][categories[j].Codes[row]+1]] = math.Sqrt2 / 2
			}
			vector[0] = 0
			copy(vector[1:], block.Row(row-from))
		}
	})
	return vectors
}

// homes returns the class's rows in each cluster that is to be oversampled.
func (o *oversampler) homes(class int, clusters [][]int) [][]int {
	rows := o.members[class]
	holding := func(share float64) (homes [][]int) {
		for _, all := range clusters {
			own := slices.DeleteFunc(slices.Clone(all), func(row int) bool { return int(o.training.Class[row]) != class })
			if len(own) > o.k && float64(len(own)) >= share*float64(len(all)) {
				homes = append(homes, own)
			}
		}
		return homes
	}
	if homes := holding(0.5); homes != nil {
		return homes
	}
	homes, instead := holding(float64(len(rows))/float64(o.training.Len())), "the clusters where it is commoner than overall"
	if homes == nil {
		homes, instead = [][]int{rows}, "the whole class"
	}
	o.d = o.d.Noted(fmt.Sprintf("Class %q leads no cluster, so K-means SMOTE used %s.", o.training.Schema.Classes[class], instead))
	return homes
}

// sparsities is proportional to each group's spread to a power, over its size.
// The power grows with the dimensions as it does in imbalanced-learn.
func sparsities(groups [][]int, vectors near.Points, dimensions int) []float64 {
	power := 0.16 * math.Pow(math.Log(float64(max(dimensions, 1)))/math.Log(1.6), 1.8)
	sparsity := make([]float64, len(groups))
	for g, rows := range groups {
		centre, n := make([]float64, vectors.Numbers), float64(len(rows))
		for _, row := range rows {
			floats.AddScaled(centre, 1/n, vectors.Row(row))
		}
		spread := 1e-6
		for _, row := range rows {
			spread += math.Sqrt(vec.SquaredDistance(vectors.Row(row), centre)) / n
		}
		sparsity[g] = math.Pow(spread, power) / n
	}
	return sparsity
}
