package recommend

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"edmlab/internal/parallel"
)

// Off sets a [Colony]'s Alpha or Beta to zero, since 0 means the default.
const Off = -1

// Colony holds the settings of the Ant System.
//
// An ant takes an activity to a state that it has not visited with probability
// in proportion to τ^α·(1/cost)^β, where τ is the activity's pheromone. After
// each round τ becomes (1−ρ)τ, and every ant that arrived adds 1/C to the
// activities of its tour, C being the tour's cost. An ant that is stuck, or
// breaks a constraint, adds nothing. One that reaches a Via state forgets where
// it has been.
//
// Two things are added to that, since a plain colony wanders on long routes
// and soon settles on one that may not be the best. An ant cuts the detours
// out of its tour before laying pheromone, and several colonies start afresh.
type Colony struct {
	Ants        int     // in each round; 0 means one for each state, and at least 10
	Rounds      int     // 0 means 30
	Runs        int     // independent colonies; 0 means 10
	Alpha       float64 // 0 means 1; see [Off]
	Beta        float64 // 0 means 2
	Evaporation float64 // ρ, between 0 and 1; 0 means 0.5
	// KeepDetours leaves each tour as it was walked, as in the plain Ant System.
	KeepDetours bool
	// Elite makes evaporation τ ← (1−ρ)τ + ρ/C on the best tour so far, as
	// Gomede and others (2018) print it.
	Elite bool
	// Scatter starts every other ant at a random state. Such ants lay pheromone,
	// but their tours are no answer to the trip.
	Scatter bool
	Seed    uint64
}

// Trails is what a colony found.
type Trails struct {
	Best      Route       // the cheapest tour of any ant
	Exact     Route       // Dijkstra's
	Pheromone []float64   // on each activity, at the end of the run that most took up Best
	History   [][]float64 // for each run, its least cost after each round; NaN before an ant arrives

	graph *Graph
}

// Optimal reports whether the ants matched Dijkstra's cost.
func (t *Trails) Optimal() bool { return t.OptimalRuns() > 0 }

// OptimalRuns counts the colonies that matched Dijkstra's cost.
func (t *Trails) OptimalRuns() int {
	count := 0
	for _, costs := range t.History {
		if costs[len(costs)-1] <= t.Exact.Cost*(1+1e-12) {
			count++
		}
	}
	return count
}

func (c Colony) withDefaults(states int) (Colony, error) {
	exponent := func(v, fallback float64) float64 {
		if v == Off {
			return 0
		}
		return cmp.Or(v, fallback)
	}
	c.Ants, c.Rounds, c.Runs = cmp.Or(c.Ants, max(10, states)), cmp.Or(c.Rounds, 30), cmp.Or(c.Runs, 10)
	c.Alpha, c.Beta, c.Evaporation = exponent(c.Alpha, 1), exponent(c.Beta, 2), cmp.Or(c.Evaporation, 0.5)
	switch {
	case min(c.Ants, c.Rounds, c.Runs) < 0 || float64(c.Ants)*float64(c.Rounds)*float64(c.Runs) > 1e8:
		return c, fmt.Errorf("ants (%d), rounds (%d) and runs (%d) must be positive, and make at most 100 million tours", c.Ants, c.Rounds, c.Runs)
	case !(min(c.Alpha, c.Beta) >= 0 && max(c.Alpha, c.Beta) <= 100):
		return c, fmt.Errorf("alpha (%v) and beta (%v) must be from 0 to 100, or Off", c.Alpha, c.Beta)
	case !(c.Evaporation > 0 && c.Evaporation < 1):
		return c, fmt.Errorf("evaporation is %v; it must lie between 0 and 1", c.Evaporation)
	}
	return c, nil
}

// Search sends the ants on a trip. It is an error if the goal cannot be
// reached, or if no ant reaches it.
func (c Colony) Search(g *Graph, trip Trip) (*Trails, error) {
	c, err := c.withDefaults(len(g.states))
	if err != nil {
		return nil, err
	}
	j, err := g.journey(trip)
	if err != nil {
		return nil, err
	}
	t := &Trails{graph: g}
	if t.Exact, err = j.cheapest(); err != nil {
		return nil, err
	}
	runs := make([]*run, c.Runs)
	parallel.For(len(runs), func(i int) {
		runs[i] = newRun(c, j, uint64(i))
		for range c.Rounds {
			runs[i].round()
		}
	})
	winner := slices.MinFunc(runs, func(a, b *run) int {
		return cmp.Or(cmp.Compare(a.best.cost, b.best.cost), cmp.Compare(b.weakestTrail(), a.weakestTrail()))
	})
	if math.IsInf(winner.best.cost, 1) {
		return nil, fmt.Errorf("no ant reached %q, though %v does; use more ants or runs, or Graph.Cheapest", trip.Goal, t.Exact)
	}
	t.Best, t.Pheromone = g.route(j.start, winner.best.taken), winner.pheromone
	for _, r := range runs {
		t.History = append(t.History, r.history)
	}
	return t, nil
}

type tour struct {
	taken []int
	cost  float64
}

