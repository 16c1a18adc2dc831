// Package shapes_test runs every learner and step on tables of awkward shapes.
// Its benchmarks are named by shape and method:
//
//	go test ./pkg/internal/shapes -run - -bench 'Fit/wide/forest'
package shapes_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"edmlab/data/simulate"
	"edmlab/pkg/balance"
	"edmlab/pkg/feature"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/boost"
	"edmlab/pkg/learn/c45"
	"edmlab/pkg/learn/forest"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/linear"
	"edmlab/pkg/learn/mlp"
	"edmlab/pkg/learn/svm"
	"edmlab/pkg/learn/tree"
	"edmlab/pkg/prep"
)

const target, grade = "Target", "Admission grade"

// method is a learner or step, with the most rows that are worth giving it.
type method[T any] struct {
	name     string
	settings T
	mostRows int
}

// Methods that compare pairs of rows, or hold many trees, stop short of the largest shapes.
const thousands, large, huge = 5_000, 150_000, 1_500_000

var learners = []method[learn.Learner]{
	{"cart", tree.CART{}, huge},
	{"c45", c45.Tree{}, huge},
	{"forest", forest.Forest{Trees: 50}, large},
	{"bagged", forest.Bagged{Trees: 10}, large},
	{"xgboost", boost.XGBoost{}, huge},
	{"gbm", boost.GBM{}, huge},
	{"bayes", bayes.Naive{}, huge},
	{"logistic", linear.Logistic{}, huge},
	{"mlp", mlp.Perceptron{Epochs: 10, AllEpochs: true}, huge},
	{"radial", svm.Radial{}, thousands},
	{"polynomial", svm.Polynomial{}, thousands},
	{"easy-ensemble", balance.EasyEnsemble{Learner: bayes.Naive{}}, large},
}

var steps = []method[learn.Step]{
	{"median", prep.MedianImpute{}, huge},
	{"neighbours", prep.NeighbourImpute{}, large},
	{"missforest", prep.ForestImpute{Trees: 10, Rounds: 1}, thousands},
	{"proximity", prep.ProximityImpute{Trees: 50, Rounds: 1}, thousands},
	{"zscore", prep.ZScore{}, huge},
	{"onehot", prep.OneHot{}, large},
	{"discretise", prep.Discretise{}, huge},
	{"noise", prep.NoiseFilter{}, large},
	{"smote", balance.SMOTE{}, large},
	{"kmeans-smote", balance.KMeansSMOTE{}, large},
	{"smote-enn", balance.SMOTEENN{}, large},
	{"tomek", balance.Tomek{}, large},
	{"undersample", balance.Undersample{}, huge},
	{"relieff", feature.ReliefF{}, large},
	{"best-k", feature.Subset{Search: feature.BestK, Measure: feature.MutualInformation}, huge},
	{"floating", feature.Subset{}, large},
	{"backward", feature.Subset{Search: feature.Backward}, large},
	{"genetic", feature.Subset{Search: feature.Genetic, Measure: feature.RSquared}, large},
}

type shape struct {
	name  string
	rows  int
	table func() *frame.Frame
}

func newShape(name string, rows int, build func(rows int) *frame.Frame) shape {
	return shape{name, rows, sync.OnceValue(func() *frame.Frame { return build(rows) })}
}

var shapes = []shape{
	newShape("300-rows", 300, students),
	newShape("usual", thousands, students),
	newShape("wide", 2000, func(rows int) *frame.Frame { return measurements(rows, 500) }),
	newShape("continuous", thousands, func(rows int) *frame.Frame { return measurements(rows, 36) }),
	newShape("200-levels", thousands, withSchools),
	newShape("gaps", thousands, func(rows int) *frame.Frame { return withGaps(students(rows), 0.3) }),
	newShape("6-classes", thousands, sixClasses),
	newShape("regression", thousands, func(rows int) *frame.Frame {
		d := students(rows)
		return learntest.Must(learntest.Must(d.With(learntest.Must(d.Col(grade)).Named(target))).Drop(grade))
	}),
	newShape("large", large, students),
	newShape("large-gaps", large, func(rows int) *frame.Frame { return withGaps(students(rows), 0.3) }),
	newShape("huge", huge, students),
}

func students(rows int) *frame.Frame { return simulate.Students(rows, 1) }

func withGaps(d *frame.Frame, share float64) *frame.Frame {
	return learntest.Must(simulate.Gaps(d, share, 1, target))
}

func sixClasses(rows int) *frame.Frame {
	d := students(rows)
	labels := learntest.Must(d.Col(target)).Labels()
	for i := range labels {
		labels[i] += fmt.Sprint(" ", i%2)
	}
	return learntest.Must(d.With(frame.Categories(target, labels)))
}

func withSchools(rows int) *frame.Frame {
	random, names := rand.New(rand.NewPCG(1, 0)), make([]string, rows)
	for i := range names {
		names[i] = fmt.Sprint("school ", random.IntN(200))
	}
	return learntest.Must(students(rows).With(frame.Categories("school", names)))
}

// measurements returns normal columns, of which the first five bear on three unequal classes.
func measurements(rows, width int) *frame.Frame {
	random, scores := rand.New(rand.NewPCG(1, 0)), make([]float64, rows)
	var columns []*frame.Column
	for j := range width {
		values := make([]float64, rows)
		for i := range values {
			if values[i] = random.NormFloat64(); j < 5 {
				scores[i] += values[i]
			}
		}
		columns = append(columns, frame.Numbers(fmt.Sprint("x", j), values))
	}
	classes := make([]int32, rows)
	for i, score := range scores {
		classes[i] = int32(min(2, max(0, math.Ceil((score+random.NormFloat64())/2))))
	}
	return learntest.Frame(append(columns, frame.Coded(target, classes, []string{"low", "middle", "high"}))...)
}
