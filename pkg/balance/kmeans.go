package balance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/cluster"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/near"
	"edmlab/pkg/internal/space"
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
	points := o.space.Points(o.training.Inputs)
	vectors := asVectors(points)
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
		shares, given := sparsities(homes, vectors, points.Width()), 0
		floats.CumSum(shares, shares)
		for i, rows := range homes {
			total := int(math.Round(float64(needed) * shares[i] / shares[len(shares)-1]))
			orders = append(orders, order{rows, total - given})
			given = total
		}
	}
	return o.fill(orders, "K-means SMOTE")
}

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
	centres := near.Points{Rows: len(partition.Centres), Numbers: vectors.Numbers, Values: slices.Concat(partition.Centres...)}
	nearest := near.Euclidean.Between(vectors, near.All(vectors.Rows), centres, near.All(centres.Rows), 1)
	clusters := make([][]int, centres.Rows)
	for row := range vectors.Rows {
		centre := nearest.Of(row)[0]
		clusters[centre] = append(clusters[centre], row)
	}
	return clusters, nil
}

// asVectors spells the categories out as indicators, scaled so that a mismatch
// counts 1. Levels held by under 1% of the rows would hardly move a centre, and get none.
func asVectors(p near.Points) near.Points {
	type level struct{ coordinate, code int }
	var common []level
	counts := make([]int, p.Rows+1) // by code, from -1
	for j := p.Numbers; j < p.Width(); j++ {
		clear(counts)
		for i := range p.Rows {
			code := int(p.Row(i)[j])
			if counts[code+1]++; counts[code+1] == p.Rows/100+1 {
				common = append(common, level{j, code})
			}
		}
	}
	width := max(1, p.Numbers+len(common))
	vectors := near.Points{Rows: p.Rows, Numbers: width, Values: make([]float64, p.Rows*width)}
	for i := range p.Rows {
		row, vector := p.Row(i), vectors.Row(i)
		copy(vector, row[:p.Numbers])
		for at, l := range common {
			if int(row[l.coordinate]) == l.code {
				vector[p.Numbers+at] = math.Sqrt2 / 2
			}
		}
	}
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
			spread += floats.Distance(vectors.Row(row), centre, 2) / n
		}
		sparsity[g] = math.Pow(spread, power) / n
	}
	return sparsity
}
