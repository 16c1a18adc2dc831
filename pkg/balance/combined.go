package balance

import (
	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
	"edmlab/pkg/prep"
)

// SMOTEENN is [SMOTE], after which a row of any class is dropped unless its
// nearest neighbours all share its class (Batista and others, 2004).
type SMOTEENN struct {
	K     int // for SMOTE; 0 means 5
	EditK int // for the editing; 0 means 3
	Seed  uint64
}

// Fit returns the old and new rows that are kept.
func (s SMOTEENN) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	return cleanAfter(SMOTE{s.K, s.Seed}, prep.EditedNeighbours{K: s.EditK, Unanimous: true}, d, target)
}

// SMOTETomek is [SMOTE], after which both rows of every [Tomek] link are dropped.
type SMOTETomek struct {
	K    int // 0 means 5
	Seed uint64
}

// Fit returns the old and new rows that are kept.
func (s SMOTETomek) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	return cleanAfter(SMOTE(s), Tomek{Both: true}, d, target)
}

func cleanAfter(grow SMOTE, clean learn.Step, d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	grown, _, err := grow.Fit(d, target)
	if err != nil {
		return nil, nil, err
	}
	return clean.Fit(grown, target)
}
