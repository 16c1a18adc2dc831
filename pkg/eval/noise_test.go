package eval_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/balance"
	"edmlab/pkg/eval"
	"edmlab/pkg/feature"
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/boost"
	"edmlab/pkg/prep"
)

// noise has 30 columns that say nothing, a tenth of them gaps, and a class of one row in ten.
func noise(seed uint64) *frame.Frame {
	const rows = 300
	random := rand.New(rand.NewPCG(seed, 0))
	classes := make([]string, rows)
	for row := range classes {
		classes[row] = map[bool]string{true: "rare", false: "common"}[row%10 == 0]
	}
	columns := []*frame.Column{frame.Categories("class", classes)}
	for j := range 30 {
		values := make([]float64, rows)
		for row := range values {
			if values[row] = random.NormFloat64(); random.IntN(10) == 0 {
				values[row] = math.NaN()
			}
		}
		columns = append(columns, frame.Numbers(fmt.Sprint("x", j), values))
	}
	return frame.Table("", columns...)
}

func TestPureNoiseScoresOneHalfUnlessStepsPrecedeTheFolds(t *testing.T) {
	steps := learn.Steps{prep.ProximityImpute{Trees: 10, Rounds: 1}, prep.NoiseFilter{}, feature.ReliefF{Keep: 5}, balance.SMOTE{}}
	learner := boost.XGBoost{Rounds: 20, Depth: 4}
	var sound, leaky []float64
	for seed := range uint64(12) {
		d := noise(seed)
		ranking, err := eval.Grid{Steps: steps[:3], Balancers: []eval.Balancer{{Name: "SMOTE", Step: steps[3]}},
			Classifiers: []eval.Candidate{{Name: "boost", Learner: learner}}}.Run(d, "class", nil)
		if err != nil {
			t.Fatal(err)
		}
		prepared, _, err := steps.Fit(d, "class")
		if err != nil {
			t.Fatal(err)
		}
		published, err := eval.CrossValidate(learner, prepared, "class", nil)
		if err != nil {
			t.Fatal(err)
		}
		sound, leaky = append(sound, ranking.Best().Mean.AUC), append(leaky, published.Mean.AUC)
	}
	mean, sd := stat.MeanStdDev(sound, nil)
	margin := 3 * stat.StdErr(sd, float64(len(sound)))
	t.Logf("AUC on noise: %.3f ± %.3f inside the folds, %.3f before them", mean, margin, stat.Mean(leaky, nil))
	if math.Abs(mean-0.5) > margin || margin > 0.08 || stat.Mean(leaky, nil) < 0.8 {
		t.Fail()
	}
}
