package recommend

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"edmlab/internal/testenv"
)

// triangle has the tours A → B → D of cost 4 and A → D of cost 5.
func triangle() *Graph {
	return testenv.Must(NewGraph(Activity{From: "A", To: "B", Cost: 1}, Activity{From: "B", To: "D", Cost: 3}, Activity{From: "A", To: "D", Cost: 5}))
}

func triangleRun(c Colony, pheromone ...float64) *run {
	r := newRun(testenv.Must(c.withDefaults(3)), testenv.Must(triangle().journey(Trip{Start: "A", Goal: "D"})), 0)
	r.pheromone = pheromone
	return r
}

func TestPheromoneUpdateByHand(t *testing.T) {
	short, long := tour{[]int{0, 1}, 4}, tour{[]int{2}, 5}
	for elite, want := range map[bool][]float64{
		// ρ = 0.2; two ants go through B and one goes straight.
		false: {0.8*1 + 2.0/4, 0.8*2 + 2.0/4, 0.8*3 + 1.0/5},
		// The printed form adds ρ/4 on the best tour.
		true: {0.8*1 + 0.05 + 2.0/4, 0.8*2 + 0.05 + 2.0/4, 0.8*3 + 1.0/5},
	} {
		r := triangleRun(Colony{Evaporation: 0.2, Elite: elite}, 1, 2, 3)
		r.best = short
		if r.update([]tour{short, long, short}); !floats.EqualApprox(r.pheromone, want, 1e-12) {
			t.Errorf("elite %v: pheromone %v, want %v", elite, r.pheromone, want)
		}
	}
}

func TestChoiceProbabilityByHand(t *testing.T) {
	// From A, B has τ = 1 and cost 1; D has τ = 10 and cost 5.
	for colony, want := range map[Colony]float64{
		{}:                     1 / (1 + 10.0/25),
		{Alpha: Off}:           1 / (1 + 1.0/25),
		{Beta: Off}:            1 / (1 + 10.0),
		{Alpha: 2, Beta: 1}:    1 / (1 + 100.0/5),
		{Alpha: 99, Beta: 100}: 0,
	} {
		colony.KeepDetours = true
		r := triangleRun(colony, 1, 1, 10)
		r.weigh()
		throughB := 0.0
		for range 20_000 {
			if tour, _ := r.walk(0); tour.taken[0] == 0 {
				throughB += 1.0 / 20_000
			}
		}
		if math.Abs(throughB-want) > 0.012 {
			t.Errorf("%+v: %.3f go through B, want %.3f", colony, throughB, want)
		}
	}
}

// randomGraph joins each ordered pair of states with the chance that link gives
// it, at a cost from 1 to 10.
func randomGraph(random *rand.Rand, states int, link func(from, to int) float64) (*Graph, Trip) {
	for {
		var activities []Activity
		for from := range states {
			for to := range states {
				if from != to && random.Float64() < link(from, to) {
					activities = append(activities, Activity{From: strconv.Itoa(from), To: strconv.Itoa(to), Cost: 1 + 9*random.Float64()})
				}
			}
		}
		trip := Trip{Start: "0", Goal: strconv.Itoa(states - 1)}
		if g, err := NewGraph(activities...); err == nil {
			if _, err := g.Cheapest(trip); err == nil {
				return g, trip
			}
		}
	}
}

func TestColonyFindsDijkstrasCostOnRandomGraphs(t *testing.T) {
	for name, link := range map[string]func(from, to int) float64{
		"sparse": func(_, _ int) float64 { return 0.1 },
		"dense":  func(_, _ int) float64 { return 0.3 },
		"long": func(from, to int) float64 { // a curriculum: short steps on, and some back
			if to-from > 4 || from-to > 2 {
				return 0
			}
			return 0.6
		},
	} {
		random, found := rand.New(rand.NewPCG(30, 100)), 0
		for seed := range uint64(100) {
			g, trip := randomGraph(random, 30, link)
			if trails, err := (Colony{Seed: seed}).Search(g, trip); err == nil && trails.Optimal() {
				found++
			}
		}
		if t.Logf("%s: %d of 100", name, found); found < 95 {
			t.Errorf("%s graphs: the colony found the least cost on %d of 100", name, found)
		}
	}
}

