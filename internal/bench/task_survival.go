package main

import (
	"math"

	"edmlab/data/simulate"
	"edmlab/pkg/frame"
	"edmlab/pkg/survival"
)

func init() {
	register(task{
		name: "km", work: "8 curves and their log-rank test", quality: "χ²",
		targets: map[size]float64{small: 10, large: 10},
		peers: []peer{
			{name: "statsmodels", script: "survival.py", function: "km"},
			{name: "R survival", script: "survival.R", function: "km"},
		},
		prepare: prepareKaplanMeier,
	})
	register(task{
		name: "cox", work: "11 terms, Efron ties", quality: "log likelihood",
		targets: map[size]float64{small: 3, large: 4},
		peers:   []peer{{name: "R coxph.fit", script: "survival.R", function: "cox"}},
		prepare: prepareCox,
	})
}

var followedInDays = survival.Columns{Time: "days", Event: "status", Dropout: []string{"dropout"}, Group: "faculty"}

func shareCohort(w workspace) (*frame.Frame, error) {
	cohort, err := simulate.Cohort(w.size.rows(), 1).Derive("days", frame.Col("time").Times(frame.Num(365)).Apply(math.Ceil))
	if err != nil {
		return nil, err
	}
	return cohort, w.share("cohort", cohort)
}

func prepareKaplanMeier(w workspace) (work, error) {
	cohort, err := shareCohort(w)
	var test *survival.LogRankTest
	return work{
		run: func() error {
			curves, err := survival.KaplanMeier(cohort, followedInDays)
			if err == nil {
				test = curves.LogRank()
			}
			return err
		},
		quality: func() (float64, error) { return test.Chi2, nil },
	}, err
}

func prepareCox(w workspace) (work, error) {
	cohort, err := shareCohort(w)
	var model *survival.CoxModel
	return work{
		run: func() (err error) {
			model, err = survival.Cox{}.Fit(cohort, followedInDays, "faculty", "sex", "school marks", "language", "mathematics")
			return err
		},
		quality: func() (float64, error) { return model.LogLikelihood, nil },
	}, err
}
