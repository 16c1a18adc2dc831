package survival

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"edmlab/pkg/frame"
)

// Concordance is Harrell's C for a risk of each row of d: among the pairs in
// which one student is known to have left first, the share where that one has the
// higher risk. Equal risks count half. 0.5 is chance.
func Concordance(d *frame.Frame, c Columns, risk []float64) (float64, error) {
	const riskName = "\x00risk"
	if at := slices.IndexFunc(risk, math.IsNaN); at >= 0 {
		return 0, fmt.Errorf("row %d has no risk: score complete rows only", at+1)
	}
	d, err := d.With(frame.Numbers(riskName, risk))
	if err != nil {
		return 0, fmt.Errorf("%d risks were given: one is needed for each row", len(risk))
	}
	s, err := c.By("").read(d)
	if err != nil {
		return 0, err
	}
	risks, err := s.rows.Col(riskName)
	if err != nil {
		return 0, err
	}
	ranks, count := risks.Ranks()
	order, ends := s.ordered()
	later := make(fenwick, count+1)
	var pairs, concordant float64
	start := int32(0)
	for _, end := range ends {
		// Walk back in time. Dropouts tied in time are not compared with each other,
		// so they join the later rows only once their time is done.
		rows := order[start:end]
		added := len(rows)
		for i, row := range slices.Backward(rows) {
			if s.exits[row] != dropout {
				continue
			}
			for ; added > i+1 && (s.exits[rows[added-1]] != dropout || s.timeCodes[rows[added-1]] > s.timeCodes[row]); added-- {
				later.add(ranks[rows[added-1]], 1)
			}
			pairs += float64(len(rows) - added)
			concordant += float64(later.below(ranks[row])+later.below(ranks[row]+1)) / 2
		}
		for _, row := range rows[added:] {
			later.add(ranks[row], -1)
		}
		start = end
	}
	if pairs == 0 {
		return 0, errors.New("concordance is undefined: nobody dropped out while another student stayed on")
	}
	return concordant / pairs, nil
}

// fenwick counts ranks, and those below a rank, in logarithmic time.
type fenwick []int

func (f fenwick) add(rank int32, count int) {
	for i := int(rank) + 1; i < len(f); i += i & -i {
		f[i] += count
	}
}

func (f fenwick) below(rank int32) (count int) {
	for i := int(rank); i > 0; i -= i & -i {
		count += f[i]
	}
	return count
}
