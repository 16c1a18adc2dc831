package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"edmlab/pkg/frame"
)

// Related returns the sets of d's number columns that are linked by correlations
// of 0.7 or more, for [Permutation.Together].
func Related(d *frame.Frame) [][]string {
	const strong = 0.7
	columns := slices.DeleteFunc(slices.Clone(d.Columns()), func(c *frame.Column) bool { return c.Floats() == nil })
	var sets [][]string
	for len(columns) > 0 {
		set := []*frame.Column{columns[0]}
		columns = columns[1:]
		for i := 0; i < len(set); i++ {
			columns = slices.DeleteFunc(columns, func(c *frame.Column) bool {
				rows, _ := frame.CompleteRows(set[i], c)
				linked := math.Abs(stat.Correlation(set[i].Take(rows).Floats(), c.Take(rows).Floats(), nil)) >= strong
				if linked {
					set = append(set, c)
				}
				return linked
			})
		}
		if len(set) > 1 {
			sets = append(sets, frame.Table("", set...).Names())
		}
	}
	return sets
}
