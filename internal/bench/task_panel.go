package main

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"edmlab/pkg/frame"
	"edmlab/pkg/panel"
)

func init() {
	register(task{
		name: "demean", work: "10 columns, school and year, unbalanced", quality: "sum of squares",
		targets: map[size]float64{large: 2},
		peers:   []peer{{name: "R fixest", script: "panel.R", function: "two_way"}},
		prepare: prepareDemean,
	})
	register(task{
		name: "within", work: "two-way effects, clustered; 5 million rows, 200,000 schools", quality: "standard error",
		targets: map[size]float64{large: 2},
		peers:   []peer{{name: "R fixest", script: "panel.R", function: "within"}},
		prepare: prepareWithin,
	})
}

// sharePanel makes schools seen in about five of every six years, with columns x0, x1…
func sharePanel(w workspace, rows, years, variables int) (*frame.Frame, error) {
	random := rand.New(rand.NewPCG(1, 0))
	values := make([][]float64, 2+variables)
	for j := range values {
		values[j] = make([]float64, 0, rows)
	}
	for school := 0; len(values[0]) < rows; school++ {
		trait := random.NormFloat64()
		for year := 0; year < years && len(values[0]) < rows; year++ {
			if random.IntN(6) > 0 {
				values[0], values[1] = append(values[0], float64(school)), append(values[1], float64(2000+year))
				for j := range variables {
					values[2+j] = append(values[2+j], trait+0.1*float64(year)+random.NormFloat64())
				}
			}
		}
	}
	columns := []*frame.Column{frame.Numbers("school", values[0]).AsCategory(), frame.Numbers("year", values[1]).AsCategory()}
	for j := range variables {
		columns = append(columns, frame.Numbers(fmt.Sprint("x", j), values[2+j]))
	}
	d, err := frame.New(columns...)
	if err != nil {
		return nil, err
	}
	return d, w.share("panel", d)
}

func prepareDemean(w workspace) (work, error) {
	d, err := sharePanel(w, w.size.rows(), 12, 10)
	var demeaned *frame.Frame
	return work{
		run: func() (err error) {
			demeaned, err = panel.Demean(d, d.Names()[2:], "school", "year")
			return err
		},
		quality: func() (float64, error) {
			x, err := demeaned.Floats("x0")
			return floats.Dot(x, x), err
		},
	}, err
}

func prepareWithin(w workspace) (work, error) {
	d, err := sharePanel(w, 5_000_000, 30, 4)
	var fit *panel.Fit
	return work{
		run: func() (err error) {
			fit, err = panel.Model{Unit: "school", Period: "year"}.Fit(d, "x0 ~ .")
			return err
		},
		quality: func() (float64, error) { return fit.Coefficients()[0].SE, nil },
	}, err
}
