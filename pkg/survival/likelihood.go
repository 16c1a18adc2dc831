package survival

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"edmlab/internal/parallel"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/vec"
)

// moment is a time at which somebody in a stratum dropped out. In sorted rows,
// from start to lastEvent they dropped out then, and from there to end they were
// last seen before the stratum's next moment.
type moment struct {
	time, stratum         int32
	start, lastEvent, end int32
	closes                bool // the stratum's last moment
}

// partialLikelihood is Cox's likelihood over rows in the order of sample.ordered.
type partialLikelihood struct {
	ties    Ties
	moments []moment
	x       [][]float64 // centred
	centres []float64

	// The state at the last coefficients evaluated.
	risk []float64
	sums []riskSums

	rowRoots, residuals []float64
	means               [][]float64
}

// riskSums adds, over the tied dropouts of a moment, powers of 1/D and f: D is
// the risk left in the set, and f the share of the tied risk that Efron removes.
type riskSums struct{ d1, fd1, d2, fd2, ffd2 float64 }

func newLikelihood(s *sample, x [][]float64, ties Ties) *partialLikelihood {
	order, ends := s.ordered()
	l := &partialLikelihood{ties: ties, x: make([][]float64, len(x)), centres: make([]float64, len(x)), means: make([][]float64, len(x))}
	start := int32(0)
	for stratum, end := range ends {
		first := len(l.moments)
		for i := start; i < end; i++ {
			row := order[i]
			left := s.exits[row] == dropout
			if left && (len(l.moments) == first || l.moments[len(l.moments)-1].time != s.timeCodes[row]) {
				l.moments = append(l.moments, moment{time: s.timeCodes[row], stratum: int32(stratum), start: i})
			}
			if len(l.moments) > first {
				m := &l.moments[len(l.moments)-1]
				if m.end, m.closes = i+1, i+1 == end; left {
					m.lastEvent = i + 1
				}
			}
		}
		start = end
	}
	n := len(order)
	l.risk, l.rowRoots, l.residuals = make([]float64, n), make([]float64, n), make([]float64, n)
	l.sums = make([]riskSums, len(l.moments))
	parallel.Blocks(len(x), 1+jobCells/n, func(_, from, to int) {
		for j := from; j < to; j++ {
			l.centres[j] = floats.Sum(x[j]) / float64(n)
			sorted, source, centre := make([]float64, n), x[j], l.centres[j]
			for i, row := range order {
				sorted[i] = source[row] - centre
			}
			l.x[j], l.means[j] = sorted, make([]float64, 2*len(l.moments))
		}
	})
	return l
}

// jobCells is how much arithmetic pays for a goroutine.
const jobCells = 1 << 15

// evaluate returns the log likelihood at beta, and leaves the state there.
func (l *partialLikelihood) evaluate(beta []float64) (logLikelihood float64) {
	linear := l.residuals
	parallel.Blocks(len(linear), jobCells/16, func(_, from, to int) {
		block := linear[from:to]
		clear(block)
		vec.AddColumns(block, l.x, from, beta)
		copy(l.risk[from:to], block)
		vec.Exp(l.risk[from:to])
	})
	// One logarithm serves many factors, for as long as their product stays in range.
	atRisk, product := 0.0, 1.0
	for k := len(l.moments) - 1; k >= 0; k-- {
		m := l.moments[k]
		if m.closes {
			atRisk = 0
		}
		var tied, others, observed float64
		for i := m.start; i < m.lastEvent; i++ {
			tied, observed = tied+l.risk[i], observed+linear[i]
		}
		for _, risk := range l.risk[m.lastEvent:m.end] {
			others += risk
		}
		atRisk, logLikelihood = atRisk+tied+others, logLikelihood+observed
		var sums riskSums
		share := 0.0
		if l.ties == Efron {
			share = 1 / float64(m.lastEvent-m.start)
		}
		for e := range m.lastEvent - m.start {
			f := float64(e) * share
			inverse := 1 / (atRisk - f*tied)
			square := inverse * inverse
			sums = riskSums{sums.d1 + inverse, sums.fd1 + f*inverse, sums.d2 + square, sums.fd2 + f*square, sums.ffd2 + f*f*square}
			if product *= inverse; product < 1e-150 || product > 1e150 {
				logLikelihood, product = logLikelihood+math.Log(product), 1
			}
		}
		l.sums[k] = sums
	}
	return logLikelihood + math.Log(product)
}

