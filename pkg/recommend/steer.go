package recommend

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"edmlab/pkg/frame"
)

// Plan is the way ahead for each class of pupil.
type Plan struct {
	Routes  []Route // for each level of classes that has pupils
	classes *frame.Column
}

// Steer plans a trip for each pupil. classes holds each pupil's class, such as
// a forest's prediction or a cluster, and starts gives each class its starting
// state, in place of the trip's.
func (c Colony) Steer(g *Graph, trip Trip, classes *frame.Column, starts map[string]string) (*Plan, error) {
	p := &Plan{classes: classes.AsCategory().Compact()}
	_, levels := p.classes.Factor()
	known := slices.Sorted(maps.Keys(starts))
	for _, level := range levels {
		i, err := frame.Find("class", known, level)
		if err != nil {
			return nil, fmt.Errorf("every class needs a starting state: %w", err)
		}
		trip.Start = starts[known[i]]
		trails, err := c.Search(g, trip)
		if err != nil {
			return nil, fmt.Errorf("class %q: %w", level, err)
		}
		p.Routes = append(p.Routes, trails.Best)
	}
	return p, nil
}

// Next names the route's first activity and the state that it leads to.
func (r Route) Next() string {
	if len(r.Activities) == 0 {
		return "none: already at the goal"
	}
	return cmp.Or(r.Activities[0].Name, "move on") + ", to reach " + r.Activities[0].To
}

// Table has a row for each class.
func (p *Plan) Table() *frame.Frame {
	rows := frame.Rows("class", "pupils", "start", "next step", "route", "cost")
	_, levels := p.classes.Factor()
	var people []float64
	for i, count := range p.classes.Counts() {
		r := p.Routes[i]
		rows.Add(levels[i], count, r.States[0], r.Next(), r.String(), r.Cost)
		people = append(people, min(float64(count), cmp.Or(r.fewestPeople(), float64(count))))
	}
	table := rows.Table("The next step for each class").Behind(people)
	if gaps := p.classes.MissingCount(); gaps > 0 {
		return table.Noted(fmt.Sprintf("Pupils with no class, and so no step: %d.", gaps))
	}
	return table
}

// Pupils has a row for each pupil, beside the given identifiers.
func (p *Plan) Pupils(ids *frame.Column) (*frame.Frame, error) {
	starts, steps := make([]string, p.classes.Len()), make([]string, p.classes.Len())
	codes, _ := p.classes.Factor()
	for i, code := range codes {
		if code >= 0 {
			starts[i], steps[i] = p.Routes[code].States[0], p.Routes[code].Next()
		}
	}
	return frame.New(ids, p.classes, frame.Categories("start", starts), frame.Categories("next step", steps))
}
