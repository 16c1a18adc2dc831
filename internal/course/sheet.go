package course

import (
	"bytes"
	"errors"
	"math"
	"strings"

	"edmlab/internal/outdir"
	"edmlab/pkg/frame"
	"edmlab/pkg/tabfile"
)

// The files of a marks sheet.
const (
	Workbook = "marks.xlsx"
	Table    = "marks.csv"
)

// Sheet returns the marks as files for their owner's eyes. A submission that
// could not be marked has an empty mark, not a zero.
func Sheet(scripts []Script) (outdir.Files, error) {
	totals := frame.Rows("student", "lesson", "mark", "out of", "file", "remarks")
	details := frame.Rows("student", "lesson", "exercise", "mark", "remark")
	for _, s := range scripts {
		score, most := float64(s.Score()), float64(len(s.Marks))
		if len(s.Marks) == 0 {
			score, most = math.NaN(), math.NaN()
		}
		totals.Add(s.Student(), s.Lesson, score, most, s.File, strings.Join(s.Faults, "; "))
		for _, mark := range s.Marks {
			details.Add(s.Student(), s.Lesson, mark.Exercise, mark.Points(), mark.Remark)
		}
	}
	marks := totals.Table("Marks")
	var workbook, table bytes.Buffer
	err := errors.Join(
		tabfile.WriteXLSX(&workbook, tabfile.Sheet{Name: "marks", Table: marks}, tabfile.Sheet{Name: "exercises", Table: details.Table("Each exercise")}),
		tabfile.WriteSpreadsheetCSV(&table, marks),
	)
	return outdir.Files{Workbook: {Content: workbook.Bytes(), Private: true}, Table: {Content: table.Bytes(), Private: true}}, err
}