// leastByTrial tries every walk of at most MaxSteps.
func leastByTrial(g *Graph, trip Trip, at string, stops []string, steps int) float64 {
	for len(stops) > 0 && stops[0] == at {
		stops = stops[1:]
	}
	if len(stops) == 0 {
		return 0
	}
	least := math.Inf(1)
	for _, a := range g.activities {
		if a.From == at && steps < trip.MaxSteps && !slices.Contains(trip.Avoid, a.To) {
			least = min(least, a.Cost+leastByTrial(g, trip, a.To, stops, steps+1))
		}
	}
	return least
}

func TestRoutesMeetTheirConstraints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, trip := randomGraph(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), 6, func(_, _ int) float64 { return 0.5 })
		trip.MaxSteps = rapid.IntRange(1, 5).Draw(t, "steps")
		trip.Via = rapid.SliceOfN(rapid.SampledFrom(g.states), 0, 2).Draw(t, "via")
		if avoid := rapid.SampledFrom(g.states).Draw(t, "avoid"); !slices.Contains(slices.Concat(trip.Via, []string{trip.Start, trip.Goal}), avoid) {
			trip.Avoid = []string{avoid}
		}
		want := leastByTrial(g, trip, trip.Start, slices.Concat(trip.Via, []string{trip.Goal}), 0)
		exact, err := g.Cheapest(trip)
		if (err != nil) != math.IsInf(want, 1) || err == nil && math.Abs(exact.Cost-want) > 1e-9 {
			t.Fatalf("Dijkstra gives %v, %v; trial gives %v", exact.Cost, err, want)
		}
		if trails, err := (Colony{Scatter: true, Runs: 2}).Search(g, trip); err == nil {
			if best := trails.Best; best.Cost < want-1e-9 || len(best.Activities) > trip.MaxSteps || best.States[0] != trip.Start {
				t.Fatalf("the ants' route %v breaks %+v", best, trip)
			}
		}
	})
}

func TestSameSeedOnAnyCoreCount(t *testing.T) {
	g, trip := randomGraph(rand.New(rand.NewPCG(1, 1)), 30, func(_, _ int) float64 { return 0.3 })
	many := testenv.Must(Colony{Seed: 4}.Search(g, trip))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if one := testenv.Must(Colony{Seed: 4}.Search(g, trip)); !reflect.DeepEqual(one.Pheromone, many.Pheromone) {
		t.Error("the pheromone depends on the core count")
	}
}

func TestBadInput(t *testing.T) {
	search := func(c Colony, trip Trip) error { _, err := c.Search(triangle(), trip); return err }
	costing := func(cost float64) error { _, err := NewGraph(Activity{From: "A", To: "B", Cost: cost}); return err }
	for want, err := range map[string]error{
		"activity 1 (A → B): its cost is 0": costing(0),
		"its cost is -2":                    costing(-2),
		"its cost is missing":               costing(math.NaN()),
		`"A" cannot be reached from "D"`:    search(Colony{}, Trip{Start: "D", Goal: "A"}),
		"the least is 4":                    search(Colony{}, Trip{Start: "A", Goal: "D", MaxCost: 3}),
		"within the constraints":            search(Colony{}, Trip{Start: "A", Goal: "D", Via: []string{"B"}, MaxSteps: 1}),
		"both needed and to be avoided":     search(Colony{}, Trip{Start: "A", Goal: "D", Avoid: []string{"D"}}),
		`"Z"`:                               search(Colony{}, Trip{Start: "A", Goal: "Z"}),
		"evaporation is 1":                  search(Colony{Evaporation: 1}, Trip{Start: "A", Goal: "D"}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}

func TestCyclesAndTrivialTrips(t *testing.T) {
	g := testenv.Must(NewGraph(Activity{From: "A", To: "A", Cost: 0.01}, Activity{From: "A", To: "B", Cost: 1}, Activity{From: "B", To: "A", Cost: 0.01},
		Activity{From: "B", To: "D", Cost: 9}, Activity{From: "B", To: "D", Cost: 7, Name: "quicker"}))
	trails := testenv.Must(Colony{}.Search(g, Trip{Start: "a", Goal: "d"}))
	if trails.Best.Cost != 8 || trails.Exact.Activities[1].Name != "quicker" {
		t.Errorf("%+v", trails)
	}
	still := testenv.Must(Colony{}.Search(g, Trip{Start: "D", Goal: "D"}))
	if still.Best.Cost != 0 || !strings.Contains(still.Best.Next(), "already") {
		t.Errorf("%+v", still)
	}
	for _, shown := range []*Trails{trails, still} {
		testenv.Must(shown.Plot().SVG())
		testenv.Must(shown.ConvergencePlot().SVG())
	}
}
