package main

import (
	"fmt"

	"edmlab/data/simulate"
	"edmlab/internal/parallel"
)

// writeExamYears writes rows of simulated candidates as two yearly files.
func writeExamYears(w workspace, rows int) ([]string, error) {
	paths := make([]string, 2)
	exam := simulate.NationalExam(rows/len(paths), 1)
	return paths, parallel.Try(len(paths), func(i int) error {
		year := 2018 + i
		paths[i] = w.path(fmt.Sprintf("MICRODADOS_ENEM_%d.csv", year))
		return simulate.Save(paths[i], year, exam.WriteCandidates)
	})
}