// A run is one colony at work.
type run struct {
	Colony
	*journey
	random    *rand.Rand
	pheromone []float64
	pull      []float64 // τ^α·(1/cost)^β, in proportion within a state
	visited   []int     // the leg on which each state was last entered
	place     []int     // and how far into that leg
	leg       int       // counts up with every ant and every stop
	best      tour
	history   []float64
}

func newRun(c Colony, j *journey, number uint64) *run {
	r := &run{Colony: c, journey: j, random: rand.New(rand.NewPCG(c.Seed, number)), best: tour{cost: math.Inf(1)}}
	r.pull, r.visited = make([]float64, len(j.activities)), make([]int, len(j.states))
	r.place = make([]int, len(j.states))
	// The first pheromone is what the colony would lay on a one-step tour of
	// mean cost. So the unit of cost does not matter, and early tours do not
	// drown the other activities.
	mean := 0.0
	for _, a := range j.activities {
		mean += a.Cost / float64(len(j.activities))
	}
	for _, a := range j.activities {
		r.pheromone = append(r.pheromone, cmp.Or(a.Appeal, 1)*float64(c.Ants)/mean)
	}
	return r
}

// weakestTrail is the least pheromone along the best tour: high if the colony
// took that tour up, low if one ant merely stumbled on it.
func (r *run) weakestTrail() float64 {
	weakest := math.Inf(1)
	for _, a := range r.best.taken {
		weakest = min(weakest, r.pheromone[a])
	}
	return weakest
}

func (r *run) round() {
	r.weigh()
	var tours []tour
	for ant := range r.Ants {
		start := r.start
		if r.Scatter && ant%2 == 1 {
			start = r.random.IntN(len(r.states))
		}
		if t, arrived := r.walk(start); arrived {
			tours = append(tours, t)
			if start == r.start && t.cost < r.best.cost {
				r.best = t
			}
		}
	}
	r.update(tours)
	if math.IsInf(r.best.cost, 1) {
		r.history = append(r.history, math.NaN())
	} else {
		r.history = append(r.history, r.best.cost)
	}
}

// weigh works in logarithms, so that large exponents cannot overflow.
func (r *run) weigh() {
	const least = 1e-300
	for _, choices := range r.out {
		strongest := math.Inf(-1)
		for _, a := range choices {
			r.pull[a] = r.Alpha*math.Log(max(r.pheromone[a], least)) - r.Beta*math.Log(r.activities[a].Cost)
			strongest = max(strongest, r.pull[a])
		}
		for _, a := range choices {
			r.pull[a] = max(math.Exp(r.pull[a]-strongest), least)
		}
	}
}

func (r *run) walk(start int) (t tour, arrived bool) {
	r.leg++
	legStart := 0
	for p := r.enter(position{}, start); !r.arrived(p); {
		r.visited[p.state], r.place[p.state] = r.leg, len(t.taken)-legStart
		// One pass draws in proportion to pull: each open activity replaces the
		// choice so far with the chance of its share of the total so far.
		chosen, total, next := -1, 0.0, p
		for _, a := range r.out[p.state] {
			to, allowed := r.after(p, a)
			if !allowed || r.visited[to.state] == r.leg || t.cost+r.activities[a].Cost > r.maxCost {
				continue
			}
			if total += r.pull[a]; r.random.Float64()*total < r.pull[a] {
				chosen, next = a, to
			}
		}
		if chosen < 0 {
			return t, false
		}
		t.taken, t.cost = append(t.taken, chosen), t.cost+r.activities[chosen].Cost
		if next.passed > p.passed {
			if !r.KeepDetours {
				t.taken = append(t.taken[:legStart], r.shorten(t.taken[legStart:])...)
				t.cost = r.cost(t.taken)
			}
			r.leg, legStart = r.leg+1, len(t.taken)
		}
		p = next
	}
	return t, true
}

// shorten returns the cheapest way through a leg's own states, in their order,
// that may skip some of them.
func (r *run) shorten(leg []int) []int {
	end := r.to[leg[len(leg)-1]]
	r.visited[end], r.place[end] = r.leg, len(leg)
	rest, first := make([]float64, len(leg)+1), slices.Clone(leg) // from each place to the end
	for i, walked := range slices.Backward(leg) {
		rest[i] = math.Inf(1)
		for _, a := range r.out[r.from[walked]] {
			if to := r.to[a]; r.visited[to] == r.leg && r.place[to] > i && r.activities[a].Cost+rest[r.place[to]] < rest[i] {
				rest[i], first[i] = r.activities[a].Cost+rest[r.place[to]], a
			}
		}
	}
	short := first[:0]
	for i := 0; i < len(leg); i = r.place[r.to[short[len(short)-1]]] {
		short = append(short, first[i])
	}
	return short
}

func (r *run) update(tours []tour) {
	for a := range r.pheromone {
		r.pheromone[a] *= 1 - r.Evaporation
	}
	if r.Elite {
		for _, a := range r.best.taken {
			r.pheromone[a] += r.Evaporation / r.best.cost
		}
	}
	for _, t := range tours {
		for _, a := range t.taken {
			r.pheromone[a] += 1 / t.cost
		}
	}
}
