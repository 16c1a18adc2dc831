package warning

import (
	"cmp"

	"edmlab/pkg/fairness"
)

// Fairness audits the out-of-fold risks by each protected column. An alarm is a
// risk among the highest share of them; 0 means the share that was at risk.
func (s *Study) Fairness(alarms float64) (*fairness.Report, error) {
	columns, err := s.Rows.Cols(s.Protected...)
	if err != nil {
		return nil, err
	}
	audit := fairness.Audit{Share: cmp.Or(alarms, share(s.Events)), Persons: s.all.students, Seed: s.all.seed}
	return audit.Run(s.trials[0].scored(modelName, s.Risks), columns...)
}
