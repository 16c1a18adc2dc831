package warning

import (
	"cmp"

	"edmlab/pkg/fairness"
)

// Fairness audits the out-of-fold risks by each protected column. flaggedShare, from
// 0 to 1, is the share of rows, highest risks first, that count as alarms; 0 means
// the share that was at risk.
func (s *Study) Fairness(flaggedShare float64) (*fairness.Report, error) {
	columns, err := s.Rows.Cols(s.Protected...)
	if err != nil {
		return nil, err
	}
	audit := fairness.Audit{Share: cmp.Or(flaggedShare, share(s.Events)), Persons: s.all.students, Seed: s.all.seed}
	return audit.Run(s.trials[0].scored(modelName, s.Risks), columns...)
}
