package main

import (
	"edmlab/data/simulate"
	"edmlab/pkg/regress"
)

func init() {
	register(task{
		name: "logit", work: "fit with standard errors, categories as dummies", quality: "sum of |z|",
		targets: map[size]float64{small: 3, large: 6},
		peers: []peer{
			{name: "scikit-learn", script: "logit.py", function: "sklearn"},
			{name: "statsmodels", script: "logit.py", function: "statsmodels", only: small},
		},
		prepare: prepareLogit,
	})
}

// prepareLogit times the coding of categories too; the peers get theirs ready made.
func prepareLogit(w workspace) (work, error) {
	train := simulate.Students(w.size.rows(), 1)
	var fit *regress.Logistic
	return work{
		reset: func() (err error) {
			fit = nil
			train, err = renewed(train)
			return err
		},
		run: func() (err error) {
			fit, err = regress.Logit{Event: "Dropout"}.Fit(train, studentTarget+" ~ .")
			return err
		},
		quality: func() (sum float64, _ error) {
			for _, c := range fit.Coefficients() {
				sum += max(c.Statistic, -c.Statistic)
			}
			return sum, nil
		},
	}, w.share("train", train)
}
