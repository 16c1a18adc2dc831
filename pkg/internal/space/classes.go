package space

import (
	"fmt"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/learn"
)

// mostClasses is far above any real outcome, and below any real identifier.
const mostClasses = 100

// Classes is [learn.PrepareClasses] for methods whose work grows with the
// number of classes. It also returns each class's rows, in ascending order.
func Classes(d *frame.Frame, target string) (t *learn.Training, members [][]int, err error) {
	if t, err = learn.PrepareClasses(d, target); err != nil {
		return nil, nil, err
	}
	if n := len(t.Schema.Classes); n > mostClasses {
		return nil, nil, fmt.Errorf("column %q has %d classes and the limit is %d: check that it is the outcome, or merge rare classes", t.Schema.Target, n, mostClasses)
	}
	members = make([][]int, len(t.Schema.Classes))
	for row, class := range t.Class {
		members[class] = append(members[class], row)
	}
	return t, members, nil
}

// Drop returns d without the marked rows, with a note that says who dropped how
// many. A class with every row marked is kept whole.
func Drop(d *frame.Frame, t *learn.Training, members [][]int, marked []bool, who string) *frame.Frame {
	spared := make([]bool, len(members))
	for class, rows := range members {
		if spared[class] = !slices.ContainsFunc(rows, func(row int) bool { return !marked[row] }); spared[class] {
			d = d.Noted(fmt.Sprintf("%s would have emptied class %q, so it was kept whole.", who, t.Schema.Classes[class]))
		}
	}
	kept := make([]int, 0, len(marked))
	for row, class := range t.Class {
		if !marked[row] || spared[class] {
			kept = append(kept, row)
		}
	}
	return d.Take(kept).Noted(fmt.Sprintf("%s dropped %d of %d training rows.", who, len(marked)-len(kept), len(marked)))
}
