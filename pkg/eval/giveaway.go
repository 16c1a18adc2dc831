package eval

import (
	"fmt"
	"slices"

	"edmlab/pkg/frame"
	"edmlab/pkg/internal/slice"
)

// The bounds past which a column is too good to be an honest input.
const (
	giveawayAUC    = 0.98
	giveawayPurity = 0.99
	leastEvidence  = 10 // rows of a class, or of a value, that a finding needs
)

// givesAway says how c alone all but states a class, or returns "".
func givesAway(c *frame.Column, y strata) string {
	cells, count := coarsen(c)
	for class, rows := range y.rows {
		if len(rows) < leastEvidence || c.Len()-len(rows) < leastEvidence {
			continue
		}
		events := slice.Map(y.of, func(k int32) bool { return int(k) == class })
		auc := heldOutAUC(cells, count, events, y)
		if values := c.Floats(); values != nil && c.MissingCount() == 0 {
			rising := (&Risks{Scores: values, Events: events}).AUC()
			auc = max(auc, rising, 1-rising)
		}
		if auc >= giveawayAUC {
			return fmt.Sprintf("alone it tells %q from the rest with AUC %.3f", y.Classes[class], auc)
		}
		if covered := certainRows(cells, count, events); 2*len(rows) <= c.Len() && 2*covered >= len(rows) {
			return fmt.Sprintf("some of its values all but always mean %q, and cover %.0f%% of that class", y.Classes[class], 100*ratio(covered, len(rows)))
		}
	}
	return ""
}

// coarsen puts each row in a cell: its category, or one of up to 50 bands of
// about equal size. Cell 0 holds the missing.
func coarsen(c *frame.Column) (cells []int, count int) {
	codes, levels := c.Ranks()
	cellOf := slice.UpTo(levels + 1)
	if bands := max(2, min(50, c.Len()/(2*leastEvidence))); c.Floats() != nil && levels > bands {
		sizes := make([]int, levels+1)
		for _, code := range codes {
			sizes[code+1]++
		}
		present, below := c.Len()-sizes[0], 0
		for level := 1; level <= levels; level++ {
			cellOf[level] = 1 + (below+sizes[level]/2)*bands/present
			below += sizes[level]
		}
	}
	return slice.Map(codes, func(code int32) int { return cellOf[code+1] }), slices.Max(cellOf) + 1
}

// heldOutAUC scores each row by the share of events in its cell in other folds.
func heldOutAUC(cells []int, count int, events []bool, y strata) float64 {
	type tally struct{ events, rows float64 }
	var all tally
	byCell, byFold := make([]tally, count), make([][defaultFolds]tally, count)
	foldOf := make([]int, len(cells))
	for _, rows := range y.rows {
		for i, row := range rows {
			foldOf[row] = i % defaultFolds
			for _, t := range []*tally{&all, &byCell[cells[row]], &byFold[cells[row]][foldOf[row]]} {
				if t.rows++; events[row] {
					t.events++
				}
			}
		}
	}
	scores := make([]float64, len(cells))
	for row, cell := range cells {
		own := byFold[cell][foldOf[row]]
		scores[row] = (byCell[cell].events - own.events + all.events/all.rows) / (byCell[cell].rows - own.rows + 1)
	}
	return (&Risks{Scores: scores, Events: events}).AUC()
}

// certainRows counts the events in cells that hold next to nothing else.
func certainRows(cells []int, count int, events []bool) (covered int) {
	with, all := make([]int, count), make([]int, count)
	for row, cell := range cells {
		if all[cell]++; events[row] {
			with[cell]++
		}
	}
	for cell := range count {
		if all[cell] >= leastEvidence && ratio(with[cell], all[cell]) >= giveawayPurity {
			covered += with[cell]
		}
	}
	return covered
}
