package main

import (
	"context"
	"math"

	"edmlab/data/simulate"
	"edmlab/pkg/frame"
	"edmlab/pkg/scan"
	"edmlab/pkg/tabfile"
)

func init() {
	register(task{
		name: "csv", work: "a file of students to typed columns", quality: "mean cell",
		targets: map[size]float64{large: 2},
		peers: []peer{
			{name: "pyarrow", script: "files.py", function: "csv_pyarrow"},
			{name: "polars", script: "files.py", function: "csv_polars"},
		},
		prepare: prepareCSV,
	})
	register(task{
		name: "scan", work: "1 or 10 million exam rows to a school panel", quality: "mean cell",
		targets: map[size]float64{small: 2, large: 2},
		peers: []peer{
			{name: "polars", script: "files.py", function: "scan_polars"},
			{name: "DuckDB", script: "files.py", function: "scan_duckdb"},
		},
		prepare: prepareScan,
	})
}

func prepareCSV(w workspace) (work, error) {
	var d *frame.Frame
	return work{
		reset: func() error {
			d = nil
			return nil
		},
		run: func() (err error) {
			d, err = tabfile.Read(w.path("students.csv"), tabfile.Options{})
			return err
		},
		quality: func() (float64, error) { return meanCell(d), nil },
	}, w.share("students", simulate.Students(w.size.rows(), 1))
}

// meanCell is the mean of every number in d: a check that both sides agree.
func meanCell(d *frame.Frame) float64 {
	sum, count := 0.0, 0.0
	for _, c := range d.Columns() {
		for _, v := range c.Floats() {
			if !math.IsNaN(v) {
				sum, count = sum+v, count+1
			}
		}
	}
	return sum / count
}

func prepareScan(w workspace) (work, error) {
	paths, err := writeExamYears(w, map[size]int{small: 1_000_000, large: 10_000_000}[w.size])
	files := make([]scan.File, len(paths))
	for i, path := range paths {
		files[i].Path = path
	}
	var result *scan.Result
	run := func() (err error) {
		result, err = schoolPanelQuery().Run(context.Background(), files...)
		return err
	}
	if err == nil {
		err = run() // brings the files into the system's cache, where the peers will find them
	}
	return work{run: run, quality: func() (float64, error) { return meanCell(result.Table()), nil }}, err
}

func schoolPanelQuery() scan.Query {
	col := frame.Col
	scores := []string{"NU_NOTA_CN", "NU_NOTA_CH", "NU_NOTA_LC", "NU_NOTA_MT", "NU_NOTA_REDACAO"}
	schooling := map[string]float64{"A": 0, "B": 2, "C": 5, "D": 9, "E": 12, "F": 16, "G": 18}
	return scan.Query{
		Numbers: append([]string{"NU_ANO", "NU_IDADE", "TP_COR_RACA", "TP_ST_CONCLUSAO", "TP_ENSINO", "TP_DEPENDENCIA_ADM_ESC", "Q005"}, scores...),
		Labels:  []string{"CO_ESCOLA", "SG_UF_ESC", "TP_SEXO", "Q001", "Q002"},
		Steps: []scan.Step{
			scan.Filter("", col("CO_ESCOLA").Present(), col("TP_ST_CONCLUSAO").Equals(2), col("TP_ENSINO").Equals(1),
				col("TP_DEPENDENCIA_ADM_ESC").Equals(2, 3), col("NU_IDADE").Between(17, 19)),
			scan.Derive("score", frame.RowMean(scores...)),
			scan.Derive("father", col("Q001").Lookup(schooling)),
			scan.Derive("mother", col("Q002").Lookup(schooling)),
			scan.Summarise([]string{"NU_ANO", "CO_ESCOLA", "SG_UF_ESC"},
				frame.Median("score"), frame.Mean("father"), frame.Mean("mother"), frame.Mean("NU_IDADE"),
				frame.Median("Q005"), frame.Mode("TP_COR_RACA"), frame.Share("girls", col("TP_SEXO").In("F"))),
		},
	}
}
