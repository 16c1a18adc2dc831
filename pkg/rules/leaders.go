package rules

import (
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/learn/tree"
)

// Leaders describes the units whose trend in one column is in its top quartile.
type Leaders struct {
	Tree *tree.Model
	// Units labels those in the leaves where leaders are the majority. If the tree
	// has no such leaf, it labels the top quartile itself, and ByTree is false.
	Units  []string
	ByTree bool
}

// FindLeaders grows a small tree on every other column of trends, pruned by
// cross-validation to within a standard error of the best. A column of labels keeps
// its thirty commonest, since a tree can fit anything with hundreds.
func FindLeaders(trends *frame.Frame, unit, column string, seed uint64) (*Leaders, error) {
	const leader = "top quartile"
	d, _, err := trends.Complete(unit, column)
	if err != nil {
		return nil, err
	}
	top, err := topShare(d, column, 0.25)
	if err != nil {
		return nil, err
	}
	units, _ := d.Col(unit) // Complete has found both
	d, _ = d.Drop(unit)
	columns := slices.Clone(d.Columns())
	for j, c := range columns {
		if c.Kind() != frame.Number {
			columns[j] = commonest(c, 30)
		}
	}
	if d, err = d.With(columns...); err != nil {
		return nil, err
	}
	if d, err = d.Derive(column, frame.If(frame.Col(column).Above(top.Threshold), frame.Word(leader), frame.Word("the rest"))); err != nil {
		return nil, err
	}
	l := &Leaders{}
	if l.Tree, err = (tree.CART{MaxDepth: 3, MinLeaf: 10, Prune: tree.OneStandardError, Seed: seed}).Grow(d, column); err != nil {
		return nil, err
	}
	prediction, err := l.Tree.Predict(d)
	if err != nil {
		return nil, err
	}
	for i, class := range prediction.Column().Labels() {
		if class == leader {
			l.Units, l.ByTree = append(l.Units, units.Label(i)), true
		}
	}
	if !l.ByTree {
		rows, _ := frame.Col(column).In(leader).Rows(d) // it was derived above
		l.Units = units.Take(rows).Labels()
	}
	return l, nil
}

// commonest returns c with all but its most frequent labels joined.
func commonest(c *frame.Column, most int) *frame.Column {
	_, levels := c.Factor()
	counts, order := c.Counts(), slice.UpTo(len(levels))
	slices.SortStableFunc(order, func(a, b int) int { return counts[b] - counts[a] })
	others := map[string]string{}
	for _, k := range order[min(most, len(order)):] {
		others[levels[k]] = "(others)"
	}
	joined, _ := frame.Col(c.Name()).Recode(others).Eval(frame.Table("", c)) // the table is that column
	return joined.Named(c.Name())
}
