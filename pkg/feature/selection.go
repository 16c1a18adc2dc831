package feature

import (
	"fmt"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

func init() { learn.Register(&Selection{}) }

// Selection is the outcome of choosing columns, and the transform that keeps them.
type Selection struct {
	Method string
	Inputs []string // every candidate
	Kept   []string // in the order of Inputs
	Target string
	Notes  []string

	// From [ReliefF]: a weight for each of Inputs.
	Weights []float64

	// From [Subset].
	Score     float64
	Evaluated int  // how many subsets were scored
	RanOut    bool // the budget ended the search
	Groups    int  // how many joint values the kept columns take
	AtCeiling bool // every group holds one class, so adding columns cannot separate them further
}

func newSelection(method string, schema learn.Schema, kept []int) *Selection {
	s := &Selection{Method: method, Inputs: schema.Names(), Target: schema.Target}
	for _, column := range kept {
		s.Kept = append(s.Kept, s.Inputs[column])
	}
	return s
}

// Apply returns the kept columns, and the target if d has it.
func (s *Selection) Apply(d *frame.Frame) (*frame.Frame, error) {
	kept, err := d.Select(s.Kept...)
	if err != nil || !d.Has(s.Target) {
		return kept, err
	}
	target, err := d.Col(s.Target)
	if err != nil {
		return nil, err
	}
	return kept.With(target)
}

// asStep turns the result of Select into that of Fit.
func asStep(d *frame.Frame, s *Selection, err error) (*frame.Frame, learn.Transform, error) {
	if err != nil {
		return nil, nil, err
	}
	train, err := s.Apply(d)
	if err != nil {
		return nil, nil, err
	}
	return train.Noted(fmt.Sprintf("Feature selection (%s) kept %d of %d columns.", s.Method, len(s.Kept), len(s.Inputs))).Noted(s.Notes...), s, nil
}

// Table lists the kept columns or, for ReliefF, every column by weight.
func (s *Selection) Table() *frame.Frame {
	title := "Columns chosen by " + s.Method
	if s.Weights == nil {
		return frame.Table(title, frame.Categories("column", s.Kept)).Noted(s.Notes...)
	}
	rows := frame.Rows("column", "weight", "kept")
	for _, j := range ranked(s.Weights) {
		kept := "no"
		if slices.Contains(s.Kept, s.Inputs[j]) {
			kept = "yes"
		}
		rows.Add(s.Inputs[j], s.Weights[j], kept)
	}
	return rows.Table(title).Noted(s.Notes...)
}

// Display shows [Selection.Table].
func (s *Selection) Display(minGroup int) (map[string]string, error) {
	return s.Table().Display(minGroup)
}
