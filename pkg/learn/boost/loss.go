package boost

import (
	"math"
	"slices"

	"edmlab/internal/parallel"
	"edmlab/pkg/learn"
	"edmlab/pkg/learn/internal/bins"
)

// pair holds a first derivative in its high half and a positive second one in
// its low half, as whole numbers of small units. One addition sums both.
type pair int64

func (p pair) g() int32 { return int32(p >> 32) }
func (p pair) h() int32 { return int32(p) }

// newPair rounds g to the nearest unit.
func newPair(g float64, h int64) pair {
	const offset = 1 << 31 // makes truncation round down
	return pair((int64(g+(offset+0.5))-offset)<<32 + h)
}

// loss keeps every row's current prediction and the derivatives there.
type loss struct {
	class      []int32
	value      []float64
	firstOrder bool

	start []float64
	// current holds, by output and row, the predicted number or a multiple of the
	// class's probability. A leaf multiplies it, so no row needs an exponential.
	current [][]float64
	pairs   [][]pair
	// How many units make 1. No sum of rows can overflow half a pair.
	gUnits, hUnits float64
}

func newLoss(t *learn.Training, train []int32, firstOrder bool) *loss {
	l := &loss{class: t.Class, value: t.Value, firstOrder: firstOrder, start: make([]float64, max(1, len(t.Schema.Classes))), hUnits: 1}
	for _, row := range train {
		if l.class != nil {
			l.start[l.class[row]]++
		} else {
			l.start[0] += l.value[row]
		}
	}
	for k := range l.start {
		l.start[k] /= float64(len(train))
		l.current = append(l.current, slices.Repeat(l.start[k:k+1], t.Len()))
		l.pairs = append(l.pairs, make([]pair, t.Len()))
		if l.class != nil {
			l.start[k] = math.Log(l.start[k])
		}
	}
	l.gUnits = float64(math.MaxInt32/t.Len() - 1)
	if l.class != nil && !firstOrder {
		l.hUnits = l.gUnits
	}
	return l
}

// differentiate fills the pairs of the outputs from first on.
func (l *loss) differentiate(first int) {
	if l.class == nil {
		l.differentiateNumbers()
		return
	}
	// With more than two classes XGBoost doubles p(1-p), to bound the full Hessian.
	curvature := l.hUnits * float64(2-first)
	if l.firstOrder {
		curvature = 0
	}
	const block = 1024
	parallel.Blocks(len(l.class), block, func(_, from, to int) {
		class := l.class[from:to]
		var room [block]float64
		scale := room[:len(class)]
		for _, current := range l.current {
			for i, v := range current[from:][:len(scale)] {
				scale[i] += v
			}
		}
		for i, sum := range scale {
			scale[i] = 1 / sum
		}
		for k := range l.current {
			current, pairs, units := l.current[k][from:][:len(scale)], l.pairs[k][from:][:len(scale)], l.gUnits
			if k < first {
				for i := range scale {
					current[i] *= scale[i]
				}
				continue
			}
			for i := range scale {
				p := float64(current[i] * scale[i])
				current[i] = p
				pairs[i] = newPair(float64(p*units), int64(p*(1-p)*curvature)+1) - pair(int64(units)<<32&-int64(bins.Bit(class[i] == int32(k))))
			}
		}
	})
}

func (l *loss) differentiateNumbers() {
	current, pairs, total := l.current[0], l.pairs[0], 0.0
	for i, y := range l.value {
		total += math.Abs(current[i] - y)
	}
	l.gUnits = (1 << 30) / max(total, 1e-140)
	for i, y := range l.value {
		pairs[i] = newPair(float64((current[i]-y)*l.gUnits), 1)
	}
}

// newtonStep is Friedman's value for a leaf of a classification tree.
func (l *loss) newtonStep(output int, rows []int32) float64 {
	var residual, curvature float64
	for _, row := range rows {
		p := l.current[output][row]
		residual += float64(bins.Bit(l.class[row] == int32(output))) - p
		curvature += float64(p * (1 - p))
	}
	if classes := float64(len(l.start)); classes > 2 {
		residual *= (classes - 1) / classes
	}
	return residual / max(curvature, 1e-12)
}

// add raises the score of one output for the rows.
func (l *loss) add(output int, rows []int32, score float64) {
	current := l.current[output]
	if l.class == nil {
		for _, row := range rows {
			current[row] += score
		}
		return
	}
	factor := math.Exp(score)
	for ; len(rows) >= 4; rows = rows[4:] {
		a, b, c, d := &current[rows[0]], &current[rows[1]], &current[rows[2]], &current[rows[3]]
		*a, *b, *c, *d = *a*factor, *b*factor, *c*factor, *d*factor
	}
	for _, row := range rows {
		current[row] *= factor
	}
}

// addByLeaf is add for rows that each take the score of their own leaf.
func (l *loss) addByLeaf(output int, rows, leaves []int32, scores []float64) {
	current := l.current[output]
	if l.class == nil {
		for i, row := range rows {
			current[row] += scores[leaves[i]]
		}
		return
	}
	factors := make([]float64, len(scores))
	for leaf, score := range scores {
		factors[leaf] = math.Exp(score)
	}
	for i, row := range rows {
		current[row] *= factors[leaves[i]]
	}
}

// mean returns the log loss or squared error of the rows.
func (l *loss) mean(rows []int32) float64 {
	total := 0.0
	for _, row := range rows {
		if l.class == nil {
			miss := l.current[0][row] - l.value[row]
			total += float64(miss * miss)
			continue
		}
		sum := 0.0
		for _, current := range l.current {
			sum += current[row]
		}
		total -= math.Log(l.current[l.class[row]][row] / sum)
	}
	return total / float64(len(rows))
}
