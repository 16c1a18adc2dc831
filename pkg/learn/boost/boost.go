// Package boost fits gradient-boosted trees for classes or numbers: [XGBoost],
// the second-order method of Chen and Guestrin (2016), and [GBM], the
// first-order one of Friedman (2001).
//
// Both minimise log loss, with one tree a round for two classes and one for each
// class beyond that, or squared error. Trees grow depth by depth on histograms of
// at most 255 bins an input. Each split learns a side for missing values.
//
// A category is split by sorting its levels by their mean gradient. One with more
// than four levels is held back from fitting noise: a level needs about ten rows
// in a node to leave the rest, and the split's gain is cut by what that many
// meaningless levels would gain by chance.
//
// Gradients are summed as integers, so a fit does not depend on the core count.
package boost

import (
	"cmp"
	"errors"
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// None sets to zero an [XGBoost] setting whose default is not zero.
const None = -1

// XGBoost is the settings of second-order boosting. Names in brackets are those
// of the XGBoost library.
type XGBoost struct {
	// Rounds [n_estimators]: 0 means 100, or up to 1000 with Patience.
	Rounds int
	// Depth [max_depth]: 0 means 6.
	Depth int
	// Rate [eta] shrinks each tree: 0 means 0.1.
	Rate float64
	// L2 [lambda] and L1 [alpha] penalise leaf values. An L2 of 0 means 1; see [None].
	L2, L1 float64
	// MinWeight [min_child_weight] is the least sum of second derivatives in a
	// leaf. 0 means 1; see [None].
	MinWeight float64
	// MinGain [gamma] is the least gain for which a node is split.
	MinGain float64
	// RowShare [subsample] is drawn for each round, ColumnShare [colsample_bytree]
	// for each tree, and NodeShare [colsample_bynode] of those for each node. 0 means all.
	RowShare, ColumnShare, NodeShare float64
	// Patience [early_stopping_rounds], if set, holds out a stratified tenth of
	// the training rows, stops after this many rounds with no fall in their loss,
	// and keeps the rounds up to the best.
	Patience int
	Seed     uint64
}

// GBM is the settings of Friedman's gradient boosting: least-squares trees on the
// residuals, with one Newton step in each leaf and no penalty.
type GBM struct {
	Rounds   int     // 0 means 100, or up to 1000 with Patience
	Depth    int     // 0 means 3
	Rate     float64 // 0 means 0.1
	MinLeaf  int     // the fewest rows in a leaf; 0 means 10
	RowShare float64 // drawn for each round; 0 means all
	Patience int     // as in [XGBoost]
	Seed     uint64
}

// Fit is [XGBoost.Grow] as a [learn.Learner].
func (x XGBoost) Fit(d *frame.Frame, target string) (learn.Model, error) {
	return asModel(x.Grow(d, target))
}

// Fit is [GBM.Grow] as a [learn.Learner].
func (g GBM) Fit(d *frame.Frame, target string) (learn.Model, error) {
	return asModel(g.Grow(d, target))
}

func asModel(m *Model, err error) (learn.Model, error) {
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Grow runs the rounds of boosting.
func (x XGBoost) Grow(d *frame.Frame, target string) (*Model, error) {
	return settings{XGBoost: x}.fit(d, target)
}

// Grow runs the rounds of boosting.
func (g GBM) Grow(d *frame.Frame, target string) (*Model, error) {
	if g.MinLeaf < 0 {
		return nil, errors.New("boosting's MinLeaf cannot be negative")
	}
	x := XGBoost{Rounds: g.Rounds, Depth: cmp.Or(g.Depth, 3), Rate: g.Rate, L2: None,
		MinWeight: float64(cmp.Or(g.MinLeaf, 10)), RowShare: g.RowShare, Patience: g.Patience, Seed: g.Seed}
	return settings{XGBoost: x, firstOrder: true}.fit(d, target)
}

type settings struct {
	XGBoost
	// firstOrder chooses splits as if every second derivative were 1.
	firstOrder bool
}

func (s settings) withDefaults() (settings, error) {
	orNone := func(v float64) float64 {
		if v == None {
			return 0
		}
		return cmp.Or(v, 1)
	}
	rounds := 100
	if s.Patience > 0 {
		rounds = 1000
	}
	s.Rounds, s.Depth, s.Rate = cmp.Or(s.Rounds, rounds), cmp.Or(s.Depth, 6), cmp.Or(s.Rate, 0.1)
	s.L2, s.MinWeight = orNone(s.L2), orNone(s.MinWeight)
	s.RowShare, s.ColumnShare, s.NodeShare = cmp.Or(s.RowShare, 1), cmp.Or(s.ColumnShare, 1), cmp.Or(s.NodeShare, 1)
	for _, setting := range []struct {
		name        string
		value, most float64
	}{
		{"Rounds", float64(s.Rounds), 1e5}, {"Depth", float64(s.Depth), 30}, {"Rate", s.Rate, 1},
		{"L2", s.L2, 1e9}, {"L1", s.L1, 1e9}, {"MinWeight", s.MinWeight, 1e9}, {"MinGain", s.MinGain, 1e18},
		{"RowShare", s.RowShare, 1}, {"ColumnShare", s.ColumnShare, 1}, {"NodeShare", s.NodeShare, 1},
		{"Patience", float64(s.Patience), 1e5},
	} {
		if !(setting.value >= 0 && setting.value <= setting.most) {
			return s, fmt.Errorf("boosting's %s must be from 0 to %g, not %g", setting.name, setting.most, setting.value)
		}
	}
	return s, nil
}
