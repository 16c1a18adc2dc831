package panel

import "edmlab/pkg/frame"

// Stage is one step of a [Funnel].
type Stage struct {
	Rows    string // what a row is, such as "students"
	Why     string // what the rows that pass have in common
	In, Out int
}

// Funnel records how many rows each step of a preparation kept.
type Funnel []Stage

// Add records a stage. One with the words of an earlier stage is added to it, so
// that the funnels of several years sum.
func (f *Funnel) Add(stage Stage) {
	for i, earlier := range *f {
		if earlier.Rows == stage.Rows && earlier.Why == stage.Why {
			(*f)[i].In, (*f)[i].Out = earlier.In+stage.In, earlier.Out+stage.Out
			return
		}
	}
	*f = append(*f, stage)
}

// Keep returns the rows of d that meet the conditions, and records the stage.
func (f *Funnel) Keep(d *frame.Frame, rows, why string, conditions ...frame.Condition) (*frame.Frame, error) {
	kept, err := d.Filter(conditions...)
	if err == nil {
		f.Add(Stage{rows, why, d.Len(), kept.Len()})
	}
	return kept, err
}

// Table has the columns rows, kept if, rows in, rows out and left out.
func (f Funnel) Table() *frame.Frame {
	table := frame.Rows("rows", "kept if", "rows in", "rows out", "left out")
	for _, stage := range f {
		table.Add(stage.Rows, stage.Why, stage.In, stage.Out, stage.In-stage.Out)
	}
	return table.Table("What each step keeps")
}
