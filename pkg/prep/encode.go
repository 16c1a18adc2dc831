package prep

import (
	"fmt"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// OneHot replaces each category by a column of 0 and 1 for every level that
// training had, named like "course=law". A missing or unseen value is 0 in all
// of them. The learners in this library do not need it.
type OneHot struct{}

const mostIndicators = 1000

// Fit learns the levels.
func (OneHot) Fit(d *frame.Frame, target string) (*frame.Frame, learn.Transform, error) {
	return fit(d, target, func(t *learn.Training) (rewriter, error) {
		for _, input := range t.Schema.Inputs {
			if len(input.Levels) > mostIndicators {
				return nil, fmt.Errorf("column %q has %d categories and the limit is %d: leave it out if it is an identifier, or merge rare values", input.Name, len(input.Levels), mostIndicators)
			}
		}
		return indicators{}, nil
	})
}

type indicators struct{}

func (indicators) rewrite(inputs []*frame.Column) ([][]*frame.Column, error) {
	rewritten := make([][]*frame.Column, len(inputs))
	for j, c := range inputs {
		if c.Kind() != frame.Category {
			rewritten[j] = []*frame.Column{c}
			continue
		}
		codes, levels := c.Factor()
		values := make([]float64, len(levels)*len(codes))
		for i, code := range codes {
			if code >= 0 {
				values[int(code)*len(codes)+i] = 1
			}
		}
		for code, level := range levels {
			rewritten[j] = append(rewritten[j], frame.Numbers(c.Name()+"="+level, values[code*len(codes):][:len(codes)]))
		}
	}
	return rewritten, nil
}
