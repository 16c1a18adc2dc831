package survival

import "edmlab/pkg/frame"

// Rows returns the complete rows that the model was fitted on, with all their columns.
func (m *CoxModel) Rows() *frame.Frame { return m.rows }

// Refit fits the same model on some of [CoxModel.Rows].
func (m *CoxModel) Refit(rows []int) (*CoxModel, error) {
	return Cox{Ties: m.Ties}.Fit(m.rows.Take(rows), m.columns, m.Predictors()...)
}
