package boost_test

import (
	"testing"

	"edmlab/pkg/learn/boost"
	"edmlab/pkg/learn/learntest"
)

func TestContract(t *testing.T) {
	for name, x := range map[string]boost.XGBoost{
		"default":     {},
		"sampled":     {Rounds: 60, RowShare: 0.7, ColumnShare: 0.8, NodeShare: 0.7, L1: 0.2, MinGain: 0.1, Seed: 3},
		"stops early": {Patience: 5, Rate: 0.3},
		"unpenalised": {Rounds: 30, Rate: 0.5, L2: boost.None, MinWeight: boost.None},
	} {
		t.Run(name, func(t *testing.T) { learntest.Run(t, x, learntest.Regression) })
	}
	t.Run("GBM", func(t *testing.T) { learntest.Run(t, boost.GBM{RowShare: 0.5}, learntest.Regression) })
}
