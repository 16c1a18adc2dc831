package main

import (
	"slices"

	"edmlab/data/simulate"
	"edmlab/pkg/frame"
	"edmlab/pkg/regress"
)

func init() {
	peers := []peer{
		{name: "scikit-learn", script: "logit.py", function: "sklearn"},
		{name: "statsmodels", script: "logit.py", function: "statsmodels", only: small},
	}
	targets := map[size]float64{small: 3, large: 6}
	register(task{
		name: "logit", work: "fit with standard errors, categories as dummies", quality: "sum of absolute z", targets: targets, peers: peers,
		prepare: func(w workspace) (work, error) {
			// At size S some nationalities have no dropout, so no estimate would exist.
			train, err := simulate.Students(w.size.rows(), 1).Drop("Nacionality")
			if err != nil {
				return work{}, err
			}
			return fitLogit(w, train)
		},
	})
	register(task{
		name: "logit-dense", work: "the same on 36 columns of numbers", quality: "sum of absolute z", targets: targets, peers: peers,
		prepare: func(w workspace) (work, error) {
			columns := slices.Clone(simulate.Students(w.size.rows(), 1).Columns())
			for j, c := range columns {
				if numbers, err := c.AsNumber(); err == nil {
					columns[j] = numbers
				}
			}
			return fitLogit(w, frame.Table("", columns...))
		},
	})
}

// fitLogit times the coding of categories too; the peers get theirs ready made.
func fitLogit(w workspace, train *frame.Frame) (work, error) {
	model := regress.Logit{Event: "Dropout"}
	fit, err := model.Fit(train, studentTarget+" ~ .")
	if err != nil {
		return work{}, err
	}
	if train, err = train.Drop(fit.Aliased...); err != nil { // the peers cannot fit aliased columns
		return work{}, err
	}
	return work{
		reset: func() (err error) {
			fit = nil
			train, err = renewed(train)
			return err
		},
		run: func() (err error) {
			fit, err = model.Fit(train, studentTarget+" ~ .")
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
