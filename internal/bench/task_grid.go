package main

import (
	"errors"

	"edmlab/data/simulate"
	"edmlab/pkg/balance"
	"edmlab/pkg/eval"
	"edmlab/pkg/learn/bayes"
	"edmlab/pkg/learn/boost"
	"edmlab/pkg/learn/c45"
	"edmlab/pkg/learn/forest"
	"edmlab/pkg/learn/mlp"
	"edmlab/pkg/learn/svm"
)

func init() {
	register(task{
		name:    "grid",
		work:    "6 balancers × 9 classifiers on one split",
		targets: map[size]float64{small: 5},
		quality: "best AUC",
		peers:   []peer{{name: "scikit-learn, imbalanced-learn and LightGBM", script: "grid.py", function: "stack"}},
		prepare: prepareGrid,
	})
}

func prepareGrid(w workspace) (work, error) {
	grid := eval.Grid{
		Split: eval.HoldOut{},
		Balancers: []eval.Balancer{
			{Name: "none"},
			{Name: "SMOTE", Step: balance.SMOTE{}},
			{Name: "SMOTE-ENN", Step: balance.SMOTEENN{}},
			{Name: "SMOTE-Tomek", Step: balance.SMOTETomek{}},
			{Name: "undersampling", Step: balance.Undersample{}},
			{Name: "Tomek links", Step: balance.Tomek{}},
		},
		Classifiers: []eval.Candidate{
			{Name: "XGBoost", Learner: boost.XGBoost{}},
			{Name: "forest", Learner: forest.Forest{Trees: 100}},
			{Name: "GBM", Learner: boost.GBM{}},
			{Name: "bagged trees", Learner: forest.Bagged{Trees: 25}},
			{Name: "radial SVM", Learner: svm.Radial{}},
			{Name: "polynomial SVM", Learner: svm.Polynomial{}},
			{Name: "MLP", Learner: mlp.Perceptron{}},
			{Name: "C4.5", Learner: c45.Tree{}},
			{Name: "naive Bayes", Learner: bayes.Naive{}},
		},
	}
	students := simulate.Students(w.size.rows(), 1)
	sets, err := eval.HoldOut{}.Sets(students, "Target")
	if err != nil {
		return work{}, err
	}
	var ranking *eval.Ranking
	return work{
		run: func() (err error) {
			if ranking, err = grid.Run(students, "Target", nil); err == nil && ranking.Failed != nil {
				err = errors.New(ranking.Failed[0].Problem)
			}
			return err
		},
		quality: func() (float64, error) { return ranking.Best().Mean.AUC, nil },
	}, errors.Join(w.share("train", sets.Train), w.share("test", sets.Test))
}
