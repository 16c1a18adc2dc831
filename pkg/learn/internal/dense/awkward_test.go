package dense_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/linear"
	"edmlab/pkg/learn/mlp"
	"edmlab/pkg/learn/svm"
)

// awkwardRows has rare classes, gaps, copies, outliers and extreme scales.
func awkwardRows(rows int, random *rand.Rand) *frame.Frame {
	outcome := make([]string, rows)
	for i := range outcome {
		outcome[i] = fmt.Sprint("class ", int(random.ExpFloat64()))
	}
	outcome[0], outcome[1] = "class 0", "alone"
	columns := []*frame.Column{frame.Categories("outcome", outcome)}
	for j := range 1 + random.IntN(4) {
		values, scale := make([]float64, rows), []float64{1, 1e-200, 1e200}[random.IntN(3)]
		draw := []func(i int) float64{
			func(int) float64 { return random.NormFloat64() },
			func(int) float64 { return float64(random.IntN(2)) },
			func(int) float64 { return []float64{math.NaN(), 3}[random.IntN(2)] },
			func(int) float64 { return math.Exp(3 * random.NormFloat64()) },
			func(i int) float64 { return float64(outcome[i][len(outcome[i])-1]) },
		}[random.IntN(5)]
		for i := range values {
			values[i] = scale * draw(i)
		}
		c := frame.Numbers(fmt.Sprint("x", j), values)
		if scale == 1 && random.IntN(2) == 0 {
			c = c.AsCategory()
		}
		columns = append(columns, c)
	}
	return learntest.Frame(columns...)
}

func TestAwkwardRowsStillGetProbabilities(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := awkwardRows(rapid.IntRange(2, 300).Draw(t, "rows"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)))
		for _, l := range []learn.Learner{svm.Radial{}, svm.Polynomial{}, mlp.Perceptron{Epochs: 3}, bayes.Naive{}, linear.Logistic{}} {
			model, err := l.Fit(d, "outcome")
			if err != nil {
				t.Fatalf("%T: %v", l, err)
			}
			p := learntest.Must(model.Predict(d))
			if total := floats.Sum(p.Values); !(math.Abs(total-float64(d.Len())) < 1e-6) || slices.Min(p.Values) < 0 {
				t.Fatalf("%T: the probabilities of %d rows add up to %v", l, d.Len(), total)
			}
		}
	})
}
