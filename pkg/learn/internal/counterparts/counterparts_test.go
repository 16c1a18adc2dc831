// Package counterparts_test compares the learners with R's, Weka's,
// scikit-learn's, XGBoost and LightGBM on the same folds of public data.
package counterparts_test

import (
	"math"
	"testing"

	"edmlab/internal/testenv"
	"edmlab/pkg/eval"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/fixture"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/boost"
	"edmlab/pkg/learn/c45"
	"edmlab/pkg/learn/forest"
	"edmlab/pkg/learn/learntest"
	"edmlab/pkg/learn/tree"
	"edmlab/pkg/tabfile"
)

var learners = map[string]learn.Learner{
	"cart":     tree.CART{Prune: tree.Unpruned},
	"c45":      c45.Tree{},
	"forest":   forest.Forest{Trees: 200},
	"bagged":   forest.Bagged{Trees: 50},
	"gbm":      boost.GBM{},
	"xgboost":  boost.XGBoost{},
	"lightgbm": boost.XGBoost{},
}

// load returns a data set with its outcome last.
func load(t *testing.T, set string) *frame.Frame {
	read := func(path ...string) *frame.Frame {
		return learntest.Must(tabfile.Read(testenv.Data(t, path...), tabfile.Options{}))
	}
	switch set {
	case "oulad":
		d := learntest.Must(read("oulad", "studentInfo.csv").Drop("id_student"))
		var rows []int
		for row := 0; row < d.Len(); row += 8 {
			rows = append(rows, row)
		}
		return d.Take(rows)
	case "uci697":
		return fixture.MixedDropout(t)
	case "marks":
		return read("uci-320-student-performance", "student-por.csv")
	}
	return fixture.Dropout(t)
}

func fiveFolds(rows int) *eval.Plan {
	plan := &eval.Plan{Folds: make([]eval.Fold, 5)}
	for k := range plan.Folds {
		fold := &plan.Folds[k]
		for row := range rows {
			if row%5 == k {
				fold.Test = append(fold.Test, row)
			} else {
				fold.Train = append(fold.Train, row)
			}
		}
	}
	return plan
}

func TestTreesAreAsGoodAsTheirCounterparts(t *testing.T) {
	for _, file := range []string{"testdata/trees-r.json", "testdata/trees-python.json"} {
		for set, scores := range decode[map[string]map[string]float64](t, file) {
			d := load(t, set)
			for name, want := range scores {
				t.Run(set+"/"+name, func(t *testing.T) { compare(t, d, name, want) })
			}
		}
	}
}

func compare(t *testing.T, d *frame.Frame, name string, want float64) {
	outcome := d.Columns()[len(d.Columns())-1]
	regression := outcome.Kind() == frame.Number
	var got float64
	var good bool
	if name == "outOfBag" {
		got = learntest.Must(forest.Forest{}.Grow(d, outcome.Name())).OutOfBag()
		good = math.Abs(got-want) <= 0.01 || regression && math.Abs(got/want-1) <= 0.05
	} else if mean := learntest.Must(eval.CrossValidate(learners[name], d, outcome.Name(), fiveFolds(d.Len()))).Mean; regression {
		got, good = mean.RMSE, mean.RMSE <= 1.05*want
	} else {
		got, good = mean.AUC, mean.AUC >= want-0.01
	}
	if t.Logf("ours %.4f, theirs %.4f", got, want); !good {
		t.Fail()
	}
}