// derivatives returns the score and information at the last coefficients
// evaluated, with each moment's part multiplied by its weight, which must not be
// negative. Swapping the sums over moments and rows makes the information a
// difference of two cross-products, with no matrix to update at each row.
func (l *partialLikelihood) derivatives(weight func(moment) float64) (score []float64, information *mat.SymDense) {
	clear(l.residuals)
	meanRoots := make([]float64, 2*len(l.moments))
	hazard := 0.0
	for k, m := range l.moments {
		w, sums := weight(m), l.sums[k]
		hazard += w * sums.d1
		for i := m.start; i < m.end; i++ {
			exposure, observed := hazard, 0.0
			if i < m.lastEvent {
				exposure, observed = hazard-w*sums.fd1, w
			}
			expected := l.risk[i] * exposure
			l.rowRoots[i], l.residuals[i] = math.Sqrt(expected), observed-expected
		}
		meanRoots[2*k] = math.Sqrt(w * sums.d2)
		meanRoots[2*k+1] = math.Sqrt(w * max(0, sums.ffd2-sums.fd2*sums.fd2/sums.d2))
		if m.closes {
			hazard = 0
		}
	}
	score = make([]float64, len(l.x))
	parallel.Blocks(len(l.x), together*(1+jobCells/len(l.risk)), func(_, from, to int) {
		vec.AddDots(score[from:to], l.x[from:to], 0, l.residuals)
		for j := from; j < to; j += together {
			l.sumRiskSets(j)
		}
	})
	information, between := lsq.Gram(l.x, l.rowRoots), lsq.Gram(l.means, meanRoots)
	for j := range l.x {
		total := information.At(j, j)
		for k := j; k < len(l.x); k++ {
			information.SetSym(j, k, information.At(j, k)-between.At(j, k))
		}
		// A column that is constant within every risk set leaves only rounding noise.
		if information.At(j, j) < 1e-12*total {
			information.SetSym(j, j, 0)
		}
	}
	return score, information
}

// together is how many columns share a pass, so that no addition waits for the last.
const together = 4

// sumRiskSets fills the means of the columns from first on.
func (l *partialLikelihood) sumRiskSets(first int) {
	var x, means [together][]float64
	for j := range x {
		column := min(first+j, len(l.x)-1)
		x[j], means[j] = l.x[column], l.means[column]
	}
	risk := l.risk
	a, b, c, d := x[0][:len(risk)], x[1][:len(risk)], x[2][:len(risk)], x[3][:len(risk)]
	var atRisk [together]float64
	for k := len(l.moments) - 1; k >= 0; k-- {
		m := &l.moments[k]
		if m.closes {
			clear(atRisk[:])
		}
		var sa, sb, sc, sd float64
		for i := m.start; i < m.lastEvent; i++ {
			r := risk[i]
			sa, sb, sc, sd = sa+r*a[i], sb+r*b[i], sc+r*c[i], sd+r*d[i]
		}
		tied := [together]float64{sa, sb, sc, sd}
		for i := m.lastEvent; i < m.end; i++ {
			r := risk[i]
			sa, sb, sc, sd = sa+r*a[i], sb+r*b[i], sc+r*c[i], sd+r*d[i]
		}
		removed := l.sums[k].fd2 / l.sums[k].d2
		for j, sum := range [together]float64{sa, sb, sc, sd} {
			atRisk[j] += sum
			means[j][2*k], means[j][2*k+1] = atRisk[j]-tied[j]*removed, tied[j]
		}
	}
}

func unweighted(moment) float64 { return 1 }
