package boost

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
	// misses is each class's sum of absolute first derivatives.
	misses []float64
	totals []float64 // scratch space, by row
}

// units is how many units make 1 in each half of a pair. Each tree takes as many
// as it can with no sum of rows overflowing, so a rare class keeps its precision.
type units struct{ gUnits, hUnits float64 }

func newLoss(t *learn.Training, train []int32, firstOrder bool) *loss {
	l := &loss{class: t.Class, value: t.Value, firstOrder: firstOrder, start: make([]float64, max(1, len(t.Schema.Classes)))}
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
	l.totals = make([]float64, len(l.class))
	return l
}

// blockRows is how many rows make a job.
const blockRows = 4096

// normalise turns current into probabilities, if it is of classes, and sums the misses.
func (l *loss) normalise() {
	if l.class == nil {
		return
	}
	classes := len(l.current)
	misses := make([]float64, (len(l.class)/blockRows+1)*classes)
	parallel.Blocks(len(l.class), blockRows, func(block, from, to int) {
		totals, misses := l.totals[from:to], misses[block*classes:][:classes]
		clear(totals)
		for _, current := range l.current {
			floats.Add(totals, current[from:to])
		}
		for k, current := range l.current {
			floats.Div(current[from:to], totals)
			misses[k] = sumMisses(current[from:to], l.class[from:to], int32(k))
		}
	})
	l.misses = misses[:classes]
	for block := range slices.Chunk(misses[classes:], classes) {
		floats.Add(l.misses, block)
	}
}

// truth is 1 for a row of the class, and 0 for any other.
func truth(class, output int32) float64 { return [2]float64{0, 1}[bins.Bit(class == output)] }

func sumMisses(chances []float64, class []int32, output int32) (sum float64) {
	for i, p := range chances[:len(class)] {
		sum += math.Abs(p - truth(class[i], output))
	}
	return sum
}

// differentiate fills the pairs of one output.
func (l *loss) differentiate(output int) units {
	if l.class == nil {
		return l.differentiateNumbers()
	}
	// With more than two classes XGBoost doubles p(1-p), to bound the full Hessian.
	doubling := float64(min(2, len(l.current)-1))
	// Rounding adds at most a unit to a row, and p(1-p) is at most the row's miss.
	scale := float64(math.MaxInt32-len(l.class)-1) / (doubling * max(1, l.misses[output]))
	u, curvature := units{scale, scale}, doubling*scale
	if l.firstOrder {
		u.hUnits, curvature = 1, 0
	}
	parallel.Blocks(len(l.class), 4*blockRows, func(_, from, to int) {
		class := l.class[from:to]
		current, pairs := l.current[output][from:][:len(class)], l.pairs[output][from:][:len(class)]
		for i, p := range current {
			pairs[i] = newPair(float64((p-truth(class[i], int32(output)))*scale), int64(p*(1-p)*curvature)+1)
		}
	})
	return u
}

func (l *loss) differentiateNumbers() units {
	current, pairs, total := l.current[0], l.pairs[0], 0.0
	for i, y := range l.value {
		total += math.Abs(current[i] - y)
	}
	scale := (1 << 30) / max(total, 1e-140)
	for i, y := range l.value {
		pairs[i] = newPair(float64((current[i]-y)*scale), 1)
	}
	return units{scale, 1}
}

// newtonStep is Friedman's value for a leaf of a classification tree.
func (l *loss) newtonStep(output int, rows []int32) float64 {
	var residual, curvature float64
	for _, row := range rows {
		p := l.current[output][row]
		residual += truth(l.class[row], int32(output)) - p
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
