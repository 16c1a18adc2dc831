package main

import (
	"edmlab/data/simulate"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/boost"
	"edmlab/pkg/learn/forest"
	"edmlab/pkg/learn/tree"
)

// peers/trees.py and peers/trees.R repeat these settings.
var benchCART = tree.CART{MaxDepth: 10, Complexity: tree.AnyGain, Prune: tree.Unpruned}

func benchForest(s size) learn.Learner {
	return forest.Forest{Trees: map[size]int{small: 500, large: 100}[s], SkipOutOfBag: true}
}

func benchBoost(size) learn.Learner { return boost.XGBoost{Rounds: 100, Depth: 6, Rate: 0.1} }

func init() {
	python := func(name, function string) peer { return peer{name: name, script: "trees.py", function: function} }
	register(task{
		name: "cart", work: "fit one tree of depth 10, categories as codes", quality: "AUC",
		targets: map[size]float64{small: 6, large: 12},
		peers:   []peer{python("scikit-learn", "cart"), {name: "rpart", script: "trees.R", function: "cart", only: small}},
		prepare: func(w workspace) (work, error) { return fitOnNumbers(w, benchCART) },
	})
	register(task{
		name: "forest", work: "fit 500 trees (S) or 100 (L), no out-of-bag error", quality: "AUC",
		targets: map[size]float64{small: 6, large: 12},
		peers:   []peer{python("scikit-learn", "forest"), {name: "ranger", script: "trees.R", function: "forest", only: small}},
		prepare: fitting(benchForest),
	})
	register(task{
		name: "boost", work: "fit 100 rounds of depth 6", quality: "AUC",
		targets: map[size]float64{small: 4, large: 3.5},
		peers:   []peer{python("LightGBM", "lightgbm"), python("XGBoost", "xgboost")},
		prepare: fitting(benchBoost),
	})
	register(task{
		name: "forest-predict", work: "score 20,000 rows", quality: "AUC",
		targets: map[size]float64{small: 2},
		peers:   []peer{python("scikit-learn", "forest_predict")},
		prepare: scoring(benchForest),
	})
	register(task{
		name: "boost-predict", work: "score 20,000 rows", quality: "AUC",
		targets: map[size]float64{small: 2},
		peers:   []peer{python("XGBoost", "xgboost_predict"), python("LightGBM", "lightgbm_predict")},
		prepare: scoring(benchBoost),
	})
}

func fitting(learner func(size) learn.Learner) func(workspace) (work, error) {
	return func(w workspace) (work, error) { return classify(w, learner(w.size)) }
}

func scoring(learner func(size) learn.Learner) func(workspace) (work, error) {
	return func(w workspace) (work, error) {
		train, test := simulate.Students(w.size.rows(), 1), simulate.Students(heldOutRows, 2)
		model, err := learner(w.size).Fit(train, studentTarget)
		if err != nil {
			return work{}, err
		}
		if err := w.share("train", train); err != nil {
			return work{}, err
		}
		return work{
			run: func() error {
				_, err := model.Predict(test)
				return err
			},
			quality: func() (float64, error) { return heldOutAUC(model, test) },
		}, w.share("test", test)
	}
}
