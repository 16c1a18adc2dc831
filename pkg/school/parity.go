package school

import (
	"fmt"

	"edmlab/pkg/frame"
)

// Parity sets, for each value of the columns, the share of pupils whom a model
// classes as failing beside the share who do fail. predicted holds [Pass] or
// [Fail] for each row of [Records.Known].
func (s *Records) Parity(predicted *frame.Column, columns ...string) (*frame.Frame, error) {
	known, _ := frame.CompleteRows(s.column(s.Status))
	if predicted.Len() != len(known) {
		return nil, fmt.Errorf("there are %d predictions for %d pupils with an outcome", predicted.Len(), len(known))
	}
	by, err := s.Pupils.Cols(columns...)
	if err != nil {
		return nil, err
	}
	flagged := make([]bool, s.Pupils.Len())
	for i, row := range known {
		flagged[row] = predicted.Label(i) == Fail
	}
	status := s.column(s.Status)
	table := frame.Rows("by", "group", "n", "fail", "classed as failing")
	var people []float64
	size := func(by, group string, rows []int) Indicator { return Indicator{By: by, Group: group, N: len(rows)} }
	for _, c := range by {
		groups, members := s.divide(Indicator{exposes: len(known)}, known, c.Name(), size)
		for g, group := range groups {
			var failed, classed float64
			for _, row := range members[g] {
				if status.Label(row) == Fail {
					failed++
				}
				if flagged[row] {
					classed++
				}
			}
			table.Add(group.By, group.Group, group.N, failed/float64(group.N), classed/float64(group.N))
			people = append(people, float64(group.exposes))
		}
	}
	return table.Table("Who fails, and who is classed as failing").Behind(people), nil
}
