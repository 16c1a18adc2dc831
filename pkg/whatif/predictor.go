package whatif

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"edmlab/internal/parallel"
	"edmlab/pkg/frame"
	"edmlab/pkg/internal/lsq"
	"edmlab/pkg/internal/slice"
	"edmlab/pkg/stats"
)

const (
	replicas = 12
	// mostReplicaRows bounds the cost of an interval on a large file.
	mostReplicaRows = 10_000
	replicaInterval = "A prediction's interval says how much it would vary with other students to learn from, by 12 refits on random subsamples. It does not cover a wrong model."
)

// A scorer gives a number for each row of d, which is a version of the student
// in the same place of students.
type scorer interface {
	score(d *frame.Frame, students []int) ([]float64, error)
}

// A predictor is a Model of students that scores each row by itself.
type predictor struct {
	subject  subject
	units    lsq.Groups // each row's student
	main     replica
	replicas []replica
	// shrink turns the variance among replicas into that of the full fit: m/(n-m)
	// for subsamples of m out of n.
	shrink float64
}

// A replica is a model with its own rows, in order, and its scores for them.
type replica struct {
	scorer scorer
	rows   []int
	scores []float64
}

// replicate refits on subsamples of whole students. A subsample that cannot be
// fitted, as when it lacks a rare outcome, gives no replica.
func (p *predictor) replicate(seed uint64, refit func(rows []int) (scorer, error)) {
	share := min(0.5, mostReplicaRows/float64(len(p.units.Codes)))
	p.shrink = share / (1 - share)
	fitted := make([]replica, replicas)
	parallel.For(replicas, func(k int) {
		r, place := &fitted[k], rand.New(rand.NewPCG(seed, uint64(k))).Perm(p.units.Count)
		for row, unit := range p.units.Codes {
			if float64(place[unit]) < share*float64(p.units.Count) {
				r.rows = append(r.rows, row)
			}
		}
		var err error
		if r.scorer, err = refit(r.rows); err == nil {
			r.scores, _ = r.scorer.score(p.subject.rows.Take(r.rows), r.rows)
		}
	})
	for _, r := range fitted {
		if r.scores != nil {
			p.replicas = append(p.replicas, r)
		}
	}
}

// shifts returns how far each row's score moves, and NaN for others' rows.
func (r replica) shifts(w *world) ([]float64, error) {
	shifts := make([]float64, w.before.Len())
	for i := range shifts {
		shifts[i] = math.NaN()
	}
	var places []int
	for place, row := range r.rows {
		if shifts[row] = 0; has(w.moved, row) {
			places = append(places, place)
		}
	}
	if len(places) == 0 {
		return shifts, nil
	}
	rows := slice.Pick(r.rows, places)
	scores, err := r.scorer.score(w.after.Take(rows), rows)
	for i, score := range scores {
		shifts[rows[i]] = score - r.scores[places[i]]
	}
	return shifts, err
}

func (p *predictor) about() (subject, error) { return p.subject, nil }

func (p *predictor) compare(w *world, level care) (comparison, error) {
	shifts, err := p.main.shifts(w)
	c := &paired{before: p.main.scores, shifts: shifts, shrink: p.shrink}
	if err != nil || level == quick {
		return c, err
	}
	if err := w.checkResemblance(p.subject.inputs, p.units); err != nil || level == checked {
		return c, err
	}
	c.replicas = make([][]float64, len(p.replicas))
	parallel.For(len(p.replicas), func(k int) {
		if shifts, err := p.replicas[k].shifts(w); err == nil { // it may never have seen the new value
			c.replicas[k] = shifts
		}
	})
	return c, nil
}

// paired compares each row's score with its score after the change.
type paired struct {
	before, shifts []float64
	replicas       [][]float64
	shrink         float64
}

func (c *paired) over(rows []int) (Impact, error) {
	e := unknown()
	e.Before, e.Effect = meanOver(c.before, rows), meanOver(c.shifts, rows)
	var effects []float64
	for _, shifts := range c.replicas {
		if effect := meanOver(shifts, rows); !math.IsNaN(effect) {
			effects = append(effects, effect)
		}
	}
	if len(effects) >= replicas/2 {
		e = e.within(math.Sqrt(c.shrink*stat.Variance(effects, nil)), len(effects)-1)
	}
	return e, nil
}

// within adds a t interval to the change in a share, which must stay in [0, 1].
func (e Impact) within(se float64, df int) Impact {
	margin := se * stats.T95(float64(df))
	possible := func(v float64) float64 { return max(-e.Before, min(1-e.Before, v)) }
	return Impact{e.Before, possible(e.Effect), possible(e.Effect - margin), possible(e.Effect + margin)}
}

// meanOver passes over NaN, and is NaN if that leaves nothing.
func meanOver(values []float64, rows []int) float64 {
	var sum, n float64
	for _, row := range rows {
		if values != nil && !math.IsNaN(values[row]) {
			sum, n = sum+values[row], n+1
		}
	}
	return sum / n
}

// unitsOf groups rows by student. With no such column, or no value in it, a row
// is a student by itself.
func unitsOf(d *frame.Frame, student string) lsq.Groups {
	codes, next := make([]int32, d.Len()), 0
	var known []int32
	if student != "" {
		known, next = columnOf(d, student).Ranks()
	}
	for row := range codes {
		if known != nil && known[row] >= 0 {
			codes[row] = known[row]
		} else {
			codes[row], next = int32(next), next+1
		}
	}
	return lsq.Renumber(codes, next)
}
